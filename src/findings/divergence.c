#include "findings/divergence.h"

enum {
    /* The calm that the loss is compared with is a window of an eighth of the points. */
    WINDOW_MIN = 3,
    WINDOW_MAX = 16,
    /* So many times the loss with which training began. */
    EXPLOSION = 10,
    /* Of the points since the onset. */
    HIGH_PERCENT = 85,
    STEADY_POINTS = 10,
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

static double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double median(struct stretch stretch)
{
    double values[CURVE_POINTS];
    for (size_t i = 0; i < stretch.count; i++)
        values[i] = stretch.items[i].mean;
    return median_of(values, stretch.count);
}

/* By what factor two neighbours usually differ. */
static double jitter(struct stretch stretch)
{
    double factors[CURVE_POINTS];
    for (size_t i = 1; i < stretch.count; i++) {
        double low = MIN(stretch.items[i - 1].mean, stretch.items[i].mean);
        double high = MAX(stretch.items[i - 1].mean, stretch.items[i].mean);
        factors[i - 1] = low > 0 ? high / low : EXPLOSION;
    }
    return stretch.count > 1 ? median_of(factors, stretch.count - 1) : 1;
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

/*
 * The first loss that is printed may not be a true one: a bar begins at 0, and a loop may divide
 * one step's loss by the number of steps between its lines.
 */
static bool has_false_start(const struct curve *curve)
{
    return curve->opening[0] < 0.2 && curve->opening[1] > 5 * curve->opening[0];
}

/* What the loss is compared with. */
struct baseline {
    double start, best;
    double usual;         /* the most that is no surprise: the start, or the noise of the calm */
    double noise;         /* the highest of the calm's first half */
    struct stretch after; /* the points from the middle of the calm on */
};

static struct baseline find_baseline(struct stretch phase, double start)
{
    struct stretch calm = find_calm(phase);
    double best = median(calm);
    /* A loss that explodes at once is calm only in its first reading. */
    if (best > EXPLOSION * start) {
        calm = slice(phase, 0, 1);
        best = start;
    }
    size_t half = (calm.count + 1) / 2;
    double noise = highest(slice(calm, 0, half));
    return (struct baseline){
        .start = start,
        .best = best,
        .usual = MAX(MAX(start, best), noise),
        .noise = noise,
        .after = slice(phase, (size_t)(calm.items - phase.items) + half, phase.count),
    };
}

/* Where the loss had not fallen, it must have been steady for a while, as after a resume. */
static bool had_learned(const struct baseline *baseline, struct stretch phase, struct stretch high)
{
    return baseline->start > 1.5 * baseline->best ||
           (high.items - phase.items >= STEADY_POINTS && high.count <= phase.count / 2);
}

static bool has_lasted(const struct baseline *baseline, struct stretch phase, struct stretch high,
                       const struct divergence *found, bool ended)
{
    double share = width_of(high) / width_of(phase);
    bool long_enough = ended ? high.count >= 5 && share >= 0.04 : high.count >= 10 && share >= 0.15;
    if (found->exploded)
        return ended || long_enough || (high.count >= 4 && !is_coming_down(high, 0.5));
    /* Where the job ends far above its best, it matters little that the loss was on its way down.
     */
    bool far = ended && found->to > EXPLOSION * found->from;
    return long_enough && (!is_coming_down(high, far ? 0.8 : 0.95) ||
                           (far && highest(high) > EXPLOSION * baseline->usual));
}

bool divergence_find(const struct curve *curve, bool ended, struct divergence *divergence)
{
    size_t first = curve->phase_first + has_false_start(curve);
    if (curve->points.count < first + 3 || curve->level <= 2 * curve->lowest_level ||
        is_a_sum(curve))
        return false;
    struct stretch phase = {curve->points.items + first, curve->points.count - first};
    struct baseline baseline = find_baseline(phase, curve->opening[has_false_start(curve)]);
    double best = baseline.best;
    if (best <= 0 || baseline.start <= 0)
        return false;
    /* Above this, the loss has given back a third of what it had gained. */
    double limit =
        MAX((baseline.start > 1.5 * best ? 2 : 3) * best, best + (baseline.start - best) / 3);
    struct stretch high = find_high_end(baseline.after, limit);
    if (high.count < 2 || high.items[high.count - 1].mean <= limit)
        return false;
    double now = median(slice(high, high.count - MIN(high.count, 5), high.count));
    bool exploded =
        now > EXPLOSION * baseline.usual &&
        MIN(high.items[high.count - 1].mean, high.items[high.count - 2].mean) > 2 * baseline.usual;
    double noise = jitter(slice(phase, 0, (size_t)(high.items - phase.items)));
    bool beyond_noise = now > best * noise * noise * noise && now > 1.5 * baseline.noise;
    *divergence = (struct divergence){best, now, high.items[0].rise, readings_of(high), exploded};
    return has_lasted(&baseline, phase, high, divergence, ended) &&
           (exploded || (beyond_noise && had_learned(&baseline, phase, high)));
}
