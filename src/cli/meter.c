#include "cli/meter.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"

#define ERASE_LINE "\r\x1b[K"

struct meter meter_start(void)
{
    return (struct meter){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .enabled = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb"),
                          .next = clock_steady() + 1};
}

static void show(struct meter *meter)
{
    meter->next = clock_steady() + 0.2;
    meter->shown = true;
    fprintf(stderr, ERASE_LINE "rerail: read %s", units_size(meter->bytes).text);
    if (meter->jobs)
        fprintf(stderr, ", job %zu of %zu", meter->jobs_done + 1, meter->jobs);
}

void meter_advance(void *context, size_t bytes)
{
    struct meter *meter = context;
    pthread_mutex_lock(&meter->lock);
    meter->bytes += (int64_t)bytes;
    if (meter->enabled && clock_steady() >= meter->next)
        show(meter);
    pthread_mutex_unlock(&meter->lock);
}

void meter_count_job(struct meter *meter)
{
    pthread_mutex_lock(&meter->lock);
    meter->jobs_done++;
    pthread_mutex_unlock(&meter->lock);
}

void meter_clear(struct meter *meter)
{
    if (meter->shown)
        fputs(ERASE_LINE, stderr);
    meter->shown = false;
}
