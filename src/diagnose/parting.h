/* Finds where the ranks of a job that stalled or failed had parted, by their flight recorders. */
#pragma once

#include "diagnose/flight_habit.h"

enum parting_kind {
    PARTING_NONE,     /* no rank waits in a collective */
    PARTING_TOGETHER, /* all that left a record wait in the same one */
    PARTING_ABSENT,   /* the odd ranks have not called it, and wait in no other */
    /* The rest are mismatches. The odd ranks: */
    PARTING_SIZES,     /* gave another size or type */
    PARTING_SKIPPED,   /* left out a call */
    PARTING_ALONE,     /* are rank 0, which made a call of its own */
    PARTING_WENT_ON,   /* made a new call while the others were in their loop */
    PARTING_STAYED,    /* were in their loop while the others made a new call */
    PARTING_OTHER,     /* made another call, and nothing shows why */
    PARTING_FINISHED,  /* reached the end of the program */
    PARTING_LEFT_OVER, /* made a call when the others had reached the end */
    PARTING_CIRCLE,    /* wait in one group for ranks that wait for them in another */
    PARTING_ABORTED,   /* aborted over a size, and left no record */
    PARTING_UNCLEAR,   /* cannot be told from the others */
    PARTING_KIND_COUNT,
};

enum { PARTIES_MAX = 4 };

/* Ranks that did the same. */
struct party {
    struct rank_set ranks;
    const struct flight *flight;    /* of the first of them; NULL where they left no record */
    const struct flight_call *call; /* NULL where they made none */
    enum habit habit;
};

/* It borrows from the flights. */
struct parting {
    enum parting_kind kind;
    size_t group;
    int64_t sequence;
    struct party parties[PARTIES_MAX]; /* the odd one first, and the most usual last */
    size_t party_count;
    size_t left_out;        /* ranks that did yet other things */
    struct rank_set unseen; /* the group's ranks that left no record */
    struct flight_shift shift;
};

#define AUTO_PARTING CLEANUP(parting_free) struct parting

/* `refused` says that the backend aborted a rank over a size, which proves that the ranks differ.
 */
struct parting parting_find(const struct flights *flights, bool refused);
void parting_free(struct parting *parting);

static inline bool parting_is_mismatch(const struct parting *parting)
{
    return parting->kind > PARTING_ABSENT;
}

/* Whether the first party is the one to look at. */
static inline bool parting_names_ranks(const struct parting *parting)
{
    return parting->kind >= PARTING_ABSENT && parting->kind != PARTING_UNCLEAR;
}
