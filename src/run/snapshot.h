/* Tells `rerail status` how the job is doing, through the record, and watches the pace of steps. */
#pragma once

#include "run/supervisor.h"

/* Call it at every turn of the loop while an attempt runs. It keeps its own time. */
void snapshot_tick(struct supervisor *supervisor, double now);
/* Call it once, after the last attempt and before the record's last flush. */
void snapshot_free(struct supervisor *supervisor);
