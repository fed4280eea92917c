/* Asks the output, the hook, memory, disks and the other nodes whether there is cause to warn. */
#pragma once

#include "run/supervisor.h"
#include "run/watch/disk_watch.h"
#include "run/watch/memory_watch.h"

/* Of one attempt. */
struct warning_watch {
    struct supervisor *supervisor;
    struct memory_watch memory;
    struct disk_watch disks;
    size_t samples;
    double next_check;
    double nan_onset; /* when the numbers were first seen not to be finite, or 0 */
    bool took_report, told_of_gpu, told_of_drop;
    size_t events_read;
    struct lookout nodes;
    struct strings claims; /* the names of those that have been taken */
};

struct warning_watch *warning_watch_new(struct supervisor *supervisor);
/* Call it at every turn of the loop. It keeps its own time. True where --stop-on ends the job. */
bool warning_watch_tick(struct warning_watch *watch, double now);
/* Call it when the job has ended and its evidence has been closed. It frees the watch. */
void warning_watch_finish(struct warning_watch *watch, bool failed);
