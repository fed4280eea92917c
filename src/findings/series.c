#include "findings/series.h"

#include <math.h>

/* After so many readings that are a little behind, it was a restart and no slow rank. */
enum { LAG_MAX = 16 };

static bool is_current(const struct series_set *set, const struct series *series)
{
    return set->readings - series->seen <= series->readings / 2 + 2;
}

static struct series *find_series(struct series_set *set, const struct reading *reading,
                                  int64_t read)
{
    const struct series *main = series_main(set);
    struct series *spare = NULL;
    vec_each(series, set) {
        if (series->key == reading->series)
            return series;
        if (series != main && (!spare || series->seen < spare->seen))
            spare = series;
    }
    if (set->count < SERIES_MAX || !spare)
        spare = &set->items[set->count++];
    curve_free(&spare->curve);
    *spare = (struct series){.key = reading->series,
                             .partial = reading->figures.partial,
                             .last = {POSITION_UNKNOWN, .steps = -1},
                             .last_rank = -1,
                             .phase = -1,
                             .born = set->readings,
                             .read_at_birth = read,
                             .skipped = -1};
    return spare;
}

static bool is_repeat(const struct series *series, const struct reading *reading, bool other_rank)
{
    struct position now = reading->moment.position;
    double loss = reading->figures.loss.value;
    bool same_loss = loss == series->last_loss;
    if (!series->readings || now.step != series->last.position.step ||
        now.epoch != series->last.position.epoch)
        return false;
    /* A bar that is only shown when it is full has the same step in each epoch. */
    bool tells_step = now.step >= 0 && (now.step != now.total || now.epoch >= 0);
    return tells_step || same_loss || (other_rank && now.epoch >= 0);
}

static bool is_behind(struct position now, struct position last)
{
    if (now.epoch >= 0 && last.epoch >= 0 && now.epoch != last.epoch)
        return now.epoch < last.epoch;
    return now.step >= 0 && now.step < last.step;
}

/* Ranks print out of order, but not by much. */
static bool is_near(struct position now, struct position last)
{
    if (now.epoch != last.epoch && !now.global)
        return last.epoch - now.epoch <= 1 && now.step > last.step;
    return now.step > last.step / 2;
}

static void count_steps(struct series *series, struct reading *reading)
{
    struct position now = reading->moment.position;
    struct position last = series->last.position;
    if (now.step < 0)
        return;
    if (!reading->repeat && !reading->behind && now.step <= last.step) {
        double epochs = last.epoch >= 0 ? MIN(MAX(now.epoch - last.epoch, 1), 1e6) : 1;
        double earlier =
            (double)series->earlier_steps + epochs * (double)MAX(last.total, last.step + !now.step);
        series->earlier_steps = (int64_t)MIN(earlier, 1e15);
    }
    reading->moment.steps = series->earlier_steps + now.step;
}

/* Decides what a reading is that is not further on than the last. */
static void place_reading(struct series *series, struct reading *reading, bool after_gap)
{
    struct position now = reading->moment.position;
    struct position last = series->last.position;
    int64_t rank = origin_rank(&reading->origin);
    bool other_rank = rank >= 0 && series->last_rank >= 0 && rank != series->last_rank;
    if (reading->figures.phase != series->phase) {
        series->phase = reading->figures.phase;
        curve_begin_phase(&series->curve, true);
    } else if (!is_behind(now, last)) {
        reading->repeat = !after_gap && is_repeat(series, reading, other_rank);
    } else if (other_rank && !after_gap) {
        reading->repeat = reading->behind = true;
    } else if (!after_gap && is_near(now, last) && series->lagging++ < LAG_MAX) {
        reading->behind = true;
    } else {
        /* With no epoch to tell, steps that start again may be only the next epoch's. */
        curve_begin_phase(&series->curve, now.epoch >= 0 && now.epoch < last.epoch);
    }
}

void series_add(struct series_set *set, struct reading *reading, int64_t read, int64_t skipped)
{
    struct series *series = find_series(set, reading, read);
    int64_t gap = series->skipped < 0 ? 0 : skipped - series->skipped;
    series->skipped = skipped;
    place_reading(series, reading, gap > 0);
    count_steps(series, reading);
    reading->has_history = series->curve.points.count;
    if (reading->repeat || reading->behind)
        return;
    double loss = reading->figures.loss.value;
    if (isfinite(loss) && !(loss == 0 && figures_are_not_finite(&reading->figures)))
        curve_add(&series->curve, loss, &reading->moment,
                  (double)gap * (double)series->readings /
                      (double)MAX(read - series->read_at_birth, 1));
    series->last = reading->moment;
    series->last_loss = loss;
    series->last_rank = origin_rank(&reading->origin);
    series->lagging = 0;
    series->readings++;
    series->seen = ++set->readings;
}

void series_may_begin_phase(struct series_set *set)
{
    vec_each(series, set)
        curve_begin_phase(&series->curve, false);
}

const struct series *series_main(const struct series_set *set)
{
    const struct series *main = NULL;
    vec_each(series, set) {
        if (is_current(set, series) && (!main || series->readings > main->readings))
            main = series;
    }
    return main;
}

const struct series *series_successor(const struct series_set *set)
{
    const struct series *main = series_main(set);
    const struct series *next = NULL;
    vec_each(series, set) {
        if (main && series->born >= main->seen && (!next || series->readings > next->readings))
            next = series;
    }
    return next;
}

void series_free(struct series_set *set)
{
    vec_each(series, set)
        curve_free(&series->curve);
}
