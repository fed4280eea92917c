/*
 * srun answers TERM by killing its tasks at once, which leaves them no time to save. So under
 * --rescue a TERM that is meant for it goes to its tasks, and to srun only after the grace.
 */
#pragma once

#include "run/supervisor.h"

/* Call it at each turn of an attempt. It acts once the supervisor has held such a TERM back. */
void srun_pass_on_term(struct supervisor *supervisor);
