#include "record/history.h"

#include "base/text.h"
#include "base/units.h"
#include "record/status_files.h"

struct chart {
    json_t *series; /* by name */
    double start, seconds;
    const char *host; /* NULL where the run has only one */
};

/* Halves a series, keeping the higher of each pair so that no peak is lost. */
static void thin(json_t *series)
{
    const json_t *points = json_object_get(series, "points");
    json_t *fewer = json_array();
    for (size_t i = 0; i < json_array_size(points); i += 2) {
        json_t *a = json_array_get(points, i);
        json_t *b = json_array_get(points, i + 1);
        json_array_append(fewer, json_number_value(json_array_get(b, 1)) >
                                         json_number_value(json_array_get(a, 1))
                                     ? b
                                     : a);
    }
    json_object_set_new(series, "points", fewer);
}

static void add_point(struct chart *chart, const char *what, const char *unit, double at,
                      int64_t value, int64_t limit)
{
    if (value < 0)
        return;
    AUTO_FREE char *name =
        chart->host ? text_format("%s on %s", what, chart->host) : text_copy(what);
    json_t *series = json_object_get(chart->series, name);
    if (!series && json_object_size(chart->series) < HISTORY_SERIES_MAX) {
        series = json_pack("{ss ss so s[]}", "name", name, "unit", unit, "limit", json_count(limit),
                           "points");
        json_object_set_new(chart->series, name, series);
    }
    json_array_append_new(json_object_get(series, "points"),
                          json_pack("[fI]", at, (json_int_t)value));
}

static void add_sample(void *context, json_t *sample)
{
    struct chart *chart = context;
    double at = MAX(json_get_number(sample, "time") - chart->start, 0);
    chart->seconds = MAX(chart->seconds, at);
    int64_t limit = json_get_count(sample, "cgroup_limit");
    add_point(chart, "Steps", "steps", at, json_get_count(sample, "steps"), -1);
    size_t index;
    const json_t *gpu;
    json_array_foreach(json_object_get(sample, "gpus"), index, gpu) {
        AUTO_FREE char *name = text_format("GPU %lld", (long long)json_get_count(gpu, "index"));
        add_point(chart, name, "bytes", at, json_get_count(gpu, "used"),
                  json_get_count(gpu, "total"));
    }
    add_point(chart, "Host memory", "bytes", at, json_get_count(sample, "job"),
              limit >= 0 ? limit : json_get_count(sample, "total"));
    add_point(chart, "Spilled", "bytes", at, json_get_count(sample, "spilled"), -1);
}

static void add_marks(json_t *marks, struct chart *chart, const json_t *events, bool lead)
{
    size_t index;
    const json_t *event;
    json_array_foreach(events, index, event) {
        double at = MAX(json_get_number(event, "time") - chart->start, 0);
        chart->seconds = MAX(chart->seconds, at);
        AUTO_FREE char *text = NULL;
        if (record_event_is(event, "attempt") && lead)
            text = text_format("attempt %lld", (long long)json_get_count(event, "attempt"));
        else if (record_event_is(event, "stall"))
            text = text_format("no progress for %s",
                               units_duration(json_get_number(event, "quiet_seconds")).text);
        else if (record_event_is(event, "spill"))
            text = text_copy(json_get_text(event, "text"));
        if (text && json_array_size(marks) < HISTORY_POINTS_MAX)
            json_array_append_new(marks, json_pack("{sf sO ss}", "at", at, "kind",
                                                   json_object_get(event, "event"), "text", text));
    }
}

static void note_split(json_t *by_rank, const json_t *process)
{
    AUTO_FREE char *key = text_format("%012lld", (long long)json_get_count(process, "rank"));
    if (json_is_object(json_object_get(process, "split")))
        json_object_set_new(by_rank, key,
                            json_pack("{so so sO}", "rank",
                                      json_count(json_get_count(process, "rank")), "host",
                                      json_text(json_get_text(process, "host")), "split",
                                      json_object_get(process, "split")));
}

/* A process tells of its whole run as it ends. Until then its node's snapshot tells of its last
 * part. */
static json_t *read_splits(const struct record *record)
{
    int64_t attempt = record_attempt(record->nodes.items[0].events);
    json_auto_t *snapshots = status_files_read_all(record->path, attempt);
    json_auto_t *by_rank = json_object();
    size_t index, at;
    json_t *item, *rank;
    json_array_foreach(snapshots, index, item) {
        json_array_foreach(json_object_get(item, "ranks"), at, rank)
            note_split(by_rank, rank);
    }
    vec_each(node, &record->nodes) {
        json_array_foreach(node->events, index, item) {
            if (record_event_is(item, "process-end") && json_get_count(item, "attempt") == attempt)
                note_split(by_rank, item);
        }
    }
    AUTO_STRINGS keys = {0};
    const char *key;
    json_object_foreach(by_rank, key, rank)
        strings_add(&keys, key);
    strings_sort(&keys);
    json_t *ranks = json_array();
    vec_each(sorted, &keys)
        json_array_append(ranks, json_object_get(by_rank, *sorted));
    return ranks;
}

json_t *history_read(const struct record *record)
{
    json_auto_t *by_name = json_object();
    struct chart chart = {by_name,
                          json_get_number(json_array_get(record->nodes.items[0].events, 0), "time"),
                          0, NULL};
    json_t *marks = json_array();
    vec_each(node, &record->nodes) {
        bool lead = node == record->nodes.items;
        add_marks(marks, &chart, node->events, lead);
        chart.host = lead ? NULL : json_get_text(json_array_get(node->events, 0), "host");
        /* A lead that only runs srun has nothing to show. */
        if (!lead || record->nodes.count == 1)
            record_read_events(node->stem, true, add_sample, &chart);
    }
    json_t *all = json_array();
    const char *name;
    json_t *series;
    json_object_foreach(by_name, name, series) {
        while (json_array_size(json_object_get(series, "points")) > HISTORY_POINTS_MAX)
            thin(series);
        json_array_append(all, series);
    }
    return json_pack("{sf so so so}", "seconds", chart.seconds, "series", all, "marks", marks,
                     "ranks", read_splits(record));
}
