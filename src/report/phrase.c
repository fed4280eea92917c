#include "report/phrase.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "report/wrap.h"

enum { CHANGED_VALUE_WIDTH = 120 };

const char *const phrase_retry[RETRY_COUNT] = {
    "a restart would fail the same way", "a restart may help",       "restart with a smaller batch",
    "restart once the GPU is free",      "ask for a new allocation", "restart on another node",
};

char *phrase_who(const struct problem *problem)
{
    const struct origin *origin = &problem->origin;
    struct buf out = {0};
    if (origin_rank(origin) >= 0)
        buf_printf(&out, "%s %lld",
                   origin->rank >= 0         ? "rank"
                   : origin->local_rank >= 0 ? "local rank"
                                             : "task",
                   (long long)origin_rank(origin));
    if (origin->host[0])
        buf_printf(&out, "%son %s", out.length ? " " : "", origin->host);
    return out.data;
}

char *phrase_line(const struct problem *problem)
{
    if (!problem->file)
        return NULL;
    return text_format("%s:%lld", text_equal(problem->file, "-") ? "input" : problem->file,
                       (long long)problem->line);
}

char *phrase_frame(const struct frame *frame)
{
    if (frame->line <= 0)
        return NULL;
    const char *start = frame->file + strlen(frame->file);
    for (int slashes = 0; start > frame->file && (slashes += start[-1] == '/') < 3;)
        start--;
    return text_format("%s:%lld%s%s", start == frame->file + 1 ? frame->file : start,
                       (long long)frame->line, frame->function[0] ? " in " : "", frame->function);
}

char *phrase_step(const struct problem *problem)
{
    int64_t step = json_get_count(problem->facts, "step");
    int64_t in_all = json_get_count(problem->facts, "global_step");
    if (step < 0)
        return NULL;
    if (in_all > step)
        return text_format("after step %lld (%lld since it resumed)", (long long)in_all,
                           (long long)step);
    return step ? text_format("after step %lld", (long long)step)
                : text_copy("before the first step");
}

char *phrase_rescue_code(const struct rescue *rescue)
{
    struct buf code = {0};
    vec_each(line, &rescue->lines)
        buf_printf(&code, "%s%s", code.length ? "\n" : "", *line);
    return buf_steal(&code);
}

char *phrase_attempt(const json_t *attempt)
{
    const char *cause = json_get_text(attempt, "cause_id");
    const char *title = json_get_text(attempt, "title");
    int64_t steps = json_get_count(attempt, "steps");
    struct buf out = {0};
    buf_printf(&out, "Attempt %lld %s", (long long)json_get_count(attempt, "attempt"),
               cause ? "failed" : "was cut off");
    if (json_is_number(json_object_get(attempt, "seconds")))
        buf_printf(&out, " after %s", units_duration(json_get_number(attempt, "seconds")).text);
    if (steps > 0)
        buf_printf(&out, " and %lld step%s", (long long)steps, text_plural(steps));
    if (cause)
        buf_printf(&out, ": [%s]%s%s", cause, title ? " " : "", title ? title : "");
    return out.data;
}

char *phrase_symptom(const struct verdict *verdict, const struct problem *symptom)
{
    struct buf out = {0};
    buf_add_text(&out, symptom->followed ? "then " : "as a result, ");
    if (symptom->ranks > 1)
        buf_printf(&out, "on %zu ranks: ", symptom->ranks);
    else if (origin_rank(&symptom->origin) >= 0)
        buf_printf(&out, "on rank %lld: ", (long long)origin_rank(&symptom->origin));
    buf_add_text(&out, symptom->title);
    int64_t first = origin_rank(&verdict->cause.origin);
    if (symptom->waited && first >= 0 &&
        (symptom->ranks > 1 || first != origin_rank(&symptom->origin)))
        buf_printf(&out, ", waiting for rank %lld", (long long)first);
    return out.data;
}

static void add_changed_value(struct buf *out, const json_t *change, const char *side,
                              struct masker *masker)
{
    const char *kind = json_get_text(change, "kind");
    const char *value = json_get_text(change, side);
    /* Masked before it is shortened, which could leave half of a secret. */
    AUTO_FREE char *masked = masker ? masker_apply(masker, value) : text_copy(value);
    if (masked && *masked)
        wrap_clip_middle(out, masked, CHANGED_VALUE_WIDTH);
    else if (text_equal(kind, "argument"))
        buf_add_text(out, value ? "given" : "not given");
    else
        buf_add_text(out, value                         ? "empty"
                          : text_equal(kind, "package") ? "not installed"
                                                        : "not set");
}

char *phrase_change(const json_t *change, struct masker *masker)
{
    const char *kind = json_get_text(change, "kind");
    const char *name = json_get_text(change, "name");
    if (text_equal(kind, "code") && !text_equal(name, "commit"))
        return text_format("code %s: %s", name,
                           text_equal(json_get_text(change, "after"), "deleted") ? "deleted"
                                                                                 : "edited");
    struct buf out = {0};
    /* The words that belong to no option are compared under this name. */
    if (text_equal(kind, "argument") && text_equal(name, "command"))
        buf_add_text(&out, "command: ");
    else
        buf_printf(&out, "%s %s: ", kind, name);
    add_changed_value(&out, change, "before", masker);
    buf_add_text(&out, " -> ");
    add_changed_value(&out, change, "after", masker);
    return out.data;
}

char *phrase_why_place(const struct why *why)
{
    struct problem problem = {.file = why->file, .line = why->line};
    AUTO_FREE char *line = phrase_line(&problem);
    const char *where = line ? line : "seen by rerail";
    return why->rank < 0 ? text_copy(where)
                         : text_format("%s, rank %lld", where, (long long)why->rank);
}

char *phrase_why_step(const struct why_step *step)
{
    return step->other ? text_format("%s (against %s): %s", step->name, step->other, step->sentence)
                       : text_format("%s: %s", step->name, step->sentence);
}

const char *phrase_outcome(const struct verdict *verdict)
{
    if (verdict->warnings.count && verdict->outcome == OUTCOME_UNDETERMINED)
        return "nothing proves that the job failed, but the log shows a problem";
    if (verdict->warnings.count && verdict->outcome == OUTCOME_SUCCEEDED)
        return "the job finished, but the log shows a problem";
    switch (verdict->outcome) {
    case OUTCOME_SUCCEEDED:
        return "no failure: the job finished";
    case OUTCOME_RUNNING:
        return "no failure so far: the job is still running";
    default:
        return verdict->run ? "no failure found, but the record stops before the job's end"
                            : "no failure found, and no sign that the job has ended";
    }
}
