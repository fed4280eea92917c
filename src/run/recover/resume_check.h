/* Sees whether an attempt took the saved work that it was handed, and says so. */
#pragma once

#include "probe/open_watch.h"
#include "run/supervisor.h"

struct resume_check {
    struct supervisor *supervisor;
    struct open_watch watch;
    bool told, warned, recorded;
    char *declined; /* what the hook was handed, once one training has refused it */
    double next_look_at_nodes, interval;
};

/* Call it just before the launch. It reads the supervisor's `handover`. */
struct resume_check resume_check_begin(struct supervisor *supervisor);
void resume_check_tick(struct resume_check *check);
/* Once the job has ended: records what this machine saw. */
void resume_check_stop(struct resume_check *check);
/* Then, from the record of all nodes: says what is left to say, and sets the handover's outcome. */
void resume_check_conclude(struct resume_check *check, const struct record *record,
                           const struct attempt *attempt);
