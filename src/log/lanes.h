/* Sixteen bytes of a line at a time, in the vectors that the compiler has for every processor. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LANES = 16 };

/* A comparison gives -1 in each lane where it holds, and 0 elsewhere. */
typedef signed char lanes __attribute__((vector_size(LANES)));
typedef uint64_t lanes_halves __attribute__((vector_size(LANES)));

static inline lanes lanes_load(const char *at)
{
    lanes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline bool lanes_any(lanes compared)
{
    lanes_halves halves = (lanes_halves)compared;
    return halves[0] | halves[1];
}

/* The first lane where a comparison holds. There must be one. */
static inline size_t lanes_first(lanes compared)
{
    lanes_halves halves = (lanes_halves)compared;
    return halves[0] ? (size_t)__builtin_ctzll(halves[0]) / 8
                     : LANES / 2 + (size_t)__builtin_ctzll(halves[1]) / 8;
}

static inline size_t lanes_count(lanes compared)
{
    lanes_halves ones = (lanes_halves)-compared;
    return (ones[0] + ones[1]) * 0x0101010101010101U >> 56;
}
