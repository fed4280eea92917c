#include "probe/checkpoint_list.h"

#include <glob.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"

enum { FOLDER_DEPTH = 2 };

bool checkpoint_list_is_note(const char *path)
{
    static const char *const endings[] = {".json", ".jsonl", ".txt", ".log", ".md", ".csv", ".png"};
    for (size_t i = 0; i < countof(endings); i++) {
        if (text_ends(path, endings[i]))
            return true;
    }
    return false;
}

static int64_t nanoseconds(struct timespec time)
{
    return MIN(MAX(time.tv_sec, 0), INT64_MAX / 1000000000 - 1) * 1000000000 + time.tv_nsec;
}

/* Notes do not count, since an evaluation may add its results to a checkpoint long after. */
static int64_t last_written(const char *path, int depth)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return -1;
    AUTO_STRINGS entries = {0};
    if (S_ISDIR(status.st_mode) && depth)
        file_list(path, &entries);
    int64_t newest = 0;
    vec_each(entry, &entries) {
        int64_t written = checkpoint_list_is_note(*entry) ? 0 : last_written(*entry, depth - 1);
        newest = MAX(newest, written);
    }
    if (newest || (S_ISDIR(status.st_mode) && depth < FOLDER_DEPTH))
        return newest;
    return nanoseconds(status.st_mtim);
}

struct checkpoint_list checkpoint_list(const char *pattern)
{
    struct checkpoint_list list = {0};
    glob_t matches = {0};
    glob(pattern, GLOB_BRACE | GLOB_TILDE | GLOB_NOSORT, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        const char *path = matches.gl_pathv[i];
        int64_t written = last_written(path, FOLDER_DEPTH);
        struct stat status;
        if (written >= 0 && lstat(path, &status) == 0)
            vec_push(&list, (struct checkpoint_entry){text_copy(path), written,
                                                      nanoseconds(status.st_ctim)});
    }
    globfree(&matches);
    return list;
}

void checkpoint_list_free(struct checkpoint_list *list)
{
    vec_each(entry, list)
        free(entry->path);
    vec_free(list);
}

json_t *checkpoint_list_snapshot(const char *pattern)
{
    CLEANUP(checkpoint_list_free) struct checkpoint_list list = checkpoint_list(pattern);
    json_t *snapshot = json_object();
    vec_each(entry, &list) {
        AUTO_FREE char *key = text_printable(entry->path);
        json_put_count(snapshot, key, entry->written);
    }
    return snapshot;
}

bool checkpoint_list_had(const json_t *snapshot, int64_t written)
{
    const char *path;
    json_t *time;
    json_object_foreach((json_t *)snapshot, path, time) {
        if (json_integer_value(time) == written)
            return true;
    }
    return false;
}
