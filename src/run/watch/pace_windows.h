/* What both judges of watch/pace.h ask of a rank. Times are microseconds, as the hook sends them.
 */
#pragma once

#include <math.h>

#include "run/channel/pace_log.h"

#define MILLISECOND 1e3
#define SECOND 1e6

static inline json_t *told(const json_t *rank, const char *key)
{
    return json_object_get(json_object_get(rank, "pace"), key);
}

static inline bool is_on_gpu(const json_t *rank)
{
    return json_is_true(told(rank, "gpu"));
}

/* 0 is the newest. */
static inline const json_t *window_back(const json_t *rank, size_t back)
{
    size_t count = json_array_size(told(rank, "windows"));
    return back < count ? json_array_get(told(rank, "windows"), count - 1 - back) : NULL;
}

static inline double steps_of(const json_t *window)
{
    return json_get_number(window, "last") - json_get_number(window, "first");
}

/*
 * The wait for the loader that is known to have cost time. A GPU may have been at work all through
 * the host's wait, so there it is only what is left of the wait once all that work is taken off.
 */
static inline double costly_wait(const json_t *rank, const json_t *window)
{
    double wait = json_get_number(window, "loader");
    const json_t *busy = json_object_get(rank, "gpu_busy");
    if (!is_on_gpu(rank))
        return wait;
    return busy ? MAX(wait - json_number_value(busy) * json_get_number(window, "step"), 0) : 0;
}

static inline json_t *milliseconds(double time)
{
    return json_integer((json_int_t)llround(MIN(time / MILLISECOND, 1e15)));
}

static inline json_t *percent(double part, double whole)
{
    return json_integer((json_int_t)llround(MIN(100 * part / MAX(whole, 1), 1e15)));
}
