#include "diagnose/memory_inside.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"

/* A batch stands out at this many times the size of the largest of at least so many before it. */
#define LARGER_BATCH 1.5
enum { BATCHES_BEFORE_MIN = 3, DIMENSIONS_MAX = 8 };

enum phase { LOADING, FORWARD, BACKWARD, OPTIMIZER, EVALUATION, PHASE_COUNT };

static const char *const phase_names[PHASE_COUNT] = {"loading", "forward", "backward", "optimizer",
                                                     "evaluation"};
static const char *const phase_phrases[PHASE_COUNT] = {
    "while loading the model", "in the forward pass", "in the backward pass",
    "in the optimizer's step", "in evaluation"};

int64_t memory_figure(const json_t *object, const char *name)
{
    int64_t value = json_get_count(object, name);
    return value >= 0 && value < MEMORY_PLAUSIBLE_BYTES ? value : -1;
}

int64_t memory_figure_or_zero(const json_t *object, const char *name)
{
    return MAX(memory_figure(object, name), 0);
}

/* A message gives two decimals of a figure's unit. */
static bool agrees(const json_t *facts, const json_t *report, const char *name)
{
    int64_t printed = memory_figure(facts, name);
    int64_t exact = memory_figure(report, name);
    int64_t unit = printed >= GIB ? GIB : printed >= MIB ? MIB : KIB;
    return printed < 0 || (exact >= 0 && llabs(printed - exact) <= unit / 100);
}

/* The words of a job that caught the allocator's error, as against a library's own shortage. */
static bool speaks_of_caught_error(const char *text)
{
    static const char *const phrases[] = {
        "ran out of memory", "Ran out of memory",  "CUDA out of memory",      "OutOfMemoryError",
        "from OOM",          "OOM in all workers", "No executable batch size"};
    for (size_t i = 0; text && i < countof(phrases); i++) {
        if (strstr(text, phrases[i]))
            return true;
    }
    return false;
}

const json_t *memory_inside_find(const struct evidence *evidence, const struct problem *cause)
{
    if (json_get_count(cause->facts, "requested_bytes") < 0 && !speaks_of_caught_error(cause->text))
        return NULL;
    for (size_t i = json_array_size(evidence->reports); i-- > 0;) {
        const json_t *report = json_array_get(evidence->reports, i);
        if (text_equal(json_get_text(report, "kind"), "memory") &&
            evidence_may_be_from(report, &cause->origin) &&
            agrees(cause->facts, report, "requested_bytes") &&
            agrees(cause->facts, report, "allocated_bytes"))
            return report;
    }
    return NULL;
}

const json_t *memory_inside_find_last(const struct evidence *evidence, const struct problem *cause)
{
    const json_t *report = evidence_last_report(evidence, "memory", &cause->origin);
    /* Another rank may have been one step ahead. */
    return json_get_count(report, "steps") >= evidence->steps - 1 ? report : NULL;
}

void memory_inside_add_figures(json_t *facts, const json_t *report)
{
    static const char *const names[] = {"gpu",          "requested_bytes", "total_bytes",
                                        "free_bytes",   "allocated_bytes", "reserved_bytes",
                                        "allowed_bytes"};
    if (json_object_get(facts, "total_bytes"))
        return;
    for (size_t i = 0; i < countof(names); i++)
        json_put_count(facts, names[i], memory_figure(report, names[i]));
}

/* The tensors that are no weights, gradients or state. */
static int64_t other_tensors(const json_t *report)
{
    return memory_figure(report, "allocated_bytes") - memory_figure(report, "weights_bytes") -
           memory_figure_or_zero(report, "gradients_bytes") -
           memory_figure_or_zero(report, "optimizer_bytes");
}

/* Memory from another allocator, such as a paged optimizer's, would make the parts too large. */
bool memory_inside_has_split(const json_t *report)
{
    return memory_figure(report, "weights_bytes") > 0 && other_tensors(report) >= 0;
}

static void split_bar(struct memory_bar *bar, const json_t *report)
{
    static const struct {
        enum share_kind kind;
        const char *figure, *label;
    } parts[] = {{SHARE_WEIGHTS, "weights_bytes", "weights"},
                 {SHARE_GRADIENTS, "gradients_bytes", "gradients"},
                 {SHARE_OPTIMIZER, "optimizer_bytes", "optimizer state"}};
    if (!bar->shares.count || bar->shares.items[bar->shares.count - 1].kind != SHARE_JOB)
        return;
    struct share job = bar->shares.items[--bar->shares.count];
    for (size_t i = 0; i < countof(parts); i++) {
        int64_t bytes = memory_figure_or_zero(report, parts[i].figure);
        if (bytes)
            vec_push(&bar->shares, (struct share){parts[i].kind, bytes, text_copy(parts[i].label)});
        job.bytes -= bytes;
    }
    int64_t cached =
        memory_figure(report, "reserved_bytes") - memory_figure(report, "allocated_bytes");
    job.bytes = MAX(job.bytes, other_tensors(report));
    free(job.label);
    job.label =
        text_format("the rest (%s in activations and other tensors, %s cached)",
                    units_size(other_tensors(report)).text, units_size(MAX(cached, 0)).text);
    vec_push(&bar->shares, job);
}

static int phase_of(const json_t *report)
{
    const char *name = json_get_text(report, "phase");
    return name ? text_index(name, phase_names, PHASE_COUNT) : -1;
}

void memory_inside_describe(struct verdict *verdict, const json_t *report)
{
    json_t *facts = verdict->cause.facts;
    int phase = phase_of(report);
    if (phase >= 0) {
        json_put_text(facts, "phase", phase_names[phase]);
        strings_adopt(&verdict->notes, text_format("Memory ran out %s.", phase_phrases[phase]));
    }
    /* A rule's condition can ask whether a fact is there, and not what its text is. */
    if (phase == EVALUATION)
        json_object_set_new(facts, "in_evaluation", json_true());
    if (memory_figure(report, "batch_size") > 0)
        json_put_count(facts, phase == EVALUATION ? "evaluation_batch_size" : "batch_size",
                       memory_figure(report, "batch_size"));
    if (!memory_inside_has_split(report))
        return;
    json_put_count(facts, "weights_bytes", memory_figure(report, "weights_bytes"));
    json_put_count(facts, "gradients_bytes", memory_figure(report, "gradients_bytes"));
    json_put_count(facts, "optimizer_bytes", memory_figure(report, "optimizer_bytes"));
    /* Beside a neighbor, this name is taken for what the neighbor holds. */
    if (!json_object_get(facts, "other_bytes"))
        json_put_count(facts, "other_bytes", other_tensors(report));
    split_bar(&verdict->memory, report);
}

/* Returns the elements of a shape, or 0 for what is none. */
static double add_shape(struct buf *out, const json_t *shape)
{
    size_t count = json_array_size(shape);
    double elements = count && count <= DIMENSIONS_MAX;
    for (size_t i = 0; elements > 0 && i < count; i++) {
        json_int_t size = json_integer_value(json_array_get(shape, i));
        buf_printf(out, "%s%lld", i ? ", " : "", (long long)size);
        elements *= (double)MAX(size, 0);
    }
    return elements;
}

void memory_inside_compare_batch(struct verdict *verdict, const json_t *report)
{
    const json_t *shape = json_object_get(report, "batch_shape");
    const json_t *largest = json_object_get(report, "largest_shape");
    int64_t before = memory_figure(report, "batches_before");
    AUTO_BUF this_one = {0};
    AUTO_BUF earlier = {0};
    double elements = add_shape(&this_one, shape);
    double most = add_shape(&earlier, largest);
    if (before < BATCHES_BEFORE_MIN || most <= 0 || elements < LARGER_BATCH * most)
        return;
    /* Where only the number of samples grew, the job is trying batch sizes. */
    bool longer = json_equal(json_array_get(shape, 0), json_array_get(largest, 0)) ||
                  !json_equal(json_array_get(shape, 1), json_array_get(largest, 1));
    strings_adopt(&verdict->notes,
                  text_format("This batch is much %s than any of the %lld before it: its shape is "
                              "[%s], and the largest of those was [%s].",
                              longer ? "longer" : "larger", (long long)before, this_one.data,
                              earlier.data));
    if (longer)
        json_put_text(verdict->cause.facts, "largest_shape_before", earlier.data);
}

void memory_inside_note_caught(struct verdict *verdict, const struct evidence *evidence)
{
    const json_t *report = evidence_last_report(evidence, "memory", &verdict->cause.origin);
    int phase = phase_of(report);
    if (phase < 0 || !verdict->cause.frame.line ||
        json_get_count(report, "steps") != evidence->steps)
        return;
    strings_adopt(&verdict->notes,
                  text_format("Earlier in the same step the GPU ran out of memory %s, and the "
                              "job went on. If it skipped work there, that may be the real cause.",
                              phase_phrases[phase]));
}
