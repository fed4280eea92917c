/*
 * Tells a leak from memory that only settles: warm-up, a cache that levels off, an allocator's
 * steps, or growth that is given back. It only does arithmetic; the caller takes the samples.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { LEAK_BUCKETS = 128 };

struct leak_point {
    int64_t step; /* 0 in an empty bucket */
    double time;
    int64_t bytes;
};

/* A zeroed one is empty. Each bucket keeps the lowest sample of its steps, so peaks do not count.
 */
struct leak_series {
    struct leak_point buckets[LEAK_BUCKETS];
    int shift; /* a bucket spans 2 to this power of steps */
    struct leak_point latest;
};

struct leak {
    int64_t grown_bytes, steps; /* over the stretch that shows it */
    double seconds;
    double bytes_a_step;
    double left_seconds;
    int64_t left_steps;
};

/* How much a rise must show to be called a leak. */
enum leak_standard {
    LEAK_WHILE_RUNNING,
    LEAK_AT_THE_END, /* less: it never levelled off */
    LEAK_OF_HELPERS, /* more: what loader workers take comes back when the epoch ends */
    LEAK_ON_DISK,    /* more: one large file that is saved in the background grows steadily too */
};

/* A sample with no new step is left out. */
void leak_add(struct leak_series *series, struct leak_point sample);
/* `room` is what can still be taken. */
bool leak_find(const struct leak_series *series, int64_t room, enum leak_standard standard,
               struct leak *leak);
