#include "record/store.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "record/format.h"
#include "record/record.h"

enum { FIRST_EVENT_SECONDS = 300 };

char *store_folder(const char *chosen)
{
    const char *own = getenv("RERAIL_DIR");
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (chosen || (own && *own))
        return text_copy(chosen ? chosen : own);
    if (state && *state == '/')
        return text_format("%s/rerail", state);
    return home && *home ? text_format("%s/.local/state/rerail", home) : NULL;
}

static char *id_at(struct timespec time)
{
    struct tm parts;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime_r(&time.tv_sec, &parts));
    return text_format("%s-%06ld", stamp, time.tv_nsec / 1000);
}

char *store_new_id(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return id_at(now);
}

bool store_is_run(const char *path)
{
    AUTO_FREE char *events = text_format("%s/" RECORD_LEAD RECORD_EVENTS_SUFFIX, path);
    return access(events, F_OK) == 0;
}

bool store_list(const char *folder, struct strings *runs, struct error *error)
{
    AUTO_STRINGS entries = {0};
    if (folder && !file_list(folder, &entries) && errno != ENOENT)
        return error_from_errno(error, "cannot read the runs in '%s'", folder);
    for (size_t i = entries.count; i-- > 0;) {
        if (store_is_run(entries.items[i]))
            strings_add(runs, entries.items[i]);
    }
    return true;
}

char *store_find(const char *folder, const char *wanted)
{
    AUTO_STRINGS runs = {0};
    struct error ignored;
    store_list(folder, &runs, &ignored);
    AUTO_FREE char *cwd = getcwd(NULL, 0);
    json_auto_t *here = json_text(cwd);
    vec_each(path, &runs) {
        json_auto_t *start = record_read_start(*path);
        if (wanted ? text_equal(text_basename(*path), wanted) ||
                         text_equal(json_get_text(start, "name"), wanted)
                   : json_equal(json_object_get(start, "cwd"), here))
            return text_copy(*path);
    }
    return NULL;
}

/* The store may be a folder that holds other things, so only what rerail named is ever removed. */
static bool has_id_for_name(const char *path)
{
    const char *name = text_basename(path);
    const char *form = "00000000-000000-000000";
    while (*form && (*form == '-' ? *name == '-' : isdigit((unsigned char)*name))) {
        form++;
        name++;
    }
    return !*form && !*name;
}

static void list_own_files(const char *run, struct strings *files)
{
    AUTO_STRINGS entries = {0};
    file_list(run, &entries);
    vec_each(entry, &entries) {
        const char *name = text_basename(*entry);
        bool of_node = (text_starts(name, RECORD_LEAD) || text_starts(name, "node-")) &&
                       (text_ends(name, ".log") || text_ends(name, RECORD_EVENTS_SUFFIX));
        /* Under --rescue, the hook notes there which training wrote each checkpoint. */
        if (of_node || fnmatch("checkpoint-*.json?(.new)", name, FNM_EXTMATCH) == 0)
            strings_add(files, *entry);
    }
}

static int64_t count_bytes(const char *run)
{
    AUTO_STRINGS files = {0};
    list_own_files(run, &files);
    int64_t bytes = 0;
    vec_each(file, &files) {
        struct stat status;
        bytes += lstat(*file, &status) == 0 ? status.st_size : 0;
    }
    return bytes;
}

/* False wherever it cannot be told, as for a record in a later format. */
static bool has_ended(const char *run)
{
    AUTO_RECORD record = {0};
    struct error ignored;
    if (record_is_running(run) || !record_open(&record, run, true, &ignored))
        return false;
    vec_each(node, &record.nodes) {
        if (record_node_is_running(node))
            return false;
    }
    /* A run's folder is made a moment before its first event is written. */
    AUTO_FREE char *lately = id_at((struct timespec){.tv_sec = time(NULL) - FIRST_EVENT_SECONDS});
    return json_array_size(record.nodes.items[0].events) || strcmp(text_basename(run), lately) < 0;
}

static void remove_if_ended(const char *run)
{
    if (!has_ended(run))
        return;
    AUTO_STRINGS files = {0};
    list_own_files(run, &files);
    /* The lead's events sort last, so a removal that is cut short is finished next time. */
    vec_each(file, &files)
        unlink(*file);
    rmdir(run);
}

void store_prune(const char *folder, int64_t bytes_max, size_t runs_max)
{
    AUTO_STRINGS entries = {0};
    file_list(folder, &entries);
    AUTO_STRINGS runs = {0};
    vec_each(entry, &entries) {
        if (has_id_for_name(*entry))
            strings_add(&runs, *entry);
    }
    /* The count comes first: it needs no look into the runs that stay, so it is quick anywhere. */
    size_t oldest = 0;
    while (runs.count - oldest > runs_max)
        remove_if_ended(runs.items[oldest++]);
    int64_t bytes = 0;
    for (size_t i = runs.count; i-- > oldest;) {
        bytes += count_bytes(runs.items[i]);
        if (bytes > bytes_max && i != runs.count - 1)
            remove_if_ended(runs.items[i]);
    }
}
