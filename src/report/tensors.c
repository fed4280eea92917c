#include "report/tensors.h"

#include "base/text.h"

bool tensors_row(const struct problem *problem, size_t index, struct tensor_row *row)
{
    const json_t *tensor = json_array_get(problem->tensors, index);
    if (!tensor)
        return false;
    const char *heading = json_get_text(tensor, "heading");
    const char *before = json_get_text(json_array_get(problem->tensors, index - 1), "heading");
    *row = (struct tensor_row){.heading = text_equal(heading, before) ? NULL : heading,
                               .name = json_get_text(tensor, "name"),
                               .dtype = json_get_text(tensor, "dtype"),
                               .device = json_get_text(tensor, "device")};
    AUTO_BUF shape = {0};
    json_add_dump(&shape, json_object_get(tensor, "shape"), 0);
    text_store(row->shape, sizeof row->shape, shape.data, shape.length - 1);
    return true;
}

json_t *tensors_json(const struct problem *problem)
{
    json_t *list = json_array();
    size_t index;
    const json_t *tensor;
    json_array_foreach(problem->tensors, index, tensor) {
        json_t *entry = json_object();
        static const char *const keys[] = {"name", "shape", "dtype", "device"};
        for (size_t i = 0; i < countof(keys); i++)
            json_object_set(entry, keys[i], json_object_get(tensor, keys[i]));
        json_array_append_new(list, entry);
    }
    return list;
}
