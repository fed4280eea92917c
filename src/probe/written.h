/* Where a job writes, and what it has written there. All of this may block on a file system. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/vec.h"

struct written_file {
    char *path;
    int64_t bytes; /* that it takes on the disk */
    double time;   /* of its last write */
    ino_t inode;
};

struct written_files {
    struct written_file *items;
    size_t count, capacity;
};

/* Adds the folders of the large files that a process has open for writing. */
void written_add_open_folders(pid_t pid, struct strings *folders);
/* The nearest folder that exists at or above a path, without links; or NULL. Free it. */
char *written_nearest_folder(const char *path);
/*
 * Our user's files in and below some folders of one device that were written since a time, oldest
 * first. The nearest folders are read first, and it gives up after some thousands of entries.
 */
struct written_files written_find(const struct strings *folders, dev_t device, double since);
void written_files_free(struct written_files *files);
