#include "run/warnings.h"

#include "base/text.h"
#include "run/claims.h"
#include "run/process/environment.h"
#include "run/process/say.h"

/* The ids of --stop-on, with spaces between, for this run and those inside it. */
#define VARIABLE_STOP_ON "RERAIL_STOP_ON"
#define VARIABLE_CHECK_WEIGHTS "RERAIL_CHECK_WEIGHTS"

#define each_event(event, index, supervisor)                                                       \
    json_array_foreach((supervisor)->journal.events, index, event)

static const struct rule *rule_of(const struct supervisor *supervisor, const char *what)
{
    return what ? rules_event(supervisor->rules, what) : NULL;
}

/* NULL for an event that is no warning's. */
static const char *cause_of(const struct supervisor *supervisor, const char *what)
{
    const struct rule *rule = rule_of(supervisor, what);
    return rule && rule->role == ROLE_WARNING && !rule->settles ? rule->cause->id : NULL;
}

static const char *raised_in(const struct supervisor *supervisor, const json_t *event)
{
    bool raised = json_is_true(json_object_get(event, "warning")) &&
                  json_get_count(event, "attempt") == supervisor->journal.attempt;
    return raised ? cause_of(supervisor, json_get_text(event, "what")) : NULL;
}

bool warnings_were_raised(const struct supervisor *supervisor, const char *what)
{
    const char *cause = cause_of(supervisor, what);
    size_t index;
    const json_t *event;
    each_event(event, index, supervisor) {
        if (cause && text_equal(raised_in(supervisor, event), cause))
            return true;
    }
    return false;
}

void warnings_prepare(struct supervisor *supervisor, const struct strings *stop_on)
{
    AUTO_BUF ids = {0};
    if (supervisor->joined && getenv(VARIABLE_STOP_ON))
        buf_add_text(&ids, getenv(VARIABLE_STOP_ON));
    vec_each(id, stop_on)
        buf_printf(&ids, "%s%s", ids.length ? " " : "", *id);
    bool on_nan = text_has_part(buf_text(&ids), " ", (const char *[]){"model.nan"}, 1);
    environment_set(&supervisor->environment, VARIABLE_STOP_ON, ids.length ? ids.data : NULL);
    environment_set(&supervisor->environment, VARIABLE_CHECK_WEIGHTS, on_nan ? "1" : NULL);
}

bool warnings_may_stop(const struct supervisor *supervisor)
{
    return environment_get(&supervisor->environment, VARIABLE_STOP_ON);
}

const char *warnings_stopping(const struct supervisor *supervisor)
{
    size_t index;
    const json_t *event;
    each_event(event, index, supervisor) {
        if (raised_in(supervisor, event) && json_is_true(json_object_get(event, "ended")))
            return raised_in(supervisor, event);
    }
    return NULL;
}

static bool should_stop(const struct supervisor *supervisor, const json_t *sighting,
                        const char *cause)
{
    /* A job that exits with 0 before we can end it has outrun a leak, but not a ruined model. */
    bool too_late =
        !supervisor->tree.root &&
        (supervisor->tree.wait_status ||
         !(text_starts(cause, "model.") || json_is_true(json_object_get(sighting, "ended"))));
    const char *asked = environment_get(&supervisor->environment, VARIABLE_STOP_ON);
    bool cancelled = supervisor->stop_signal && !supervisor->stop_outlived;
    return asked && text_has_part(asked, " ", &cause, 1) && !cancelled && !too_late &&
           !warnings_stopping(supervisor);
}

/* The verdict on this warning alone, with the advice that fits what is known of the job. */
static struct verdict word(struct supervisor *supervisor, const json_t *sighting)
{
    const struct journal *journal = &supervisor->journal;
    AUTO_EVIDENCE evidence = diagnose_begin(supervisor->rules);
    evidence.ending = ENDING_RUNNING;
    strings_add_all(&evidence.context.tags, supervisor->evidence.context.tags.items);
    json_object_update(evidence.context.facts, supervisor->evidence.context.facts);
    json_object_update(evidence.context.facts, supervisor->workers.noted);
    size_t index;
    const json_t *event;
    each_event(event, index, supervisor) {
        const struct rule *rule = rule_of(supervisor, json_get_text(event, "what"));
        if (rule && rule->role == ROLE_CONTEXT)
            evidence_add_sighting(&evidence, event);
    }
    evidence_add_command(&evidence,
                         json_object_get(record_last(journal->events, "attempt", 0), "command"));
    evidence_add_sighting(&evidence, sighting)->lasting = true;
    struct verdict verdict = diagnose(&evidence);
    if (journal->recorder.open)
        verdict.run = record_describe(journal->recorder.path, journal->events);
    return verdict;
}

/* Every line begins with our name, so that no reader of the log takes it for the job's. */
static void say_lines(struct relay *relay, const char *lead, const char *text)
{
    AUTO_STRINGS lines = {0};
    strings_split(&lines, text, "\n");
    vec_each(line, &lines)
        say(relay, "  %s%s", line == lines.items ? lead : "", *line);
}

static void say_warning(struct supervisor *supervisor, const struct verdict *verdict)
{
    struct relay *relay = &supervisor->relay;
    const struct problem *warning = verdict_subject(verdict);
    const char *host = supervisor->joined ? warning->origin.host : "";
    say(relay, "warning[%s]%s%s: %s", warning->id, *host ? " on " : "", host, warning->title);
    vec_each(note, &verdict->notes)
        say_lines(relay, "", *note);
    if (!verdict->fixes.count)
        return;
    say_lines(relay, "Fix: ", verdict->fixes.items[0].text);
    if (verdict->fixes.items[0].command)
        say_lines(relay, "  ", verdict->fixes.items[0].command);
}

/* Returns the event, which the journal owns. */
static const json_t *record(struct supervisor *supervisor, json_t *sighting, const char *cause)
{
    json_t *event = journal_event(&supervisor->journal, "sighting");
    json_object_update_missing(event, sighting);
    json_object_set_new(event, "warning", json_true());
    json_object_set_new(event, "ended", json_boolean(should_stop(supervisor, sighting, cause)));
    bar_losses_flush(&supervisor->workers.bar_losses, &supervisor->journal);
    journal_add(&supervisor->journal, event);
    /* Whoever is told may ask `rerail explain` at once. */
    supervisor_flush_record(supervisor, SUPERVISOR_RECORD_START_SECONDS);
    return event;
}

static void say_stop(struct supervisor *supervisor, const json_t *event, const char *cause)
{
    if (json_is_true(json_object_get(event, "ended")) && supervisor->tree.root)
        say(&supervisor->relay, "ending the job, as --stop-on %s asks", cause);
}

void warnings_raise(struct supervisor *supervisor, json_t *sighting)
{
    json_auto_t *owned = sighting;
    const char *what = json_get_text(owned, "what");
    const char *cause = cause_of(supervisor, what);
    if (!cause || warnings_were_raised(supervisor, what))
        return;
    const json_t *event = record(supervisor, owned, cause);
    AUTO_VERDICT verdict = word(supervisor, event);
    if (!verdict_subject(&verdict) || !claims_take(supervisor, cause, event))
        return;
    say_warning(supervisor, &verdict);
    notifier_send(&supervisor->notifier, &verdict, "warning");
    say_stop(supervisor, event, cause);
}

void warnings_take_claim(struct supervisor *supervisor, const json_t *claim)
{
    json_t *sighting = json_object_get(claim, "sighting");
    const char *cause = cause_of(supervisor, json_get_text(sighting, "what"));
    if (!cause)
        return;
    if (should_stop(supervisor, sighting, cause))
        record(supervisor, sighting, cause);
    if (json_is_true(json_object_get(claim, "notified")))
        return;
    AUTO_VERDICT verdict = word(supervisor, sighting);
    notifier_send(&supervisor->notifier, &verdict, "warning");
}
