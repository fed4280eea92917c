/* Tells `rerail status` how the job is doing, through the record, and watches the pace of steps. */
#pragma once

#include "run/supervisor.h"

/* Call it at every turn of the loop while an attempt runs. It keeps its own time. */
void snapshot_tick(struct supervisor *supervisor, double now);
/* Call it once, after the last attempt and before the record's last flush. */
void snapshot_free(struct supervisor *supervisor);

/* Gives each worker its stacks of this moment, or asks its hook for them. It pumps. */
void snapshot_take_stacks(struct supervisor *supervisor);
/* Pumps until the hooks that were asked have answered, for a moment at most. */
void snapshot_wait_for_stacks(struct supervisor *supervisor);
