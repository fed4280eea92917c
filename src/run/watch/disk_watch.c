#include "run/watch/disk_watch.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/checkpoint_guess.h"

enum { PLACES_MAX = 48, DISKS_MAX = 8, PROCESSES_MAX = 64 };
/* Files are listed only on a disk that has lost this share of what is still free. */
#define LOSS_TO_LIST 0.08
/* Writes through a mapping are not counted, so there is a look this often anyway. */
#define LONGEST_REST 60.0
/* The rest after a look is at least this many times as long as the look took. */
#define REST_A_LOOK 50.0

static void add_place(struct strings *places, const char *path)
{
    if (*path && places->count < PLACES_MAX && !strings_contain(places, path))
        strings_add(places, path);
}

struct disk_watch disk_watch_new(const struct sampler *sampler, char *const *command,
                                 const char *checkpoints)
{
    /* A file's time comes from a coarser clock than ours. */
    struct disk_watch watch = {.sampler = sampler,
                               .since = clock_wall() - 0.02,
                               .kept = disk_checkpoints_kept(command),
                               .last_look = clock_steady()};
    add_place(&watch.places, checkpoints ? checkpoints : "");
    add_place(&watch.places, ".");
    for (char *const *word = command + 1; *word; word++) {
        const char *value = strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        if (*value != '-' && !strpbrk(value, "\n:") && value[strspn(value, "0123456789.e-")] &&
            !text_ends(value, ".py"))
            add_place(&watch.places, value);
    }
    return watch;
}

static void add_open_folders(const struct disk_watch *watch, struct strings *folders)
{
    const struct processes *members = &watch->sampler->tree->members;
    for (size_t i = 0; i < MIN(members->count, PROCESSES_MAX); i++)
        written_add_open_folders(members->items[i].pid, folders);
}

/* The next checkpoint goes beside a folder such as step-100, and not into it. */
static void leave_numbered_folders(char *path)
{
    for (char *slash; (slash = strrchr(path, '/')) > path && strpbrk(slash, "0123456789");) {
        *slash = '\0';
        if (!strstr(slash + 1, "rank"))
            return;
    }
}

void disk_watch_list_folders(const struct disk_watch *watch, struct strings *folders)
{
    vec_each(place, &watch->places) {
        AUTO_FREE char *folder = written_nearest_folder(*place);
        if (folder && !strings_contain(folders, folder))
            strings_adopt(folders, steal(folder));
    }
}

static struct watched_disk *find_disk(const struct disk_watch *watch, int64_t device)
{
    vec_each(disk, &watch->disks) {
        if (disk->device == device)
            return disk;
    }
    return NULL;
}

/* What the job wrote before the first look may all be on this disk. */
static int64_t most_free_of(const struct disk_watch *watch, int64_t device, int64_t free_bytes)
{
    const struct watched_disk *disk = find_disk(watch, device);
    return disk ? MAX(disk->most_free, free_bytes) : free_bytes + MAX(watch->written, 0);
}

static void put_files(json_t *disk, const struct disk_watch *watch, const struct strings *folders,
                      dev_t device)
{
    CLEANUP(written_files_free)
    struct written_files files = written_find(folders, device, watch->since);
    const struct written_file *largest = NULL;
    int64_t bytes = 0;
    vec_each(file, &files) {
        bytes += file->bytes;
        largest = !largest || file->bytes > largest->bytes ? file : largest;
    }
    struct disk_saves saves = disk_find_saves(&files, clock_wall());
    if (!largest)
        return;
    json_object_update_new(disk, json_pack("{sI so sI sI sf sf sf so}", "own", (json_int_t)bytes,
                                           "largest", json_text(largest->path), "count",
                                           (json_int_t)saves.count, "bytes",
                                           (json_int_t)saves.bytes, "interval", saves.interval,
                                           "oldest", saves.oldest, "quiet", saves.quiet, "example",
                                           json_text(files.items[saves.example].path)));
}

/* In the child. It finds new places as texts, and disks as objects. */
static void look(const void *context, json_t *found)
{
    const struct disk_watch *watch = context;
    AUTO_STRINGS open = {0};
    AUTO_STRINGS folders = {0};
    add_open_folders(watch, &open);
    disk_watch_list_folders(watch, &folders);
    vec_each(folder, &open) {
        add_place(&folders, *folder);
        leave_numbered_folders(*folder);
        json_array_append_new(found, json_text(*folder));
    }
    AUTO_FREE struct stat *statuses = mem_alloc((folders.count + 1) * sizeof *statuses);
    for (size_t i = 0; i < folders.count; i++)
        stat(folders.items[i], &statuses[i]);
    for (size_t i = 0; i < folders.count; i++) {
        dev_t device = statuses[i].st_dev;
        AUTO_STRINGS same = {0};
        for (size_t other = 0; other < folders.count; other++) {
            if (statuses[other].st_dev == device)
                strings_add(&same, folders.items[other]);
        }
        struct statvfs space;
        /* A file system with no limit counts no blocks. */
        if (!device || !text_equal(same.items[0], folders.items[i]) ||
            statvfs(folders.items[i], &space) != 0 || !space.f_blocks || space.f_flag & ST_RDONLY)
            continue;
        int64_t free_bytes = (int64_t)MIN((double)space.f_bavail * (double)space.f_frsize, 4e18);
        json_t *disk =
            json_pack("{sI sI}", "device", (json_int_t)device, "free", (json_int_t)free_bytes);
        int64_t lost = most_free_of(watch, (int64_t)device, free_bytes) - free_bytes;
        if ((double)lost >= LOSS_TO_LIST * (double)free_bytes)
            put_files(disk, watch, &same, device);
        json_array_append_new(found, disk);
    }
}

void disk_watch_sample(struct disk_watch *watch, double now)
{
    struct job_tree *tree = watch->sampler->tree;
    if (!lookout_is_idle(&watch->lookout, tree) ||
        now < watch->last_look + REST_A_LOOK * watch->lookout.took)
        return;
    watch->written = 0;
    vec_each(process, &tree->members) {
        AUTO_FREE char *counts = file_text("/proc/%d/io", process->pid);
        watch->written += MAX(file_field(counts, "wchar:"), 0);
    }
    if (llabs(watch->written - watch->written_at_look) < MIB && !watch->save_is_fresh &&
        now < watch->last_look + LONGEST_REST)
        return;
    watch->written_at_look = watch->written;
    watch->last_look = now;
    watch->save_is_fresh = false;
    lookout_start(&watch->lookout, tree, look, watch);
}

static json_t *describe(const struct disk_watch *watch, const char *what, const json_t *found,
                        const char *path, double left_seconds)
{
    json_t *sighting = journal_sighting(watch->sampler->journal, what);
    json_t *facts = json_object_get(sighting, "facts");
    AUTO_FREE char *folder = text_copy_n(path, (size_t)MAX(text_basename(path) - path - 1, 1));
    json_put_text(facts, "path", path);
    json_put_text(facts, "folder", folder);
    json_put_count(facts, "free_bytes", json_get_count(found, "free"));
    json_put_count(facts, "left_seconds",
                   llround(left_seconds < 120 ? left_seconds : 60 * round(left_seconds / 60)));
    return sighting;
}

static json_t *judge_saves(struct disk_watch *watch, struct watched_disk *disk, const json_t *found)
{
    struct disk_saves saves = {.count = json_get_count(found, "count"),
                               .bytes = json_get_count(found, "bytes"),
                               .interval = json_get_number(found, "interval"),
                               .oldest = json_get_number(found, "oldest"),
                               .quiet = json_get_number(found, "quiet")};
    watch->save_is_fresh |= saves.count && !disk_is_settled(&saves);
    int64_t fit = disk_judge(&disk->history, &saves, json_get_count(found, "free"), watch->kept);
    if (fit < 0)
        return NULL;
    const char *path = json_get_text(found, "example");
    json_t *sighting = describe(watch, "disk-fills-with-saves", found, path,
                                MAX((double)(fit + 1) * saves.interval - saves.quiet, 1));
    json_t *facts = json_object_get(sighting, "facts");
    AUTO_FREE char *noun = text_format(
        "%s%s", checkpoint_guess_by_name(path) ? "checkpoint" : "output file", text_plural(fit));
    json_put_count(facts, "checkpoints_fit", fit);
    json_put_text(facts, "noun", noun);
    json_put_count(facts, "checkpoints", saves.count);
    json_put_count(facts, "checkpoint_bytes", saves.bytes);
    return sighting;
}

static json_t *judge_growth(struct disk_watch *watch, struct watched_disk *disk,
                            const json_t *found, double now)
{
    struct leak leak;
    leak_add(&disk->written, (struct leak_point){watch->sampler->workers->steps, now,
                                                 json_get_count(found, "own")});
    /* Checkpoints that are rotated pile up steadily too, at first. */
    bool by_saves = json_get_count(found, "count") * json_get_count(found, "bytes") >
                    json_get_count(found, "own") / 2;
    if (by_saves || !leak_find(&disk->written, json_get_count(found, "free"), LEAK_ON_DISK, &leak))
        return NULL;
    json_t *sighting = describe(watch, "disk-fills-steadily", found,
                                json_get_text(found, "largest"), leak.left_seconds);
    json_put_count(json_object_get(sighting, "facts"), "step_bytes", llround(leak.bytes_a_step));
    return sighting;
}

static json_t *judge(struct disk_watch *watch, const json_t *found, double now)
{
    int64_t device = json_get_count(found, "device");
    int64_t most_free = most_free_of(watch, device, json_get_count(found, "free"));
    if (!find_disk(watch, device) && watch->disks.count < DISKS_MAX)
        vec_push(&watch->disks, (struct watched_disk){.device = device});
    struct watched_disk *disk = find_disk(watch, device);
    if (!disk)
        return NULL;
    disk->most_free = most_free;
    if (!json_object_get(found, "own"))
        return NULL;
    json_t *sighting = judge_saves(watch, disk, found);
    return sighting ? sighting : judge_growth(watch, disk, found, now);
}

json_t *disk_watch_collect(struct disk_watch *watch, double now)
{
    json_auto_t *all = lookout_collect(&watch->lookout);
    json_t *sighting = NULL;
    size_t index;
    const json_t *found;
    json_array_foreach(all, index, found) {
        if (json_is_string(found))
            add_place(&watch->places, json_string_value(found));
        else if (!sighting)
            sighting = judge(watch, found, now);
    }
    return sighting;
}

void disk_watch_free(struct disk_watch *watch)
{
    lookout_free(&watch->lookout, watch->sampler->tree);
    strings_free(&watch->places);
    vec_free(&watch->disks);
}
