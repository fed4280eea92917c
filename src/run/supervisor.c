#include "run/supervisor.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/child.h"
#include "record/replay.h"
#include "run/channel/messages.h"
#include "run/process/say.h"

/* Whoever signals a whole tree gets through it within this. */
#define BROADCAST_SECONDS 0.05
#define UNKILLABLE_SECONDS 60.0
#define RECHECK_SECONDS 0.05
#define READER_SECONDS 1.0

enum {
    FD_SIGNALS,
    FD_GPUS,
    FD_ERRAND,
    FD_RECORDER,
    FD_RELAY = FD_RECORDER + RECORDER_POLL_FDS,
    FD_WORKERS = FD_RELAY + RELAY_POLL_FDS
};

/* Ranks that a failed launcher left are still the job, should we be killed before ending them. */
static void guard_orphans(struct supervisor *supervisor, bool failed)
{
    keeper_guard(&supervisor->keeper, 0);
    if (!failed)
        return;
    job_tree_scan(&supervisor->tree);
    vec_each(process, &supervisor->tree.members) {
        if (process->parent == getpid())
            keeper_guard(&supervisor->keeper, process->pid);
    }
}

static void reap(struct supervisor *supervisor)
{
    for (;;) {
        siginfo_t ended = {0};
        if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || !ended.si_pid)
            return;
        pid_t pid = ended.si_pid;
        if (pid == supervisor->tree.root)
            guard_orphans(supervisor, ended.si_status != 0);
        int status = 0;
        waitpid(pid, &status, 0);
        if (pid == supervisor->tree.root) {
            supervisor->tree.root = 0;
            supervisor->tree.wait_status = status;
        }
        if (pid == supervisor->keeper.pid)
            supervisor->keeper.pid = 0;
        if (pid == supervisor->journal.recorder.pid)
            supervisor->journal.recorder.pid = 0;
        if (pid == supervisor->errand.pid) {
            supervisor->errand.pid = 0;
            supervisor->errand.wait_status = status;
        }
        if (pid == supervisor->pruner)
            supervisor->pruner = 0;
        if (pid == supervisor->sampler.gpus.child)
            supervisor->sampler.gpus.child = 0;
        notifier_reaped(&supervisor->notifier, pid, status);
    }
}

/* Recorded at once: whoever sent it may send KILL before the job has ended. */
static void note_stop(struct supervisor *supervisor, int signal)
{
    bool stands =
        supervisor->stop_signal && supervisor->stop_signal != SIGINT && !supervisor->stop_outlived;
    supervisor->stop_outlived = supervisor->stop_reached_all = false;
    supervisor->stop_time = clock_steady();
    if (stands)
        return;
    supervisor->stop_signal = signal;
    json_t *event = journal_event(&supervisor->journal, "stop");
    json_put_text(event, "what", "cancelled");
    json_object_set_new(event, "facts", json_pack("{ss}", "signal", units_signal(signal).text));
    /* A debugger or a prompt takes Ctrl-C and goes on. */
    json_object_set_new(event, "final", json_boolean(signal != SIGINT));
    journal_add(&supervisor->journal, event);
}

static void take_signal(struct supervisor *supervisor, int signal, pid_t sender)
{
    pid_t root = supervisor->tree.root;
    if (signal == SIGCHLD) {
        reap(supervisor);
    } else if (signal == SIGWINCH) {
        /* The terminal told the job too, but maybe before its own size had changed. */
        if (relay_resize(&supervisor->relay) && root)
            kill(root, SIGWINCH);
    } else if (sender != getpid()) {
        if (signal == SIGCONT)
            watchdog_excuse(&supervisor->watchdog, clock_steady());
        /* A script that ends with `kill 0` has not been cancelled. */
        if (signals_ask_to_stop(signal) && !(sender && sender == root) &&
            !sampler_has_seen(&supervisor->sampler, sender))
            note_stop(supervisor, signal);
        vec_push(&supervisor->pending,
                 (struct pending_signal){signal, clock_steady() + BROADCAST_SECONDS});
    }
}

static bool job_has_copy(const struct supervisor *supervisor, int signal)
{
    return keeper_also_got(&supervisor->keeper, signal) &&
           getpgid(supervisor->tree.root) == getpgrp();
}

static bool term_would_prevent_rescue(const struct supervisor *supervisor)
{
    return supervisor->options->rescue && supervisor->tree.root &&
           text_equal(text_basename(supervisor->command.items[0]), "srun");
}

static void forward_signals(struct supervisor *supervisor, double now)
{
    size_t kept = 0;
    sigset_t shared;
    sigemptyset(&shared);
    vec_each(pending, &supervisor->pending) {
        /* timeout(1) signals us and then the group: both are the one request. */
        if (sigismember(&shared, pending->number))
            continue;
        if (pending->due > now)
            supervisor->pending.items[kept++] = *pending;
        else if (job_has_copy(supervisor, pending->number))
            sigaddset(&shared, pending->number);
        else if (pending->number == SIGTERM && term_would_prevent_rescue(supervisor))
            supervisor->term_held = true;
        else if (supervisor->tree.root)
            kill(supervisor->tree.root, pending->number);
    }
    supervisor->pending.count = kept;
    supervisor->stop_reached_all |= sigismember(&shared, SIGTERM) == 1;
}

static void read_errand(struct supervisor *supervisor)
{
    enum { BLOCK = 65536 };
    struct buf *output = supervisor->errand.output;
    ssize_t got = read(supervisor->errand.fd, buf_reserve(output, BLOCK), BLOCK);
    buf_set_length(output, output->length + (size_t)MAX(got, 0));
    if (got == 0)
        supervisor->errand.output = NULL;
}

static void serve_recorder(struct supervisor *supervisor, const struct pollfd *fds)
{
    struct recorder *recorder = &supervisor->journal.recorder;
    recorder_serve(recorder, fds);
    if (recorder->failure.message[0])
        say(&supervisor->relay, "%s; the job goes on", recorder->failure.message);
    recorder->failure.message[0] = '\0';
}

void supervisor_pump(struct supervisor *supervisor, double seconds)
{
    struct gpu_watch *gpus = &supervisor->sampler.gpus;
    const struct recorder *recorder = &supervisor->journal.recorder;
    size_t count = FD_WORKERS + workers_poll_count(&supervisor->workers);
    AUTO_FREE struct pollfd *fds = mem_alloc(count * sizeof *fds);
    fds[FD_SIGNALS] = (struct pollfd){supervisor->signals.fd, POLLIN, 0};
    fds[FD_GPUS] = (struct pollfd){gpus->query.asked ? gpus->query.fd : -1, POLLIN, 0};
    fds[FD_ERRAND] =
        (struct pollfd){supervisor->errand.output ? supervisor->errand.fd : -1, POLLIN, 0};
    recorder_prepare_poll(recorder, fds + FD_RECORDER);
    bool behind = recorder_is_behind(recorder);
    double rest = relay_prepare_poll(&supervisor->relay, !behind && !supervisor->holding_output,
                                     fds + FD_RELAY);
    workers_prepare_poll(&supervisor->workers, fds + FD_WORKERS);
    seconds = MIN(seconds, behind ? RECHECK_SECONDS : rest);
    if (supervisor->pending.count)
        seconds = MIN(seconds, supervisor->pending.items[0].due - clock_steady());
    poll(fds, count, seconds > 0 ? (int)(MIN(seconds, 1.0) * 1000) + 1 : 0);

    /* Workers first: how one ended can be read only until its parent has reaped it. */
    workers_serve(&supervisor->workers, fds + FD_WORKERS);
    relay_serve(&supervisor->relay, fds + FD_RELAY);
    messages_answer_waiting(&supervisor->workers);
    serve_recorder(supervisor, fds + FD_RECORDER);
    if (fds[FD_GPUS].revents)
        gpu_watch_collect(gpus, &supervisor->tree, &supervisor->workers);
    if (fds[FD_ERRAND].revents)
        read_errand(supervisor);
    pid_t sender;
    for (int signal;
         fds[FD_SIGNALS].revents && (signal = signals_next(&supervisor->signals, &sender));)
        take_signal(supervisor, signal, sender);
    forward_signals(supervisor, clock_steady());
}

bool supervisor_wait(struct supervisor *supervisor, double seconds,
                     bool (*done)(struct supervisor *))
{
    double deadline = clock_steady() + seconds;
    while (!done(supervisor)) {
        double left = deadline - clock_steady();
        if (left <= 0)
            return false;
        supervisor_pump(supervisor, MIN(left, RECHECK_SECONDS));
    }
    return true;
}

static bool errand_is_over(struct supervisor *supervisor)
{
    return !supervisor->errand.pid && !supervisor->errand.output;
}

enum errand_result supervisor_run_errand(struct supervisor *supervisor, struct errand errand,
                                         struct buf *output)
{
    int fd;
    pid_t pid = child_fork_keeping(&fd, errand.keep, errand.keep_count);
    if (pid == 0) {
        errand.run(errand.context, fd);
        _exit(0);
    }
    if (pid < 0) {
        buf_printf(output, "cannot fork: %s", strerror(errno));
        return ERRAND_FAILED;
    }
    supervisor->errand.pid = pid;
    supervisor->errand.fd = fd;
    supervisor->errand.output = output;
    bool over = supervisor_wait(supervisor, errand.seconds, errand_is_over);
    /* One that is stuck in the kernel outlives even SIGKILL, and is not the job's. */
    if (supervisor->errand.pid)
        vec_push(&supervisor->tree.strangers, pid);
    child_abandon(pid, &fd);
    supervisor->errand.pid = 0;
    supervisor->errand.output = NULL;
    return !over ? ERRAND_HUNG : supervisor->errand.wait_status ? ERRAND_FAILED : ERRAND_DONE;
}

bool supervisor_flush_record(struct supervisor *supervisor, double seconds)
{
    struct recorder *recorder = &supervisor->journal.recorder;
    supervisor_pump(supervisor, 0);
    /* Once it has been given up on, it is not waited for until it shows life again. */
    if (supervisor->record_is_stuck && !recorder_has_answered(recorder))
        return false;
    recorder_ask(recorder);
    double deadline = clock_steady() + seconds;
    while (!recorder_has_answered(recorder) && clock_steady() < deadline) {
        if (recorder_is_behind(recorder) && !supervisor->tree.root)
            deadline = clock_steady() + seconds;
        supervisor_pump(supervisor, RECHECK_SECONDS);
    }
    supervisor->record_is_stuck =
        !recorder_has_answered(recorder) && seconds >= SUPERVISOR_RECORD_END_SECONDS;
    if (supervisor->record_is_stuck)
        say(&supervisor->relay, "the record's folder does not answer, so the end of this run may "
                                "be missing from the record");
    return recorder->open && recorder_has_answered(recorder);
}

void supervisor_flush_output(struct supervisor *supervisor)
{
    struct relay *relay = &supervisor->relay;
    double began = clock_steady();
    supervisor->holding_output = true;
    /* A reader that has stopped reading holds us up as it would have the job, until a signal. */
    while (!relay_is_idle(relay) &&
           !(supervisor->stop_signal &&
             clock_steady() > MAX(began, relay_last_sent(relay)) + READER_SECONDS))
        supervisor_pump(supervisor, RECHECK_SECONDS);
    supervisor->holding_output = false;
}

static bool job_is_gone(struct supervisor *supervisor)
{
    if (supervisor->tree.root)
        return false;
    job_tree_scan(&supervisor->tree);
    return !supervisor->tree.members.count;
}

bool supervisor_end_job(struct supervisor *supervisor)
{
    job_tree_signal(&supervisor->tree, SIGTERM);
    if (supervisor_wait(supervisor, supervisor->options->grace, job_is_gone))
        return true;
    /* Again and again, since a process may fork between a scan and its death. */
    for (double deadline = clock_steady() + UNKILLABLE_SECONDS; clock_steady() < deadline;) {
        job_tree_signal(&supervisor->tree, SIGKILL);
        if (supervisor_wait(supervisor, 0.1, job_is_gone))
            return true;
    }
    say(&supervisor->relay,
        "%zu of the job's processes cannot be killed; they are stuck in a driver or on storage",
        supervisor->tree.members.count);
    return false;
}

static bool reading_is_in(struct supervisor *supervisor)
{
    return !supervisor->sampler.gpus.query.asked || supervisor->stop_signal;
}

bool supervisor_read_gpus(struct supervisor *supervisor, double seconds)
{
    struct gpu_watch *gpus = &supervisor->sampler.gpus;
    /* One that is under way may show the cards as they were before what has just happened. */
    double deadline = clock_steady() + seconds;
    supervisor_wait(supervisor, seconds, reading_is_in);
    gpu_watch_ask(gpus, clock_steady());
    return supervisor_wait(supervisor, deadline - clock_steady(), reading_is_in) &&
           !gpus->given_up && gpus->report.driver.status == GPU_OK;
}

struct verdict supervisor_interim_verdict(struct supervisor *supervisor)
{
    AUTO_EVIDENCE evidence = diagnose_begin(supervisor->rules);
    AUTO_RECORD record = journal_as_record(&supervisor->journal);
    return replay_conclude(&evidence, &record, true);
}
