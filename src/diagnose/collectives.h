/* What the ranks' flight recorders add to the evidence. Close the logs before any of these. */
#pragma once

#include "diagnose/flights.h"
#include "findings/evidence.h"

/*
 * For a job that stalled, whose sighting as a hang is `hang`. Where the ranks parted, it adds that,
 * and returns true. Where they did not, it tells `hang` who waits for whom.
 */
bool collectives_add_at_stall(struct evidence *evidence, const struct flights *flights,
                              json_t *hang, bool ended);
/* Adds the ranks that others wait for, and that wait in no collective themselves. */
void collectives_find_absent(const struct flights *flights, struct rank_set *absent);
/* For a job that failed. It adds nothing unless the logs show trouble between the ranks. */
void collectives_add_at_failure(struct evidence *evidence, const struct flights *flights);
/* For dumps that PyTorch wrote. Returns whether any rank was waiting in a collective. */
bool collectives_add_from_dumps(struct evidence *evidence, const struct flights *flights);
/* Whether a finding was made from flight recorders. */
bool collectives_made(const struct finding *finding);
