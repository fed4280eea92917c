/* Keeps a recent reading of the GPUs without ever waiting on the driver. */
#pragma once

#include "probe/gpu.h"
#include "run/channel/workers.h"

/* What an attempt's readings showed of one of the job's cards. */
struct card_history {
    bool was_read;      /* and was sound then */
    int64_t first_used; /* at that first reading */
    bool used_by_job;
};

struct gpu_watch {
    struct relay *relay;
    struct gpu_query query;
    pid_t child; /* the query's latest, until the supervisor has reaped it */
    double asked;
    struct gpu_report report; /* the latest */
    int failures;             /* in a row */
    bool given_up;            /* there is no NVML, it hung, or it keeps failing */
    size_t readings;
    /* Of this attempt. */
    json_t *processes; /* those seen on the job's cards, in their latest state */
    struct card_history cards[GPU_VISIBLE_MAX];
};

/* Unless `wanted`, it never loads NVML. */
struct gpu_watch gpu_watch_new(struct relay *relay, bool wanted);
void gpu_watch_begin_attempt(struct gpu_watch *watch);
/* Starts a reading unless one is under way or has just failed. Gives up on one that has hung. */
void gpu_watch_ask(struct gpu_watch *watch, double now);
/* Call when query.fd polls as ready. */
void gpu_watch_collect(struct gpu_watch *watch, const struct job_tree *tree,
                       const struct workers *workers);
/* The cards that the job sees, by the latest reading. */
struct gpu_view gpu_watch_view(const struct gpu_watch *watch);
/* Whether NVML showed a process of this attempt on any card. In a container it often cannot. */
bool gpu_watch_saw_job(const struct gpu_watch *watch);
/* Where NVML never showed the job on a card, any that it sees may be its own. */
bool gpu_watch_may_be_the_jobs(const struct gpu_watch *watch, size_t card);
/* The most that the job holds on one card, or -1. */
int64_t gpu_watch_job_bytes(const struct gpu_watch *watch, const struct job_tree *tree);
/* Whether NVML shows this process on the card. */
bool gpu_watch_lists(const struct gpu *gpu, int64_t pid);
/* Who holds a card's memory, in words. The caller frees it. */
char *gpu_watch_holders(const struct gpu *gpu);
void gpu_watch_free(struct gpu_watch *watch);
