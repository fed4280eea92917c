#include "run/watch/intended_end.h"

#include <signal.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"

/* A failure this long before a process's exit may be why it exited. */
#define RELATED_SECONDS 120.0
/* Process start times are counted in ticks. */
#define CLOCK_SLACK_SECONDS 0.05

static bool is_a_process_end(const json_t *event)
{
    return record_event_is(event, "process-end");
}

static const json_t *find_of_process(const json_t *events, const json_t *of,
                                     bool (*fits)(const json_t *))
{
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        if (json_get_count(event, "pid") == json_get_count(of, "pid") && fits(event))
            return event;
    }
    return NULL;
}

/* The duration of the first timeout command that comes before the script, or 0. */
static double timeout_in_command(const struct strings *words)
{
    size_t i = 0;
    for (; i < words->count && !text_equal(text_basename(words->items[i]), "timeout"); i++) {
        if (text_ends(words->items[i], ".py") || text_ends(words->items[i], ".sh"))
            return 0;
    }
    static const char *const with_value[] = {"-s", "-k", "--signal", "--kill-after"};
    for (i++; i < words->count && *words->items[i] == '-'; i++)
        i += text_index(words->items[i], with_value, countof(with_value)) >= 0;
    double seconds = 0;
    if (i < words->count && !units_parse_duration(words->items[i], &seconds))
        seconds = strtod(words->items[i], NULL);
    return seconds;
}

/* The duration of a timeout that has lately run out, or 0. */
static double expired_timeout(const struct journal *journal, double seconds)
{
    const json_t *events = journal->events;
    const json_t *newest = record_last(events, "process", journal->attempt);
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        if (!record_is_report(event, "timeout"))
            continue;
        double due = json_get_number(event, "time") + json_get_number(event, "left");
        double ended = json_get_number(find_of_process(events, event, is_a_process_end), "time");
        bool was_there = (ended > 0 ? ended : clock_wall()) > due - CLOCK_SLACK_SECONDS;
        bool job_went_on = json_get_number(newest, "time") > due &&
                           json_get_count(newest, "pid") != json_get_count(event, "pid");
        if (was_there && !job_went_on && clock_wall() - due < RELATED_SECONDS)
            return json_get_number(event, "seconds");
    }
    AUTO_STRINGS words = {0};
    json_get_texts(record_last(journal->events, "attempt", journal->attempt), "command", &words);
    double limit = timeout_in_command(&words);
    return limit > 0 && seconds >= limit ? limit : 0;
}

json_t *intended_end_by_timeout(const struct journal *journal, int status, double seconds)
{
    double limit =
        status == TIMEOUT_STATUS || status == 128 + SIGKILL ? expired_timeout(journal, seconds) : 0;
    if (limit <= 0)
        return NULL;
    json_t *sighting = journal_sighting(journal, "timed-out");
    json_object_set_new(sighting, "facts", json_pack("{sf}", "timeout_seconds", limit));
    return sighting;
}

static bool tells_of_an_exit(const json_t *event)
{
    return record_is_report(event, "own-exit") || record_is_report(event, "plain-end");
}

/* Its parent may have reaped it before its status could be read. */
static bool may_have_failed(const json_t *events, const json_t *end)
{
    if (json_object_get(end, "signal"))
        return json_get_count(end, "signal") != SIGTERM;
    return json_get_count(end, "status") != 0 && !find_of_process(events, end, tells_of_an_exit);
}

static int64_t status_of(const json_t *events, const json_t *report)
{
    const json_t *end = find_of_process(events, report, is_a_process_end);
    if (json_object_get(end, "signal"))
        return -1;
    return json_get_count(json_object_get(end, "status") ? end : report, "status");
}

static json_t *own_exit_sighting(const struct journal *journal, const json_t *report,
                                 int64_t status)
{
    static const char *const copied[] = {"pid", "rank", "local_rank", "frame", "outlived_errors"};
    json_t *sighting = journal_sighting(journal, "exited-by-itself");
    for (size_t i = 0; i < countof(copied); i++)
        json_object_set(sighting, copied[i], json_object_get(report, copied[i]));
    json_put_count(json_object_get(sighting, "facts"), "exit_status", status);
    return sighting;
}

json_t *intended_end_by_exit(const struct journal *journal, int status)
{
    const json_t *events = journal->events;
    if (record_last(events, "stop", journal->attempt))
        return NULL;
    const json_t *first = NULL;
    double last_failure = 0;
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        double time = json_get_number(event, "time");
        /* The job went on to something else, as a sweep does. */
        if (record_event_is(event, "process"))
            first = NULL;
        if (is_a_process_end(event) && may_have_failed(events, event))
            last_failure = time;
        if (first || !tells_of_an_exit(event) || time - last_failure < RELATED_SECONDS)
            continue;
        /* A launcher has a status of its own for a rank that fails. */
        bool is_rank = json_object_get(event, "rank") || json_object_get(event, "local_rank");
        int64_t own = status_of(events, event);
        if (own > 0 && (own == status || (is_rank && status < 128)))
            first = event;
    }
    return first ? own_exit_sighting(journal, first, status_of(events, first)) : NULL;
}
