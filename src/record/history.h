/*
 * What a recorded run looked like over time, for charts:
 *
 *   {"seconds": 812.5,
 *    "series": [{"name": "GPU 0 on node1", "unit": "bytes" or "steps", "limit": 85029158912 or
 * null, "points": [[SECONDS, VALUE], ...]}], "marks": [{"at": SECONDS, "kind": "attempt", "stall"
 * or "spill", "text": "..."}]}
 *
 * Where they are known it also has the "loss" as findings/losses.h gives its curve, and the "ranks"
 * of the latest attempt, each with its "rank", "host" and the "split" of its step.
 *
 * Times count from the run's start. A series has at most HISTORY_POINTS_MAX points.
 */
#pragma once

#include "record/record.h"

enum { HISTORY_POINTS_MAX = 400, HISTORY_SERIES_MAX = 48 };

/* The caller owns the result. */
json_t *history_read(const struct record *record);
