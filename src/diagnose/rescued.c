#include "diagnose/rescued.h"

#include <math.h>

#include "base/text.h"
#include "rules/facts.h"

/* A shorter attempt has not lost much. */
#define MUCH_WORK_SECONDS 600.0

static const json_t *find_saved(const struct evidence *evidence)
{
    for (size_t i = json_array_size(evidence->reports); i-- > 0;) {
        const json_t *report = json_array_get(evidence->reports, i);
        if (text_equal(json_get_text(report, "kind"), "rescue") && json_get_text(report, "path") &&
            json_get_count(report, "step") >= 0)
            return report;
    }
    return NULL;
}

static void describe_saved(struct rescue *rescue, const json_t *report)
{
    rescue->path = text_printable(json_get_text(report, "path"));
    rescue->step = json_get_count(report, "step");
    json_get_texts(report, "lines", &rescue->lines);
    rescue->sentence = text_format(
        "Step %lld was saved in %s. %s", (long long)rescue->step, rescue->path,
        rescue->lines.count ? "To resume from there, put these lines before your training loop:"
                            : "To resume from there, run the same command with --continue. An "
                              "automatic restart resumes from there too.");
}

static char *describe_loss(const struct verdict *verdict, const struct evidence *evidence)
{
    const struct rule *sign = rules_event(evidence->rules, "work-lost");
    AUTO_STRINGS options = {0};
    json_get_texts(evidence->context.facts, "rerail_options", &options);
    if (evidence->steps <= 0 || evidence->seconds < MUCH_WORK_SECONDS ||
        !rules_ids_include(&sign->confirmed_by, verdict->cause.id) ||
        strings_contain(&options, "--rescue"))
        return NULL;
    json_auto_t *facts = json_pack("{sf}", "ran_seconds", floor(evidence->seconds / 60) * 60);
    return facts_expand(sign->note, facts, FACTS_PROSE);
}

void rescued_describe(struct verdict *verdict, const struct evidence *evidence)
{
    const json_t *saved = find_saved(evidence);
    const char *reason = json_get_text(evidence_last_report(evidence, "rescue", NULL), "reason");
    if (saved)
        describe_saved(&verdict->rescue, saved);
    else if (reason)
        verdict->rescue.sentence = text_format("--rescue saved nothing, because %s.", reason);
    else
        verdict->rescue.sentence = describe_loss(verdict, evidence);
}
