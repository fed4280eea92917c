/* How long a running job has shown no progress, by the latest samples of its supervisors. */
#pragma once

#include "diagnose/verdict.h"
#include "record/record.h"

/* A shorter pause is not recorded. */
#define QUIET_LEAST_SECONDS 2.0

/* Adds a note on that pause and on how to see more, unless it has been reported as a stall. */
void quiet_describe(struct verdict *verdict, const struct record *record);
