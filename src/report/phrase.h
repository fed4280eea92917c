/* Parts of a verdict in words, shared by the formats. The caller frees each. */
#pragma once

#include "base/mask.h"
#include "diagnose/verdict.h"

/* What each retry advice means. */
extern const char *const phrase_retry[RETRY_COUNT];

/* "rank 137 on node17", "local rank 1", "node17"; NULL where neither is known. */
char *phrase_who(const struct problem *problem);
/* "train.log:10"; NULL for what was seen and not read. */
char *phrase_line(const struct problem *problem);
/* "train.py:12 in main", with at most the last three parts of the path; or NULL. */
char *phrase_frame(const struct frame *frame);
/* "after step 500", "before the first step"; or NULL. */
char *phrase_step(const struct problem *problem);
/* The lines that load a rescue, as one text. */
char *phrase_rescue_code(const struct rescue *rescue);
/* "Attempt 1 failed after 2m and 500 steps, and was restarted: [host.oom] ...", for an earlier one.
 */
char *phrase_attempt(const json_t *attempt);
/* "then 511 ranks: a collective timed out, waiting for rank 137" */
char *phrase_symptom(const struct verdict *verdict, const struct problem *symptom);
/* "package torch: 2.4.0 -> 2.5.1", for an item of a verdict's changes. With a masker, it is masked.
 */
char *phrase_change(const json_t *change, struct masker *masker);
char *phrase_why_place(const struct why *why);
char *phrase_why_step(const struct why_step *step);
/* For a verdict with no cause. Not to be freed. */
const char *phrase_outcome(const struct verdict *verdict);
