#include "record/flight_events.h"

#include <math.h>
#include <signal.h>
#include <string.h>

#include "base/text.h"
#include "diagnose/stacks.h"

/* The events of one node that count are those between these times. */
struct window {
    double from, until;
    bool stalled;
    const json_t *first_failure; /* the process-end event of a rank, or NULL */
};

static bool is_of(const json_t *event, const char *kind, int64_t attempt)
{
    return record_event_is(event, kind) && json_get_count(event, "attempt") == attempt;
}

static double time_of(const json_t *event)
{
    return json_get_number(event, "time");
}

/* Whatever ranks call once they have been told to stop says nothing of why the job stopped. */
static struct window find_window(const json_t *events, int64_t attempt, double joined, bool stalled)
{
    struct window window = {.from = joined, .until = INFINITY, .stalled = stalled};
    const json_t *stop = record_last(events, "stop", attempt);
    const json_t *stall = record_last(events, "stall", attempt);
    if (stop && time_of(stop) > time_of(record_last(events, "stop-outlived", attempt)))
        window.until = time_of(stop);
    if (stalled && stall && time_of(stall) > time_of(record_last(events, "resumed", attempt)))
        window.until = MIN(window.until, time_of(stall));
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        if (!window.first_failure && is_of(event, "process-end", attempt) &&
            time_of(event) > joined && json_get_count(event, "rank") >= 0 &&
            (json_get_count(event, "status") > 0 || json_get_count(event, "signal") > 0))
            window.first_failure = event;
    }
    return window;
}

/* A backend aborts a rank over a time-out or a size. Any other signal is a reason in itself. */
static bool was_killed(const json_t *end)
{
    return json_get_count(end, "signal") > 0 && json_get_count(end, "signal") != SIGABRT;
}

static bool has_finished(const json_t *event, const json_t *events, const struct window *window)
{
    if (!text_equal(json_get_text(event, "when"), "exit") ||
        (window->first_failure && time_of(window->first_failure) < time_of(event)))
        return false;
    size_t index;
    const json_t *end;
    json_array_foreach(events, index, end) {
        if (record_event_is(end, "process-end") && time_of(end) >= time_of(event) &&
            json_get_count(end, "pid") == json_get_count(event, "pid"))
            return json_get_count(end, "status") <= 0;
    }
    return true;
}

/* Returns false where two processes have the same rank. */
static bool read_node(struct flights *flights, const json_t *events, int64_t attempt,
                      const struct window *window, int64_t size)
{
    double resumed = time_of(record_last(events, "resumed", attempt));
    for (size_t i = json_array_size(events); i-- > 0;) {
        const json_t *event = json_array_get(events, i);
        if (!is_of(event, "collectives", attempt) || json_get_count(event, "world_size") != size ||
            time_of(event) < window->from || time_of(event) > window->until ||
            (time_of(event) < resumed && text_equal(json_get_text(event, "when"), "asked")))
            continue;
        int64_t rank = json_get_count(event, "rank");
        struct flight *flight = flights_of(flights, rank);
        if (flight && flight->origin.pid != json_get_count(event, "pid"))
            return false;
        if (flight || !(flight = flights_add(flights, rank, event)))
            continue;
        flight->finished = has_finished(event, events, window);
        const char *handling = json_get_text(event, "handling");
        flight->calm = text_equal(handling, "");
        if (handling && window->stalled)
            text_store(flight->handling, sizeof flight->handling, handling, strlen(handling));
    }
    return true;
}

static bool is_ending_its_group(const json_t *process)
{
    size_t index;
    const json_t *frame;
    json_array_foreach(json_object_get(process, "frames"), index, frame) {
        if (text_equal(json_get_text(frame, "function"), "destroy_process_group"))
            return true;
    }
    return false;
}

static void add_stacks(struct flights *flights, const json_t *stacks)
{
    size_t index;
    const json_t *process;
    json_array_foreach(stacks, index, process) {
        struct flight *flight = flights_of(flights, json_get_count(process, "rank"));
        if (!flight || flight->origin.pid != json_get_count(process, "pid"))
            continue;
        flight->busy = stacks_is_loading(process);
        flight->finished |= flight->calm && is_ending_its_group(process);
    }
}

void flight_events_read(struct flights *flights, const struct record *record, int64_t attempt,
                        const json_t *stacks, bool stalled)
{
    /* Earlier stages of a script, and a launcher's earlier tries, had ranks of their own. */
    double joined = 0;
    vec_each(node, &record->nodes)
        joined = MAX(joined, time_of(record_last(node->events, "group", attempt)));
    int64_t size = 0;
    vec_each(node, &record->nodes) {
        size_t index;
        const json_t *event;
        json_array_foreach(node->events, index, event) {
            if (is_of(event, "collectives", attempt) && time_of(event) >= joined)
                size = MAX(size, json_get_count(event, "world_size"));
        }
    }
    bool sound = true;
    const json_t *first_failure = NULL;
    vec_each(node, &record->nodes) {
        struct window window = find_window(node->events, attempt, joined, stalled);
        const json_t *failure = window.first_failure;
        if (failure && time_of(failure) < window.until &&
            (!first_failure || time_of(failure) < time_of(first_failure)))
            first_failure = failure;
        sound = sound && read_node(flights, node->events, attempt, &window, size);
    }
    if (sound && !was_killed(first_failure)) {
        add_stacks(flights, stacks);
    } else {
        flights_free(flights);
        *flights = (struct flights){0};
    }
}
