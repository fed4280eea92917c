#include "diagnose/situation.h"

#include "rules/condition.h"
#include "rules/facts.h"

static void borrow_from(struct situation *situation, const struct finding *other)
{
    bool same_cause = finding_cause(other) == finding_cause(situation->finding);
    if (!situation->incident && same_cause)
        situation->incident = other->incident;
    if (!situation->stack)
        situation->stack = other->stack;
    if (!situation->message)
        situation->message = other->message;
}

static bool matches(struct regex *pattern, const char *text)
{
    return text && regex_matches(pattern, text);
}

static bool fits(const struct situation *situation, struct rule *sign)
{
    return situation_allows(situation, &sign->when, NULL) &&
           !(sign->unless.pattern && matches(&sign->unless, situation->message)) &&
           (!sign->frames.pattern || matches(&sign->frames, situation->stack)) &&
           (!sign->regex.pattern || matches(&sign->regex, situation->message));
}

static void take_sign(struct situation *situation, struct rule *sign)
{
    evidence_observe(situation->evidence, sign);
    vec_push(&situation->signs, sign);
    if (sign->tag)
        strings_add(&situation->tags, sign->tag);
    if (sign->regex.pattern)
        facts_add_groups(situation->facts, &sign->regex);
    if (sign->frames.pattern)
        facts_add_groups(situation->facts, &sign->frames);
}

struct situation situation_read(const struct evidence *evidence, const struct judgement *judgement,
                                const struct finding *finding, json_t *facts)
{
    struct situation situation = {
        .evidence = evidence, .finding = finding, .rule = finding->rule, .facts = facts};
    if (finding == judgement->cause && judgement->adviser)
        situation.incident = judgement->adviser->rule;
    borrow_from(&situation, finding);
    vec_each(other, &judgement->live) {
        if (finding_cause(*other) == finding_cause(finding) &&
            (*other)->variety == finding->variety)
            borrow_from(&situation, *other);
    }
    if (finding == judgement->cause && judgement->effect)
        borrow_from(&situation, judgement->effect);
    /* A built-in incident on another line does not replace a site's own fixes. */
    if (situation.incident && !situation.incident->from_site && finding->rule->from_site &&
        finding->rule->fixes.count)
        situation.incident = NULL;

    strings_add_all(&situation.tags, evidence->context.tags.items);
    strings_add(&situation.tags, finding_cause(finding)->id);
    vec_each(sign, &evidence->context.satisfied)
        vec_push(&situation.signs, (struct rule *)*sign);
    vec_each(sign, &evidence->rules->all) {
        if ((*sign)->role == ROLE_SITUATION && fits(&situation, *sign))
            take_sign(&situation, *sign);
    }
    return situation;
}

void situation_free(struct situation *situation)
{
    strings_free(&situation->tags);
    vec_free(&situation->signs);
    vec_free(&situation->inside);
}

bool situation_allows(const struct situation *situation, const struct texts *when,
                      const struct texts *unless)
{
    return (!when->count || condition_any_holds(when, &situation->tags, situation->facts)) &&
           !(unless && condition_any_holds(unless, &situation->tags, situation->facts));
}

bool situation_rules_out(const struct situation *situation, const char *advice)
{
    vec_each(sign, &situation->inside) {
        if ((*sign)->rules_out.pattern && matches(&((struct rule *)*sign)->rules_out, advice))
            return true;
    }
    vec_each(sign, &situation->signs) {
        if ((*sign)->rules_out.pattern && matches(&(*sign)->rules_out, advice))
            return true;
    }
    return false;
}
