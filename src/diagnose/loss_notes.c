#include "diagnose/loss_notes.h"

#include "base/text.h"
#include "findings/losses.h"
#include "rules/facts.h"

static void add_once(struct verdict *verdict, char *note)
{
    if (note && !strings_contain(&verdict->notes, note))
        strings_adopt(&verdict->notes, note);
    else
        free(note);
}

static bool is_warned_of(const struct judgement *judgement, const struct finding *finding)
{
    vec_each(warning, &judgement->warnings) {
        if (*warning == finding)
            return true;
    }
    return false;
}

static void add_figures(struct verdict *verdict, const struct judgement *judgement,
                        const struct finding *finding)
{
    /* Such a warning is not listed, since the cause stands for it. */
    bool led_to_cause = judgement->cause && judgement->cause != finding &&
                        text_equal(verdict->cause.id, finding_cause(finding)->id);
    AUTO_FREE char *title = facts_expand(finding->rule->title, finding->facts, FACTS_PROSE);
    if (led_to_cause && title && !judgement->cause->sighted) {
        add_once(verdict, text_format("Before this error, %s.", title));
        json_object_update_missing(verdict->cause.facts, finding->facts);
    }
    if (!led_to_cause && !is_warned_of(judgement, finding))
        return;
    add_once(verdict, facts_expand(finding->rule->note, finding->facts, FACTS_PROSE));
    if (json_is_true(json_object_get(finding->facts, "printed_as_zero")))
        add_once(verdict, text_copy("The log shows a loss of 0 with a gradient norm of NaN, which "
                                    "is how Trainer prints a NaN loss."));
}

void loss_notes_add(struct verdict *verdict, const struct evidence *evidence,
                    const struct judgement *judgement)
{
    vec_each(finding, &judgement->live) {
        if (losses_made(*finding))
            add_figures(verdict, judgement, *finding);
    }
    /* Only a recorded run has a list of who ended. The hook's count of steps is the better one. */
    int64_t printed = losses_latest(evidence).steps;
    if (judgement->cause && evidence->process_ends && evidence->steps <= 0 && printed > 0)
        json_put_count(verdict->cause.facts, "step", printed);
}
