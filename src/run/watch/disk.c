#include "run/watch/disk.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

#define DIGITS "0123456789"
/* Old checkpoints are removed within this time of a new one. */
#define SETTLE_SECONDS 60.0
enum { NUMBERS_MAX = 16, LATEST_SAVES = 3 };

/* The path with each number as "#". */
static char *pattern_of(const char *path)
{
    struct buf pattern = {0};
    while (*path) {
        size_t digits = strspn(path, DIGITS);
        buf_add_char(&pattern, digits ? '#' : *path);
        path += MAX(digits, 1);
    }
    return buf_steal(&pattern);
}

/* -1 where the path has fewer numbers. */
static double number_in(const char *path, int which)
{
    for (path += strcspn(path, DIGITS); *path && which > 0; which--) {
        path += strspn(path, DIGITS);
        path += strcspn(path, DIGITS);
    }
    return *path ? (double)strtoull(path, NULL, 10) : -1;
}

/* The indices of the files of the pattern that holds the most bytes in several files. */
static json_t *largest_series(const struct written_files *files)
{
    json_auto_t *series = json_object();
    vec_each(file, files) {
        AUTO_FREE char *pattern = pattern_of(file->path);
        if (!json_object_get(series, pattern))
            json_object_set_new_nocheck(series, pattern, json_array());
        json_array_append_new(json_object_get(series, pattern), json_integer(file - files->items));
    }
    json_t *largest = NULL, *members;
    int64_t most = 0;
    const char *pattern;
    json_object_foreach(series, pattern, members) {
        int64_t bytes = 0;
        for (size_t i = 0; i < json_array_size(members); i++)
            bytes += files->items[json_integer_value(json_array_get(members, i))].bytes;
        if (bytes > most && json_array_size(members) > 1) {
            most = bytes;
            largest = members;
        }
    }
    return json_incref(largest);
}

struct save_ends {
    size_t *items; /* for each save, the index of its last file */
    size_t count, capacity;
};

/* Splits the series where one of its numbers rises. None where that number also falls. */
static struct save_ends split_by(const struct written_files *files, const json_t *series, int which)
{
    struct save_ends ends = {0};
    double before = -1;
    for (size_t i = 0; i < json_array_size(series); i++) {
        size_t index = (size_t)json_integer_value(json_array_get(series, i));
        double number = number_in(files->items[index].path, which);
        if (number < 0 || number < before) {
            vec_free(&ends);
            break;
        }
        if (!ends.count || number > before)
            vec_push(&ends, index);
        ends.items[ends.count - 1] = index;
        before = number;
    }
    return ends;
}

/* The shards of one save are numbered too, as in model-00002-of-00004 or rank3. */
static bool numbers_a_shard(const char *path, int which)
{
    static const char *const before[] = {"rank", "rank_", "rank-", "shard", "shard_", "shard-",
                                         "__",   "tp_",   "pp_",   "layer", "layer_"};
    AUTO_FREE char *pattern = pattern_of(path);
    char *mark = strchr(pattern, '#');
    for (; mark && which > 0; which--)
        mark = strchr(mark + 1, '#');
    if (!mark || text_starts(mark, "#-of-") || text_starts(mark, "#_of_"))
        return true;
    *mark = '\0';
    for (size_t i = 0; i < countof(before); i++) {
        if (text_ends(pattern, before[i]))
            return true;
    }
    return false;
}

struct disk_saves disk_find_saves(const struct written_files *files, double now)
{
    json_auto_t *series = largest_series(files);
    if (!series)
        return (struct disk_saves){0};
    const char *first = files->items[json_integer_value(json_array_get(series, 0))].path;
    struct save_ends ends = {0};
    for (int which = 0; which < NUMBERS_MAX; which++) {
        struct save_ends other = split_by(files, series, which);
        bool better = other.count > ends.count && !numbers_a_shard(first, which);
        struct save_ends worse = better ? ends : other;
        ends = better ? other : ends;
        vec_free(&worse);
    }
    struct disk_saves saves = {0};
    if (ends.count >= 2) {
        size_t spans = MIN(ends.count - 1, LATEST_SAVES);
        size_t from = ends.items[ends.count - 1 - spans], to = ends.items[ends.count - 1];
        saves = (struct disk_saves){.count = (int64_t)ends.count,
                                    .interval = (files->items[to].time - files->items[from].time) /
                                                (double)spans,
                                    .oldest = files->items[ends.items[0]].time,
                                    .example = to};
        for (size_t i = from + 1; i <= to; i++)
            saves.bytes += files->items[i].bytes / (int64_t)spans;
        /* A log is always fresh, and says nothing of whether a save is under way. */
        saves.quiet = now - files->items[to].time;
        for (size_t i = to; i < files->count; i++) {
            if (files->items[i].bytes > saves.bytes / 20)
                saves.quiet = now - files->items[i].time;
        }
    }
    vec_free(&ends);
    return saves;
}

bool disk_is_settled(const struct disk_saves *saves)
{
    return saves->quiet >= MIN(saves->interval / 4, SETTLE_SECONDS);
}

/*
 * A job that keeps its last few looks like any other until it has that many, and then needs room
 * for one more. So the warning waits until the usual limits of 1, 2, 3 and 5 are ruled out.
 */
static int64_t fit_to_warn_at(int64_t count)
{
    return count > 10 ? 10 : count > 5 ? 3 : count == 4 ? 1 : 0;
}

int64_t disk_judge(struct disk_history *history, const struct disk_saves *saves, int64_t free_bytes,
                   int64_t kept)
{
    if (saves->count < 2 || saves->bytes <= 0 || !disk_is_settled(saves))
        return -1;
    if (history->count && (saves->oldest > history->oldest || saves->count < history->count))
        history->count_when_rotated = saves->count;
    history->oldest = saves->oldest;
    history->count = saves->count;
    int64_t fit = free_bytes / saves->bytes;
    /* The new one is written before the oldest is removed. */
    bool limit_fits = kept > 0 && saves->count <= kept + 1 && saves->count + fit > kept;
    bool level = history->count_when_rotated && saves->count <= history->count_when_rotated + 1;
    return limit_fits || level || fit > fit_to_warn_at(saves->count) ? -1 : fit;
}

int64_t disk_checkpoints_kept(char *const *command)
{
    static const char *const names[] = {
        "save_total_limit", "checkpoints_total_limit", "save_top_k",
        "max_to_keep",      "keep_latest_k",           "keep_last",
        "keep_last_n",      "keep_checkpoints",        "max_keep_ckpts",
        "checkpoint_hist",  "keep_last_epochs",        "num_checkpoints_to_keep"};
    for (char *const *word = command; *word; word++) {
        size_t length = strcspn(*word, "=");
        AUTO_FREE char *name = text_copy_n(*word + strspn(*word, "-"), length - strspn(*word, "-"));
        for (char *dash; (dash = strchr(name, '-'));)
            *dash = '_';
        const char *dot = strrchr(name, '.');
        if (text_index(dot ? dot + 1 : name, names, countof(names)) >= 0)
            return text_count_or_unknown((*word)[length] ? *word + length + 1 : word[1]);
    }
    return -1;
}
