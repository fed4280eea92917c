/*
 * Waits for what the next attempt needs. Each returns false where a request to stop cut it short.
 */
#pragma once

#include "run/supervisor.h"

bool room_wait(struct supervisor *supervisor, double seconds);
/* Until the ports that the job names can be bound, and the GPUs have let go of its processes. */
bool room_wait_for_release(struct supervisor *supervisor, const struct verdict *verdict);
/* Until the neighbor that the verdict names has left, or its card has room. Never signals it. */
bool room_wait_for_neighbor(struct supervisor *supervisor, const struct verdict *verdict);
/* Until each of the job's GPUs has `bytes` free. Also false, having said so, if one may never. */
bool room_wait_for_memory(struct supervisor *supervisor, int64_t bytes);
