#include "diagnose/inside.h"

#include <string.h>

#include "base/text.h"
#include "diagnose/odd_tensor.h"

enum { PIECES_SHOWN = 16 };

struct reading {
    struct problem *cause;
    const struct rules *rules;
    struct rule_list signs;
};

static bool ran_torch(const struct evidence *evidence)
{
    const json_t *packages = json_object_get(evidence->setup, "packages");
    return json_get_text(json_object_get(packages, "torch"), "imported_from");
}

static void add_step(struct problem *problem, const struct evidence *evidence)
{
    int64_t own = -1;
    size_t index;
    const json_t *end;
    json_array_foreach(evidence->process_ends, index, end) {
        if (problem->origin.rank >= 0 && json_get_count(end, "rank") == problem->origin.rank)
            own = MAX(own, json_get_count(end, "steps"));
    }
    if (evidence->steps > 0 || ran_torch(evidence))
        json_put_count(problem->facts, "step", own >= 0 ? own : evidence->steps);
}

/* Whether `text` has the name of this type of error, and not only a longer name that ends so. */
static bool names_error(const char *text, const char *name)
{
    return text && text_has_part(text, " \t\n.:()[]'\"", &name, 1);
}

/* The job may have outlived other errors, and a parent reports its child's as one of its own. */
static bool is_same_error(const json_t *report, const struct problem *cause,
                          const struct finding *finding)
{
    AUTO_STRINGS errors = {0};
    AUTO_STRINGS places = {0};
    json_get_texts(report, "errors", &errors);
    json_get_texts(report, "places", &places);
    AUTO_FREE char *place =
        text_format("%s:%lld", text_basename(cause->frame.file), (long long)cause->frame.line);
    bool named = false;
    vec_each(error, &errors)
        named |= names_error(cause->text, *error) || names_error(finding->text, *error);
    return named && (!cause->frame.line || strings_contain(&places, place));
}

static const json_t *find_report(const struct evidence *evidence, const struct problem *cause,
                                 const struct finding *finding)
{
    for (size_t i = json_array_size(evidence->reports); i-- > 0;) {
        const json_t *report = json_array_get(evidence->reports, i);
        if (text_equal(json_get_text(report, "kind"), "crash") &&
            evidence_may_be_from(report, &cause->origin) && is_same_error(report, cause, finding))
            return report;
    }
    return NULL;
}

/* Returns false where that sign does not bear on this cause. */
static bool add_sign(struct reading *reading, const char *event)
{
    const struct rule *sign = event ? rules_event(reading->rules, event) : NULL;
    if (!sign ||
        (sign->confirmed_by.count && !rules_ids_include(&sign->confirmed_by, reading->cause->id)))
        return false;
    vec_push(&reading->signs, sign);
    return true;
}

static void copy_fact(struct reading *reading, const char *fact, const json_t *from,
                      const char *key)
{
    json_t *value = json_object_get(from, key);
    if (json_is_string(value))
        json_put_text(reading->cause->facts, fact, json_string_value(value));
    else if (json_is_integer(value))
        json_object_set(reading->cause->facts, fact, value);
}

/* "4 to 7, 12, 30 and 16 more" */
static void list_indices(struct buf *list, const json_t *indices, int64_t size)
{
    size_t at = 0;
    for (size_t pieces = 0; at < json_array_size(indices) && pieces < PIECES_SHOWN; pieces++) {
        long long first = json_integer_value(json_array_get(indices, at));
        size_t run = 1;
        while (first >= 0 &&
               json_integer_value(json_array_get(indices, at + run)) - (long long)run == first)
            run++;
        buf_printf(list, "%s%lld", at ? ", " : "", first);
        if (run > 2)
            buf_printf(list, " to %lld", first + (long long)run - 1);
        at += run > 2 ? run : 1;
    }
    if (size > (int64_t)at)
        buf_printf(list, " and %lld more", (long long)size - (long long)at);
}

static void add_indices(struct reading *reading, const json_t *batch)
{
    json_t *indices = json_object_get(batch, "indices");
    AUTO_BUF list = {0};
    list_indices(&list, indices, json_get_count(batch, "size"));
    json_object_set(reading->cause->facts, "batch_indices", indices);
    json_put_text(reading->cause->facts, "batch_samples", buf_text(&list));
    copy_fact(reading, "dataset", batch, "dataset");
}

static void read_difference(struct reading *reading, const json_t *sample)
{
    const char *field = json_get_text(sample, "field");
    AUTO_FREE char *part = text_format("sample%s", field ? field : "");
    AUTO_STRINGS forms = {0};
    json_get_texts(sample, "forms", &forms);
    if (!forms.count)
        return;
    AUTO_BUF list = {0};
    vec_each(form, &forms)
        buf_printf(&list, "%s%s", list.length ? "; " : "", *form);
    json_put_text(reading->cause->facts, "sample_part", part);
    json_put_text(reading->cause->facts, "sample_forms", list.data);
    copy_fact(reading, "sample_form", sample, "form");
    copy_fact(reading, "usual_form", sample, "usual_form");
    copy_fact(reading, "sample_position", sample, "position");
    copy_fact(reading, "more_odd_samples", sample, "more_odd");
    add_sign(reading, !json_object_get(sample, "position") ? "samples-all-differ"
                      : json_object_get(sample, "index")   ? "odd-sample"
                                                           : "odd-sample-with-no-index");
    if (json_object_get(sample, "more_odd"))
        add_sign(reading, "more-odd-samples");
}

static void read_sample(struct reading *reading, const json_t *sample)
{
    bool has_index = json_is_integer(json_object_get(sample, "index"));
    copy_fact(reading, "dataset", sample, "dataset");
    copy_fact(reading, "sample_index", sample, "index");
    copy_fact(reading, "sample_path", sample, "path");
    copy_fact(reading, "outer_dataset", sample, "outer_dataset");
    copy_fact(reading, "outer_index", sample, "outer_index");
    if (text_equal(json_get_text(sample, "stage"), "collate"))
        read_difference(reading, sample);
    else if (has_index)
        add_sign(reading, "bad-sample");
    if (has_index && json_get_text(sample, "outer_dataset"))
        add_sign(reading, "sample-in-wrapper");
    if (!has_index && json_array_size(json_object_get(sample, "indices"))) {
        add_indices(reading, sample);
        add_sign(reading, "bad-batch");
    }
    if (json_get_text(sample, "path"))
        add_sign(reading, "sample-file");
}

static char *heading_of(const json_t *report, const char *role)
{
    const json_t *module = json_object_get(report, "module");
    const char *name = json_get_text(module, "name");
    const char *kind = json_get_text(module, "class");
    if (text_equal(role, "line") && json_get_text(report, "line"))
        return text_format("On the failing line, %s", json_get_text(report, "line"));
    if (text_equal(role, "inner") && json_get_text(report, "function"))
        return text_format("In %s()", json_get_text(report, "function"));
    if (name && kind)
        return text_format("In the module %s (%s)", name, kind);
    return text_format("In the module %s", kind ? kind : "that failed");
}

static bool is_shape(const json_t *shape)
{
    size_t index;
    const json_t *size;
    json_array_foreach(shape, index, size) {
        if (!json_is_integer(size))
            return false;
    }
    return json_is_array(shape);
}

static json_t *list_tensors(const json_t *report)
{
    json_t *list = json_array();
    size_t index;
    const json_t *tensor;
    json_array_foreach(json_object_get(report, "tensors"), index, tensor) {
        const char *role = json_get_text(tensor, "role");
        const char *name = json_get_text(tensor, "name");
        const char *dtype = json_get_text(tensor, "dtype");
        const char *device = json_get_text(tensor, "device");
        json_t *shape = json_object_get(tensor, "shape");
        if (!name || !dtype || !device || !is_shape(shape))
            continue;
        AUTO_FREE char *heading = heading_of(report, role);
        json_array_append_new(list, json_pack("{so sO so so so so sb}", "name", json_text(name),
                                              "shape", shape, "dtype", json_text(dtype), "device",
                                              json_text(device), "role", json_text(role), "heading",
                                              json_text(heading), "operand",
                                              json_is_true(json_object_get(tensor, "operand"))));
    }
    return list;
}

static void read_layer(struct reading *reading, const json_t *report, const char *message)
{
    struct problem *cause = reading->cause;
    const json_t *module = json_object_get(report, "module");
    if (!add_sign(reading, "tensors"))
        return;
    copy_fact(reading, "module", module, "class");
    copy_fact(reading, "module", module, "name");
    copy_fact(reading, "module_class", module, "class");
    cause->tensors = list_tensors(report);
    for (size_t i = 0; i < odd_tensor_check_count; i++) {
        json_auto_t *facts = json_object();
        if (add_sign(reading, odd_tensor_checks[i](cause->tensors, module, message, facts)))
            json_object_update(cause->facts, facts);
    }
    const json_t *batch = json_object_get(report, "batch");
    if (json_array_size(json_object_get(batch, "indices")) &&
        (module || json_array_size(cause->tensors)) && add_sign(reading, "batch-in-use"))
        add_indices(reading, batch);
}

struct rule_list inside_work_out(struct problem *cause, const struct evidence *evidence,
                                 const struct finding *finding)
{
    struct reading reading = {cause, evidence->rules, {0}};
    const json_t *report = find_report(evidence, cause, finding);
    /* Several ranks may have printed this error with no prefix, each about its own sample. */
    if (report && origin_rank(&cause->origin) < 0)
        cause->origin.rank = json_get_count(report, "rank");
    add_step(cause, evidence);
    if (!report)
        return reading.signs;
    if (json_get_count(report, "global_step") > MAX(json_get_count(cause->facts, "step"), 0))
        copy_fact(&reading, "global_step", report, "global_step");
    const json_t *sample = json_object_get(report, "sample");
    if (sample)
        read_sample(&reading, sample);
    else
        read_layer(&reading, report, finding->message ? finding->message : cause->text);
    return reading.signs;
}
