/* The finite values of one loss, thinned to a bounded number of points of about equal width. */
#pragma once

#include "findings/moment.h"

enum { CURVE_POINTS = 256 };

struct point {
    double mean;
    int64_t readings;
    double width; /* its readings, and those that were passed over */
    struct moment first;
    struct moment rise; /* of its first reading that was far above those before; else `first` */
};

/* Zero it. */
struct curve {
    VEC(struct point) points;
    double span;  /* the width at which a point is full */
    double width; /* of all points */
    double level; /* a moving average of the latest readings */
    /* The phase of training that the job is in: a fold, a trial, or a run after a restart. */
    size_t phase_first; /* its first point */
    int64_t phase_readings;
    double opening[8]; /* its first readings */
    double lowest_level;
    int may_begin_phase; /* for so many readings, a jump is the start of a new phase */
};

/* `passed_over` is how many readings may have been missed since the last. */
void curve_add(struct curve *curve, double loss, const struct moment *moment, double passed_over);
/* Says that the next reading is of a new phase; or, if not `certain`, that it is if it jumps. */
void curve_begin_phase(struct curve *curve, bool certain);
/* As losses_curve() gives it. `nan_onset` is NULL where the loss is still finite. */
json_t *curve_to_json(const struct curve *curve, const struct moment *nan_onset);
void curve_free(struct curve *curve);
