/* The "collectives" events of a run, as the flights of one group of ranks at one moment. */
#pragma once

#include "diagnose/flights.h"
#include "record/record.h"

/*
 * Adds those that bear on how an attempt stalled or failed, and none where they are of several jobs
 * that ran side by side. `stacks` are the ranks' own, in the form that diagnose/stacks.h gives.
 */
void flight_events_read(struct flights *flights, const struct record *record, int64_t attempt,
                        const json_t *stacks, bool stalled);
