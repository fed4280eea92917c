#include "run/journal.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"

/* A job may start Python a million times, or stall and resume every minute for a year. */
enum { ROUTINE_EVENTS_MAX = 4096 };

void journal_init(struct journal *journal)
{
    *journal = (struct journal){.events = json_array()};
    struct stat status;
    if (fstat(STDERR_FILENO, &status) == 0)
        journal->error_offset = status.st_size;
    /* Slurm's name is the one that it takes back in a list of nodes to avoid. */
    const char *node = getenv("SLURMD_NODENAME");
    if (node && *node)
        text_store(journal->host, sizeof journal->host, node, strlen(node));
    else
        gethostname(journal->host, sizeof journal->host - 1);
}

json_t *journal_event(const struct journal *journal, const char *kind)
{
    return json_pack("{ss sf sI}", "event", kind, "time", clock_wall(), "attempt",
                     (json_int_t)journal->attempt);
}

/* Of these, only an attempt's latest is ever looked at: for each process, where they name one. */
static bool supersedes(const json_t *event)
{
    return record_event_is(event, "stacks") || record_event_is(event, "stall") ||
           record_event_is(event, "resumed") || record_event_is(event, "fresh-start") ||
           record_event_is(event, "group") || record_event_is(event, "collectives");
}

static bool is_replaced(const json_t *earlier, const json_t *event)
{
    return record_event_is(earlier, json_get_text(event, "event")) &&
           json_get_count(earlier, "pid") == json_get_count(event, "pid");
}

void journal_add(struct journal *journal, json_t *event)
{
    bool routine = record_event_is(event, "process") || record_event_is(event, "process-end") ||
                   record_event_is(event, "probe-dropped");
    bool sample = record_event_is(event, "sample") || record_event_is(event, "loss");
    if (routine && ++journal->routine > ROUTINE_EVENTS_MAX) {
        json_decref(event);
        return;
    }
    recorder_event(&journal->recorder, event,
                   !routine && !sample &&
                       (!supersedes(event) || json_is_true(json_object_get(event, "ended"))));
    for (size_t i = json_array_size(journal->events); supersedes(event) && i-- > 0;) {
        const json_t *earlier = json_array_get(journal->events, i);
        bool regrouped = record_event_is(event, "group") && record_event_is(earlier, "collectives");
        if (regrouped || is_replaced(earlier, event))
            json_array_remove(journal->events, i);
    }
    if (!sample)
        json_array_append(journal->events, event);
    json_decref(event);
}

json_t *journal_sighting(const struct journal *journal, const char *what)
{
    json_t *event = journal_event(journal, "sighting");
    json_put_text(event, "what", what);
    json_put_text(event, "host", journal->host);
    json_object_set_new(event, "facts", json_object());
    return event;
}

void journal_add_sighting(struct journal *journal, const char *what, json_t *facts)
{
    json_t *event = journal_sighting(journal, what);
    if (facts)
        json_object_set_new(event, "facts", facts);
    journal_add(journal, event);
}

void journal_begin_attempt(struct journal *journal, int64_t attempt)
{
    for (size_t i = json_array_size(journal->events); i-- > 0;) {
        const json_t *event = json_array_get(journal->events, i);
        if (!record_event_is(event, "start") && !record_event_is(event, "result"))
            json_array_remove(journal->events, i);
    }
    journal->attempt = attempt;
    journal->routine = 0;
    journal->output_bytes = 0;
    recorder_begin_attempt(&journal->recorder, attempt);
}

void journal_output(struct journal *journal, const char *bytes, size_t length)
{
    journal->output_bytes += (int64_t)length;
    recorder_output(&journal->recorder, bytes, length);
}

struct record journal_as_record(const struct journal *journal)
{
    const struct recorder *recorder = &journal->recorder;
    struct record record = {.path = recorder->open ? text_copy(recorder->path) : NULL};
    vec_push(&record.nodes, (struct record_node){NULL, json_incref(journal->events)});
    return record;
}

void journal_free(struct journal *journal)
{
    recorder_free(&journal->recorder);
    json_decref(steal(journal->events));
}
