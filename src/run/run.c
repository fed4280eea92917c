#include "run/run.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/protocol.h"
#include "base/text.h"
#include "base/units.h"
#include "record/summary.h"
#include "report/format.h"
#include "run/attempt.h"
#include "run/process/environment.h"
#include "run/process/say.h"
#include "run/recover/earlier_runs.h"
#include "run/recover/recovery.h"
#include "run/recover/rescue.h"
#include "run/recover/room.h"
#include "run/recover/scheduler.h"
#include "run/registration.h"
#include "run/snapshot.h"
#include "run/warnings.h"

/* A container or a batch job takes its processes with it when we exit. */
#define NOTIFY_SECONDS 2.0
#define PRUNE_SECONDS 0.2

static void prepare_environment(struct supervisor *supervisor)
{
    const struct run_options *options = supervisor->options;
    struct strings *environment = &supervisor->environment;
    struct relay *relay = &supervisor->relay;
    relay->preloaded = text_copy(environment_place_hook(environment, !options->no_hook));
    if (!relay->preloaded && !options->no_hook)
        say(relay, "the hook is missing from this installation, so forked workers are not guarded; "
                   "the job "
                   "goes on");
    bool listening = workers_listen(&supervisor->workers);
    if (!listening)
        say(relay, "cannot listen for the job's steps: %s; the job goes on", strerror(errno));
    environment_set(environment, PROTOCOL_CHANNEL_VARIABLE,
                    listening && (!options->no_hook || options->spill) ? supervisor->workers.address
                                                                       : NULL);
    rescue_prepare(supervisor);
    warnings_prepare(supervisor, &options->stop_on);
    if (options->spill) {
        struct memory memory = memory_read("");
        supervisor_read_gpus(supervisor, SUPERVISOR_GLANCE_SECONDS);
        say_and_free(&supervisor->relay,
                     spill_prepare(&supervisor->spill, options->spill_cap, &memory,
                                   &supervisor->sampler.gpus.report, environment));
    }
}

/* Inside another run, restarting is the outer one's business. */
static void become_inner(struct run_options *options, struct relay *relay)
{
    if (options->restarts > 0 || options->requeue)
        say(relay, "inside another rerail run, only the outer one restarts");
    if (options->dir)
        say(relay,
            "inside another rerail run, the record goes to that run's folder and not to --dir");
    const char *outer_rescue = getenv(VARIABLE_RESCUE);
    if ((options->rescue && !(outer_rescue && *outer_rescue)) || options->continues)
        say(relay, "inside another rerail run, give --rescue and --continue to the outer one");
    /* The hook has been promised that long. */
    const char *seconds = getenv(VARIABLE_RESCUE_SECONDS);
    double promised = seconds ? strtod(seconds, NULL) : 0;
    options->grace = MAX(promised, options->grace);
    options->rescue = NULL;
    options->continues = false;
    options->restarts = -1;
    options->requeue = false;
    options->checkpoints = NULL;
    const char *timeout = getenv(VARIABLE_HANG_TIMEOUT);
    if (options->hang_timeout <= 0 && timeout)
        units_parse_duration(timeout, &options->hang_timeout);
}

static bool set_up(struct supervisor *supervisor, struct run_options *options)
{
    struct error error;
    struct relay *relay = &supervisor->relay;
    supervisor->options = options;
    relay_init(relay);
    if (!signals_block(&supervisor->signals, &error)) {
        say(relay, "%s", error.message);
        relay_free(relay);
        return false;
    }
    job_tree_init(&supervisor->tree);
    supervisor->keeper = keeper_start(options->command);
    journal_init(&supervisor->journal);
    strings_add_all(&supervisor->environment, environ);
    supervisor->workers = (struct workers){.journal = &supervisor->journal,
                                           .spill = &supervisor->spill,
                                           .relay = relay,
                                           .listener = -1};
    supervisor->sampler = (struct sampler){.rules = supervisor->rules,
                                           .journal = &supervisor->journal,
                                           .tree = &supervisor->tree,
                                           .workers = &supervisor->workers,
                                           .spill = &supervisor->spill,
                                           .gpus = gpu_watch_new(relay, !options->no_gpu_watch)};
    supervisor->notifier = (struct notifier){.command = options->notify,
                                             .relay = relay,
                                             .tree = &supervisor->tree,
                                             .signals = &supervisor->signals};
    supervisor->tree.helpers[0] = &supervisor->keeper.pid;
    supervisor->tree.helpers[1] = &supervisor->pruner;
    supervisor->tree.helpers[2] = &supervisor->sampler.gpus.child;
    supervisor->tree.helpers[3] = &supervisor->journal.recorder.pid;
    supervisor->tree.helpers[4] = &supervisor->errand.pid;
    sampler_init(&supervisor->sampler);
    supervisor->joined = registration_is_inner(supervisor);
    if (supervisor->joined)
        become_inner(options, relay);
    registration_open(supervisor);
    prepare_environment(supervisor);
    return true;
}

static bool notifications_are_done(struct supervisor *supervisor)
{
    return !supervisor->notifier.running.count;
}

static bool pruning_is_done(struct supervisor *supervisor)
{
    return !supervisor->pruner;
}

static void tear_down(struct supervisor *supervisor, struct run_end end)
{
    snapshot_free(supervisor);
    json_t *event = journal_event(&supervisor->journal, "end");
    json_put_count(event, end.signal ? "signal" : "status", end.signal ? end.signal : end.status);
    journal_add(&supervisor->journal, event);
    supervisor_flush_record(supervisor, SUPERVISOR_RECORD_END_SECONDS);
    supervisor_wait(supervisor, NOTIFY_SECONDS, notifications_are_done);
    supervisor_wait(supervisor, PRUNE_SECONDS, pruning_is_done);
    supervisor_flush_output(supervisor);
    keeper_stop(&supervisor->keeper);
    sampler_free(&supervisor->sampler);
    workers_free(&supervisor->workers);
    spill_free(&supervisor->spill);
    journal_free(&supervisor->journal);
    relay_free(&supervisor->relay);
    progress_free(&supervisor->progress);
    job_tree_free(&supervisor->tree);
    strings_free(&supervisor->command);
    strings_free(&supervisor->environment);
    json_decref(supervisor->trails);
    json_decref(supervisor->rescue.report);
    free(supervisor->handover.to_hook);
    free(supervisor->handover.in_arguments);
    vec_free(&supervisor->notifier.running);
    vec_free(&supervisor->pending);
}

/* Returns whether the verdict was printed. */
static bool tell(struct supervisor *supervisor, const struct attempt *attempt)
{
    const struct verdict *verdict = &attempt->verdict;
    if (attempt->launch_error) {
        const char *program = supervisor->command.items[0];
        say(&supervisor->relay, "%s: %s", program,
            attempt->launch_error == ENOENT && !strchr(program, '/')
                ? "command not found"
                : strerror(attempt->launch_error));
        return false;
    }
    if (verdict->outcome != OUTCOME_FAILED)
        return false;
    /* Nothing is added to a success, to `| head`, or to a Ctrl-C that the user has just pressed. */
    bool expected = rules_cause(supervisor->rules, verdict->cause.id)->asked_to_stop &&
                    supervisor->stop_signal == SIGINT;
    bool piped = WIFSIGNALED(attempt->wait_status) && WTERMSIG(attempt->wait_status) == SIGPIPE;
    if ((!attempt->wait_status && !attempt->hung) || expected || piped ||
        (supervisor->joined && getenv("SLURM_STEP_ID")))
        return false;
    /* The outer run gives the verdict, but a sweep that goes on past this trial will not fail. */
    if (supervisor->joined) {
        say(&supervisor->relay, "%s; the details are in the outer run's record", verdict->cause.id);
        return false;
    }
    AUTO_BUF text = {0};
    buf_add_char(&text, '\n');
    text_report_verdict(&text, verdict, supervisor->options->colour);
    say_text(&supervisor->relay, &text);
    return true;
}

static struct run_end end_of(const struct supervisor *supervisor, const struct attempt *attempt,
                             bool hopeless)
{
    int status = attempt->wait_status;
    if (supervisor->options->exit_by_cause && hopeless && !supervisor->joined)
        return (struct run_end){RUN_HOPELESS, 0};
    /* srun reports whichever node's status was the highest. */
    bool node_hung = status && supervisor->sampler.reaches_other_machines &&
                     json_object_get(attempt->verdict.cause.facts, "quiet_seconds");
    if (attempt->hung || node_hung || json_object_get(attempt->verdict.cause.facts, "stop_on"))
        return (struct run_end){RUN_HUNG, 0};
    return WIFSIGNALED(status) ? (struct run_end){0, WTERMSIG(status)}
                               : (struct run_end){WEXITSTATUS(status), 0};
}

static struct run_end run_attempts(struct supervisor *supervisor)
{
    const struct run_options *options = supervisor->options;
    CLEANUP(recovery_free) struct recovery recovery;
    recovery_init(&recovery, supervisor);
    for (;;) {
        struct attempt attempt =
            attempt_run(supervisor, recovery_next_attempt(&recovery), recovery_on_stop, &recovery);
        AUTO_VERDICT verdict = attempt.verdict;
        bool failed = verdict.outcome == OUTCOME_FAILED;
        if (!tell(supervisor, &attempt))
            rescue_tell(supervisor);
        if (failed)
            notifier_send(&supervisor->notifier, &verdict, "failure");
        if (failed && options->exit_by_cause)
            scheduler_write_termination_log(&verdict);
        int stop_before = supervisor->stop_signal;
        if (recovery_after(&recovery, &attempt)) {
            relay_close(&supervisor->relay);
            continue;
        }
        if (!failed)
            rescue_remove_spent(supervisor);
        say_and_free(&supervisor->relay, spill_summary(&supervisor->spill));
        if (!supervisor->joined)
            recovery_summarise(&recovery);
        /* So that a command that appends gets the events in order. */
        supervisor_wait(supervisor, NOTIFY_SECONDS / 4, notifications_are_done);
        notifier_send(&supervisor->notifier, &verdict, "end");
        bool cancelled_between = failed && supervisor->stop_signal && !stop_before;
        return cancelled_between ? (struct run_end){0, supervisor->stop_signal}
                                 : end_of(supervisor, &attempt, failed && recovery.hopeless);
    }
}

struct run_end run_job(const struct run_options *options, struct rules *rules)
{
    struct run_options own = *options;
    AUTO_FREE struct supervisor *supervisor = mem_alloc(sizeof *supervisor);
    supervisor->rules = rules;
    if (!set_up(supervisor, &own))
        return (struct run_end){RUN_CANNOT_START, 0};
    bool ready = (!own.wait_for_memory || room_wait_for_memory(supervisor, own.wait_for_memory)) &&
                 earlier_runs_read(supervisor) && room_wait(supervisor, 0);
    struct run_end end = ready ? run_attempts(supervisor)
                               : (struct run_end){RUN_CANNOT_START, supervisor->stop_signal};
    tear_down(supervisor, end);
    return end;
}
