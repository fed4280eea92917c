/* Says in sentences where the ranks parted. */
#pragma once

#include "diagnose/parting.h"

/* "rank 2", "ranks 0, 1, 3" or "ranks 0-6, 8-4095". The caller frees it. */
char *parting_word_ranks(const struct rank_set *ranks);
/* One sentence on each line. The caller frees it. */
char *parting_word(const struct flights *flights, const struct parting *parting);
