/*
 * What --shrink has changed so far, and whether that took effect. A plan is a JSON object, so that
 * it lasts through a requeue in the record. probes/batch.py gets its numbers in RERAIL_SHRINK.
 *
 *   batch, accumulation, eval_batch    what the job should now have
 *   from_batch, from_accumulation,     what Trainer first had, where the hook is to change it
 *   from_eval_batch
 *   effective                          the samples that one process was seen to take for a step
 *   loader                             a list: the sizes of the loaders before the latest shrink
 *
 * The hook does not get these: `way` is how the latest shrink was made, and `seen` is what the
 * attempt before it showed.
 */
#pragma once

#include "run/recover/last_attempt.h"

#define VARIABLE_SHRINK "RERAIL_SHRINK"

/* Changes the plan, and maybe the command, for a smaller batch. On failure neither is touched. */
bool shrink_plan_next(json_t *plan, struct strings *command, const struct run_options *options,
                      const struct last_attempt *last, char **change, struct error *error);
/* Changes the command again as the latest shrink of a recorded plan did, which may be NULL. */
bool shrink_plan_replay(const json_t *plan, struct strings *command,
                        const struct run_options *options, char **change);
/* The value of VARIABLE_SHRINK. The caller frees it. */
char *shrink_plan_variable(const json_t *plan);
/* A sentence on whether the latest shrink took effect in the attempt after it. Free it. */
char *shrink_plan_check(const json_t *plan, const struct last_attempt *last);
