/* Tells whether two runs are of one job, and finds the last that succeeded. */
#pragma once

#include "base/json.h"

/* What a run's `start` event runs: a script's path, a module, or a program. The caller frees it. */
char *same_job_script(const json_t *start);
/* Where both runs have a name, that decides. Otherwise the folder and the script do. */
bool same_job(const json_t *start, const json_t *other);
/*
 * Whether they are also the same task of a Slurm array, and have the same arguments, apart from
 * those of an inner `rerail run` and those that only tell a launcher where the nodes meet.
 */
bool same_job_and_arguments(const json_t *start, const json_t *other);
/* Whether the latest attempt among a lead's events succeeded. */
bool same_job_succeeded(const json_t *events);
/*
 * The setup of the newest run in the store that was of this job and succeeded, with its id in
 * "run"; or NULL. One whose loss became NaN or diverged does not count. It may block, so call it in
 * a child.
 */
json_t *same_job_last_success(const char *store, const json_t *start);
