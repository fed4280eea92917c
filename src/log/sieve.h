/*
 * The loops that touch every byte of a log, once for each vector unit. All give the same answers,
 * except that one sieve may let through more false candidates than another.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
    SIEVE_CHUNK = 64,
    SIEVE_CHUNKS_MAX = 64, /* in one call of `sift` */
    SIEVE_READ_AHEAD = 4,  /* bytes read past the last chunk */
    SIEVE_LONG_WINDOW = 8,
    SIEVE_SHORT_WINDOW = 4,
    SIEVE_STRIDE = 4, /* between long windows */
    SIEVE_WORD_BITS = 13,
    /* A hash picks a word of the Bloom filter by its top bits, and two bits by these fields. */
    SIEVE_FIRST_BIT = 14,
    SIEVE_SECOND_BIT = 9,
};

/* Windows are hashed with this bit set in each byte, so that a letter's case does not count. */
#define SIEVE_FOLD 0x20202020U

struct sieve_tables {
    uint32_t words[1 << SIEVE_WORD_BITS]; /* the Bloom filter */
    uint32_t mix_low, mix_high;           /* odd factors for the two halves of a window */
    /* For each byte of a short window, the buckets that it fits: by its value, or by parts of it.
     */
    uint8_t bytes[SIEVE_SHORT_WINDOW][256];
    uint8_t low_six_bits[SIEVE_SHORT_WINDOW][64];
    uint8_t low_nibbles[SIEVE_SHORT_WINDOW][16], high_nibbles[SIEVE_SHORT_WINDOW][16];
};

/* A chunk in which some literal's window may start. */
struct sieve_candidate {
    uint64_t short_windows; /* a bit for each byte */
    uint32_t long_windows;  /* a bit for each stride */
    uint32_t offset;
};

struct sieve {
    const char *name;
    /* Writes the candidates among so many chunks to `out`, which has room for all. Counts them. */
    size_t (*sift)(const struct sieve_tables *tables, const char *text, size_t chunks,
                   struct sieve_candidate *out);
    size_t (*count_newlines)(const char *text, size_t chunks);
};

/* Those that this processor can run, the fastest at index 0. NULL past the last. */
const struct sieve *sieve_at(size_t index);

/* For sieve_at(), from the file of this processor's family. */
const struct sieve *sieve_vector_at(size_t index);

static inline uint32_t sieve_hash(const struct sieve_tables *tables, const char *at, size_t size)
{
    uint32_t halves[2] = {0};
    memcpy(halves, at, size);
    return (halves[0] | SIEVE_FOLD) * tables->mix_low + (halves[1] | SIEVE_FOLD) * tables->mix_high;
}

static inline uint32_t sieve_word(uint32_t hash)
{
    return hash >> (32 - SIEVE_WORD_BITS);
}

static inline uint32_t sieve_bits(uint32_t hash)
{
    return 1U << (hash >> SIEVE_FIRST_BIT & 31) | 1U << (hash >> SIEVE_SECOND_BIT & 31);
}

/* For trying other tables. The state may start at any value. */
static inline uint32_t sieve_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

/* Keeps a chunk that has a window, with no branch, since none could be predicted. */
static inline struct sieve_candidate *sieve_keep(struct sieve_candidate *out, size_t offset,
                                                 uint32_t long_windows, uint64_t short_windows)
{
    *out = (struct sieve_candidate){short_windows, long_windows, (uint32_t)offset};
    return out + ((long_windows | short_windows) != 0);
}
