/*
 * Judges the pace of a job's steps. `ranks` is an array with, for each process that trains, its
 * "rank", its "host", and its "pace" as channel/pace_log.h keeps it. On a GPU it may also have
 * "gpu_busy", the share of the time in which that card has lately been at work.
 *
 * Each returns a sighting for rules/pace.yaml, which the caller owns, or NULL.
 */
#pragma once

#include "base/json.h"

/* One rank that holds the others up, step after step. */
json_t *pace_find_straggler(const json_t *ranks);
/* Most of the ranks wait for their loaders; or any has for long, unless the job `has_straggler`. */
json_t *pace_find_starving(const json_t *ranks, bool has_straggler);
