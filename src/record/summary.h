/* A run as a whole: how long it took, how far it got, and what became of each attempt. */
#pragma once

#include "record/record.h"
#include "rules/rules.h"

/* rerail's exit status where it ended the job, for --hang-timeout or --stop-on. */
enum { RUN_HUNG = 124 };

/* The `run` object of the JSON, with its folder, host, time and steps. The caller owns it. */
json_t *summary_of_run(const struct record *record, bool running);
/* The same, with "earlier_attempts". Their verdicts are worked out afresh. */
json_t *summary_with_attempts(struct rules *rules, const struct record *record, bool running);
