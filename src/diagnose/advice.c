#include "diagnose/advice.h"

#include <string.h>

#include "base/text.h"
#include "diagnose/already_on.h"
#include "rules/facts.h"

/* The job's command can be pasted only where it is known, and has no masked secret. */
static void word_rerail_options(struct advice *advice, const char *options, const json_t *facts)
{
    AUTO_STRINGS words = {0};
    json_get_texts(facts, "command", &words);
    AUTO_FREE char *job = words.count ? text_command_line(words.items) : NULL;
    AUTO_FREE char *prefix = text_format("rerail run %s%s--", options, *options ? " " : "");
    if (job && !strstr(job, "***")) {
        advice->command = text_format("%s %s", prefix, job);
        return;
    }
    AUTO_FREE char *text = advice->text;
    advice->text = text_format("%s: put `%s` in front of your command", text, prefix);
}

/* Returns false where the fix lacks a fact, or asks for what the job already has. */
static bool word_fix(struct advice *advice, const struct fix *fix, const json_t *facts)
{
    AUTO_FREE char *command = facts_expand(fix->command, facts, FACTS_SHELL);
    AUTO_FREE char *options = facts_expand(fix->rerail_options, facts, FACTS_SHELL);
    advice->text = facts_expand(fix->text, facts, FACTS_PROSE);
    advice->command = command ? already_on_remove(command, facts) : NULL;
    if (!advice->text || !fix->rerail_options)
        return advice->text && (advice->command || !fix->command);
    if (!options || already_on_in_rerail(options, facts))
        return false;
    word_rerail_options(advice, options, facts);
    return true;
}

static bool is_given(const struct verdict *verdict, const struct advice *advice)
{
    vec_each(given, &verdict->fixes) {
        if (text_equal(given->text, advice->text) ||
            (advice->command && text_equal(given->command, advice->command)))
            return true;
    }
    return false;
}

bool advice_add_these(struct verdict *verdict, const struct situation *situation,
                      const struct fixes *fixes)
{
    size_t before = verdict->fixes.count;
    vec_each(fix, fixes) {
        struct advice advice = {0};
        if (verdict->fixes.count < ADVICE_FIXES_MAX &&
            situation_allows(situation, &fix->when, &fix->unless) &&
            !situation_rules_out(situation, fix->text) &&
            !situation_rules_out(situation, fix->command) &&
            word_fix(&advice, fix, situation->facts) && !is_given(verdict, &advice)) {
            vec_push(&verdict->fixes, advice);
        } else {
            free(advice.text);
            free(advice.command);
        }
    }
    return verdict->fixes.count > before;
}

/* The first sentence of the message that this sign takes for advice, or NULL. */
static char *find_hint(const struct situation *situation, struct rule *sign)
{
    const char *message = situation->message;
    size_t length = strlen(message);
    for (size_t offset = 0;
         offset < length && regex_search(&sign->regex, message, length, offset);) {
        struct span found = regex_group(&sign->regex, 0);
        AUTO_FREE char *hint = text_copy_n(found.start, found.length);
        if (!(sign->unless.pattern && regex_matches(&sign->unless, hint)) &&
            !situation_rules_out(situation, hint))
            return steal(hint);
        offset = (size_t)(found.start - message) + MAX(found.length, 1);
    }
    return NULL;
}

/* What the error itself advises is quoted, and never becomes a command. */
static void add_hint(struct verdict *verdict, const struct situation *situation)
{
    if (!situation->message || situation->finding->rule->misleads ||
        (situation->incident && situation->incident->misleads))
        return;
    /* Backwards, so that a site's own come first. */
    for (size_t i = situation->evidence->rules->all.count; i-- > 0;) {
        struct rule *sign = situation->evidence->rules->all.items[i];
        AUTO_FREE char *hint = sign->role == ROLE_HINT ? find_hint(situation, sign) : NULL;
        if (!hint)
            continue;
        evidence_observe(situation->evidence, sign);
        vec_push(&verdict->fixes, (struct advice){text_format("The error says: %s", hint), NULL});
        return;
    }
}

static bool add_rules_fixes(struct verdict *verdict, const struct situation *situation,
                            const struct rule *rule)
{
    if (!rule || !advice_add_these(verdict, situation, &rule->fixes))
        return false;
    vec_each(link, &rule->links)
        strings_add(&verdict->links, *link);
    return !rule->keep_general;
}

/* From the most specific advice to the most general. The first that applies replaces the rest. */
void advice_add_fixes(struct verdict *verdict, const struct situation *situation,
                      const struct cause *cause)
{
    const struct rule *rule = situation->rule;
    if (cause == rule->cause) {
        add_hint(verdict, situation);
        bool seen = false;
        vec_each(sign, &situation->inside)
            seen |= advice_add_these(verdict, situation, &(*sign)->fixes);
        if (add_rules_fixes(verdict, situation, situation->incident) ||
            add_rules_fixes(verdict, situation, rule) || seen)
            return;
    }
    advice_add_these(verdict, situation, &cause->fixes);
}

void advice_add_candidates(struct verdict *verdict, const struct situation *situation)
{
    vec_each(candidate, &situation->rule->candidates) {
        const struct cause *cause = rules_cause(situation->evidence->rules, candidate->id);
        if (!cause || !situation_allows(situation, &candidate->when, NULL))
            continue;
        AUTO_FREE char *own = facts_expand(candidate->check, situation->facts, FACTS_PROSE);
        AUTO_FREE char *check =
            own ? steal(own) : facts_expand(cause->check, situation->facts, FACTS_PROSE);
        if (check && !situation_rules_out(situation, check))
            vec_push(&verdict->candidates, (struct alternative){cause->id, steal(check)});
    }
}
