/* Which ranks a job has, as its lines and the names of its logs show. Many report no error. */
#pragma once

#include "base/vec.h"
#include "findings/rank_set.h"
#include "log/origin.h"

/* A zeroed one is empty. */
struct roster {
    struct rank_set ranks, tasks;
    VEC(int64_t) owners; /* for each log, the only rank that wrote it; or below 0 */
};

/* Begins the next log. */
void roster_open(struct roster *roster);
/* Takes who wrote a line of it. */
void roster_add(struct roster *roster, const struct origin *origin);
/* Takes the logs of another roster, as the next ones. */
void roster_add_all(struct roster *roster, const struct roster *other);
/*
 * Where worker-0.out is rank 0's and worker-1.out is rank 1's, worker-2.out is rank 2's, though it
 * may be empty. `names` are the logs', in the order of opening; `world_size` is -1 where unknown.
 */
void roster_read_names(struct roster *roster, char *const *names, int64_t world_size);
/* The rank that a log is named for, or -1. Read the names first. */
int64_t roster_owner(const struct roster *roster, size_t log);
void roster_free(struct roster *roster);
