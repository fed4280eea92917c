#include "diagnose/examples.h"

#include <string.h>

#include "base/text.h"
#include "diagnose/diagnose.h"

struct trial {
    const struct rule *rule;
    bool fired;
    const struct rule *other; /* the last that fired instead */
};

static void observe(void *context, const struct rule *rule)
{
    struct trial *trial = context;
    if (rule == trial->rule)
        trial->fired = true;
    else
        trial->other = rule;
}

static bool same_family(const char *a, const char *b)
{
    return strncmp(a, b, strcspn(a, ".") + 1) == 0;
}

/* Returns what is wrong, or NULL. */
static char *try_example(struct rules *rules, const struct rule *rule, const char *log,
                         bool must_match)
{
    struct trial trial = {.rule = rule};
    AUTO_EVIDENCE evidence = diagnose_begin(rules);
    evidence.on_rule = observe;
    evidence.observer_context = &trial;
    evidence_open(&evidence, "example", NULL);
    evidence_feed(&evidence, log, strlen(log));
    AUTO_VERDICT verdict = diagnose(&evidence);
    vec_each(sign, &evidence.context.satisfied)
        trial.fired |= *sign == rule;

    vec_each(finding, &evidence.findings.all)
        trial.fired |= (*finding)->incident == rule;

    const char *id = verdict.outcome == OUTCOME_FAILED ? verdict.cause.id : NULL;
    if (!must_match)
        return trial.fired ? text_copy("the rule matches an example that it must not match") : NULL;
    if (!trial.fired && trial.other)
        return text_format("the rule at %s:%zu matches instead", trial.other->path,
                           trial.other->line);
    if (!trial.fired)
        return text_copy("it does not match");
    if (rule->links.count && !strings_contain(&verdict.links, rule->links.items[0]))
        return text_copy("none of its fixes is shown");
    if (!role_bears_on_failure(rule->role) || rule->role == ROLE_WARNING ||
        rule->role == ROLE_EXIT || text_equal(id, rule->cause->id) ||
        (id && rule->cause->arithmetic == ARITHMETIC_GPU_MEMORY &&
         same_family(id, rule->cause->id)))
        return NULL;
    return text_format("the verdict is %s", id ? id : "no failure");
}

static void run_all(struct rules *rules, const struct rule *rule, bool must_match,
                    struct strings *faults)
{
    vec_each(log, must_match ? &rule->match : &rule->no_match) {
        AUTO_FREE char *fault = try_example(rules, rule, *log, must_match);
        if (fault)
            strings_adopt(faults, text_format("%s:%zu: %s, on: %.*s", rule->path, rule->line, fault,
                                              (int)MIN(strcspn(*log, "\n"), 100), *log));
    }
}

void examples_run(struct rules *rules, const struct rule *rule, struct strings *faults)
{
    if (!rule->match.count && !rule->event)
        strings_adopt(faults,
                      text_format("%s:%zu: it has no 'match' example", rule->path, rule->line));
    vec_each(candidate, &rule->candidates) {
        if (!rules_cause(rules, candidate->id))
            strings_adopt(faults, text_format("%s:%zu: its candidate '%s' is not a known cause",
                                              rule->path, rule->line, candidate->id));
    }
    run_all(rules, rule, true, faults);
    run_all(rules, rule, false, faults);
}
