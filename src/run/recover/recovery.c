#include "run/recover/recovery.h"

#include "base/text.h"
#include "base/units.h"
#include "run/process/environment.h"
#include "run/process/say.h"
#include "run/recover/after_nan.h"
#include "run/recover/room.h"
#include "run/recover/scheduler.h"
#include "run/recover/shrink_plan.h"

/* Where it is set, the hook tells how each process came to end. */
#define VARIABLE_RESTARTS "RERAIL_RESTARTS"

#define each_result(event, index, recovery)                                                        \
    json_array_foreach((recovery)->supervisor->journal.events, index, event)                       \
        if (record_event_is(event, "result"))

static const char *const action_names[] = {"stop", "restart", "wait", "shrink", "requeue"};

static const struct run_options *options_of(const struct recovery *recovery)
{
    return recovery->supervisor->options;
}

static struct relay *relay_of(const struct recovery *recovery)
{
    return &recovery->supervisor->relay;
}

static const struct cause *cause_of(const struct recovery *recovery, const struct verdict *verdict)
{
    return rules_cause(recovery->supervisor->rules, verdict->cause.id);
}

/* Whether anything depends on the policy's decision. Inside another run, the outer one decides. */
static bool decides(const struct recovery *recovery)
{
    const struct run_options *options = options_of(recovery);
    return !recovery->supervisor->joined &&
           (options->restarts >= 0 || options->requeue || options->exit_by_cause);
}

/* An inner run leaves these as the outer one set them. */
static void ask_for_probes(struct recovery *recovery)
{
    struct strings *environment = &recovery->supervisor->environment;
    if (recovery->supervisor->joined)
        return;
    AUTO_FREE char *plan =
        options_of(recovery)->shrink ? shrink_plan_variable(recovery->shrinking) : NULL;
    environment_set(environment, VARIABLE_SHRINK, plan);
    environment_set(environment, VARIABLE_RESTARTS, decides(recovery) ? "1" : NULL);
}

static void shrink_as_before(struct recovery *recovery, const json_t *result)
{
    json_t *plan = json_object_get(result, "shrinking");
    AUTO_FREE char *change = NULL;
    json_object_update(recovery->shrinking, plan);
    bool replayed = shrink_plan_replay(plan, &recovery->command, options_of(recovery), &change);
    const char *said = replayed ? change : json_get_text(result, "change");
    if (said)
        say(relay_of(recovery), "as before the requeue: %s", said);
}

static void expand_segments(struct recovery *recovery)
{
    struct strings *environment = &recovery->supervisor->environment;
    if (environment_expand_segments(environment))
        say(relay_of(recovery), "setting PYTORCH_CUDA_ALLOC_CONF=%s",
            environment_get(environment, "PYTORCH_CUDA_ALLOC_CONF"));
}

/* Builds the next attempt's command from the user's. */
static void prepare_command(struct recovery *recovery, bool resuming)
{
    struct strings *command = &recovery->supervisor->command;
    strings_free(command);
    strings_add_all(command, recovery->command.items);
    ask_for_probes(recovery);
    start_point_prepare(&recovery->start_point, resuming);
}

void recovery_init(struct recovery *recovery, struct supervisor *supervisor)
{
    *recovery = (struct recovery){.supervisor = supervisor, .shrinking = json_object()};
    strings_add_all(&recovery->command, supervisor->options->command);
    start_point_init(&recovery->start_point, supervisor);
    size_t index;
    const json_t *result;
    each_result(result, index, recovery) {
        if (text_equal(json_get_text(result, "action"), "shrink"))
            shrink_as_before(recovery, result);
        if (json_is_true(json_object_get(result, "expand_segments")))
            expand_segments(recovery);
    }
    bool requeued = recovery_next_attempt(recovery) > 1 && !supervisor->joined;
    if (requeued)
        say(relay_of(recovery), "this job was requeued; attempt %lld goes on with the same run",
            (long long)recovery_next_attempt(recovery));
    prepare_command(recovery, requeued);
}

int64_t recovery_next_attempt(const struct recovery *recovery)
{
    return recovery->supervisor->journal.attempt + 1;
}

static uint64_t signature_of(const struct problem *cause)
{
    return text_hash(text_hash((uint64_t)cause->frame.line, cause->frame.file), cause->id) >> 12;
}

/* The last line of progress that the job printed, and how many came before it; or 0. */
static uint64_t figures_of(const struct supervisor *supervisor)
{
    const struct recent_hashes *figures = &supervisor->progress.news.figures;
    if (!figures->count)
        return 0;
    return (figures->items[(figures->count - 1) % countof(figures->items)] >> 12) + figures->count;
}

static struct decision decide(const struct recovery *recovery, struct failure latest)
{
    /* An attempt that was killed before it could be recorded still counts. */
    size_t count = (size_t)recovery->supervisor->journal.attempt;
    AUTO_FREE struct failure *failures = mem_alloc(count * sizeof *failures);
    size_t index;
    const json_t *result;
    each_result(result, index, recovery) {
        int64_t attempt = json_get_count(result, "attempt");
        if (attempt >= 1 && (size_t)attempt < count)
            failures[attempt - 1] =
                (struct failure){.signature = (uint64_t)json_get_count(result, "signature"),
                                 .seconds = json_get_number(result, "seconds"),
                                 .steps = json_get_count(result, "steps"),
                                 .figures = (uint64_t)MAX(json_get_count(result, "figures"), 0),
                                 .nan = after_nan_get(result)};
    }
    failures[count - 1] = latest;
    return policy_decide(options_of(recovery), failures, count);
}

static void requeue(struct recovery *recovery, const struct problem *cause,
                    const struct decision *decision)
{
    if (recovery->requeued)
        return;
    recovery->requeued = true;
    struct error error;
    say(relay_of(recovery), "%s: requeuing the job, because %s", cause->id, decision->reason);
    enum requeue_result result = scheduler_requeue(recovery->supervisor, &error);
    if (result == REQUEUE_FAILED)
        say(relay_of(recovery), "cannot requeue: %s", error.message);
    else if (result == REQUEUE_ALREADY)
        say(relay_of(recovery), "Slurm has requeued it already");
    const char *node = cause->origin.host;
    if (result == REQUEUE_FAILED || decision->retry != RETRY_ELSEWHERE)
        return;
    if (!*node)
        say(relay_of(recovery), "it is not known which node is at fault, so none is excluded");
    else if (scheduler_exclude(recovery->supervisor, node, &error))
        say(relay_of(recovery), "%s is excluded from the next allocation", node);
    else
        say(relay_of(recovery), "cannot exclude %s: %s", node, error.message);
}

void recovery_on_stop(void *context)
{
    struct recovery *recovery = context;
    AUTO_VERDICT verdict = supervisor_interim_verdict(recovery->supervisor);
    if (verdict.outcome != OUTCOME_FAILED)
        return;
    if (options_of(recovery)->exit_by_cause)
        scheduler_write_termination_log(&verdict);
    struct decision decision =
        decide(recovery, (struct failure){cause_of(recovery, &verdict), verdict.retry,
                                          .progressed = true, .cancelled = true});
    if (decision.action == ACTION_REQUEUE)
        requeue(recovery, &verdict.cause, &decision);
}

static void record_result(struct recovery *recovery, const struct attempt *attempt,
                          const struct problem *cause, const struct decision *decision,
                          const char *change)
{
    struct journal *journal = &recovery->supervisor->journal;
    const struct verdict *verdict = &attempt->verdict;
    json_t *event = journal_event(journal, "result");
    json_put_text(event, "outcome", outcome_names[verdict->outcome]);
    json_put_count(event, "steps", attempt->steps);
    json_object_set_new(event, "seconds", json_real(attempt->seconds));
    if (decision) {
        json_put_text(event, "cause_id", cause->id);
        json_put_count(event, "signature", (int64_t)signature_of(cause));
        json_put_count(event, "figures", (int64_t)figures_of(recovery->supervisor));
        after_nan_put(event, after_nan_place(verdict, &recovery->start_point.handed));
        json_put_text(event, "action", action_names[decision->action]);
        json_put_text(event, "reason", decision->reason);
        json_object_set_new(event, "expand_segments", json_boolean(decision->expand_segments));
    }
    if (decision && decision->action == ACTION_SHRINK) {
        json_put_text(event, "change", change);
        json_object_set_new(event, "shrinking", json_deep_copy(recovery->shrinking));
    }
    journal_add(journal, event);
}

static bool restart(struct recovery *recovery, const struct verdict *verdict,
                    const struct decision *decision, const char *change)
{
    struct supervisor *supervisor = recovery->supervisor;
    AUTO_FREE char *when = decision->delay > 0
                               ? text_format(" in %s", units_duration(decision->delay).text)
                               : text_copy("");
    say(relay_of(recovery), "%s: starting attempt %lld of %lld%s%s%s, because %s",
        verdict->cause.id, (long long)recovery_next_attempt(recovery),
        (long long)policy_attempts_allowed(options_of(recovery)), when, change ? " with " : "",
        change ? change : "", decision->reason);
    if (decision->expand_segments)
        expand_segments(recovery);
    bool ready =
        supervisor_end_job(supervisor) && room_wait(supervisor, decision->delay) &&
        room_wait_for_release(supervisor, verdict) &&
        (decision->action != ACTION_WAIT_FOR_GPU || room_wait_for_neighbor(supervisor, verdict));
    if (ready)
        prepare_command(recovery, true);
    else
        say(relay_of(recovery), "not restarting after all, because %s",
            supervisor->stop_signal ? "the job was cancelled"
                                    : "the old processes are still there");
    return ready;
}

static struct failure describe(const struct recovery *recovery, const struct attempt *attempt,
                               const struct last_attempt *last)
{
    const struct verdict *verdict = &attempt->verdict;
    return (struct failure){
        .cause = cause_of(recovery, verdict),
        .retry = verdict->retry,
        .signature = signature_of(&verdict->cause),
        .progressed = start_point_made_progress(&recovery->start_point, attempt),
        .cancelled = recovery->supervisor->stop_signal != 0,
        .seconds = attempt->seconds,
        .steps = attempt->steps,
        .figures = figures_of(recovery->supervisor),
        .nan = after_nan_place(verdict, &recovery->start_point.handed),
        .exited_by_itself = last_attempt_exited_by_itself(last),
        .timed_out = last_attempt_timed_out(last),
        .finished_training = last_attempt_finished_training(last),
        .no_batch_fits = json_is_true(json_object_get(verdict->cause.facts, "no_batch_fits")),
        .can_resume = decides(recovery) && start_point_can_resume(&recovery->start_point),
    };
}

/*
 * With GraceTime, Slurm sends TERM to the job's steps and not to us. They may then exit with any
 * status, even 0, and a job that ends by itself in that time is not requeued by Slurm.
 */
static bool was_preempted(struct recovery *recovery, const struct verdict *verdict)
{
    struct supervisor *supervisor = recovery->supervisor;
    bool unexplained = verdict->outcome == OUTCOME_FAILED ? verdict->retry != RETRY_REQUEUE
                                                          : supervisor->options->requeue;
    return decides(recovery) && unexplained && !supervisor->stop_signal &&
           supervisor->sampler.reaches_other_machines && scheduler_is_preempting(supervisor);
}

/* The policy's decision, unless what it calls for cannot be done. `obstacle` may hold its reason.
 */
static struct decision make_sure(struct recovery *recovery, const struct attempt *attempt,
                                 const struct last_attempt *last, struct decision decision,
                                 char **change, struct error *obstacle)
{
    const char *objection = start_point_objection(&recovery->start_point);
    if (objection && decision.action != ACTION_STOP)
        return (struct decision){.action = ACTION_STOP, .reason = objection};
    if (last_attempt_find(last, "shrink-failed"))
        error_set(obstacle, "--shrink changed the effective batch size");
    else if (decision.action == ACTION_WAIT_FOR_GPU &&
             json_is_true(json_object_get(attempt->verdict.cause.facts, "other_in_job")))
        error_set(obstacle, "the GPU's memory is held by one of the job's own processes");
    else if (decision.action != ACTION_SHRINK ||
             shrink_plan_next(recovery->shrinking, &recovery->command, options_of(recovery), last,
                              change, obstacle))
        return decision;
    return (struct decision){.action = ACTION_STOP, .hopeless = true, .reason = obstacle->message};
}

bool recovery_after(struct recovery *recovery, const struct attempt *attempt)
{
    struct supervisor *supervisor = recovery->supervisor;
    const struct run_options *options = options_of(recovery);
    const struct verdict *verdict = &attempt->verdict;
    bool failed = verdict->outcome == OUTCOME_FAILED;
    AUTO_LAST_ATTEMPT last = {supervisor->rules, verdict, NULL, {0}, false};
    if (decides(recovery) && (failed || recovery->just_shrunk))
        last = last_attempt_read(supervisor, attempt);
    if (recovery->just_shrunk && !last_attempt_find(&last, "shrink-failed"))
        say_and_free(relay_of(recovery), shrink_plan_check(recovery->shrinking, &last));
    recovery->just_shrunk = false;

    bool preempted = was_preempted(recovery, verdict);
    if (!failed && !preempted) {
        record_result(recovery, attempt, NULL, NULL, NULL);
        return false;
    }
    const struct problem *cause =
        preempted ? &(struct problem){.id = "job.preempted"} : &verdict->cause;
    struct failure failure = preempted ? (struct failure){rules_cause(supervisor->rules, cause->id),
                                                          RETRY_REQUEUE, .cancelled = true}
                                       : describe(recovery, attempt, &last);
    AUTO_FREE char *change = NULL;
    struct error obstacle;
    struct decision decision =
        make_sure(recovery, attempt, &last, decide(recovery, failure), &change, &obstacle);
    record_result(recovery, attempt, cause, &decision, change);
    recovery->hopeless = decision.hopeless;
    recovery->just_shrunk = decision.action == ACTION_SHRINK;

    if (decision.action == ACTION_REQUEUE)
        requeue(recovery, cause, &decision);
    else if (decision.action != ACTION_STOP)
        return restart(recovery, verdict, &decision, change);
    else if (options->restarts >= 0 || options->requeue)
        say(relay_of(recovery), "%s: not restarting, because %s", cause->id, decision.reason);
    return false;
}

void recovery_summarise(const struct recovery *recovery)
{
    if (recovery->supervisor->journal.attempt < 2)
        return;
    say(relay_of(recovery), "%lld attempts:", (long long)recovery->supervisor->journal.attempt);
    size_t index;
    const json_t *result;
    each_result(result, index, recovery) {
        const char *cause = json_get_text(result, "cause_id");
        int64_t steps = json_get_count(result, "steps");
        AUTO_FREE char *counted =
            steps > 0 ? text_format(" and %lld step%s", (long long)steps, text_plural(steps))
                      : text_copy("");
        say(relay_of(recovery), "  %lld. %s after %s%s",
            (long long)json_get_count(result, "attempt"),
            cause ? cause : json_get_text(result, "outcome"),
            units_duration(json_get_number(result, "seconds")).text, counted);
    }
}

void recovery_free(struct recovery *recovery)
{
    strings_free(&recovery->command);
    json_decref(recovery->shrinking);
    start_point_free(&recovery->start_point);
}
