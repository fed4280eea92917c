#include "diagnose/odd_tensor.h"

#include <string.h>

#include "base/text.h"

/* The operands of the failing call, parted by their device or their type. */
struct sides {
    const char *values[2];
    const json_t *tensors[2];
};

static bool has_role(const json_t *tensor, const char *role)
{
    return text_equal(json_get_text(tensor, "role"), role);
}

/* A tensor may be listed under several names. The user's own is the best to act on. */
static int name_quality(const json_t *tensor)
{
    return has_role(tensor, "weight") ? 3
           : has_role(tensor, "line") ? 2
                                      : has_role(tensor, "input");
}

/* False unless the operands that `counts` have exactly two values of that key. */
static bool take_sides(const json_t *tensors, const char *key, bool (*counts)(const json_t *),
                       struct sides *sides)
{
    *sides = (struct sides){0};
    size_t index;
    const json_t *tensor;
    json_array_foreach(tensors, index, tensor) {
        const char *value = json_get_text(tensor, key);
        if (!json_is_true(json_object_get(tensor, "operand")) || !counts(tensor))
            continue;
        size_t side = sides->values[0] && !text_equal(sides->values[0], value);
        if (sides->values[side] && !text_equal(sides->values[side], value))
            return false;
        sides->values[side] = value;
        if (!sides->tensors[side] || name_quality(tensor) > name_quality(sides->tensors[side]))
            sides->tensors[side] = tensor;
    }
    return sides->values[1];
}

static void put_sides(json_t *facts, const struct sides *sides, size_t odd, const char *odd_key,
                      const char *usual_key)
{
    const json_t *tensor = sides->tensors[odd];
    const char *name = json_get_text(tensor, "name");
    json_put_text(facts, "odd_tensor", name);
    json_put_text(facts, "usual_tensor", json_get_text(sides->tensors[!odd], "name"));
    json_put_text(facts, odd_key, sides->values[odd]);
    json_put_text(facts, usual_key, sides->values[!odd]);
    const char *kind = has_role(tensor, "weight")   ? "odd_is_weight"
                       : text_starts(name, "self.") ? "odd_is_attribute"
                       : has_role(tensor, "line")   ? "odd_is_variable"
                       : has_role(tensor, "input")  ? "odd_is_input"
                                                    : "odd_is_inner";
    json_object_set_new(facts, kind, json_true());
}

/* PyTorch lets a single number on the CPU meet a tensor on any device. */
static bool needs_moving(const json_t *tensor)
{
    return json_array_size(json_object_get(tensor, "shape")) ||
           !text_equal(json_get_text(tensor, "device"), "cpu");
}

static const char *check_devices(const json_t *tensors, const json_t *module, const char *message,
                                 json_t *facts)
{
    (void)message;
    struct sides sides;
    if (!take_sides(tensors, "device", needs_moving, &sides))
        return NULL;
    static const char *const lesser[] = {"meta", "cpu"};
    for (size_t i = 0; i < countof(lesser); i++) {
        int odd = text_index(lesser[i], sides.values, 2);
        if (odd < 0)
            continue;
        put_sides(facts, &sides, (size_t)odd, "odd_device", "usual_device");
        if (json_get_text(module, "caller"))
            json_put_text(facts, "unregistered_in", json_get_text(module, "caller"));
        return i ? "tensor-on-cpu" : "tensor-on-meta";
    }
    put_sides(facts, &sides, 0, "odd_device", "usual_device");
    return "tensors-on-two-gpus";
}

static bool is_floating(const json_t *tensor)
{
    return strstr(json_get_text(tensor, "dtype"), "float");
}

/* PyTorch's messages have several names for each type. */
static bool message_names(const char *message, const char *dtype)
{
    static const char *const names[][4] = {
        {"float16", "Half", "HalfTensor", "half"},
        {"bfloat16", "BFloat16", "BFloat16Tensor", "CUDABFloat16Type"},
        {"float32", "Float", "FloatTensor", "float"},
        {"float64", "Double", "DoubleTensor", "double"},
    };
    for (size_t i = 0; message && i < countof(names); i++) {
        if (text_equal(names[i][0], dtype))
            return text_has_part(message, " \n.,:;()'`", names[i], countof(names[i]));
    }
    return false;
}

/* Types often differ to no harm, as under autocast, so the message must be about these two. */
static const char *check_types(const json_t *tensors, const json_t *module, const char *message,
                               json_t *facts)
{
    struct sides sides;
    if (!take_sides(tensors, "dtype", is_floating, &sides) ||
        !message_names(message, sides.values[0]) || !message_names(message, sides.values[1]))
        return NULL;
    const char *model = json_get_text(module, "usual_dtype");
    int usual = model ? text_index(model, sides.values, 2) : -1;
    if (usual < 0)
        usual = text_index("float32", sides.values, 2);
    put_sides(facts, &sides, usual == 0, "odd_dtype", "usual_dtype");
    return "tensor-of-other-type";
}

static const json_t *find_role(const json_t *tensors, const char *role, const char *ending)
{
    size_t index;
    const json_t *tensor;
    json_array_foreach(tensors, index, tensor) {
        if (has_role(tensor, role) && text_ends(json_get_text(tensor, "name"), ending))
            return json_object_get(tensor, "shape");
    }
    return NULL;
}

/* -1 where it has no such dimension. A negative one counts from the end. */
static int64_t size_at(const json_t *shape, int dimension)
{
    size_t at = (size_t)dimension + (dimension < 0 ? json_array_size(shape) : 0);
    return json_array_get(shape, at) ? json_integer_value(json_array_get(shape, at)) : -1;
}

static const char *check_linear(const json_t *tensors, const json_t *module, const char *message,
                                json_t *facts)
{
    (void)message;
    int64_t takes = size_at(find_role(tensors, "weight", "weight"), 1);
    int64_t given = size_at(find_role(tensors, "input", ""), -1);
    if (!text_equal(json_get_text(module, "class"), "Linear") || takes < 0 || given < 0 ||
        takes == given)
        return NULL;
    json_put_count(facts, "layer_takes", takes);
    json_put_count(facts, "layer_given", given);
    return "linear-of-other-size";
}

static const char *check_embedding(const json_t *tensors, const json_t *module, const char *message,
                                   json_t *facts)
{
    (void)message;
    int64_t rows = size_at(find_role(tensors, "weight", "weight"), 0);
    if (!text_equal(json_get_text(module, "class"), "Embedding") || rows <= 0)
        return NULL;
    json_put_count(facts, "table_rows", rows);
    return "embedding-too-small";
}

odd_tensor_check *const odd_tensor_checks[] = {check_devices, check_types, check_linear,
                                               check_embedding};
const size_t odd_tensor_check_count = countof(odd_tensor_checks);
