/* The folder of all recorded runs. */
#pragma once

#include "base/error.h"
#include "base/units.h"
#include "base/vec.h"

#define STORE_BYTES_MAX (2 * GIB)
enum { STORE_RUNS_MAX = 500 };

/* `chosen` if given, else $RERAIL_DIR, else the user's state folder; NULL with no home. */
char *store_folder(const char *chosen);
/* A fresh id. Ids sort by the time at which they were made. */
char *store_new_id(void);
bool store_is_run(const char *path);
/* Adds the runs' paths, newest first. A store that does not exist has none. */
bool store_list(const char *folder, struct strings *runs, struct error *error);
/* The newest run with this id or name, or, for NULL, that was started in the current folder. */
char *store_find(const char *folder, const char *wanted);
/*
 * Removes the oldest runs that have ended, until the store is within its bounds. The newest stays.
 * Several may prune at once, and one may be killed at any moment.
 */
void store_prune(const char *folder, int64_t bytes_max, size_t runs_max);
