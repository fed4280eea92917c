/* The losses that one log prints, each followed apart from the others. */
#pragma once

#include "findings/curve.h"
#include "findings/nan_watch.h"

enum { SERIES_MAX = 6 };

struct series {
    uint64_t key;
    struct curve curve;
    bool partial;       /* it is one term of the loss */
    struct moment last; /* the furthest that the job has come */
    double last_loss;
    int64_t last_rank, phase;
    int64_t earlier_steps;          /* of the epochs and runs before this one */
    int lagging;                    /* readings in a row that were a little behind */
    int64_t readings, born, seen;   /* the last two by the count of all readings */
    int64_t read_at_birth, skipped; /* bytes of the log */
};

/* Zero it. */
struct series_set {
    struct series items[SERIES_MAX];
    size_t count;
    int64_t readings;
};

/*
 * Adds a reading to its series, and fills in where it stands there. So many bytes of the log have
 * been `read` and `skipped` before it.
 */
void series_add(struct series_set *set, struct reading *reading, int64_t read, int64_t skipped);
/* Says that the output spoke of a fold, a stage or the like. */
void series_may_begin_phase(struct series_set *set);
/* The one with most readings, of those that the job has not long left behind; or NULL. */
const struct series *series_main(const struct series_set *set);
/* One that began after the main one had ended; or NULL. */
const struct series *series_successor(const struct series_set *set);
void series_free(struct series_set *set);
