/* Who waits for whom, where no two ranks made different calls in one group. */
#pragma once

#include "diagnose/parting.h"

/* `open` has, for each group, the number of the oldest call that has not finished, or 0. */
struct parting parting_follow_waits(const struct flights *flights, const int64_t *open);
/* The caller frees it. */
struct rank_set parting_members(const struct flights *flights, size_t group);
