/* How much of the time each of the job's cards is at work, while the job takes steps. */
#pragma once

#include "run/watch/gpu_watch.h"

enum { GPU_BUSY_READINGS = 16 };

/* A zeroed one has no readings. */
struct gpu_busy {
    size_t seen; /* of the watch's readings */
    struct busy_card {
        unsigned char percent[GPU_BUSY_READINGS];
        size_t count;
    } cards[GPU_VISIBLE_MAX];
};

/* Takes the watch's latest reading, if it is new. One from a pause, as for saving, is passed over.
 */
void gpu_busy_note(struct gpu_busy *busy, const struct gpu_watch *gpus, bool stepping);
/* From 0 to 1, for the busiest card that may be this worker's; or -1. */
double gpu_busy_share(const struct gpu_busy *busy, const struct gpu_watch *gpus,
                      const struct worker *worker);
