/*
 * Lets the supervisors of one run agree on who says a warning. The first to see it leaves a small
 * file in the run's folder, from which the outer one also learns of it.
 */
#pragma once

#include "run/supervisor.h"

/*
 * Whether this supervisor is the one to say it. Where the folder is not shared or does not answer,
 * every one is.
 */
bool claims_take(struct supervisor *supervisor, const char *cause, const json_t *sighting);
/*
 * Adds the claims of an attempt to an array, each with its "sighting", its file's "name", and
 * whether it was "notified". It may block, so call it in a child.
 */
void claims_read(const char *run, int64_t attempt, json_t *claims);
