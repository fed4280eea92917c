#include "run/recover/policy.h"

#include "base/text.h"

enum { DEFAULT_REQUEUES = 3 };
/* An attempt that lasted this long was healthy, and what came before it no longer counts. */
#define SETTLED_SECONDS 300.0
#define LONGEST_DELAY 60.0

int64_t policy_attempts_allowed(const struct run_options *options)
{
    return 1 + (options->restarts >= 0 ? options->restarts
                : options->requeue     ? DEFAULT_REQUEUES
                                       : 0);
}

/* What --retry says of this failure, or RETRY_UNSET. */
static enum retry users_advice(const struct run_options *options, const struct failure *failure)
{
    enum retry retry = RETRY_UNSET;
    vec_each(override, &options->overrides) {
        if (rules_ids_include(&(struct texts){(const char *[]){override->cause}, 1},
                              failure->cause->id))
            retry = override->retry;
    }
    return retry;
}

/* None after a first failure of a job that was working; then doubling. */
static double back_off(const struct failure *failures, size_t count)
{
    double delay = failures[count - 1].progressed ? 0.5 : 1;
    for (size_t i = count - 1; i > 0 && failures[i].seconds < SETTLED_SECONDS; i--)
        delay = MIN(2 * delay, LONGEST_DELAY);
    return delay < 1 ? 0 : delay;
}

static struct decision stop(enum retry retry, bool hopeless, const char *reason)
{
    return (struct decision){
        .action = ACTION_STOP, .retry = retry, .hopeless = hopeless, .reason = reason};
}

/* Another attempt would only come to the same end, whatever the advice. Says why, or NULL. */
static const char *find_refusal(const struct failure *last, const struct failure *before)
{
    bool waited =
        text_equal(last->cause->id, "job.hang") || text_equal(last->cause->id, "dist.timeout");
    bool same_step = before && ((last->steps > 0 && last->steps == before->steps) ||
                                (last->figures && last->figures == before->figures));
    bool saved_more = last->can_resume && last->progressed;
    const struct {
        bool holds;
        const char *reason;
    } refusals[] = {
        {last->no_batch_fits, "even the smallest batch would not fit"},
        {last->exited_by_itself, "the script exited by itself, with no error just before"},
        {last->timed_out, "the job's own timeout ran out"},
        {waited && same_step && before->signature == last->signature && !saved_more,
         "it hung at the same place and the same step as before"},
        {last->finished_training && !last->can_resume && last->retry != RETRY_NO,
         "the job had finished training, and with nothing to resume from it would train all over "
         "again"},
    };
    for (size_t i = 0; i < countof(refusals); i++) {
        if (refusals[i].holds)
            return refusals[i].reason;
    }
    return NULL;
}

/* A checkpoint's name may give the step that it ended, or the next. */
static bool is_same_nan(struct nan_place a, struct nan_place b)
{
    bool same_start = a.start == b.start;
    if (same_start && a.own_step >= 0 && b.own_step >= 0)
        return a.own_step == b.own_step;
    return a.step >= 0 && b.step >= 0 ? llabs(a.step - b.step) <= 1 : same_start;
}

/* A NaN that a fault of the moment caused does not come again. One that the data causes does. */
static struct decision go_back_before_nan(const struct failure *failures, size_t count)
{
    for (size_t i = 0; i + 1 < count; i++) {
        if (failures[i].nan.stopped && is_same_nan(failures[i].nan, failures[count - 1].nan))
            return stop(RETRY_NO, true, "the NaN came again at the same step");
    }
    return (struct decision){
        .action = ACTION_RESTART, .retry = RETRY_SAME, .reason = "the NaN may not come again"};
}

/* What the advice calls for, budget aside. */
static struct decision follow_advice(const struct run_options *options,
                                     const struct failure *failures, size_t count)
{
    const struct failure *last = &failures[count - 1];
    enum retry chosen = users_advice(options, last);
    enum retry retry = chosen != RETRY_UNSET ? chosen : last->retry;
    bool repeated = count > 1 && last[-1].signature == last->signature && !last->progressed;
    bool scheduled = retry == RETRY_REQUEUE || retry == RETRY_ELSEWHERE;
    /* A scheduler ends a job with the same signal as a user does. */
    if (last->cancelled && last->retry != RETRY_REQUEUE)
        return stop(retry, false, "the job was cancelled");
    if (last->nan.stopped && chosen == RETRY_UNSET && options->restarts > 0)
        return go_back_before_nan(failures, count);
    const char *refusal = chosen == RETRY_UNSET && retry != RETRY_REQUEUE
                              ? find_refusal(last, count > 1 ? &last[-1] : NULL)
                              : NULL;
    if (refusal)
        return stop(retry, true, refusal);
    if (retry == RETRY_NO)
        return last->cause->asked_to_stop ? stop(retry, false, "the job was cancelled")
                                          : stop(retry, true, "it would fail the same way");
    if (scheduled && options->requeue)
        return (struct decision){.action = ACTION_REQUEUE,
                                 .retry = retry,
                                 .reason = retry == RETRY_REQUEUE ? "it needs a new allocation"
                                                                  : "it needs another node"};
    if (scheduled)
        return stop(retry, false,
                    retry == RETRY_REQUEUE ? "it needs a new allocation; see --requeue"
                                           : "it needs another node; see --requeue");
    if (last->cancelled)
        return stop(retry, false, "the job was told to stop");
    if (retry == RETRY_SMALLER && !options->shrink)
        return stop(retry, true, "only a smaller batch would help; see --shrink");
    if (retry == RETRY_SMALLER)
        return (struct decision){
            .action = ACTION_SHRINK, .retry = retry, .reason = "a smaller batch may fit"};
    if (repeated)
        return stop(retry, retry == RETRY_SAME,
                    "the same failure came back with no progress since the last one");
    if (retry == RETRY_WHEN_FREE)
        return (struct decision){.action = ACTION_WAIT_FOR_GPU,
                                 .retry = retry,
                                 .reason = "it may fit once the GPU is free"};
    return (struct decision){.action = ACTION_RESTART,
                             .retry = retry,
                             .delay = back_off(failures, count),
                             .expand_segments = last->cause->remedy == REMEDY_EXPAND_SEGMENTS,
                             .reason = "a restart may help"};
}

struct decision policy_decide(const struct run_options *options, const struct failure *failures,
                              size_t count)
{
    struct decision decision = follow_advice(options, failures, count);
    if (decision.action == ACTION_STOP)
        return decision;
    if (decision.action != ACTION_REQUEUE && options->restarts < 0)
        return stop(decision.retry, false, "no --restarts were allowed");
    if ((int64_t)count >= policy_attempts_allowed(options))
        return stop(decision.retry, false, "the restarts are used up");
    return decision;
}
