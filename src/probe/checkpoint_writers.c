#include "probe/checkpoint_writers.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "probe/checkpoint_file.h"
#include "probe/checkpoint_list.h"

/* Ranks on several machines write at the same time, and their clocks may differ a little. */
#define SAME_SAVE_SECONDS 2

static const struct checkpoint whole = {.state = CHECKPOINT_WHOLE};

int64_t checkpoint_folder_size(const struct checkpoint_folder *folder, const char *name)
{
    AUTO_FREE char *path = text_format("%s/%s", folder->path, name);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

static bool is_named(const char *path, const char *pattern)
{
    return fnmatch(pattern, text_basename(path), FNM_EXTMATCH) == 0;
}

/* The path of the first entry that matches, or NULL. */
static const char *find(const struct checkpoint_folder *folder, const char *pattern)
{
    vec_each(path, &folder->paths) {
        if (is_named(*path, pattern))
            return *path;
    }
    return NULL;
}

bool checkpoint_folder_has(const struct checkpoint_folder *folder, const char *pattern)
{
    return find(folder, pattern);
}

/* In seconds; 0 where there is no such file. */
static int64_t written_at(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 ? status.st_mtime : 0;
}

static char *beside(const struct checkpoint_folder *folder, const char *name)
{
    return text_format("%.*s%s", (int)(text_basename(folder->path) - folder->path), folder->path,
                       name);
}

/* The first line of a small regular file, or NULL. The caller frees it. */
static char *read_pointer(const char *path)
{
    struct stat status;
    AUTO_BUF text = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !file_read(path, 256, &text))
        return NULL;
    return text_copy_n(buf_text(&text), strcspn(buf_text(&text), "\r\n"));
}

bool checkpoint_writers_name_is_temporary(const char *name)
{
    return is_named(name, "@(*.tmp|*.part|*.incomplete|*.orbax-checkpoint-tmp*|tmp-checkpoint-*)");
}

/* The checkpoint before. */

static bool differ_only_in_numbers(const char *a, const char *b)
{
    while (*a && *b) {
        bool numbers = isdigit((unsigned char)*a) && isdigit((unsigned char)*b);
        if (!numbers && *a != *b)
            return false;
        a += numbers ? strspn(a, "0123456789") : 1;
        b += numbers ? strspn(b, "0123456789") : 1;
    }
    return *a == *b;
}

/* The name of a file that matches, and that only the folder numbered before it has; or NULL. */
static char *lacks_from_previous(const struct checkpoint_folder *folder, const char *pattern)
{
    AUTO_FREE char *parent = beside(folder, ".");
    AUTO_STRINGS siblings = {0};
    AUTO_STRINGS entries = {0};
    const char *name = text_basename(folder->path);
    const char *previous = NULL;
    file_list(parent, &siblings);
    vec_each(sibling, &siblings) {
        const char *other = text_basename(*sibling);
        if (differ_only_in_numbers(other, name) && strverscmp(other, name) < 0)
            previous = *sibling;
    }
    if (previous)
        file_list(previous, &entries);
    vec_each(entry, &entries) {
        if (is_named(*entry, pattern) && checkpoint_folder_size(folder, text_basename(*entry)) < 0)
            return text_copy(text_basename(*entry));
    }
    return NULL;
}

static struct checkpoint compare_with_previous(const struct checkpoint_folder *folder,
                                               const char *pattern, enum checkpoint_state state)
{
    AUTO_FREE char *lacking = lacks_from_previous(folder, pattern);
    if (!lacking)
        return whole;
    struct checkpoint result = checkpoint_torn("it has no %s, as the one before it has", lacking);
    result.state = state;
    return result;
}

/* Trainer and Accelerate: rank 0 writes the weights, the optimizer, and then one small file. */

/* A save over an older one leaves that one's last file. But a copy, too, changes the order. */
static struct checkpoint check_order(const struct checkpoint_folder *folder, const char *last)
{
    int64_t finished = written_at(last);
    vec_each(path, &folder->paths) {
        if (!is_named(*path, "@(*model*.safetensors|*model*.bin|optimizer.*)") ||
            written_at(*path) <= finished + SAME_SAVE_SECONDS)
            continue;
        struct checkpoint result =
            checkpoint_unchecked("%s is newer than %s", text_basename(*path), text_basename(last));
        result.last_finished = finished;
        return result;
    }
    return whole;
}

static struct checkpoint check_trainer_or_accelerate(const struct checkpoint_folder *folder,
                                                     bool outermost)
{
    const char *last = find(folder, "@(trainer_state.json|random_states_0.pkl)");
    if (find(folder, "checkpoint-is-incomplete.txt"))
        return checkpoint_torn("it has checkpoint-is-incomplete.txt");
    if (!last && find(folder, "@(optimizer.bin|random_states_*.pkl)"))
        return checkpoint_torn("it has no random_states_0.pkl");
    /* Trainer's save_model() leaves training_args.bin too, also inside a whole checkpoint. */
    if (!last && outermost && find(folder, "@(training_args.bin|rng_state_+([0-9]).pth)"))
        return checkpoint_torn("it has no trainer_state.json");
    struct checkpoint result = last ? check_order(folder, last) : whole;
    if (!outermost)
        return result;
    /* Accelerate writes the user's own objects after all else. */
    checkpoint_merge(&result,
                     compare_with_previous(folder,
                                           last ? "custom_checkpoint_*.pkl"
                                                : "@(trainer_state.json|random_states_0.pkl|"
                                                  "optim*.@(pt|pth|bin)|scheduler*.@(pt|pth|bin))",
                                           CHECKPOINT_TORN));
    /* No one waits for the other ranks' random states. But the job may have fewer ranks now. */
    checkpoint_merge(&result, compare_with_previous(folder, "@(rng_state|random_states)_*",
                                                    CHECKPOINT_UNCHECKED));
    return result;
}

/* save_pretrained() writes its settings, the weights, and then their index. PEFT ends with its
 * settings. */
static struct checkpoint check_pretrained(const struct checkpoint_folder *folder, bool outermost)
{
    if (find(folder, "adapter_model.*") && !find(folder, "adapter_config.json") && outermost &&
        !find(folder, "trainer_state.json"))
        return checkpoint_torn("it has no adapter_config.json");
    if (!find(folder, "?(adapter_)config.json"))
        return whole;
    if (find(folder, "*-+([0-9])-of-+([0-9]).@(safetensors|bin)") && !find(folder, "*.index*.json"))
        return checkpoint_torn("its shards have no index");
    if (!outermost)
        return whole;
    bool only_notes = true;
    vec_each(path, &folder->paths)
        only_notes = only_notes && checkpoint_list_is_note(*path);
    if (only_notes)
        return checkpoint_torn("it has settings and no weights");
    /* This is all that save_pretrained() writes, and also how Trainer's save begins. */
    if (is_named(folder->path, "checkpoint-[0-9]*") &&
        !find(folder, "@(*.pt|*.pth|*.pkl|trainer_state.json)"))
        return checkpoint_unchecked("it has weights and no other state");
    return whole;
}

/* DeepSpeed: rank 0 names the folder in `latest` beside it, without waiting for the others. */

/* The model's own file says how many ranks hold a share of the optimizer under ZeRO. */
static int64_t count_zero_ranks(const char *model_states)
{
    struct stat status;
    FILE *file = stat(model_states, &status) == 0 && S_ISREG(status.st_mode)
                     ? fopen(model_states, "re")
                     : NULL;
    if (!file)
        return -1;
    AUTO_PICKLE pickle = {0};
    struct pickle_token key = {0};
    int64_t ranks = -1;
    bool zero = false;
    bool found = checkpoint_file_find_pickle(file, status.st_size, &pickle);
    while (found && ranks < 0 && pickle_next(&pickle)) {
        if (pickle.token.kind == PICKLE_TEXT)
            key = pickle.token;
        /* Without ZeRO this is None, and with it a list of OrderedDict. */
        zero |= pickle.token.kind == PICKLE_GLOBAL && text_equal(key.text, "param_shapes");
        if (pickle.token.kind == PICKLE_NUMBER && text_equal(key.text, "dp_world_size"))
            ranks = zero ? pickle.token.number : 0;
    }
    fclose(file);
    return ranks;
}

static struct checkpoint check_deepspeed(const struct checkpoint_folder *folder)
{
    const char *model_states = find(folder, "*mp_rank_*_model_states.pt");
    if (!model_states && !find(folder, "@(*_optim_states.pt|layer_*-model_states.pt)"))
        return whole;
    if (!model_states)
        return checkpoint_torn("it has no mp_rank_00_model_states.pt");
    int64_t ranks = count_zero_ranks(model_states);
    for (int64_t rank = 0; rank < ranks; rank++) {
        AUTO_FREE char *shard = text_format("*zero_pp_rank_%lld_*optim_states.pt", (long long)rank);
        if (!find(folder, shard))
            return checkpoint_torn("the optimizer of rank %lld is not there", (long long)rank);
    }
    const char *name = text_basename(folder->path);
    AUTO_FREE char *pointer = beside(folder, "latest");
    AUTO_FREE char *latest = read_pointer(pointer);
    if (latest && differ_only_in_numbers(latest, name) && strverscmp(latest, name) < 0 &&
        written_at(pointer) <= written_at(model_states))
        return checkpoint_torn("`latest` still names %s", latest);
    /* With tensor or pipeline parallelism there are more files than the count above shows. */
    bool confirmed = text_equal(latest, name) && ranks >= 0;
    struct checkpoint result =
        compare_with_previous(folder, ranks > 0 ? "*zero_pp_rank_0_*_states.pt" : "*_states.pt",
                              confirmed ? CHECKPOINT_UNCHECKED : CHECKPOINT_TORN);
    if (!latest && ranks <= 0)
        checkpoint_merge(&result, checkpoint_unchecked("no `latest` is beside it"));
    return result;
}

/* Megatron: common.pt, the shards, metadata.json, and then the iteration in a file beside it. */
static struct checkpoint check_megatron(const struct checkpoint_folder *folder)
{
    static const char tracker_name[] = "latest_checkpointed_iteration.txt";
    bool numbered = is_named(folder->path, "iter_+([0-9])");
    const char *first = find(folder, "@(common.pt|mp_rank_[0-9][0-9]*([0-9_]))");
    if (!first)
        return whole;
    bool distributed = is_named(first, "common.pt");
    AUTO_FREE char *pointer = beside(folder, tracker_name);
    AUTO_FREE char *tracker = numbered ? read_pointer(pointer) : NULL;
    int64_t reached = text_count_or_unknown(tracker);
    int64_t iteration =
        numbered ? strtoll(text_basename(folder->path) + strlen("iter_"), NULL, 10) : -1;
    if (reached >= 0 && reached != iteration && written_at(pointer) <= written_at(first) &&
        (reached < iteration || written_at(pointer) + SAME_SAVE_SECONDS < written_at(first)))
        return checkpoint_torn("%s still says %lld", tracker_name, (long long)reached);
    if (!distributed)
        return numbered && !tracker ? checkpoint_torn("no %s is beside it", tracker_name) : whole;
    if (find(folder, "metadata.json"))
        return whole;
    if (checkpoint_folder_size(folder, ".metadata") >= 0)
        return checkpoint_unchecked("it has no metadata.json");
    return numbered || folder->paths.count == 1 ? checkpoint_torn("it has no metadata.json")
                                                : whole;
}

/* Orbax notes the time of its commit, writes a marker, and gives the folder its final name. */

bool checkpoint_writers_is_orbax(const struct checkpoint_folder *folder)
{
    return find(folder, "@(_CHECKPOINT_METADATA|commit_success.txt|*.orbax-checkpoint-tmp*)");
}

static struct checkpoint check_orbax(const struct checkpoint_folder *folder)
{
    const char *unfinished = find(folder, "*.orbax-checkpoint-tmp*");
    const char *metadata = find(folder, "_CHECKPOINT_METADATA");
    if (unfinished)
        return checkpoint_torn("%s is unfinished", text_basename(unfinished));
    bool readable = metadata && checkpoint_folder_size(folder, text_basename(metadata)) > 0;
    json_auto_t *times = readable ? json_load_file(metadata, 0, NULL) : NULL;
    if (find(folder, "commit_success.txt") || json_get_count(times, "commit_timestamp_nsecs") > 0)
        return whole;
    AUTO_FREE char *marker = lacks_from_previous(folder, "commit_success.txt");
    return marker ? checkpoint_torn("it has no %s", marker)
                  : checkpoint_unchecked("Orbax has noted no commit");
}

struct checkpoint checkpoint_writers_check(const struct checkpoint_folder *folder, bool outermost)
{
    if (checkpoint_writers_is_orbax(folder))
        return check_orbax(folder);
    struct checkpoint result = check_trainer_or_accelerate(folder, outermost);
    checkpoint_merge(&result, check_pretrained(folder, outermost));
    checkpoint_merge(&result, check_deepspeed(folder));
    checkpoint_merge(&result, check_megatron(folder));
    return result;
}
