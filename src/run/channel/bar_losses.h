/*
 * The losses that the hook takes from a progress bar which prints nothing. The loss reader gets
 * them all. The record gets the first ones, then ever fewer, and those at which a NaN begins or
 * ends.
 */
#pragma once

#include "findings/evidence.h"
#include "run/journal.h"

/* Of one attempt. Set the first; zero the rest. */
struct bar_losses {
    struct evidence *evidence;
    int64_t count, recorded; /* the lines so far, and which of them was last recorded */
    int onsets;              /* of a NaN, that were recorded out of turn */
    json_t *held;            /* the latest line's event, if it is not in the record */
    bool held_nan, recorded_nan;
};

void bar_losses_take(struct bar_losses *losses, struct journal *journal, const char *text);
/* Brings the record up to date. */
void bar_losses_flush(struct bar_losses *losses, struct journal *journal);
