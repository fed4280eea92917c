/* Follows the job's memory on the host and on each card, to warn of a leak. */
#pragma once

#include "run/watch/leak.h"
#include "run/watch/sampler.h"

struct helper_process {
    pid_t pid;
    int64_t started, first_bytes;
};

/* Of one attempt. A zeroed one is ready. */
struct memory_watch {
    struct leak_series trainers; /* the processes that take steps */
    struct leak_series all;      /* with what the others, such as loader workers, have added */
    struct leak_series cards[GPU_VISIBLE_MAX];
    VEC(struct helper_process) helpers;
    size_t readings;
    int64_t host_room, card_room[GPU_VISIBLE_MAX]; /* at the latest sample of each */
};

/* Call it after each of the sampler's samples. */
void memory_watch_sample(struct memory_watch *watch, const struct sampler *sampler, double now);
/* Each returns a sighting of rules/warnings.yaml, which the caller owns, or NULL. */
json_t *memory_watch_host_leak(const struct memory_watch *watch, const struct sampler *sampler,
                               bool ended);
json_t *memory_watch_gpu_leak(const struct memory_watch *watch, const struct sampler *sampler,
                              bool ended);
void memory_watch_free(struct memory_watch *watch);
