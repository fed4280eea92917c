/* The job's processes that have connected: through the hook, or through a preloaded library. */
#pragma once

#include <poll.h>

#include "probe/python_stacks.h"
#include "run/channel/bar_losses.h"
#include "run/channel/spill.h"
#include "run/journal.h"
#include "run/process/relay.h"
#include "run/process/tree.h"

struct worker {
    int fd;
    pid_t pid, parent;
    int64_t rank, local_rank, steps;
    bool hooked, forked;
    int64_t main_thread, training_thread; /* Python's ids; the second is 0 before any step */
    pid_t training_task;                  /* the kernel's id of that thread */
    int64_t after_output; /* the job's output when it began, if another had ended; else 0 */

    json_t *pace; /* as channel/pace_log.h keeps it, or NULL */

    /* stack_query's. */
    struct python_process python;
    json_t *threads; /* its latest stacks, as base/protocol.h gives them; or NULL */
    int64_t request; /* the id of a request that it has yet to answer; else 0 */
    double asked;    /* when that was sent */
    int dump_pipe, dump_signal;

    /* flight_query's. */
    bool in_group, flight_is_final;
    double flight_asked;   /* by the wall clock, where it has yet to answer; else 0 */
    double flight_seconds; /* of CPU time that its answers have taken */

    /* printed's. */
    const struct protocol_output_copy *copy;
    int copy_lane; /* the relay's that its standard output leads to, or -1 */
    uint64_t copy_seen;

    /* A request to sync the job's output, which waits until the outlet has written this much. */
    struct {
        int64_t id, until;
        const struct outlet *outlet;
    } sync;
};

struct workers {
    struct journal *journal;
    struct spill *spill;
    struct relay *relay;
    int listener;
    char address[40];
    int64_t requests; /* how many have been sent */
    json_t *noted;    /* versions and the number of ranks, as facts */

    /* Of this attempt. */
    VEC(struct worker) all;
    int64_t steps;        /* the most that any has taken */
    int64_t all_steps;    /* of all together */
    int64_t pace_windows; /* that have come, from all together */
    bool any_hooked, any_ended;
    bool steps_dropped;    /* some process's probe for steps failed */
    bool rank_raised;      /* one of a process group has just told of its error */
    int flight_rounds;     /* how often all were asked for their flight recorders after a failure */
    int64_t fresh_start;   /* the latest offset recorded as one */
    json_t *imports;       /* as channel/imports.h keeps them */
    json_t *report_counts; /* by kind */
    json_t *rank_ends;     /* of the first ranks that did not exit with 0, as events in order */
    struct bar_losses bar_losses;
    /* What those that died had printed and never written, and when the last of them died. */
    struct buf unwritten;
    double unwritten_time;
};

/* False leaves errno. */
bool workers_listen(struct workers *workers);
void workers_begin_attempt(struct workers *workers);
size_t workers_poll_count(const struct workers *workers);
void workers_prepare_poll(const struct workers *workers, struct pollfd *fds);
void workers_serve(struct workers *workers, const struct pollfd *fds);

/* Only one that has the hook. */
struct worker *workers_find(const struct workers *workers, pid_t pid);
/* Adds its pid, ranks and host to an event. */
void workers_put_identity(json_t *object, const struct workers *workers,
                          const struct worker *worker);
void workers_free(struct workers *workers);
