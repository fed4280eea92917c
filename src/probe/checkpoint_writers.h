/* What each library writes last into a checkpoint's folder, for checkpoint.c. */
#pragma once

#include "base/vec.h"
#include "probe/checkpoint.h"

struct checkpoint_folder {
    const char *path;
    struct strings paths; /* of its entries, hidden ones aside */
};

/* The size of an entry, or -1 where there is none. */
int64_t checkpoint_folder_size(const struct checkpoint_folder *folder, const char *name);
bool checkpoint_folder_has(const struct checkpoint_folder *folder, const char *pattern);

/* Whether a name is one that writers use until they have finished. */
bool checkpoint_writers_name_is_temporary(const char *name);
/* Whether Orbax wrote it. Its own files need no check. */
bool checkpoint_writers_is_orbax(const struct checkpoint_folder *folder);
/* Whether its writer got to its last act. `outermost` is false for a folder inside a checkpoint. */
struct checkpoint checkpoint_writers_check(const struct checkpoint_folder *folder, bool outermost);
