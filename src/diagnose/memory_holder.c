#include "diagnose/memory_holder.h"

#include "base/text.h"
#include "base/units.h"
#include "diagnose/memory_inside.h"

/* Fewer tensors than this are a batch or a model's outputs, and no collection. */
enum { MANY = 5 };

/* How a variable holds memory. A small tensor that has its graph can hold any amount behind it. */
enum grip { GRIP_BYTES, GRIP_GRAPHS, GRIP_TERMS };

static const char *const measures[] = {"bytes", "graphs", "terms"};

/* The one that has the most by this measure, and at least `least`, in at least so many tensors. */
static const json_t *find(const json_t *report, enum grip grip, int64_t least, int64_t tensors)
{
    const json_t *best = NULL;
    size_t index;
    const json_t *holder;
    json_array_foreach(json_object_get(report, "holders"), index, holder) {
        int64_t value = memory_figure(holder, measures[grip]);
        if (json_get_text(holder, "name") && memory_figure(holder, "tensors") >= tensors &&
            value >= MAX(least, 1) && value > memory_figure(best, measures[grip]))
            best = holder;
    }
    return best;
}

static int64_t count_of(const json_t *holder, enum grip grip)
{
    return memory_figure_or_zero(holder, grip == GRIP_BYTES ? "tensors" : measures[grip]);
}

/* As many tensors for each step, with those of the step that failed or without. */
static bool follows_steps(const json_t *report, int64_t count)
{
    int64_t steps = memory_figure_or_zero(report, "steps");
    int64_t each = steps >= MANY ? count / steps : 0;
    return each >= 1 && each < steps && (count == each * steps || count == each * (steps + 1));
}

static void describe(struct verdict *verdict, const json_t *report, const json_t *holder,
                     enum grip grip)
{
    const char *file = json_get_text(holder, "file");
    long long count = count_of(holder, grip);
    json_t *facts = verdict->cause.facts;
    json_put_text(facts, "holder", json_get_text(holder, "name"));
    if (file)
        json_put_text(facts, "holder_file", file);
    json_put_count(facts, "holder_tensors", count);

    AUTO_BUF note = {0};
    buf_printf(&note, "`%s`%s%s ", json_get_text(holder, "name"), file ? " in " : "",
               file ? file : "");
    if (grip == GRIP_BYTES) {
        json_put_count(facts, "holder_bytes", memory_figure(holder, "bytes"));
        buf_printf(&note, "holds %s on the GPU, in %lld tensor%s",
                   units_size(memory_figure(holder, "bytes")).text, count, text_plural(count));
    } else {
        buf_printf(&note, "%s %lld tensors with their autograd graphs",
                   grip == GRIP_TERMS ? "is a sum of" : "holds", count);
    }
    if (follows_steps(report, count)) {
        int64_t each = count / memory_figure(report, "steps");
        json_put_count(facts, "holder_tensors_a_step", each);
        buf_printf(&note, ": %lld for each step so far", (long long)each);
    }
    strings_adopt(&verdict->notes, text_format("%s.", note.data));
}

void memory_holder_name(struct verdict *verdict, const json_t *report)
{
    const json_t *large =
        find(report, GRIP_BYTES, memory_figure(report, "allocated_bytes") / 5, MANY);
    if (large) {
        describe(verdict, report, large, GRIP_BYTES);
        return;
    }
    bool evaluates = json_object_get(verdict->cause.facts, "in_evaluation");
    for (enum grip grip = GRIP_GRAPHS; grip <= GRIP_TERMS; grip++) {
        const json_t *holder = find(report, grip, MANY, 1);
        if (json_get_text(holder, "file") &&
            (evaluates || follows_steps(report, count_of(holder, grip)))) {
            describe(verdict, report, holder, grip);
            return;
        }
    }
}

void memory_holder_name_leak(struct verdict *verdict, const json_t *report)
{
    const json_t *facts = verdict->cause.facts;
    int64_t growth = memory_figure(facts, "to_bytes") - memory_figure(facts, "from_bytes");
    int64_t many = MAX(MANY, memory_figure(report, "steps") / 2);
    for (enum grip grip = GRIP_BYTES; grip <= GRIP_TERMS; grip++) {
        const json_t *holder =
            grip == GRIP_BYTES ? find(report, grip, growth / 4, MANY) : find(report, grip, many, 1);
        if (holder) {
            describe(verdict, report, holder, grip);
            return;
        }
    }
    /* One tensor that grows, as by torch.cat(). One that is far larger was there all along. */
    const json_t *single = find(report, GRIP_BYTES, growth / 3, 1);
    if (single && memory_figure(single, "bytes") <= 2 * growth)
        describe(verdict, report, single, GRIP_BYTES);
}
