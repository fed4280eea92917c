#include "run/watch/leak.h"

#include "base/mem.h"
#include "base/units.h"

enum { PARTS = 6, POINTS_A_PART = 2 };
#define MINUTE 60.0
#define HOUR 3600.0
/* The share of the steps so far that is put down to warm-up. */
#define WARM_UP 0.2

/*
 * A cache that fills at a steady rate looks like a leak until it is full. So a rise counts only
 * where it fits one of these rows: it has gone on long, or there is little time to wait and see.
 */
static const struct threshold {
    enum leak_standard standard;
    int64_t bytes, steps;
    double seconds, share_of_room, left_seconds;
} thresholds[] = {
    /* It has taken much of what there was. */
    {LEAK_WHILE_RUNNING, .bytes = 32 * MIB, .steps = 15, .seconds = 5, .share_of_room = 0.25,
     .left_seconds = 48 * HOUR},
    /* It has gone on for a long time. */
    {LEAK_WHILE_RUNNING, .bytes = 256 * MIB, .steps = 100, .seconds = HOUR, .share_of_room = 0.1,
     .left_seconds = 48 * HOUR},
    /* The end is near. */
    {LEAK_WHILE_RUNNING, .bytes = 256 * MIB, .steps = 300, .seconds = 8,
     .left_seconds = 30 * MINUTE},
    {LEAK_AT_THE_END, .bytes = 256 * MIB, .steps = 100, .left_seconds = 6 * HOUR},
    {LEAK_OF_HELPERS, .bytes = 32 * MIB, .steps = 15, .share_of_room = 1,
     .left_seconds = 48 * HOUR},
    {LEAK_ON_DISK, .bytes = 16 * MIB, .steps = 100, .share_of_room = 0.5,
     .left_seconds = 48 * HOUR},
};

static struct leak_point lower(struct leak_point a, struct leak_point b)
{
    return !a.step || (b.step && b.bytes < a.bytes) ? b : a;
}

void leak_add(struct leak_series *series, struct leak_point sample)
{
    if (sample.step <= series->latest.step)
        return;
    struct leak_point *buckets = series->buckets;
    for (; sample.step >> series->shift >= LEAK_BUCKETS; series->shift++) {
        for (size_t i = 0; i < LEAK_BUCKETS; i++)
            buckets[i] = 2 * i < LEAK_BUCKETS ? lower(buckets[2 * i], buckets[2 * i + 1])
                                              : (struct leak_point){0};
    }
    buckets[sample.step >> series->shift] = lower(buckets[sample.step >> series->shift], sample);
    series->latest = sample;
}

/* The lowest point between two shares of the steps so far. False where there are too few. */
static bool find_floor(const struct leak_series *series, double from, double to, int least,
                       struct leak_point *floor)
{
    double steps = (double)series->latest.step;
    *floor = (struct leak_point){0};
    for (size_t i = 0; i < LEAK_BUCKETS; i++) {
        struct leak_point point = series->buckets[i];
        if ((double)point.step > from * steps && (double)point.step <= to * steps) {
            *floor = lower(*floor, point);
            least--;
        }
    }
    return least <= 0;
}

static double slope(struct leak_point from, struct leak_point to)
{
    return (double)(to.bytes - from.bytes) / (double)MAX(to.step - from.step, 1);
}

/* Whether each part rose by a like amount, and the last ones by no less than the first. */
static bool is_steady(const struct leak_point floors[PARTS], struct leak_point latest)
{
    double mean = (double)(floors[PARTS - 1].bytes - floors[0].bytes) / (PARTS - 1);
    for (size_t i = 1; i < PARTS; i++) {
        double rise = (double)(floors[i].bytes - floors[i - 1].bytes);
        if (rise <= 0.35 * mean || rise > 2.2 * mean)
            return false;
    }
    return slope(floors[PARTS - 3], floors[PARTS - 1]) >= 0.93 * slope(floors[0], floors[2]) &&
           (double)(latest.bytes - floors[PARTS - 1].bytes) >= 0.5 * mean;
}

/* Measures a steady rise from a share of the steps so far until now. */
static bool measure(const struct leak_series *series, double from, int64_t room, struct leak *leak)
{
    struct leak_point floors[PARTS], warm;
    double width = (1 - from) / PARTS;
    for (int i = 0; i < PARTS; i++) {
        if (!find_floor(series, from + i * width, from + (i + 1) * width, POINTS_A_PART,
                        &floors[i]))
            return false;
    }
    struct leak_point first = floors[0], last = floors[PARTS - 1];
    if (!is_steady(floors, series->latest) || last.time <= first.time)
        return false;
    double rate = slope(first, last);
    /* A short stretch of a curve that is levelling off looks straight. */
    if (from > WARM_UP && find_floor(series, WARM_UP, WARM_UP + width, 1, &warm) &&
        slope(warm, first) > 1.1 * rate)
        return false;
    double rises_left = (double)room / (double)(last.bytes - first.bytes);
    *leak = (struct leak){.grown_bytes = last.bytes - first.bytes,
                          .steps = last.step - first.step,
                          .seconds = last.time - first.time,
                          .bytes_a_step = rate,
                          .left_seconds = rises_left * (last.time - first.time),
                          .left_steps = (int64_t)MIN((double)room / rate, 1e18)};
    return true;
}

static bool matters(const struct leak *leak, int64_t room, enum leak_standard standard)
{
    for (const struct threshold *row = thresholds; row < thresholds + countof(thresholds); row++) {
        if (row->standard == standard && leak->grown_bytes >= row->bytes &&
            leak->steps >= row->steps && leak->seconds >= row->seconds &&
            (double)leak->grown_bytes >= row->share_of_room * (double)room &&
            leak->left_seconds <= row->left_seconds)
            return true;
    }
    return false;
}

bool leak_find(const struct leak_series *series, int64_t room, enum leak_standard standard,
               struct leak *leak)
{
    /* A leak may begin late, with a new phase of training. */
    static const double beginnings[] = {WARM_UP, 0.55, 0.8};
    for (size_t i = 0; room >= 0 && i < countof(beginnings); i++) {
        if (measure(series, beginnings[i], room, leak) && matters(leak, room, standard))
            return true;
    }
    return false;
}
