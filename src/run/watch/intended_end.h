/*
 * Finds, in an attempt's events, that the job ended because it meant to. probes/ending.py makes the
 * reports, and rules/general.yaml has the sightings.
 */
#pragma once

#include "run/journal.h"

/* The status with which the timeout command says that it ended its program. */
enum { TIMEOUT_STATUS = 124 };

/* Each takes the job's own exit status, as a shell would give it. Each returns a sighting or NULL.
 */

/* A timeout command inside the job, which has run for `seconds`, ended it. */
json_t *intended_end_by_timeout(const struct journal *journal, int status, double seconds);
/* The first process to fail was a Python that exited by itself, while it handled no error. */
json_t *intended_end_by_exit(const struct journal *journal, int status);
