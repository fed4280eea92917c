/* How a living run is doing, put together from the snapshots of its nodes. */
#pragma once

#include "record/record.h"

/*
 * Asks every node of the latest attempt, and waits a few seconds for their answers. Returns their
 * snapshots, each with its "age" in seconds if it has not answered. The caller owns the array.
 */
json_t *status_ask(const struct record *record, bool stacks);
/* The JSON of `rerail status`, with a null "checkpoint". The caller owns it. */
json_t *status_merge(const struct record *record, const json_t *snapshots);
