/* Names the variable that holds a job's GPU memory, from those that the hook reported. */
#pragma once

#include "diagnose/verdict.h"

/* Where one holds a large part of it, or has grown with each step. */
void memory_holder_name(struct verdict *verdict, const json_t *report);
/* Where one can account for a leak, whose size is among the cause's facts. */
void memory_holder_name_leak(struct verdict *verdict, const json_t *report);
