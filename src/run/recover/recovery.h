/*
 * Carries out the policy's decisions, saying each. Its state is in the journal's "result" events.
 */
#pragma once

#include "run/recover/policy.h"
#include "run/recover/start_point.h"

struct recovery {
    struct supervisor *supervisor;
    struct strings command; /* the user's, as shrunk so far */
    json_t *shrinking;      /* as shrink_plan.h describes */
    struct start_point start_point;
    bool requeued, hopeless;
    bool just_shrunk; /* the attempt under way is the first since a shrink */
};

/* Takes up where the journal's earlier attempts, from before a requeue, left off. */
void recovery_init(struct recovery *recovery, struct supervisor *supervisor);
/* The number of the attempt to come. */
int64_t recovery_next_attempt(const struct recovery *recovery);
/* An attempt_stop_handler for a struct recovery: requeues early, in case the job outlasts its
 * allocation. */
void recovery_on_stop(void *context);
/* Records an attempt. After a failure, returns whether another is now ready to start. */
bool recovery_after(struct recovery *recovery, const struct attempt *attempt);
/* Lists the attempts, where there was more than one. */
void recovery_summarise(const struct recovery *recovery);
void recovery_free(struct recovery *recovery);
