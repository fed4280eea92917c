/* The files and folders that match a pattern, and when each was written. */
#pragma once

#include "base/json.h"

/* Times are in nanoseconds. */
struct checkpoint_entry {
    char *path;
    int64_t written; /* for a folder, that of its newest file of state; a rename keeps it */
    int64_t changed; /* a rename sets it */
};

struct checkpoint_list {
    struct checkpoint_entry *items;
    size_t count, capacity;
};

struct checkpoint_list checkpoint_list(const char *pattern);
void checkpoint_list_free(struct checkpoint_list *list);
/* Each path that matches, with when it was written, as an object. The caller owns it. */
json_t *checkpoint_list_snapshot(const char *pattern);
/* Whether a snapshot has something that was written at that very time, under any name. */
bool checkpoint_list_had(const json_t *snapshot, int64_t written);
/* Whether a file of this name holds results or settings rather than state. */
bool checkpoint_list_is_note(const char *path);
