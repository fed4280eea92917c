#include "probe/activity.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

/* The fields of /proc/PID/stat, counted from 1. */
enum { STATE = 3, MINOR_FAULTS = 10, USER_TICKS = 14, SYSTEM_TICKS };
enum { SMALL_PAGE = 4096 };

static int64_t stat_field(const char *text, int number)
{
    const char *at = strrchr(text, ')');
    for (int field = STATE; at && field <= number; field++)
        at = strchr(at + 1, ' ');
    return at ? strtoll(at, NULL, 10) : 0;
}

static double cpu_seconds(const char *stat)
{
    return (double)(stat_field(stat, USER_TICKS) + stat_field(stat, SYSTEM_TICKS)) /
           (double)sysconf(_SC_CLK_TCK);
}

static enum wait_kind wait_in_poll(uint64_t argument, double *timeout)
{
    int milliseconds = (int)argument;
    *timeout = milliseconds / 1000.0;
    return milliseconds < 0 ? WAIT_EVENT : WAIT_POLL;
}

/* AArch64 has no poll or pause, so glibc does both with ppoll, whose time-out is in memory. */
static enum wait_kind wait_in_ppoll(pid_t pid, const uint64_t *arguments, double *timeout)
{
    if (!arguments[2])
        return arguments[1] ? WAIT_EVENT : WAIT_SLEEP;
    AUTO_FREE char *path = text_format("/proc/%d/mem", pid);
    AUTO_CLOSE int memory = open(path, O_RDONLY | O_CLOEXEC);
    struct timespec time;
    /* The wait may have ended meanwhile, and the memory may hold anything. */
    if (pread(memory, &time, sizeof time, (off_t)arguments[2]) != sizeof time || time.tv_sec < 0 ||
        time.tv_nsec < 0 || time.tv_nsec >= 1000000000)
        return WAIT_TIMED;
    *timeout = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    return WAIT_POLL;
}

static enum wait_kind classify(pid_t pid, long call, const uint64_t *arguments, double *timeout)
{
    switch (call) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait:
    case SYS_restart_syscall:
    case SYS_sched_yield:
        return WAIT_SLEEP;
    case SYS_futex:
        return arguments[3] ? WAIT_TIMED : WAIT_EVENT;
    case SYS_ppoll:
        return wait_in_ppoll(pid, arguments, timeout);
#ifdef SYS_poll
    case SYS_pause:
        return WAIT_SLEEP;
    case SYS_poll:
        return wait_in_poll(arguments[2], timeout);
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
        return wait_in_poll(arguments[3], timeout);
#ifdef SYS_select
    case SYS_select:
#endif
    case SYS_pselect6:
        /* Before 3.11, Python sleeps in a select of nothing. */
        return !arguments[0] ? WAIT_SLEEP : arguments[4] ? WAIT_TIMED : WAIT_EVENT;
    case SYS_wait4:
    case SYS_waitid:
    case SYS_read:
        return WAIT_CHILD;
    case SYS_ioctl: /* a GPU's driver may be asked again and again */
        return WAIT_TIMED;
    default:
        return call < 0 ? WAIT_NONE : WAIT_EVENT;
    }
}

static void read_wait(pid_t pid, pid_t task, struct activity *activity)
{
    AUTO_FREE char *text = file_text("/proc/%d/task/%d/syscall", pid, task);
    char *at = text;
    long call = text ? strtol(text, &at, 10) : -1;
    if (at == text)
        return;
    uint64_t arguments[5];
    for (size_t i = 0; i < countof(arguments); i++)
        arguments[i] = strtoull(at, &at, 16);
    activity->wait = classify(pid, call, arguments, &activity->timeout);
}

bool activity_read(pid_t pid, pid_t task, struct activity *activity)
{
    AUTO_FREE char *process_stat = file_text("/proc/%d/stat", pid);
    AUTO_FREE char *thread_stat = file_text("/proc/%d/task/%d/stat", pid, task);
    if (!process_stat || !thread_stat)
        return false;
    *activity = (struct activity){0};
    /* Before the count of wake-ups, so that a later rise in that is the end of this very wait. */
    read_wait(pid, task, activity);
    AUTO_FREE char *status = file_text("/proc/%d/task/%d/status", pid, task);
    AUTO_FREE char *thread_io = file_text("/proc/%d/task/%d/io", pid, task);
    AUTO_FREE char *process_io = file_text("/proc/%d/io", pid);
    AUTO_FREE char *schedule = file_text("/proc/%d/task/%d/schedstat", pid, task);
    const char *queued = schedule ? strchr(schedule, ' ') : NULL;
    activity->queued_seconds = queued ? strtod(queued, NULL) / 1e9 : 0;
    activity->thread_seconds = cpu_seconds(thread_stat);
    activity->process_seconds = cpu_seconds(process_stat);
    activity->page_faults =
        stat_field(thread_stat, MINOR_FAULTS) * (sysconf(_SC_PAGESIZE) / SMALL_PAGE);
    activity->wakeups = file_field(status, "voluntary_ctxt_switches:");
    activity->thread_written = file_field(thread_io, "wchar:");
    activity->process_written = file_field(process_io, "wchar:");
    activity->process_read = file_field(process_io, "rchar:");
    return true;
}
