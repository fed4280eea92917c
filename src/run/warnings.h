/* Tells of a problem in a job that is still alive: once an attempt, whichever nodes see it. */
#pragma once

#include "run/supervisor.h"

/*
 * Records a warning, says it with its first fix, and sends it to --notify. The sighting has "what",
 * the event of a rule with the role `warning`, its "facts", and "rank" and "host" where they are
 * known. It is taken over. One whose cause has been raised in this attempt is ignored, as is NULL.
 *
 * It pumps, so call it from the watch loop and never from within supervisor_pump().
 */
void warnings_raise(struct supervisor *supervisor, json_t *sighting);
/* Whether a warning of this event's cause has been raised in this attempt. */
bool warnings_were_raised(const struct supervisor *supervisor, const char *what);
/* For the outer run: does what the node that made this claim has left undone. */
void warnings_take_claim(struct supervisor *supervisor, const json_t *claim);
/* Takes --stop-on, and what an outer run has asked for, into the job's environment. */
void warnings_prepare(struct supervisor *supervisor, const struct strings *stop_on);
bool warnings_may_stop(const struct supervisor *supervisor);
/* The id of the warning at which --stop-on ends this attempt, or NULL. The caller ends it. */
const char *warnings_stopping(const struct supervisor *supervisor);
