#include "record/replay.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "diagnose/collectives.h"
#include "diagnose/stacks.h"
#include "findings/intake.h"
#include "findings/losses.h"
#include "record/flight_events.h"
#include "record/output.h"
#include "record/quiet.h"
#include "record/setup.h"
#include "record/stop_on.h"

#define each_event(event, index, node, attempt)                                                    \
    json_array_foreach((node)->events, index, event)                                               \
        if (json_get_count(event, "attempt") == (attempt))

/* The losses that a node's progress bar did not print, each with its place in the output. */
struct unprinted {
    const json_t *events;
    int64_t attempt;
    size_t next;
};

/* Feeds the bytes that begin at `offset`, and between them the losses that came up to `until`. */
static void feed_with_losses(struct evidence *evidence, struct unprinted *losses,
                             const struct buf *bytes, int64_t offset, int64_t until)
{
    size_t fed = 0;
    for (; losses->next < json_array_size(losses->events); losses->next++) {
        const json_t *event = json_array_get(losses->events, losses->next);
        const char *text = json_get_text(event, "text");
        int64_t at = json_get_count(event, "offset");
        if (!text || at < 0 || !record_event_is(event, "loss") ||
            json_get_count(event, "attempt") != losses->attempt)
            continue;
        if (at > until)
            break;
        size_t before = MIN((size_t)MAX(at - offset, (int64_t)fed), bytes->length);
        evidence_feed(evidence, buf_text(bytes) + fed, before - fed);
        fed = before;
        losses_take_unprinted(evidence, text, at, json_get_count(event, "left_out"));
    }
    evidence_feed(evidence, buf_text(bytes) + fed, bytes->length - fed);
}

static void feed_output(struct evidence *evidence, const struct record_node *node, int64_t attempt,
                        bool lead)
{
    struct origin origin = ORIGIN_UNKNOWN;
    const char *host = lead ? NULL : json_get_text(json_array_get(node->events, 0), "host");
    if (host)
        text_store(origin.host, sizeof origin.host, host, strlen(host));
    CLEANUP(output_segments_free) struct output_segments segments = {0};
    output_list(node->stem, &segments);
    evidence_open(evidence, node->stem, &origin);
    const json_t *exit = record_last(node->events, "exit", attempt);
    if (json_get_count(exit, "late_bytes") > 0)
        intake_note_late(evidence->intake, json_get_count(exit, "late_offset"),
                         json_get_count(exit, "late_bytes"));
    struct unprinted losses = {node->events, attempt, 0};
    vec_each(segment, &segments) {
        if (segment->attempt != attempt)
            continue;
        intake_skip_to(evidence->intake, segment->line, segment->offset);
        /* Not through source_read(): a job may write anything, and a segment may be gone by now. */
        AUTO_BUF bytes = {0};
        file_read(segment->path, (size_t)segment->bytes, &bytes);
        feed_with_losses(evidence, &losses, &bytes, segment->offset,
                         segment->offset + (int64_t)bytes.length);
    }
    feed_with_losses(evidence, &losses, &(struct buf){0}, 0, INT64_MAX);
}

/*
 * The latest request to stop, unless the job trained on after it. A KILL, which takes the
 * supervisor too or ends the job, shows that whoever asked had only been waiting.
 */
static const json_t *standing_stop(const json_t *events, int64_t attempt, bool running)
{
    const json_t *stop = record_last(events, "stop", attempt);
    const json_t *exit = record_last(events, "exit", attempt);
    bool forgotten = exit
                         ? json_is_true(json_object_get(exit, "stop_outlived"))
                         : running && json_get_number(record_last(events, "stop-outlived", attempt),
                                                      "time") > json_get_number(stop, "time");
    return forgotten ? NULL : stop;
}

/* When a node's job failed; a node that was only told to stop, or did not fail, comes last. */
static double failure_time(const struct record_node *node, int64_t attempt)
{
    const json_t *exit = record_last(node->events, "exit", attempt);
    bool failed =
        exit && json_get_count(exit, "status") != 0 && !standing_stop(node->events, attempt, false);
    return failed ? json_get_number(exit, "time") : INFINITY;
}

struct node_order {
    const struct record_node *node;
    double time;
};

static int compare_nodes(const void *first, const void *second)
{
    const struct node_order *a = first;
    const struct node_order *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->node < b->node) - (a->node > b->node);
}

/* The nodes in the order in which they failed, and the lead last. The caller frees it. */
static struct node_order *order_nodes(const struct record *record, int64_t attempt)
{
    struct node_order *order = mem_alloc(record->nodes.count * sizeof *order);
    for (size_t i = 0; i < record->nodes.count; i++)
        order[i] = (struct node_order){
            &record->nodes.items[i], i ? failure_time(&record->nodes.items[i], attempt) : INFINITY};
    qsort(order, record->nodes.count, sizeof *order, compare_nodes);
    return order;
}

/* The latest event of a kind, unless the job made progress after it. */
static json_t *unresolved(const struct record_node *node, const char *kind, int64_t attempt)
{
    json_t *event = record_last(node->events, kind, attempt);
    const json_t *resumed = record_last(node->events, "resumed", attempt);
    return event && json_get_number(event, "time") > json_get_number(resumed, "time") ? event
                                                                                      : NULL;
}

/* A rank that hangs on one node stalls them all, so every node's stacks are compared. */
static void add_waits(struct evidence *evidence, const struct record *record, int64_t attempt)
{
    json_auto_t *stacks = json_array();
    const json_t *worst = NULL;
    vec_each(node, &record->nodes) {
        json_array_extend(stacks,
                          json_object_get(unresolved(node, "stacks", attempt), "processes"));
        const json_t *stall = unresolved(node, "stall", attempt);
        if (stall && (!worst || json_is_true(json_object_get(stall, "ended"))))
            worst = stall;
    }
    AUTO_FLIGHTS flights = {0};
    if (!worst) {
        if (evidence->ending == ENDING_FAILURE) {
            flight_events_read(&flights, record, attempt, stacks, false);
            collectives_add_at_failure(evidence, &flights);
        }
        return;
    }
    AUTO_RANKS absent = {0};
    flight_events_read(&flights, record, attempt, stacks, true);
    collectives_find_absent(&flights, &absent);
    json_auto_t *sighting = json_pack("{s{sf}}", "facts", "quiet_seconds",
                                      round(json_get_number(worst, "quiet_seconds") * 10) / 10);
    bool shown = stacks_explain(stacks, &absent, sighting) &&
                 !json_is_true(json_object_get(worst, "restless"));
    bool ended = json_is_true(json_object_get(worst, "ended"));
    /* While the job runs, the stall is still told, since someone may be waiting to hear of one. */
    if (collectives_add_at_stall(evidence, &flights, sighting, ended) &&
        (ended || evidence->ending != ENDING_RUNNING))
        return;
    json_put_text(sighting, "what",
                  !ended                                            ? "stalled"
                  : json_is_true(json_object_get(worst, "talking")) ? "hung-but-talking"
                  : shown                                           ? "hung"
                                                                    : "hung-unproven");
    evidence_add_sighting(evidence, sighting);
}

static void add_messages(struct evidence *evidence, const struct record_node *node, int64_t attempt)
{
    size_t index;
    const json_t *event;
    each_event(event, index, node, attempt) {
        const char *source = json_get_text(event, "source");
        const char *text = json_get_text(event, "text");
        bool unclaimed = record_event_is(event, "unclaimed-fault");
        if ((unclaimed || record_event_is(event, "message")) && source && text) {
            struct origin origin = evidence_origin_of(event);
            evidence_open(evidence, source, &origin);
            if (unclaimed)
                intake_mark_unclaimed(evidence->intake);
            evidence_feed(evidence, text, strlen(text));
        }
    }
}

static void add_sightings(struct evidence *evidence, const struct record_node *node,
                          int64_t attempt, bool peer_failed)
{
    bool running = evidence->ending == ENDING_RUNNING;
    const json_t *request = record_last(node->events, "stop", attempt);
    bool stands = standing_stop(node->events, attempt, running);
    size_t index;
    const json_t *event;
    each_event(event, index, node, attempt) {
        if (record_event_is(event, "process")) {
            struct origin origin = evidence_origin_of(event);
            evidence_note_process(evidence, &origin);
        }
        if (record_event_is(event, "fresh-start"))
            evidence_supersede(evidence, json_get_count(event, "offset"), node->stem);
        struct finding *seen = record_event_is(event, "sighting") || event == request
                                   ? evidence_add_sighting(evidence, event)
                                   : NULL;
        if (!seen)
            continue;
        stop_on_take_warning(evidence, seen, event);
        seen->peer_failed_first = peer_failed && stands;
        seen->went_on = event == request &&
                        (!stands || (running && !json_is_true(json_object_get(event, "final"))));
    }
}

static void add_inside(struct evidence *evidence, const struct record *record, int64_t attempt)
{
    evidence->reports = json_array();
    evidence->process_ends = json_array();
    const json_t *events = record->nodes.items[0].events;
    evidence->seconds = json_get_number(record_last(events, "exit", attempt), "time") -
                        json_get_number(record_last(events, "attempt", attempt), "time");
    vec_each(node, &record->nodes) {
        size_t index;
        json_t *event;
        each_event(event, index, node, attempt) {
            if (record_event_is(event, "report"))
                json_array_append(evidence->reports, event);
            if (record_event_is(event, "process-end"))
                json_array_append(evidence->process_ends, event);
            evidence->steps = MAX(evidence->steps, json_get_count(event, "steps"));
        }
    }
}

/* A line of a node's whole output is a line of one of its segments. An unprinted loss has none. */
static void locate(char **file, int64_t *line, const struct record *record, int64_t attempt)
{
    if (!*line)
        free(steal(*file));
    if (!*file || !record->path || !text_starts(*file, record->path))
        return;
    CLEANUP(output_segments_free) struct output_segments segments = {0};
    output_list(*file, &segments);
    for (size_t i = segments.count; i-- > 0;) {
        struct output_segment *segment = &segments.items[i];
        if (segment->attempt == attempt && segment->line <= *line) {
            free(*file);
            *file = steal(segment->path);
            *line -= segment->line - 1;
            return;
        }
    }
}

static enum ending find_ending(const json_t *events, int64_t attempt, bool running)
{
    const json_t *exit = record_last(events, "exit", attempt);
    if (!exit)
        return running ? ENDING_RUNNING : ENDING_UNKNOWN;
    /* Lightning exits with 0 when it is told to stop, and so may a job that was ended as hung. */
    const json_t *stop = standing_stop(events, attempt, running);
    bool interrupted =
        (stop && json_is_true(json_object_get(stop, "final"))) || stop_on_ended(events, attempt) ||
        json_is_true(json_object_get(record_last(events, "stall", attempt), "ended"));
    return json_get_count(exit, "status") == 0 && !interrupted ? ENDING_SUCCESS : ENDING_FAILURE;
}

struct verdict replay_conclude(struct evidence *evidence, const struct record *record, bool running)
{
    const json_t *events = record->nodes.items[0].events;
    int64_t attempt = record_attempt(events);
    AUTO_FREE struct node_order *order = order_nodes(record, attempt);
    for (size_t i = 0; i < record->nodes.count; i++)
        add_messages(evidence, order[i].node, attempt);
    evidence_close(evidence);
    evidence->ending = find_ending(events, attempt, running);
    bool node_failed = isfinite(order[0].time);
    if (node_failed)
        evidence_note_first_failure(evidence, order[0].node->stem);
    setup_add_evidence(evidence, record, node_failed ? order[0].node : NULL);
    for (size_t i = 0; i < record->nodes.count; i++)
        add_sightings(evidence, order[i].node, attempt,
                      node_failed && order[i].node != record->nodes.items);
    add_inside(evidence, record, attempt);
    add_waits(evidence, record, attempt);
    evidence_add_command(evidence,
                         json_object_get(record_last(events, "attempt", attempt), "command"));

    struct verdict verdict = diagnose(evidence);
    const char *only_host = json_get_text(record_last(events, "exit", attempt), "host");
    char *host = verdict.cause.origin.host;
    if (only_host && !*host && record->nodes.count == 1)
        text_store(host, sizeof verdict.cause.origin.host, only_host, strlen(only_host));
    locate(&verdict.cause.file, &verdict.cause.line, record, attempt);
    vec_each(symptom, &verdict.symptoms)
        locate(&symptom->file, &symptom->line, record, attempt);
    vec_each(problem, &verdict.also)
        locate(&problem->file, &problem->line, record, attempt);
    vec_each(warning, &verdict.warnings)
        locate(&warning->file, &warning->line, record, attempt);
    vec_each(why, &verdict.why)
        locate(&why->file, &why->line, record, attempt);
    if (record->path)
        verdict.run = record_describe(record->path, events);
    return verdict;
}

struct verdict replay_run(struct rules *rules, struct record *record, bool running)
{
    AUTO_EVIDENCE evidence = diagnose_begin(rules);
    evidence.logs_in_order = true;
    int64_t attempt = record_attempt(record->nodes.items[0].events);
    bool earlier_trials = record_drop_superseded(record, attempt);
    AUTO_FREE struct node_order *order = order_nodes(record, attempt);
    /* The lead relayed those trials' errors too. */
    bool with_lead = !earlier_trials || !isfinite(order[0].time);
    for (size_t i = 0; i < record->nodes.count; i++) {
        bool lead = order[i].node == record->nodes.items;
        if (lead ? with_lead : record_last(order[i].node->events, "attempt", attempt) != NULL)
            feed_output(&evidence, order[i].node, attempt, lead);
    }
    struct verdict verdict = replay_conclude(&evidence, record, running);
    quiet_describe(&verdict, record);
    return verdict;
}
