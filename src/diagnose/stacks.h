/* Finds the odd rank out among the stacks of a job that has stopped making progress. */
#pragma once

#include "base/json.h"
#include "findings/rank_set.h"

/*
 * `stacks` is an array with, for each process: "rank", "local_rank", "pid", "parent", "host",
 * "steps", "helper" (such as a loader worker), "state" (as in /proc), and, where it answered,
 * "frames" of {"file", "line", "function"}, outermost first.
 *
 * Adds to a sighting the odd rank, its host and frame, and the facts "stacks" (a description of
 * the groups), "culprit" and "waits_for_loader". `absent` has the ranks that are known to hold up a
 * collective. Returns whether any stack shows where the job is.
 */
bool stacks_explain(const json_t *stacks, const struct rank_set *absent, json_t *sighting);
/* Whether one of those processes is inside its data loader. */
bool stacks_is_loading(const json_t *process);
/* Such as "at train.py:41 in main, waiting for its data loader". The caller frees it. */
char *stacks_place(const json_t *process);
/* Whether a frame is in the user's own code. */
bool stacks_is_users(const json_t *frame);
/* Whether a stack with this innermost frame is in a call that waits for the other ranks. */
bool stacks_waits_for_peers(const json_t *frame);
