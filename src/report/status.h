/* The JSON of `rerail status`, as text for one screen. */
#pragma once

#include "base/json.h"
#include "base/units.h"

/* With `stacks`, each place is shown with the calls that led to it. */
void status_report_text(struct buf *out, const json_t *status, bool stacks, bool colour);
/* The table of ranks, and where they are if that is known. */
void status_report_ranks(struct buf *out, const json_t *status, bool stacks, bool colour);
/* Such as "65 ms" or "2.5s". */
struct label status_step_time(double seconds);
