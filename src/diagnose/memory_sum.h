/* Adds up what training needs whatever its batch is, and works out what would fit. */
#pragma once

#include "diagnose/verdict.h"

/* In bytes. Each cost includes what is still to come, and is the least that it can be. */
struct memory_sum {
    const json_t *report;
    bool known;
    int64_t weights, gradients, state;
    int64_t buckets; /* DDP's second copy of the gradients */
    int64_t scratch; /* what the optimizer takes only while it steps */
    int64_t room;    /* what the job's tensors can have now */
    int64_t limit;   /* what they could have with the card to themselves */
};

/* `report` may be NULL. `others` is what other processes hold, and `spill` what --spill may add. */
struct memory_sum memory_sum_of(const json_t *report, int64_t others, int64_t spill);
bool memory_sum_no_batch_fits(const struct memory_sum *sum);
/* Gives the sum in a note. Where no batch fits, adds the facts by which the rules say what would.
 */
void memory_sum_explain(struct verdict *verdict, const struct memory_sum *sum);
/* Adds `batch_fits`, where enough is known. */
void memory_sum_estimate_batch(struct verdict *verdict, const struct memory_sum *sum);
