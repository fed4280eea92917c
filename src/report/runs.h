/* The table of recorded runs. */
#pragma once

#include "base/json.h"

/* `runs` is the array of the JSON report. The last column takes what is left of `width`. */
void runs_report_text(struct buf *out, const json_t *runs, size_t width, bool colour);
