/*
 * Tells a disk that the job is filling from one on which it only replaces its checkpoints. It only
 * does arithmetic, on the files that the job has written there and that are still there.
 */
#pragma once

#include "probe/written.h"

/* The checkpoints among those files: the ones whose names differ only in a number. */
struct disk_saves {
    int64_t count;
    int64_t bytes;   /* that one adds, with all else that is written between two */
    double interval; /* between two */
    double oldest;   /* when that one was written */
    double quiet;    /* how long ago any of them was last written to */
    size_t example;  /* the index of a file of the newest */
};

/* Of one file system. A zeroed one is ready. */
struct disk_history {
    double oldest;
    int64_t count;
    int64_t count_when_rotated; /* when a checkpoint was last seen to be removed */
};

/* `count` is 0 where no two files are of a series. */
struct disk_saves disk_find_saves(const struct written_files *files, double now);
/* Whether the newest save is surely over, and what it replaces is gone. */
bool disk_is_settled(const struct disk_saves *saves);
/*
 * How many more checkpoints fit, where that is few enough to warn of; else -1. `kept` is how many
 * the job says that it keeps, or -1.
 */
int64_t disk_judge(struct disk_history *history, const struct disk_saves *saves, int64_t free_bytes,
                   int64_t kept);
/* From an argument such as --save_total_limit, or -1. */
int64_t disk_checkpoints_kept(char *const *command);
