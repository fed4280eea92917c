/* Folds ranks that agree into a few groups, so that thousands of them fit one screen. */
#pragma once

#include "base/json.h"

struct fold_group {
    VEC(const json_t *) ranks; /* in the order in which they were given */
};

struct fold {
    struct fold_group *items;
    size_t count, capacity;
    size_t left_out; /* ranks, of the groups for which there was no room */
};

#define AUTO_FOLD CLEANUP(fold_free) struct fold

/* Whether two ranks agree. Figures may differ by `slack`, a share of them. */
typedef bool fold_agree(const json_t *a, const json_t *b, double slack);

/*
 * Widens the slack until there are at most `most` groups. If that is not enough, it keeps the
 * largest and then the smallest, since the odd rank is the one to look at.
 */
struct fold fold_ranks(const json_t *ranks, fold_agree *agree, size_t most);
void fold_free(struct fold *fold);

/* Ranks whose "split" of a step agrees. */
fold_agree fold_splits_agree;
/* "0-136, 138-511", or their count where that is wider than `width`. The caller frees it. */
char *fold_numbers(const struct fold_group *group, size_t width);
/* "node3" or "64 hosts". The caller frees it. */
char *fold_hosts(const struct fold_group *group);
/* Of a figure in the ranks' splits; -1 where none has it. */
double fold_mean_split(const struct fold_group *group, const char *key);
