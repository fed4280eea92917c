#include "run/recover/scheduler.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "report/format.h"

enum { NOTICE_WINDOW = 256 * 1024, SCONTROL_SECONDS = 20, TERMINATION_LOG_MAX = 4096 };

/* Writes the notice that is in our standard error, if that is a file and has one. */
static void find_notice(void *context, int fd)
{
    const struct journal *journal = context;
    struct stat status;
    AUTO_FREE char *path = text_format("/proc/%d/fd/%d", getppid(), STDERR_FILENO);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    AUTO_FREE char *tail = mem_alloc(NOTICE_WINDOW + 1);
    /* An appended log also holds the notices of the allocations before this one. */
    off_t from = MAX(status.st_size - NOTICE_WINDOW, MIN(journal->error_offset, status.st_size));
    ssize_t got = pread(file, tail, NOTICE_WINDOW, from);
    AUTO_FREE char *mark = text_format("*** JOB %s ON ", getenv("SLURM_JOB_ID"));
    const char *notice = got > 0 ? memmem(tail, (size_t)got, mark, strlen(mark)) : NULL;
    if (notice)
        dprintf(fd, "slurmstepd: error: %.*s", (int)strcspn(notice, "\n"), notice);
}

/* Its signals stay blocked, since a requeue sends TERM to every process of the job. */
static void become_scontrol(void *argv, int fd)
{
    dup2(fd, STDOUT_FILENO);
    dup2(fd, STDERR_FILENO);
    setenv("SLURM_TIME_FORMAT", "standard", 1);
    execvp("scontrol", argv);
    dprintf(fd, "%s", strerror(errno));
    _exit(127);
}

static bool scontrol(struct supervisor *supervisor, char **argv, struct buf *output,
                     struct error *error)
{
    struct errand errand = {become_scontrol, argv, .seconds = SCONTROL_SECONDS};
    enum errand_result result = supervisor_run_errand(supervisor, errand, output);
    if (result == ERRAND_HUNG)
        return error_set(error, "scontrol did not answer");
    return result == ERRAND_DONE ||
           error_set(error, "scontrol: %.*s", (int)strcspn(buf_text(output), "\n"),
                     buf_text(output));
}

/* One task of an array has the number of the whole array, so a task goes by "ARRAY_INDEX". */
static char *job_name(void)
{
    const char *array = getenv("SLURM_ARRAY_JOB_ID");
    const char *task = getenv("SLURM_ARRAY_TASK_ID");
    return array && task ? text_format("%s_%s", array, task) : text_copy(getenv("SLURM_JOB_ID"));
}

/* A field of `scontrol show job`, or NULL. The caller frees it. */
static char *job_field(struct supervisor *supervisor, const char *name)
{
    AUTO_BUF output = {0};
    struct error ignored;
    AUTO_FREE char *label = text_format(" %s=", name);
    AUTO_FREE char *job = job_name();
    const char *at =
        scontrol(supervisor, (char *[]){"scontrol", "--oneliner", "show", "job", job, NULL},
                 &output, &ignored)
            ? strstr(buf_text(&output), label)
            : NULL;
    return at ? text_copy_n(at + strlen(label), strcspn(at + strlen(label), " \n")) : NULL;
}

bool scheduler_is_preempting(struct supervisor *supervisor)
{
    /* Slurm sets the second only in a process that it started on one of the job's nodes. */
    if (!getenv("SLURM_JOB_ID") || !getenv("SLURMD_NODENAME"))
        return false;
    AUTO_FREE char *time = job_field(supervisor, "PreemptTime");
    if (!time || !isdigit((unsigned char)*time))
        return false;
    journal_add_sighting(&supervisor->journal, "preempted",
                         json_pack("{so}", "preempt_time", json_text(time)));
    return true;
}

static bool has_notice(const struct journal *journal)
{
    size_t index;
    const json_t *event;
    json_array_foreach(journal->events, index, event) {
        if (text_equal(json_get_text(event, "source"), "Slurm") ||
            text_equal(json_get_text(event, "what"), "preempted"))
            return true;
    }
    return false;
}

void scheduler_read_notice(struct supervisor *supervisor)
{
    struct journal *journal = &supervisor->journal;
    if (!getenv("SLURM_JOB_ID") || has_notice(journal))
        return;
    AUTO_BUF line = {0};
    struct errand errand = {find_notice, journal, .seconds = SUPERVISOR_GLANCE_SECONDS};
    if (supervisor_run_errand(supervisor, errand, &line) == ERRAND_DONE && line.length) {
        json_t *event = journal_event(journal, "message");
        json_put_text(event, "source", "Slurm");
        json_put_text(event, "text", line.data);
        journal_add(journal, event);
    } else if (text_equal(getenv("SLURM_PROCID"), "0")) {
        /* One task asks, and not each of a thousand. */
        scheduler_is_preempting(supervisor);
    }
}

enum requeue_result scheduler_requeue(struct supervisor *supervisor, struct error *error)
{
    if (!getenv("SLURM_JOB_ID")) {
        error_set(error, "this is not a Slurm job");
        return REQUEUE_FAILED;
    }
    /* Preemption requeues by itself, and so does Lightning on its signal. */
    AUTO_FREE char *restarts = job_field(supervisor, "Restarts");
    int64_t then = 0;
    int64_t now = 0;
    text_to_count(getenv("SLURM_RESTART_COUNT"), &then);
    if (text_to_count(restarts, &now) && now > then)
        return REQUEUE_ALREADY;
    AUTO_FREE char *id = job_name();
    AUTO_BUF output = {0};
    return scontrol(supervisor, (char *[]){"scontrol", "requeue", id, NULL}, &output, error)
               ? REQUEUE_DONE
               : REQUEUE_FAILED;
}

bool scheduler_exclude(struct supervisor *supervisor, const char *node, struct error *error)
{
    /* The name may come from a log, and must not be read as a list or a range. */
    if (node[strspn(node, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_")])
        return error_set(error, "that is not a valid node name");
    AUTO_FREE char *before = job_field(supervisor, "ExcNodeList");
    bool any = before && *before && !text_equal(before, "(null)");
    AUTO_FREE char *id = job_name();
    AUTO_FREE char *job = text_format("JobId=%s", id);
    AUTO_FREE char *list =
        text_format("ExcNodeList=%s%s%s", any ? before : "", any ? "," : "", node);
    AUTO_BUF output = {0};
    return scontrol(supervisor, (char *[]){"scontrol", "update", job, list, NULL}, &output, error);
}

void scheduler_write_termination_log(const struct verdict *verdict)
{
    const char *path = getenv("RERAIL_TERMINATION_LOG");
    AUTO_CLOSE int fd = open(path ? path : "/dev/termination-log", O_WRONLY | O_TRUNC | O_CLOEXEC);
    if (fd < 0)
        return;
    AUTO_BUF text = {0};
    text_report_verdict(&text, verdict, false);
    /* Kubernetes keeps the end of a longer one, and the cause is at the start. */
    const char *last = memrchr(text.data, '\n', MIN(text.length, TERMINATION_LOG_MAX));
    file_write_all(fd, text.data, last ? (size_t)(last + 1 - text.data) : 0);
}
