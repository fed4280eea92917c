#include "record/status.h"

#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "record/status_files.h"

/* A node has this long to answer, on top of the time between its looks for a question. */
#define ANSWER_SECONDS 8.0
#define LOOK_SECONDS_MAX 10.0
/* A living node writes more often than this even unasked, so one that has not is hardly waited for.
 */
#define SILENT_SECONDS 90.0

static bool is_true(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static double age_of(const json_t *snapshot)
{
    return MAX(clock_wall() - json_get_number(snapshot, "time"), 0);
}

struct inquiry {
    const char *path;
    int64_t attempt;
    struct question question;
    bool stacks;
    json_t *snapshots; /* by file */
    double look_seconds, waited;
};

static bool has_answered(const struct inquiry *inquiry, const json_t *snapshot)
{
    return json_get_count(snapshot, "answers") >= inquiry->question.status &&
           (!inquiry->stacks ||
            json_get_count(snapshot, "answers_stacks") >= inquiry->question.stacks);
}

static bool is_awaited(const struct inquiry *inquiry, const json_t *snapshot)
{
    bool current = json_get_count(snapshot, "attempt") == inquiry->attempt;
    if (!snapshot || (!current && is_true(snapshot, "lead")))
        return true;
    return current && !is_true(snapshot, "ended") && !has_answered(inquiry, snapshot) &&
           (age_of(snapshot) < SILENT_SECONDS || inquiry->waited < 2 * inquiry->look_seconds);
}

/* Reads again only those that have not answered. Returns whether any is still awaited. */
static bool read_answers(struct inquiry *inquiry, struct strings *files)
{
    if (!files->count)
        status_files_list(inquiry->path, files);
    bool awaited = !files->count;
    vec_each(file, files) {
        if (!is_awaited(inquiry, json_object_get(inquiry->snapshots, *file)))
            continue;
        json_object_set_new_nocheck(inquiry->snapshots, *file, status_files_read(*file));
        const json_t *snapshot = json_object_get(inquiry->snapshots, *file);
        inquiry->look_seconds =
            MIN(MAX(inquiry->look_seconds, json_get_number(snapshot, "look_seconds")),
                LOOK_SECONDS_MAX);
        awaited |= is_awaited(inquiry, snapshot);
    }
    return awaited;
}

json_t *status_ask(const struct record *record, bool stacks)
{
    json_auto_t *by_file = json_object();
    struct inquiry inquiry = {.path = record->path,
                              .attempt = record_attempt(record->nodes.items[0].events),
                              .stacks = stacks,
                              .snapshots = by_file,
                              .look_seconds = 1};
    bool asked = status_files_ask(record->path, stacks, &inquiry.question);
    AUTO_STRINGS files = {0};
    double began = clock_steady();
    while (read_answers(&inquiry, &files) && asked &&
           inquiry.waited < inquiry.look_seconds + ANSWER_SECONDS) {
        usleep((useconds_t)(inquiry.look_seconds / 10 * 1e6));
        inquiry.waited = clock_steady() - began;
    }
    json_t *snapshots = json_array();
    const char *file;
    json_t *snapshot;
    json_object_foreach(by_file, file, snapshot) {
        if (json_get_count(snapshot, "attempt") != inquiry.attempt)
            continue;
        if (!is_true(snapshot, "ended") && !has_answered(&inquiry, snapshot))
            json_object_set_new(snapshot, "age", json_real(age_of(snapshot)));
        json_array_append(snapshots, snapshot);
    }
    return snapshots;
}

/* Merging. */

static void put_or_null(json_t *object, const char *key, json_t *value)
{
    json_object_set(object, key, value ? value : json_null());
}

/* The node that speaks for the job: of those that train and answer, the last to make progress. */
static const json_t *find_foremost(const json_t *snapshots)
{
    const json_t *foremost = NULL, *node;
    int best = -1;
    size_t index;
    json_array_foreach(snapshots, index, node) {
        int standing = 4 * (json_array_size(json_object_get(node, "ranks")) > 0) +
                       2 * !json_object_get(node, "age") + (json_get_count(node, "steps") > 0);
        bool sooner =
            json_get_number(node, "quiet_seconds") < json_get_number(foremost, "quiet_seconds");
        if (!is_true(node, "ended") && (standing > best || (standing == best && sooner))) {
            best = standing;
            foremost = node;
        }
    }
    return foremost;
}

static void put_progress(json_t *status, const json_t *snapshots)
{
    const json_t *foremost = find_foremost(snapshots), *printing = NULL, *node;
    int64_t steps = json_get_count(foremost, "steps");
    size_t index;
    json_array_foreach(snapshots, index, node) {
        if (json_array_size(json_object_get(node, "ranks")))
            steps = MAX(steps, json_get_count(node, "steps"));
        /* The lead reads the output of all. */
        if (json_object_get(node, "loss_curve") && (!printing || is_true(node, "lead")))
            printing = node;
    }
    double step_seconds = json_get_number(foremost, "step_seconds");
    bool overdue = is_true(foremost, "overdue");
    json_object_set_new(status, "steps", json_count(steps));
    json_object_set_new(status, "steps_per_second",
                        step_seconds > 1e-9 ? json_real(overdue ? 0 : 1 / step_seconds)
                                            : json_null());
    put_or_null(status, "loss", json_object_get(printing, "loss"));
    put_or_null(status, "loss_curve", json_object_get(printing, "loss_curve"));
    static const char *const keys[] = {"quiet_seconds", "since_step_seconds", "step_seconds"};
    for (size_t i = 0; i < countof(keys); i++)
        put_or_null(status, keys[i], json_object_get(foremost, keys[i]));
    json_object_set_new(status, "overdue", json_boolean(overdue));
}

static double fullness(const json_t *memory)
{
    return json_get_number(memory, "bytes") / MAX(json_get_number(memory, "limit_bytes"), 1);
}

static void put_fullest(json_t *status, const json_t *snapshots, const char *key)
{
    bool any_trains = json_array_size(json_object_get(find_foremost(snapshots), "ranks"));
    json_t *fullest = NULL;
    size_t index;
    const json_t *node;
    json_array_foreach(snapshots, index, node) {
        json_t *memory = json_object_get(node, key);
        if (fullness(memory) > fullness(fullest) &&
            (!any_trains || json_array_size(json_object_get(node, "ranks"))))
            fullest = memory;
    }
    put_or_null(status, key, fullest);
}

static int compare_ranks(const void *first, const void *second)
{
    const json_t *a = *(json_t *const *)first, *b = *(json_t *const *)second;
    const char *key = json_get_count(a, "rank") != json_get_count(b, "rank") ? "rank" : "pid";
    return (json_get_count(a, key) > json_get_count(b, key)) -
           (json_get_count(a, key) < json_get_count(b, key));
}

static void put_ranks(json_t *status, const json_t *snapshots)
{
    VEC(json_t *) all = {0};
    json_t *silent = json_array(), *ranks = json_array(), *rank;
    int64_t size = -1;
    size_t index, at;
    const json_t *node;
    json_array_foreach(snapshots, index, node) {
        json_t *age = json_object_get(node, "age");
        size = MAX(size, json_get_count(node, "world_size"));
        if (age)
            json_array_append_new(silent, json_pack("{so sO}", "host",
                                                    json_text(json_get_text(node, "host")),
                                                    "seconds", age));
        json_array_foreach(json_object_get(node, "ranks"), at, rank) {
            if (age)
                json_put_text(rank, "state", "unknown");
            vec_push(&all, rank);
        }
    }
    if (all.count)
        qsort(all.items, all.count, sizeof(json_t *), compare_ranks);
    vec_each(each, &all)
        json_array_append(ranks, *each);
    vec_free(&all);
    json_object_set_new(status, "world_size", json_count(size));
    json_object_set_new(status, "ranks", ranks);
    json_object_set_new(status, "silent_hosts", silent);
}

/* Every node may have seen the same one. */
static json_t *merge_warnings(const json_t *snapshots)
{
    json_auto_t *seen = json_object();
    json_t *warnings = json_array(), *warning;
    size_t index, at;
    const json_t *node;
    json_array_foreach(snapshots, index, node) {
        json_array_foreach(json_object_get(node, "warnings"), at, warning) {
            const char *id = json_get_text(warning, "id");
            if (id && !json_object_get(seen, id)) {
                json_object_set_new(seen, id, json_true());
                json_array_append(warnings, warning);
            }
        }
    }
    return warnings;
}

json_t *status_merge(const struct record *record, const json_t *snapshots)
{
    const json_t *events = record->nodes.items[0].events;
    int64_t attempt = record_attempt(events);
    const json_t *began = record_last(events, "attempt", attempt);
    json_t *status =
        json_pack("{si so sf}", "schema", 1, "run", record_describe(record->path, events),
                  "seconds", age_of(began ? began : json_array_get(events, 0)));
    put_progress(status, snapshots);
    put_fullest(status, snapshots, "memory");
    put_fullest(status, snapshots, "gpu_memory");
    json_object_set_new(status, "checkpoint", json_null());
    put_ranks(status, snapshots);
    json_object_set_new(status, "warnings", merge_warnings(snapshots));
    return status;
}
