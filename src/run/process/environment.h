/* The job's environment, as NAME=VALUE strings. */
#pragma once

#include "base/json.h"

#define VARIABLE_ATTEMPT "RERAIL_ATTEMPT"
/* The folder of the run to join; empty where the outer rerail records nothing. */
#define VARIABLE_RUN "RERAIL_RUN"
/* The Slurm job that the run belongs to, so that one submitted from within it does not join. */
#define VARIABLE_RUN_JOB "RERAIL_RUN_JOB"
/* The outer supervisor, so that what outlives it does not join. */
#define VARIABLE_RUN_OWNER "RERAIL_RUN_OWNER"
#define VARIABLE_HANG_TIMEOUT "RERAIL_HANG_TIMEOUT"
/* For the hook: where to save, or empty to only resume; how long that may take; what to resume. */
#define VARIABLE_RESCUE "RERAIL_RESCUE"
#define VARIABLE_RESCUE_SECONDS "RERAIL_RESCUE_SECONDS"
#define VARIABLE_RESCUE_FROM "RERAIL_RESCUE_FROM"
/* The checkpoint that --resume gave the job, so that inner runs see whether it is opened. */
#define VARIABLE_CHECKPOINT "RERAIL_CHECKPOINT"

const char *environment_get(const struct strings *environment, const char *name);
/* NULL unsets. */
void environment_set(struct strings *environment, const char *name, const char *value);
/* The path as a process in another folder needs it; NULL if ours is gone. The caller frees it. */
char *environment_absolute_path(const char *path);

/* The path by which a library that ships with rerail can be preloaded, or NULL. Free it. */
char *environment_find_library(const char *name);
/* Takes any library of that file name out of LD_PRELOAD, and adds this one unless it is NULL. */
void environment_preload(struct strings *environment, const char *name, const char *library);
/*
 * Preloads the hook's library or, unless `wanted`, takes an outer run's out. Returns its path,
 * which the environment owns, or NULL.
 */
const char *environment_place_hook(struct strings *environment, bool wanted);
/*
 * Turns on expandable_segments beside the user's own settings. False where they already decide it.
 */
bool environment_expand_segments(struct strings *environment);
/* The variables that are known to be harmless and useful, as an object for the record. */
json_t *environment_for_record(const struct strings *environment);
/* Those that bear on training and stay the same from run to run, with their secrets masked. */
json_t *environment_for_training(const struct strings *environment);
