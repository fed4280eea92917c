/* Reads from the records where earlier runs of this command saved. All of it may block. */
#pragma once

#include "run/supervisor.h"

/*
 * Before the first attempt, gives the supervisor its trails: this run's, with what it saved before
 * a requeue, and under --continue those of the earlier runs. False, after saying why, where the job
 * must not start.
 */
bool earlier_runs_read(struct supervisor *supervisor);
/*
 * For a run without --continue, in a child: a line that names the work which it leaves unused, or
 * NULL. The caller frees it.
 */
char *earlier_runs_reminder(const struct supervisor *supervisor);
