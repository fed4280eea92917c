/* A line on the terminal that shows how far a long read has got. Silent for the first second. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct meter {
    pthread_mutex_t lock;
    bool enabled, shown;
    double next;
    int64_t bytes;
    size_t jobs_done, jobs; /* the caller sets the last, where there are several */
};

struct meter meter_start(void);
/* Any thread may call these two. The first takes a `struct meter`, as an evidence's observer. */
void meter_advance(void *context, size_t bytes);
void meter_count_job(struct meter *meter);
void meter_clear(struct meter *meter);
