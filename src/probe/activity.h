/* What a thread and its process have done so far, and what the thread waits for, from /proc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum wait_kind {
    WAIT_NONE,  /* it is running, or this cannot be read */
    WAIT_SLEEP, /* only time ends it */
    WAIT_TIMED, /* an event or an unknown time-out ends it */
    WAIT_POLL,  /* an event or `timeout` ends it */
    WAIT_EVENT, /* only an event ends it */
    WAIT_CHILD, /* for a child to end or to write, which are events too */
};

/* Byte counts are -1 where they cannot be read. The process's take in the children it has reaped.
 */
struct activity {
    double thread_seconds, process_seconds; /* of CPU */
    double queued_seconds;                  /* that the thread was ready, and waited for a CPU */
    int64_t wakeups;                        /* of the thread */
    int64_t page_faults;                    /* likewise; a page of 64 KiB counts as 16 */
    int64_t thread_written, process_written, process_read;
    enum wait_kind wait;
    double timeout;
};

/* `task` is the kernel's id of the thread. False where there is no such thread. */
bool activity_read(pid_t pid, pid_t task, struct activity *activity);
