/*
 * Shares the short windows out among a sieve's eight buckets. Windows in one bucket also let
 * through any mixture of their bytes, so which of them go together is learnt from the log.
 */
#pragma once

#include <stdbool.h>

#include "base/vec.h"
#include "log/sieve.h"

enum { BUCKETS_SAMPLE_CHUNKS = 16 };

struct bucket_entry {
    const char *window;
    bool any_case;
    uint8_t bucket, before; /* now, and before the move that is being tried */
};

/* A zeroed one is empty. */
struct buckets {
    VEC(struct bucket_entry) entries;
    /* Some of the mixtures that got through, side by side. */
    char sample[BUCKETS_SAMPLE_CHUNKS * SIEVE_CHUNK + SIEVE_READ_AHEAD];
    size_t mixtures, sampled; /* since the last deal */
    uint32_t deals;
    uint64_t random;
};

/* Borrows a window's bytes. */
void buckets_add(struct buckets *buckets, const char *window, bool any_case);
/* Takes one of so many mixtures. */
void buckets_note_mixtures(struct buckets *buckets, const char *bytes, uint32_t count);
/* Whether enough mixtures have got through for a new deal to pay. */
bool buckets_want_deal(const struct buckets *buckets);
/* Looks for a deal that lets fewer of them through `sieve`, and writes it to the tables. */
void buckets_deal(struct buckets *buckets, const struct sieve *sieve, struct sieve_tables *tables);
