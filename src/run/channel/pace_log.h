/*
 * What one process has said of the pace of its steps, as a JSON object. It has the keys of its
 * latest message, which base/protocol.h lists, but with the newest "windows" in place of one, and
 * the "total" of all.
 */
#pragma once

#include "base/json.h"

enum { PACE_WINDOWS = 12 };

/* *log may be NULL. Returns whether the message had a window. */
bool pace_log_take(json_t **log, const json_t *message);
/*
 * The mean step, of late or over the whole run: its "seconds", and how many of them went on
 * "loading", "computing" and "waiting" for other ranks. The last is null where it is not known, and
 * "gpu" says whether a GPU may have been at work meanwhile. NULL before the first window.
 */
json_t *pace_log_split(const json_t *log, bool of_late);
