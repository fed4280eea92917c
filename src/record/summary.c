#include "record/summary.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "record/replay.h"

/* Of the attempts before these, only what was recorded at the time is given. */
enum { ATTEMPTS_REPLAYED = 10 };

struct latest {
    int64_t attempt, steps;
    double time;
};

static void take_sample(void *context, json_t *sample)
{
    struct latest *latest = context;
    latest->time = MAX(latest->time, json_get_number(sample, "time"));
    if (json_get_count(sample, "attempt") == latest->attempt)
        latest->steps = MAX(latest->steps, json_get_count(sample, "steps"));
}

/* An attempt with no result is still running, or its supervisor was killed. */
static struct latest read_unfinished(const struct record *record, int64_t attempt)
{
    struct latest latest = {attempt, 0, 0};
    AUTO_STRINGS stems = {0};
    if (record->path && !record_last(record->nodes.items[0].events, "result", attempt)) {
        strings_add(&stems, record->nodes.items[0].stem);
        record_list_nodes(record->path, &stems);
    }
    vec_each(stem, &stems)
        record_read_events(*stem, true, take_sample, &latest);
    return latest;
}

/* The time that a requeued job waited for its next allocation is left out. */
static double seconds_of(const json_t *events, double end)
{
    double seconds = 0, before = 0;
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        double time = json_get_number(event, "time");
        if (index && !record_event_is(event, "start"))
            seconds += MAX(time - before, 0);
        before = MAX(before, time);
    }
    return seconds + MAX(end - before, 0);
}

/* Before rerail recorded its own status, that was the job's, except after a hang. */
static void add_own_status(json_t *run, const json_t *events, int64_t attempt)
{
    const json_t *end = record_last(events, "end", attempt);
    const json_t *from = json_object_get(end, "status") || json_object_get(end, "signal")
                             ? end
                             : record_last(events, "exit", attempt);
    bool hung = from != end &&
                json_is_true(json_object_get(record_last(events, "stall", attempt), "ended"));
    int64_t signal_number = json_get_count(from, "signal");
    int64_t status = hung                ? RUN_HUNG
                     : signal_number > 0 ? 128 + signal_number % 128
                                         : json_get_count(from, "status");
    json_object_set_new(run, "rerail_exit_status", json_count(end ? status : -1));
}

json_t *summary_of_run(const struct record *record, bool running)
{
    const json_t *events = record->nodes.items[0].events;
    const json_t *start = json_array_get(events, 0);
    int64_t attempt = record_attempt(events);
    struct latest latest = read_unfinished(record, attempt);
    int64_t steps = latest.steps;
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        if (record_event_is(event, "result"))
            steps += MIN(MAX(json_get_count(event, "steps"), 0), INT64_MAX / 2 - steps);
    }
    double seconds = seconds_of(events, running ? clock_wall() : latest.time);
    json_t *run = record_describe(record->path, events);
    json_put_text(run, "folder", json_get_text(start, "cwd"));
    json_put_text(run, "host", json_get_text(start, "host"));
    json_object_set_new(run, "seconds", json_real(round(seconds * 10) / 10));
    json_object_set_new(run, "steps", json_count(steps > 0 ? steps : -1));
    add_own_status(run, events, attempt);
    return run;
}

/* The record as it was when that attempt ended. */
static struct record record_until(const struct record *record, int64_t attempt)
{
    struct record earlier = {.path = text_copy(record->path)};
    vec_each(node, &record->nodes) {
        json_auto_t *events = json_array();
        size_t index;
        json_t *event;
        json_array_foreach(node->events, index, event) {
            if (json_get_count(event, "attempt") <= attempt)
                json_array_append(events, event);
        }
        if (node == record->nodes.items || record_last(events, "attempt", attempt))
            vec_push(&earlier.nodes, (struct record_node){text_copy(node->stem), steal(events)});
    }
    return earlier;
}

static json_t *describe_attempt(struct rules *rules, const struct record *record, int64_t attempt,
                                bool replayed)
{
    const json_t *result = record_last(record->nodes.items[0].events, "result", attempt);
    AUTO_RECORD earlier = {0};
    AUTO_VERDICT verdict = {0};
    if (replayed) {
        earlier = record_until(record, attempt);
        verdict = replay_run(rules, &earlier, false);
    }
    bool failed = verdict.outcome == OUTCOME_FAILED;
    int64_t steps = json_get_count(result, "steps");
    return json_pack("{sI so so so so so}", "attempt", (json_int_t)attempt, "cause_id",
                     json_text(failed ? verdict.cause.id : json_get_text(result, "cause_id")),
                     "title", json_text(failed ? verdict.cause.title : NULL), "steps",
                     json_count(steps > 0 ? steps : -1), "seconds",
                     result ? json_real(round(json_get_number(result, "seconds") * 10) / 10)
                            : json_null(),
                     "action", json_text(json_get_text(result, "action")));
}

json_t *summary_with_attempts(struct rules *rules, const struct record *record, bool running)
{
    const json_t *events = record->nodes.items[0].events;
    int64_t last = record_attempt(events);
    json_t *attempts = json_array();
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        int64_t attempt = json_get_count(event, "attempt");
        if (record_event_is(event, "attempt") && attempt > 0 && attempt < last)
            json_array_append_new(attempts, describe_attempt(rules, record, attempt,
                                                             last - attempt <= ATTEMPTS_REPLAYED));
    }
    json_t *run = summary_of_run(record, running);
    json_object_set_new(run, "earlier_attempts", attempts);
    return run;
}
