/* The supervisor's part in --rescue. The hook does the saving. */
#pragma once

#include "run/supervisor.h"

/* Tells the job's environment where to save, and says so. Call it once the run is registered. */
void rescue_prepare(struct supervisor *supervisor);
/* Once the job's first process has ended: gives the others their grace, where they need it. */
void rescue_wait(struct supervisor *supervisor, bool failed);
/* Keeps, from the record of an attempt, what the two functions below need. */
void rescue_read_outcome(struct supervisor *supervisor, const struct record *record);
/* Says what the attempt saved or why it did not. For where no verdict says so. */
void rescue_tell(struct supervisor *supervisor);
/* After a success: removes this run's rescue, if the job went on from it to a clean end. */
void rescue_remove_spent(struct supervisor *supervisor);
