/* One log's findings, with each repeat folded into the first of its kind. */
#pragma once

#include "findings/timeline.h"

enum { TALLY_SLOTS = 16384 };

/* Set the first three; zero the rest. */
struct tally {
    struct findings *job; /* those of the job's earlier logs, which these will join */
    size_t source;
    bool logs_in_order;

    bool skips_between_warnings; /* the caller sets this once progress there goes unread */
    struct timeline timeline;
    VEC(struct finding *) findings;
    struct finding *slots[TALLY_SLOTS]; /* the same, by hash */
};

struct tallied {
    struct finding *finding; /* NULL where there is no room for another */
    bool first; /* the occurrence is now its first, whose details are to be filled in */
};

/* Takes one occurrence, which owns nothing. `sequence` is its collective's number, or -1. */
struct tallied tally_add(struct tally *tally, struct finding seen, int64_t sequence);
/* Takes a whole finding that is known to have held until the log's last loss. */
void tally_add_lasting(struct tally *tally, struct finding whole);
/* Gives a job the settled findings of its next log. */
void tally_hand_over(struct findings *job, struct finding **findings, size_t count);
/* Settles the findings against the log's `end`, and hands them to the job. */
void tally_finish(struct tally *tally, const struct place *end);
