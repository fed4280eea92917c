/* Tells from a worker's latest stacks what part it has in the job, and what it is waiting for. */
#pragma once

#include "run/channel/workers.h"

/* The thread that trains, or else the main one. NULL where its stack is not known. */
const json_t *roles_working_thread(const struct worker *worker);
bool roles_is_launcher(const struct worker *worker);
/* Whether it does the job's work, as opposed to launching or helping those that do. */
bool roles_is_main(const struct workers *workers, const struct worker *worker);
/* Whether it is a loader worker that is inside the dataset. */
bool roles_is_fetching(const struct worker *worker);

bool roles_is_in_debugger(const struct worker *worker);
bool roles_waits_for_peers(const struct worker *worker);
bool roles_waits_for_loader(const struct worker *worker);
/*
 * How many of a thread's outer frames say where it is. A loader that waits for its workers wakes
 * every few seconds to check on them, and the lines that it passes then are all the same place.
 */
size_t roles_depth_outside_wait(const json_t *thread);
/* Then the work is being done, and reported, by its other threads. */
bool roles_waits_for_threads(const struct worker *worker);
bool roles_waits_for_children(const struct worker *worker);

/* The stack that matters of each process that matters, in the form that diagnose/stacks.h gives. */
json_t *roles_stacks(const struct workers *workers);
