#include "record/record.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/process.h"
#include "record/format.h"

bool record_read_events(const char *stem, bool samples, void (*visit)(void *context, json_t *event),
                        void *context)
{
    AUTO_FREE char *path = text_format("%s" RECORD_EVENTS_SUFFIX, stem);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        json_auto_t *event =
            text_starts(line, RECORD_SAMPLE_START) == samples ? json_loads(line, 0, NULL) : NULL;
        if (json_is_object(event))
            visit(context, event);
    }
    fclose(file);
    return true;
}

static void keep_event(void *events, json_t *event)
{
    json_array_append(events, event);
}

static bool add_node(struct record *record, const char *stem)
{
    struct record_node node = {text_copy(stem), json_array()};
    vec_push(&record->nodes, node);
    return record_read_events(stem, false, keep_event, node.events);
}

void record_list_nodes(const char *path, struct strings *stems)
{
    AUTO_STRINGS files = {0};
    file_list(path, &files);
    vec_each(file, &files) {
        if (text_starts(text_basename(*file), "node-") && text_ends(*file, RECORD_EVENTS_SUFFIX))
            strings_adopt(stems, text_copy_n(*file, strlen(*file) - strlen(RECORD_EVENTS_SUFFIX)));
    }
}

bool record_open(struct record *record, const char *path, bool with_nodes, struct error *error)
{
    *record = (struct record){.path = realpath(path, NULL)};
    AUTO_FREE char *lead = text_format("%s/" RECORD_LEAD, record->path ? record->path : path);
    if (!record->path || !add_node(record, lead))
        return error_from_errno(error, "cannot read the run '%s'", path);
    int64_t format = json_get_count(json_array_get(record->nodes.items[0].events, 0), "format");
    if (format > RECORD_FORMAT)
        return error_set(error, "the run '%s' is in format %lld, which needs a newer rerail", path,
                         (long long)format);
    AUTO_STRINGS stems = {0};
    if (with_nodes)
        record_list_nodes(record->path, &stems);
    vec_each(stem, &stems)
        add_node(record, *stem);
    return true;
}

void record_close(struct record *record)
{
    vec_each(node, &record->nodes) {
        free(node->stem);
        json_decref(node->events);
    }
    vec_free(&record->nodes);
    free(steal(record->path));
}

json_t *record_read_start(const char *path)
{
    AUTO_FREE char *events = text_format("%s/" RECORD_LEAD RECORD_EVENTS_SUFFIX, path);
    return json_load_file(events, JSON_DISABLE_EOF_CHECK, NULL);
}

bool record_node_is_running(const struct record_node *node)
{
    const json_t *start = record_last(node->events, "start", 0);
    if (!start ||
        record_event_is(json_array_get(node->events, json_array_size(node->events) - 1), "end"))
        return false;
    enum process_life life = process_check_identity(json_get_text(start, "supervisor"));
    if (life != PROCESS_ELSEWHERE)
        return life == PROCESS_ALIVE;
    AUTO_FREE char *file = text_format("%s" RECORD_EVENTS_SUFFIX, node->stem);
    struct stat status;
    return stat(file, &status) == 0 &&
           clock_wall() - (double)status.st_mtime < 5 * RECORD_HEARTBEAT_SECONDS;
}

bool record_is_running(const char *path)
{
    AUTO_RECORD record = {0};
    struct error ignored;
    return record_open(&record, path, false, &ignored) && record.nodes.items &&
           record_node_is_running(record.nodes.items);
}

/* Whether a node had ended before a later one began, as trials of a sweep do. */
static bool is_superseded(const struct record_node *node, const json_t *latest_start)
{
    const json_t *end = record_last(node->events, "end", 0);
    const json_t *step = json_object_get(json_array_get(node->events, 0), "slurm_step");
    bool same_step =
        json_is_string(step) && json_equal(step, json_object_get(latest_start, "slurm_step"));
    return end && !same_step &&
           json_get_number(end, "time") < json_get_number(latest_start, "time");
}

bool record_drop_superseded(struct record *record, int64_t attempt)
{
    const json_t *latest_start = NULL;
    for (size_t i = 1; i < record->nodes.count; i++) {
        const json_t *start = json_array_get(record->nodes.items[i].events, 0);
        if (json_get_number(start, "time") > json_get_number(latest_start, "time"))
            latest_start = start;
    }
    bool dropped = false;
    for (size_t i = 1; i < record->nodes.count; i++) {
        struct record_node *node = &record->nodes.items[i];
        if (record_last(node->events, "attempt", attempt) && is_superseded(node, latest_start))
            dropped |= json_array_clear(node->events) == 0;
    }
    return dropped;
}

bool record_is_report(const json_t *event, const char *kind)
{
    return record_event_is(event, "report") && text_equal(json_get_text(event, "kind"), kind);
}

bool record_event_is(const json_t *event, const char *kind)
{
    return text_equal(json_get_text(event, "event"), kind);
}

json_t *record_last(const json_t *events, const char *kind, int64_t attempt)
{
    for (size_t i = json_array_size(events); i-- > 0;) {
        json_t *event = json_array_get(events, i);
        if (record_event_is(event, kind) &&
            (!attempt || json_get_count(event, "attempt") == attempt))
            return event;
    }
    return NULL;
}

int64_t record_attempt(const json_t *events)
{
    return MAX(json_get_count(record_last(events, "attempt", 0), "attempt"), 1);
}

json_t *record_describe(const char *path, const json_t *events)
{
    const json_t *start = json_array_get(events, 0);
    int64_t attempt = record_attempt(events);
    const json_t *exit = record_last(events, "exit", attempt);
    AUTO_STRINGS command = {0};
    json_get_texts(start, "command", &command);
    return json_pack("{so so so so so sI so so}", "id", json_text(text_basename(path)), "name",
                     json_text(json_get_text(start, "name")), "path", json_text(path), "command",
                     json_texts(command.items), "started",
                     json_text(start ? units_timestamp(json_get_number(start, "time")).text : NULL),
                     "attempt", (json_int_t)attempt, "exit_status",
                     json_count(json_get_count(exit, "status")), "signal",
                     json_count(json_get_count(exit, "signal")));
}
