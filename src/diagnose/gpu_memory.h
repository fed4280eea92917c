/* The arithmetic of a GPU that ran out of memory. */
#pragma once

#include "diagnose/verdict.h"
#include "findings/evidence.h"

/*
 * From the figures among the cause's facts, and the processes that a supervisor saw among the
 * `context` facts: settles which gpu-memory cause it is, adds derived facts, and draws the bar.
 * Where the hook reported the error from inside, it also does the sums of memory_sum.h.
 */
void gpu_memory_work_out(struct verdict *verdict, const struct evidence *evidence);
