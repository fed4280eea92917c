/* Follows the disks that the job writes to, to warn of one that it is filling. */
#pragma once

#include "run/watch/disk.h"
#include "run/watch/leak.h"
#include "run/watch/lookout.h"
#include "run/watch/sampler.h"

struct watched_disk {
    int64_t device;
    int64_t most_free;
    struct disk_history history;
    struct leak_series written; /* the bytes of the job's files */
};

/* Of one attempt. */
struct disk_watch {
    const struct sampler *sampler;
    double since;          /* the job's files were written after this time */
    int64_t kept;          /* how many checkpoints the command says that it keeps, or -1 */
    struct strings places; /* paths at which the job may write; they need not exist */
    VEC(struct watched_disk) disks;
    struct lookout lookout;
    int64_t written, written_at_look; /* by the job's processes, to anything */
    bool save_is_fresh;
    double last_look;
};

/* `checkpoints` is a pattern, or NULL. */
struct disk_watch disk_watch_new(const struct sampler *sampler, char *const *command,
                                 const char *checkpoints);
/* Call it after each of the sampler's samples. It starts a look, if the job has been writing. */
void disk_watch_sample(struct disk_watch *watch, double now);
/* A sighting of rules/warnings.yaml, which the caller owns, or NULL. It never blocks. */
json_t *disk_watch_collect(struct disk_watch *watch, double now);
/* The folders in which the job may have written. It may block, so call it in a child. */
void disk_watch_list_folders(const struct disk_watch *watch, struct strings *folders);
void disk_watch_free(struct disk_watch *watch);
