/* The processes of this node that train, or will, as `rerail status` lists them. */
#pragma once

#include "run/watch/gpu_busy.h"

/* Each has the keys of a rank in docs/schema.json. The caller owns the array. */
json_t *rank_list(const struct workers *workers, const struct gpu_watch *gpus, bool with_stacks);
/* Those that have told of their pace, in the form that watch/pace.h takes. */
json_t *rank_list_paces(const struct workers *workers, const struct gpu_watch *gpus,
                        const struct gpu_busy *busy);
/* Whether some process may be a launcher or a rank, which only its stack would show. */
bool rank_list_needs_stacks(const struct workers *workers);
