#include "run/recover/last_attempt.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "record/output.h"

/* A job that has finished may still print a few scores, which read as progress. */
enum { OUTPUT_BYTES = 256 * 1024, SCORES_MAX = 2 };

static void add_events(json_t *all, const json_t *events, int64_t attempt)
{
    size_t index;
    json_t *event;
    json_array_foreach(events, index, event) {
        if (json_get_count(event, "attempt") == attempt &&
            (record_event_is(event, "report") || record_event_is(event, "sighting")))
            json_array_append(all, event);
    }
}

static void add_end_of_file(struct buf *out, const struct output_segment *segment, int64_t most)
{
    AUTO_CLOSE int fd = open(segment->path, O_RDONLY | O_CLOEXEC);
    size_t wanted = (size_t)MIN(segment->bytes, most);
    ssize_t got = pread(fd, buf_reserve(out, wanted), wanted, segment->bytes - (off_t)wanted);
    buf_set_length(out, out->length + (size_t)MAX(got, 0));
}

static void read_output(struct buf *out, const char *stem, int64_t attempt)
{
    CLEANUP(output_segments_free) struct output_segments segments = {0};
    output_list(stem, &segments);
    if (!segments.count || segments.items[segments.count - 1].attempt != attempt)
        return;
    const struct output_segment *last = &segments.items[segments.count - 1];
    if (segments.count > 1 && last[-1].attempt == attempt && last->bytes < OUTPUT_BYTES)
        add_end_of_file(out, &last[-1], OUTPUT_BYTES - last->bytes);
    add_end_of_file(out, last, OUTPUT_BYTES);
    for (size_t i = 0; i < out->length; i++) {
        if (!out->data[i] || out->data[i] == '\r')
            out->data[i] = '\n';
    }
}

struct last_attempt last_attempt_read(const struct supervisor *supervisor,
                                      const struct attempt *attempt)
{
    const struct journal *journal = &supervisor->journal;
    struct last_attempt last = {supervisor->rules, &attempt->verdict, json_array(),
                                .took_steps = attempt->steps > 0};
    add_events(last.events, journal->events, journal->attempt);
    if (!journal->recorder.open || supervisor->record_is_stuck)
        return last;
    read_output(&last.output, journal->recorder.stem, journal->attempt);
    AUTO_RECORD record = {0};
    struct error ignored;
    if (!record_open(&record, journal->recorder.path, true, &ignored))
        return last;
    record_drop_superseded(&record, journal->attempt);
    for (size_t i = 1; i < record.nodes.count; i++)
        add_events(last.events, record.nodes.items[i].events, journal->attempt);
    return last;
}

void last_attempt_free(struct last_attempt *last)
{
    json_decref(steal(last->events));
    buf_free(&last->output);
}

json_t *last_attempt_find(const struct last_attempt *last, const char *name)
{
    for (size_t i = json_array_size(last->events); i-- > 0;) {
        json_t *event = json_array_get(last->events, i);
        if (text_equal(json_get_text(event, record_event_is(event, "report") ? "kind" : "what"),
                       name))
            return event;
    }
    return NULL;
}

bool last_attempt_exited_by_itself(const struct last_attempt *last)
{
    const json_t *exit = last_attempt_find(last, "exited-by-itself");
    const struct problem *cause = &last->verdict->cause;
    if (!exit)
        return false;
    bool peers_missed_it =
        text_equal(cause->id, "dist.peer-died") && evidence_may_be_from(exit, &cause->origin);
    bool printed_long_before = json_is_true(json_object_get(exit, "outlived_errors")) &&
                               cause->frame.line && evidence_may_be_from(exit, &cause->origin);
    return text_equal(cause->id, "unknown") || peers_missed_it || printed_long_before;
}

bool last_attempt_timed_out(const struct last_attempt *last)
{
    return last_attempt_find(last, "timed-out") || (last_attempt_find(last, "exited-as-timeout") &&
                                                    text_equal(last->verdict->cause.id, "unknown"));
}

static bool says_training_is_over(struct rules *rules, const char *line)
{
    CLEANUP(context_free) struct context context = {.facts = json_object()};
    struct subject subject = {SUBJECT_IN_STACK, line, strlen(line), strlen(line), NULL};
    match_text(rules, &subject, &context);
    return strings_contain(&context.tags, "trained");
}

static bool output_says_finished(const struct last_attempt *last)
{
    AUTO_STRINGS lines = {0};
    strings_split(&lines, buf_text(&last->output), "\n");
    bool trained = last->took_steps;
    bool finished = false;
    int scores = 0;
    vec_each(line, &lines) {
        if (says_training_is_over(last->rules, *line)) {
            finished = trained;
            scores = 0;
        } else if (match_progress(last->rules, *line, strlen(*line))) {
            trained = true;
            finished &= ++scores <= SCORES_MAX;
        }
    }
    return finished;
}

bool last_attempt_finished_training(const struct last_attempt *last)
{
    const json_t *training = last_attempt_find(last, "training");
    return training ? json_is_true(json_object_get(training, "finished"))
                    : output_says_finished(last);
}

/* The frames above the last occurrence of the cause's message, or NULL. The caller frees them. */
static char *traceback_of_cause(const struct last_attempt *last)
{
    const char *output = buf_text(&last->output);
    const char *text = last->verdict->cause.text;
    AUTO_FREE char *start = text_copy_n(text ? text : "", text ? MIN(strcspn(text, "\n"), 40) : 0);
    const char *message = NULL;
    for (const char *at = output; *start && (at = strstr(at, start)); at++)
        message = at;
    const char *header = NULL;
    for (const char *at = output; message && (at = strstr(at, "Traceback (most")) && at < message;
         at++)
        header = at;
    return header ? text_copy_n(header, (size_t)(message - header)) : NULL;
}

bool last_attempt_was_evaluating(const struct last_attempt *last)
{
    const struct problem *cause = &last->verdict->cause;
    const char *phase = json_get_text(cause->facts, "phase");
    if (phase)
        return text_equal(phase, "evaluation");
    AUTO_FREE char *traceback = traceback_of_cause(last);
    AUTO_FREE char *frames = text_format("%s in %s\n%s", cause->frame.file, cause->frame.function,
                                         traceback ? traceback : "");
    vec_each(sign, &last->rules->all) {
        if (text_equal((*sign)->tag, "evaluating") && (*sign)->frames.pattern &&
            regex_matches(&(*sign)->frames, frames))
            return true;
    }
    return false;
}
