#include "run/attempt.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#include "base/mask.h"
#include "base/text.h"
#include "base/units.h"
#include "findings/intake.h"
#include "record/replay.h"
#include "run/channel/printed.h"
#include "run/process/environment.h"
#include "run/process/foreground.h"
#include "run/process/say.h"
#include "run/recover/rescue.h"
#include "run/recover/resume_check.h"
#include "run/recover/saved_work.h"
#include "run/recover/scheduler.h"
#include "run/recover/srun.h"
#include "run/registration.h"
#include "run/snapshot.h"
#include "run/stall.h"
#include "run/stop_watch.h"
#include "run/survey.h"
#include "run/warning_watch.h"
#include "run/warnings.h"
#include "run/watch/exit_evidence.h"

/* Ranks that outlive their launcher by a moment may still be writing why. */
#define LAST_WORDS_SECONDS 0.2
#define STOP_NOTICE_SECONDS 1.0
/* By now even a Python on a slow file system has started. */
#define HOOK_SECONDS 60.0

static void take_output(void *context, const char *bytes, size_t length)
{
    struct supervisor *supervisor = context;
    journal_output(&supervisor->journal, bytes, length);
    evidence_feed(&supervisor->evidence, bytes, length);
    progress_take_output(&supervisor->progress, supervisor->rules, bytes, length);
    int64_t buffered = printed_unwritten_bytes(&supervisor->workers);
    /* We may read a flush before its writer has noted that its buffer is empty. */
    if (buffered && buffered != (int64_t)length) {
        supervisor->late_offset = supervisor->journal.output_bytes;
        supervisor->late_bytes = buffered;
    }
    size_t news = intake_news(supervisor->evidence.intake);
    if (news != supervisor->news)
        recorder_pin(&supervisor->journal.recorder);
    supervisor->news = news;
}

static void begin(struct supervisor *supervisor, int64_t number)
{
    struct journal *journal = &supervisor->journal;
    journal_begin_attempt(journal, number);
    AUTO_STRINGS masked = {0};
    mask_arguments(supervisor->command.items, &masked);
    json_t *event = journal_event(journal, "attempt");
    json_object_set_new(event, "command", json_texts(masked.items));
    json_object_set_new(event, "environment", environment_for_record(&supervisor->environment));
    json_object_set_new(event, "variables", environment_for_training(&supervisor->environment));
    journal_add(journal, event);
    journal_add_sighting(journal, "guarded", NULL);
    if (getenv("SLURM_JOB_ID"))
        journal_add_sighting(journal, "under-slurm", NULL);

    AUTO_FREE char *number_text = text_format("%lld", (long long)number);
    environment_set(&supervisor->environment, VARIABLE_ATTEMPT, number_text);
    supervisor->evidence = diagnose_begin(supervisor->rules);
    supervisor->evidence.logs_in_order = supervisor->evidence.live = true;
    evidence_open(&supervisor->evidence, journal->recorder.open ? journal->recorder.stem : "output",
                  NULL);
    supervisor->news = 0;
    supervisor->late_bytes = 0;
    supervisor->spill.refusal = SPILL_NOT_REFUSED;
    supervisor->relay.sink = take_output;
    supervisor->relay.context = supervisor;
    workers_begin_attempt(&supervisor->workers);
    supervisor->workers.bar_losses = (struct bar_losses){.evidence = &supervisor->evidence};
    sampler_begin_attempt(&supervisor->sampler, supervisor->command.items[0], clock_steady());
    stall_begin_attempt(supervisor);
}

/* Says once that the options which lean on the hook must do without it. */
static void check_hook(struct supervisor *supervisor)
{
    const struct run_options *options = supervisor->options;
    const struct workers *workers = &supervisor->workers;
    bool absent = !workers->any_hooked && !supervisor->sampler.reaches_other_machines &&
                  (supervisor->sampler.may_run_python || supervisor->relay.loader_complained);
    if (supervisor->told_of_hook || options->no_hook || !(absent || workers->steps_dropped))
        return;
    supervisor->told_of_hook = true;
    const char *trouble = absent ? "the hook did not load into the job's Python"
                                 : "the hook cannot count steps in this version of PyTorch";
    if (options->hang_timeout > 0)
        say(&supervisor->relay,
            "%s, so --hang-timeout can judge progress only by output, files and CPU use", trouble);
    if (options->rescue && !(absent && registration_may_have_nodes(supervisor)))
        say(&supervisor->relay, "%s, so --rescue cannot save", trouble);
    if (supervisor->spill.on)
        say(&supervisor->relay, "%s, so --spill cannot give memory back between steps", trouble);
}

/* Not for a job that is dying, whose last lines may still have to be rescued. */
static void pass_on_end_of_output(struct supervisor *supervisor)
{
    struct process root;
    if (supervisor->relay.lanes[0].source < 0 && process_read(supervisor->tree.root, &root) &&
        !root.exiting)
        relay_pass_on_end(&supervisor->relay);
}

/* Returns whether it had to be ended. */
static bool watch(struct supervisor *supervisor, struct survey *survey, struct resume_check *resume,
                  struct warning_watch *warnings, attempt_stop_handler *on_stop, void *context)
{
    pid_t root = supervisor->tree.root;
    double timeout = supervisor->options->hang_timeout;
    double hook_due =
        clock_steady() + (timeout > 0 ? MIN(timeout / 2, HOOK_SECONDS) : HOOK_SECONDS);
    double next_check = clock_steady() + 0.2;
    struct stop_watch stop = {0};
    survey_tick(survey);
    while (supervisor->tree.root) {
        double next_turn = MIN(next_check, supervisor->sampler.next_sample) - clock_steady();
        supervisor_pump(supervisor,
                        supervisor->stop_signal ? MIN(next_turn, STOP_WATCH_SECONDS) : next_turn);
        srun_pass_on_term(supervisor);
        double now = clock_steady();
        if (!supervisor->tree.root)
            break;
        foreground_follow(root);
        sampler_tick(&supervisor->sampler, now);
        stop_watch_tick(&stop, supervisor);
        survey_tick(survey);
        snapshot_tick(supervisor, now);
        if (warning_watch_tick(warnings, now)) {
            supervisor_end_job(supervisor);
            return true;
        }
        if (now < next_check)
            continue;
        next_check = now + watchdog_interval(&supervisor->watchdog);
        resume_check_tick(resume);
        if (!supervisor->tree.root)
            break;
        if (on_stop && supervisor->stop_signal == SIGTERM &&
            now > supervisor->stop_time + STOP_NOTICE_SECONDS) {
            scheduler_read_notice(supervisor);
            on_stop(context);
            on_stop = NULL;
        }
        if (supervisor->options->restarts <= 0)
            pass_on_end_of_output(supervisor);
        if (now >= hook_due)
            check_hook(supervisor);
        if (stall_check(supervisor)) {
            supervisor_end_job(supervisor);
            return true;
        }
    }
    return false;
}

static bool output_is_over(struct supervisor *supervisor)
{
    return relay_is_over(&supervisor->relay);
}

static void finish_output(struct supervisor *supervisor, bool failed)
{
    /* Twice: the first turn may only accept a connection, and the second reads from it. */
    supervisor_pump(supervisor, 0);
    supervisor_pump(supervisor, 0);
    if (failed)
        supervisor_wait(supervisor, LAST_WORDS_SECONDS, output_is_over);
    relay_drain(&supervisor->relay);
    relay_flush_sink(&supervisor->relay);
    if (failed)
        printed_write_kept(&supervisor->workers);
    relay_flush_sink(&supervisor->relay);
    supervisor->relay.sink = NULL;
    supervisor_flush_output(supervisor);
}

/* The job could not see that its output went nowhere. Without us it would have, and failed. */
static void fail_for_lost_output(struct supervisor *supervisor, struct attempt *attempt)
{
    for (size_t i = 0; i < RELAY_LANES && !attempt->wait_status && !attempt->hung; i++) {
        const struct outlet *outlet = &supervisor->relay.outlets[i];
        int error = outlet->error;
        if (outlet->cut_short) {
            attempt->wait_status = SIGPIPE;
        } else if (error) {
            bool no_room = error == ENOSPC || error == EDQUOT || error == EFBIG;
            journal_add_sighting(&supervisor->journal, no_room ? "output-no-room" : "output-lost",
                                 json_pack("{ss}", "reason", strerror(error)));
            attempt->wait_status = W_EXITCODE(1, 0);
        }
    }
}

static void note_exit(struct supervisor *supervisor, const struct attempt *attempt)
{
    int status = attempt->wait_status;
    json_t *event = journal_event(&supervisor->journal, "exit");
    json_put_count(event, WIFSIGNALED(status) ? "signal" : "status",
                   WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    json_put_count(event, "steps", attempt->steps);
    if (supervisor->late_bytes) {
        json_put_count(event, "late_offset", supervisor->late_offset);
        json_put_count(event, "late_bytes", supervisor->late_bytes);
    }
    if (supervisor->stop_outlived)
        json_object_set_new(event, "stop_outlived", json_true());
    if (!supervisor->sampler.reaches_other_machines)
        json_put_text(event, "host", supervisor->journal.host);
    journal_add(&supervisor->journal, event);
}

static void judge(struct supervisor *supervisor, struct survey *survey, struct resume_check *resume,
                  struct warning_watch *warnings, struct attempt *attempt)
{
    if (supervisor->late_bytes)
        intake_note_late(supervisor->evidence.intake, supervisor->late_offset,
                         supervisor->late_bytes);
    evidence_close(&supervisor->evidence);
    bar_losses_flush(&supervisor->workers.bar_losses, &supervisor->journal);
    warning_watch_finish(warnings, attempt->wait_status || attempt->hung);
    attempt->hung |= warnings_stopping(supervisor) != NULL;
    bool failed = attempt->wait_status || attempt->hung;
    if (supervisor->stop_signal || (failed && supervisor->sampler.reaches_other_machines))
        scheduler_read_notice(supervisor);
    if (failed && !attempt->hung && !supervisor->stop_signal)
        supervisor_read_gpus(supervisor, SUPERVISOR_GLANCE_SECONDS);
    exit_evidence_add_context(&supervisor->sampler);
    AUTO_FREE char *program =
        attempt->launch_error ? mask_text(supervisor->command.items[0]) : NULL;
    if (attempt->launch_error)
        journal_add_sighting(&supervisor->journal, "not-started",
                             json_pack("{so so}", "program", json_text(program), "reason",
                                       json_text(strerror(attempt->launch_error))));
    else if (attempt->hung)
        exit_evidence_add_gpu_faults(&supervisor->sampler);
    else if (failed)
        exit_evidence_add_failure(&supervisor->sampler, attempt->wait_status);
    resume_check_stop(resume);
    note_exit(supervisor, attempt);
    supervisor->stop_outlived = false;
    survey_finish(survey, failed);

    AUTO_RECORD record = {0};
    struct error error;
    bool readable = supervisor_flush_record(supervisor, SUPERVISOR_RECORD_END_SECONDS);
    if (readable && registration_has_nodes(supervisor) &&
        record_open(&record, supervisor->journal.recorder.path, true, &error)) {
        attempt->verdict = replay_run(supervisor->rules, &record, false);
        vec_each(node, &record.nodes)
            attempt->steps =
                MAX(attempt->steps,
                    json_get_count(record_last(node->events, "exit", supervisor->journal.attempt),
                                   "steps"));
    } else {
        record_close(&record);
        record = journal_as_record(&supervisor->journal);
        if (!readable)
            free(steal(record.path));
        else if (failed)
            registration_warn_of_no_nodes(supervisor);
        attempt->verdict = replay_conclude(&supervisor->evidence, &record, false);
    }
    evidence_free(&supervisor->evidence);
    saved_work_follow(json_array_get(supervisor->trails, 0), &record);
    resume_check_conclude(resume, &record, attempt);
    rescue_read_outcome(supervisor, &record);
}

static int launch_status(int failure)
{
    if (failure == EAGAIN || failure == ENOMEM || failure == EMFILE)
        return RUN_CANNOT_START;
    return failure == ENOENT ? RUN_NOT_FOUND : RUN_NOT_EXECUTABLE;
}

struct attempt attempt_run(struct supervisor *supervisor, int64_t number,
                           attempt_stop_handler *on_stop, void *context)
{
    struct attempt attempt = {0};
    double started = clock_steady();
    begin(supervisor, number);
    struct error error;
    if (!relay_open(&supervisor->relay, &error)) {
        say(&supervisor->relay, "%s; the job writes it directly, and rerail cannot read it",
            error.message);
        relay_launched(&supervisor->relay);
        supervisor->relay.job_fds[0] = supervisor->relay.job_fds[1] = -1;
    }
    struct resume_check resume = resume_check_begin(supervisor);
    struct warning_watch *warnings = warning_watch_new(supervisor);
    attempt.launch_error =
        job_tree_launch(&supervisor->tree, supervisor->command.items, supervisor->environment.items,
                        supervisor->relay.job_fds, &supervisor->signals, &supervisor->keeper);
    relay_launched(&supervisor->relay);
    /* Someone may be waiting for the job to close one. Only a restart would need them again. */
    if (supervisor->options->restarts <= 0)
        process_close_inherited();
    pid_t root = supervisor->tree.root;
    struct survey survey = {.supervisor = supervisor};
    attempt.hung = watch(supervisor, &survey, &resume, warnings, on_stop, context);
    foreground_reclaim(root);
    attempt.wait_status = attempt.launch_error ? W_EXITCODE(launch_status(attempt.launch_error), 0)
                          : supervisor->tree.root ? SIGKILL
                                                  : supervisor->tree.wait_status;
    if (!attempt.hung)
        rescue_wait(supervisor, attempt.wait_status);
    finish_output(supervisor, attempt.wait_status || attempt.hung);
    fail_for_lost_output(supervisor, &attempt);
    stop_watch_settle(supervisor, attempt.wait_status);
    if (!attempt.launch_error)
        check_hook(supervisor);
    attempt.steps = supervisor->workers.steps;
    progress_take_printed(&supervisor->progress, supervisor->rules, &supervisor->workers);
    attempt.printed_progress = supervisor->progress.news.advances > 0;
    attempt.seconds = clock_steady() - started;
    judge(supervisor, &survey, &resume, warnings, &attempt);
    return attempt;
}
