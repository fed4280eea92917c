/*
 * Decides which recorded run a supervisor belongs to: a new one, an outer one, or a requeued one.
 */
#pragma once

#include "run/supervisor.h"

/* Whether this process is inside another `rerail run` that is still going. */
bool registration_is_inner(struct supervisor *supervisor);
/* Opens the journal, and tells the job's environment which run it is in. */
void registration_open(struct supervisor *supervisor);
/* Whether inner supervisors, which see the steps that we cannot, are watching the job. */
bool registration_nodes_are_watching(struct supervisor *supervisor);
/* Whether the command starts some, or one has joined at any time. */
bool registration_may_have_nodes(struct supervisor *supervisor);
/* Whether any has written to the record. Call it only after supervisor_flush_record() said yes. */
bool registration_has_nodes(const struct supervisor *supervisor);
/* Where none has, warns if the command starts some. */
void registration_warn_of_no_nodes(struct supervisor *supervisor);
