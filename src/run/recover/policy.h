/* What to do after a failed attempt: a pure function of the attempts so far. */
#pragma once

#include "run/options.h"
#include "run/recover/after_nan.h"

struct failure {
    const struct cause *cause;
    enum retry retry;   /* the verdict's own advice */
    uint64_t signature; /* equal for the same failure at the same place */
    bool progressed;    /* it got somewhere that no earlier attempt had */
    bool cancelled;     /* someone asked rerail itself to stop */
    double seconds;
    int64_t steps;    /* of this attempt alone */
    uint64_t figures; /* a hash of the progress that it printed, or 0 */
    struct nan_place nan;

    /* These are needed only of the latest. */
    bool exited_by_itself, timed_out, finished_training, no_batch_fits;
    bool can_resume; /* another attempt would start from saved work */
};

enum action { ACTION_STOP, ACTION_RESTART, ACTION_WAIT_FOR_GPU, ACTION_SHRINK, ACTION_REQUEUE };

struct decision {
    enum action action;
    enum retry retry;     /* the advice, after --retry */
    double delay;         /* before a restart */
    bool expand_segments; /* the remedy for fragmentation */
    bool hopeless;        /* another try of the same job, anywhere, would fail too */
    const char *reason;   /* completes "..., because " */
};

/* `failures` is every attempt so far, the latest last. */
struct decision policy_decide(const struct run_options *options, const struct failure *failures,
                              size_t count);
/* How many attempts there may be in all. */
int64_t policy_attempts_allowed(const struct run_options *options);
