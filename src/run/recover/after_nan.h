/* What a restart needs to know after --stop-on has ended a job for NaN. */
#pragma once

#include "diagnose/verdict.h"
#include "run/recover/saved_work.h"

/* Where a NaN began, at which --stop-on ended an attempt. A step is -1 where it is unknown. */
struct nan_place {
    bool stopped;
    int64_t step;     /* of the whole job */
    int64_t own_step; /* of the attempt alone */
    int64_t start;    /* equal for attempts that started from the same saved work */
};

/* Where the NaN began, in an attempt that was handed this work. Unknown for any other verdict. */
struct nan_place after_nan_place(const struct verdict *verdict, const struct saved_work *handed);
/* To and from a `result` event. */
void after_nan_put(json_t *result, struct nan_place place);
struct nan_place after_nan_get(const json_t *result);
/* Disowns the checkpoints that were written after that time and whose weights cannot be checked. */
void after_nan_disown(json_t *trails, double onset);
