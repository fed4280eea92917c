/* Reads back the warnings that a supervisor raised, and the one at which it ended the job. */
#pragma once

#include "findings/evidence.h"

/* The ruling for a job that was ended at a warning of this cause; NULL where it has no warning. */
const struct rule *stop_on_rule(const struct rules *rules, const char *id);
/* Completes the finding that a sighting made, where that event was raised as a warning. */
void stop_on_take_warning(struct evidence *evidence, struct finding *seen, const json_t *event);
/* Whether a node's events show that --stop-on ended this attempt. */
bool stop_on_ended(const json_t *events, int64_t attempt);
