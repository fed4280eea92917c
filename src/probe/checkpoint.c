#include "probe/checkpoint.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/checkpoint_shards.h"
#include "probe/checkpoint_writers.h"

/* Deep enough for a Trainer folder that holds DeepSpeed's or FSDP's; it also ends a link loop. */
enum { DEPTH_MAX = 4 };
/* A file of an unknown kind up to this size is taken for a note or a setting, not for state. */
#define INCIDENTAL_MAX MIB

static const struct checkpoint whole = {.state = CHECKPOINT_WHOLE};

/* What the files of one checkpoint have shown so far. */
struct contents {
    int state_files; /* found whole, and holding weights or other state */
    struct weights weights;
};

static void close_stream(FILE **file)
{
    if (*file)
        fclose(*file);
}

/* With `shards`, the file is a distributed checkpoint's metadata. */
static struct checkpoint check_file(const char *path, struct shards *shards,
                                    struct weights *weights)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno == ENOENT)
        return checkpoint_torn("it is not there");
    if (exists && !S_ISREG(status.st_mode))
        return checkpoint_unchecked("it is not a regular file");
    CLEANUP(close_stream) FILE *file = exists ? fopen(path, "re") : NULL;
    if (!file)
        return checkpoint_unchecked("it cannot be read: %s", strerror(errno));
    return shards ? shards_read(file, status.st_size, shards)
                  : checkpoint_file_check(file, status.st_size, text_basename(path), weights);
}

static struct checkpoint within(const char *name, struct checkpoint result)
{
    if (result.state == CHECKPOINT_WHOLE)
        return result;
    struct checkpoint named = checkpoint_torn("%s: %s", name, result.reason);
    named.state = result.state;
    named.last_finished = result.last_finished;
    return named;
}

static struct checkpoint check_metadata(const struct checkpoint_folder *folder, const char *name,
                                        struct weights *weights)
{
    AUTO_FREE char *path = text_format("%s/%s", folder->path, name);
    CLEANUP(shards_free) struct shards shards = {0};
    struct checkpoint result = within(name, check_file(path, &shards, weights));
    vec_each(shard, &shards.files) {
        int64_t size = checkpoint_folder_size(folder, shard->name);
        if (size < 0)
            checkpoint_merge(&result, checkpoint_torn("%s: it is not there", shard->name));
        else if (size < shard->size)
            checkpoint_merge(&result, checkpoint_torn("%s: it ends %s early", shard->name,
                                                      units_size(shard->size - size).text));
    }
    if (!shards.files.count)
        checkpoint_merge(&result, checkpoint_unchecked("%s: it names no shard", name));
    if (result.state == CHECKPOINT_WHOLE)
        shards_sample(&shards, folder->path, weights);
    return result;
}

/* One .metadata, written last, covers every __RANK_N.distcp; or each rank writes its own. */
static struct checkpoint check_distributed(const struct checkpoint_folder *folder,
                                           struct weights *weights)
{
    if (!checkpoint_folder_has(folder, "__*.metadata"))
        return check_metadata(folder, ".metadata", weights);
    struct checkpoint result = whole;
    vec_each(path, &folder->paths) {
        const char *name = text_basename(*path);
        if (fnmatch("__*_0.distcp", name, 0) == 0) {
            AUTO_FREE char *own = text_format("__%ld.metadata", strtol(name + 2, NULL, 10));
            checkpoint_merge(&result, check_metadata(folder, own, weights));
        } else if (fnmatch("__*.metadata", name, 0) == 0) {
            checkpoint_merge(&result, check_metadata(folder, name, weights));
        }
    }
    return result;
}

static struct checkpoint check_index(const struct checkpoint_folder *folder, const char *path)
{
    json_auto_t *index = json_load_file(path, 0, NULL);
    const char *tensor;
    json_t *shard;
    const char *last_seen = NULL;
    json_object_foreach(json_object_get(index, "weight_map"), tensor, shard) {
        const char *name = json_string_value(shard);
        if (name && !text_equal(name, last_seen) && checkpoint_folder_size(folder, name) < 0)
            return checkpoint_torn("%s: it is not there", name);
        last_seen = name;
    }
    return whole;
}

static struct checkpoint check_folder(const char *path, int depth, struct contents *contents)
{
    AUTO_STRINGS paths = {0};
    if (depth > DEPTH_MAX)
        return checkpoint_unchecked("it is nested too deeply");
    if (!file_list(path, &paths))
        return checkpoint_unchecked("it cannot be read: %s", strerror(errno));
    if (!paths.count && !depth)
        return checkpoint_torn("it is empty");
    const struct checkpoint_folder folder = {path, paths};
    struct checkpoint result = checkpoint_writers_check(&folder, !depth);
    if (checkpoint_writers_is_orbax(&folder)) {
        contents->state_files++;
        return result;
    }
    bool vouched_for = checkpoint_folder_has(&folder, "trainer_state.json");
    if (checkpoint_folder_has(&folder, "*.distcp") ||
        checkpoint_folder_size(&folder, ".metadata") >= 0) {
        checkpoint_merge(&result, check_distributed(&folder, &contents->weights));
        contents->state_files++;
    }
    vec_each(entry, &paths) {
        const char *name = text_basename(*entry);
        if (result.state == CHECKPOINT_TORN)
            break;
        if (file_is_folder(*entry)) {
            checkpoint_merge(&result, within(name, check_folder(*entry, depth + 1, contents)));
            continue;
        }
        if (text_ends(name, ".distcp") || text_ends(name, ".metadata"))
            continue;
        if (checkpoint_writers_name_is_temporary(name)) {
            if (!vouched_for)
                checkpoint_merge(&result,
                                 checkpoint_unchecked("%s: a save may be unfinished", name));
            continue;
        }
        bool json = text_ends(name, ".json");
        bool matters = json || checkpoint_file_named(name);
        int64_t size = checkpoint_folder_size(&folder, name);
        struct checkpoint file = check_file(*entry, NULL, &contents->weights);
        /* An empty marker or a vocabulary says nothing about the save. */
        if (!matters && (size <= 0 || (file.state == CHECKPOINT_UNCHECKED &&
                                       (vouched_for || size <= INCIDENTAL_MAX))))
            continue;
        checkpoint_merge(&result, within(name, file));
        if (file.state == CHECKPOINT_WHOLE && json && strstr(name, ".index"))
            checkpoint_merge(&result, check_index(&folder, *entry));
        contents->state_files += file.state == CHECKPOINT_WHOLE && !json;
    }
    if (vouched_for && !checkpoint_folder_has(&folder, "*model*") &&
        !checkpoint_folder_has(&folder, "global_step*") &&
        !checkpoint_folder_has(&folder, "*.safetensors"))
        checkpoint_merge(&result, checkpoint_unchecked("it has no weights under a known name"));
    return result;
}

struct checkpoint checkpoint_check(const char *path)
{
    AUTO_FREE char *trimmed = text_copy(path);
    for (size_t length = strlen(trimmed); length > 1 && trimmed[length - 1] == '/';)
        trimmed[--length] = '\0';
    if (checkpoint_writers_name_is_temporary(text_basename(trimmed)))
        return checkpoint_torn("it has the name of an unfinished save");
    struct contents contents = {0};
    bool folder = file_is_folder(trimmed);
    struct checkpoint result =
        folder ? check_folder(trimmed, 0, &contents) : check_file(trimmed, NULL, &contents.weights);
    if (folder && !contents.state_files)
        checkpoint_merge(&result, checkpoint_unchecked("it has no file of a known format"));
    const char *tensor = weights_find_nan(&contents.weights);
    if (tensor && result.state != CHECKPOINT_TORN) {
        result = *tensor ? checkpoint_torn("its weights hold NaN, such as '%s'", tensor)
                         : checkpoint_torn("its weights hold NaN");
        result.state = CHECKPOINT_NAN;
    }
    return result;
}
