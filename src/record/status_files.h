/*
 * The files through which `rerail status` and a run's supervisors talk, so that no port is needed.
 * They are written over in place, since a network file system is slow to show a new name. None is
 * needed to explain the run, so a failure to write one is passed over.
 */
#pragma once

#include "base/json.h"

/* How often the run has been asked at all, and how often for its stacks. */
struct question {
    int64_t status, stacks;
};

/* `path` is the run's folder. */
struct question status_files_read_question(const char *path);
/* Raises the counts, and gives the new ones. False leaves errno. */
bool status_files_ask(const char *path, bool stacks, struct question *question);

/* `stem` is the folder and the node's name. */
void status_files_write(const char *stem, const char *snapshot, size_t length);
/* Adds the paths of the snapshots in a run's folder. */
void status_files_list(const char *path, struct strings *files);
/* The caller owns it. NULL where it cannot be read. */
json_t *status_files_read(const char *file);
/* The snapshots of one attempt, as an array that the caller owns. */
json_t *status_files_read_all(const char *path, int64_t attempt);
