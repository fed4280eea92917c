#include "findings/divergence.h"

enum {
    /* The calm that the loss is compared with is a window of an eighth of the points. */
    WINDOW_MIN = 3,
    WINDOW_MAX = 16,
    /* So many times the loss with which training began. */
    EXPLOSION = 10,
    /* Of the points since the onset. */
    HIGH_PERCENT = 85,
};

/* Some of a curve's points. */
struct stretch {
    const struct point *items;
    size_t count;
};

static struct stretch slice(struct stretch whole, size_t from, size_t until)
{
    return (struct stretch){whole.items + from, until - from};
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(struct stretch stretch)
{
    double values[CURVE_POINTS];
    for (size_t i = 0; i < stretch.count; i++)
        values[i] = stretch.items[i].mean;
    qsort(values, stretch.count, sizeof *values, compare_values);
    return (values[(stretch.count - 1) / 2] + values[stretch.count / 2]) / 2;
}

static double highest(struct stretch stretch)
{
    double most = stretch.items[0].mean;
    vec_each(point, &stretch)
        most = MAX(most, point->mean);
    return most;
}

static double width_of(struct stretch stretch)
{
    double width = 0;
    vec_each(point, &stretch)
        width += point->width;
    return width;
}

/* The window in which the loss was lowest. */
static struct stretch find_calm(struct stretch phase)
{
    size_t size = MIN(MAX(phase.count / 8, WINDOW_MIN), WINDOW_MAX);
    size = MIN(size, phase.count - 2);
    struct stretch calm = slice(phase, 0, size);
    double lowest = median(calm);
    for (size_t at = 1; at + size + 2 <= phase.count; at += MAX(size / 4, 1)) {
        struct stretch window = slice(phase, at, at + size);
        double level = median(window);
        calm = level < lowest ? window : calm;
        lowest = MIN(level, lowest);
    }
    return calm;
}

/* The longest end of `after` that starts above the limit and nearly always stays there. */
static struct stretch find_high_end(struct stretch after, double limit)
{
    size_t first = after.count;
    size_t high = 0;
    size_t low_in_a_row = 0;
    for (size_t i = after.count; i-- > 0 && low_in_a_row < 3;) {
        bool above = after.items[i].mean > limit;
        high += above;
        low_in_a_row = above ? 0 : low_in_a_row + 1;
        bool holds = i + 1 == after.count || after.items[i + 1].mean > limit;
        if (above && holds && high * 100 >= (after.count - i) * HIGH_PERCENT)
            first = i;
    }
    return slice(after, first, after.count);
}

/* A loop that prints the sum of its losses so far gives values that climb in even steps. */
static bool is_a_sum(const struct curve *curve)
{
    const double *opening = curve->opening;
    size_t count = (size_t)MIN(curve->phase_readings, (int64_t)countof(curve->opening));
    for (size_t i = 1; i < MIN(count, 5); i++) {
        if (opening[i] <= opening[i - 1] ||
            opening[i] - opening[i - 1] > 2 * (opening[1] - opening[0]))
            return false;
    }
    return true;
}

/* After a spike, a restart of the learning rate or a new term in the loss, it comes down again. */
static bool is_coming_down(struct stretch high, double share)
{
    size_t part = MAX(high.count / 3, 1);
    return median(slice(high, high.count - part, high.count)) <
           share * median(slice(high, high.count - 2 * part, high.count - part));
}

static int64_t readings_of(struct stretch stretch)
{
    int64_t readings = 0;
    vec_each(point, &stretch)
        readings += point->readings;
    return readings;
}

static bool has_lasted(struct stretch phase, struct stretch high, bool exploded, bool ended)
{
    double share = width_of(high) / width_of(phase);
    bool long_enough = ended ? high.count >= 5 && share >= 0.04 : high.count >= 10 && share >= 0.15;
    if (!exploded)
        return long_enough && !is_coming_down(high, 0.95);
    if (ended)
        return high.count >= 2;
    return long_enough || (high.count >= 4 && !is_coming_down(high, 0.5));
}

bool divergence_find(const struct curve *curve, bool ended, struct divergence *divergence)
{
    struct stretch phase = {curve->points.items, curve->points.count};
    if (phase.count < curve->phase_first + 3 || curve->level <= 2 * curve->lowest_level ||
        is_a_sum(curve))
        return false;
    phase = slice(phase, curve->phase_first, phase.count);
    struct stretch calm = find_calm(phase);
    double best = median(calm);
    /* A bar may begin at 0, and a loss that explodes at once is calm only in its first reading. */
    double start = curve->opening[0] > 0 ? curve->opening[0] : curve->opening[1];
    if (best > EXPLOSION * start) {
        calm = slice(phase, 0, 1);
        best = start;
    }
    double usual =
        MAX(MAX(start, best), calm.count > 1 ? highest(slice(calm, 0, calm.count - 1)) : 0);
    /* The loss has given back a third of what it had gained. */
    double limit = MAX((start > 1.5 * best ? 2 : 3) * best, best + (start - best) / 3);
    if (best <= 0 || start <= 0)
        return false;
    struct stretch high = find_high_end(
        slice(phase, (size_t)(calm.items - phase.items) + (calm.count + 1) / 2, phase.count),
        limit);
    if (high.count < 2 || high.items[high.count - 1].mean <= limit)
        return false;
    double now = median(slice(high, high.count - MIN(high.count, 5), high.count));
    bool exploded = now > EXPLOSION * usual && high.items[high.count - 1].mean > 2 * usual &&
                    high.items[high.count - 2].mean > 2 * usual;
    if (!has_lasted(phase, high, exploded, ended) ||
        now < 1.5 * highest(slice(calm, 0, (calm.count + 1) / 2)))
        return false;
    *divergence = (struct divergence){best, now, high.items[0].rise, readings_of(high), exploded};
    return true;
}
