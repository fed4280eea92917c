#include "findings/curve.h"

/* A bar still shows the last epoch's loss when it is first drawn. */
enum { PHASE_READINGS = 3 };

static bool has_risen(const struct point *point)
{
    return point->rise.offset != point->first.offset || point->rise.steps != point->first.steps;
}

static void join(struct point *point, const struct point *next)
{
    if (next->mean > 2 * point->mean || (!has_risen(point) && has_risen(next)))
        point->rise = next->rise;
    point->readings += next->readings;
    point->mean += (next->mean - point->mean) * ((double)next->readings / (double)point->readings);
    point->width += next->width;
}

static void thin(struct curve *curve)
{
    struct point *points = curve->points.items;
    while (curve->points.count > CURVE_POINTS * 3 / 4) {
        curve->span = 2 * MAX(curve->span, 1);
        size_t kept = 1;
        size_t phase_first = 0;
        for (size_t i = 1; i < curve->points.count; i++) {
            if (i == curve->phase_first)
                phase_first = kept;
            if (i != curve->phase_first && points[kept - 1].width + points[i].width <= curve->span)
                join(&points[kept - 1], &points[i]);
            else
                points[kept++] = points[i];
        }
        curve->points.count = kept;
        curve->phase_first = phase_first;
    }
}

void curve_begin_phase(struct curve *curve, bool certain)
{
    if (certain)
        curve->phase_readings = 0;
    /* A loss that has already climbed jumps about, which starts nothing. */
    curve->may_begin_phase =
        !certain && curve->level <= 3 * curve->lowest_level ? PHASE_READINGS : 0;
}

void curve_add(struct curve *curve, double loss, const struct moment *moment, double passed_over)
{
    /* Far past any real loss, and far from overflowing in a sum. */
    loss = MAX(MIN(loss, 1e100), -1e100);
    if (curve->may_begin_phase && curve->may_begin_phase-- && loss > 1.5 * curve->level)
        curve_begin_phase(curve, true);
    if (curve->points.count == CURVE_POINTS)
        thin(curve);
    struct point *last = curve->points.count ? &curve->points.items[curve->points.count - 1] : NULL;
    if (last) {
        last->width += passed_over;
        curve->width += passed_over;
    }
    if (!curve->phase_readings) {
        curve->phase_first = curve->points.count;
        curve->level = curve->lowest_level = loss;
    }
    if (last && curve->phase_readings && last->width < curve->span) {
        if (!has_risen(last) && loss > 2 * curve->level)
            last->rise = *moment;
        last->mean += (loss - last->mean) / (double)++last->readings;
        last->width++;
    } else {
        vec_push(&curve->points, (struct point){loss, 1, 1, *moment, *moment});
    }
    curve->width++;
    curve->level += (loss - curve->level) / 4;
    curve->lowest_level = MIN(curve->lowest_level, curve->level);
    if (curve->phase_readings < (int64_t)countof(curve->opening))
        curve->opening[curve->phase_readings] = loss;
    curve->phase_readings++;
}

enum unit { UNIT_STEP, UNIT_EPOCH, UNIT_READING };

static enum unit find_unit(const struct curve *curve)
{
    bool steps = true;
    bool epochs = true;
    size_t repeats = 0;
    double epoch = -1;
    vec_each(point, &curve->points) {
        steps &= point->first.steps >= 0;
        epochs &= point->first.position.epoch >= MAX(epoch, 0);
        repeats += point->first.position.epoch == epoch;
        epoch = point->first.position.epoch;
    }
    return steps                                          ? UNIT_STEP
           : epochs && repeats <= curve->points.count / 2 ? UNIT_EPOCH
                                                          : UNIT_READING;
}

static json_t *place_of(const struct moment *moment, enum unit unit, double readings)
{
    return unit == UNIT_EPOCH ? json_real(moment->position.epoch)
                              : json_integer(unit == UNIT_STEP ? moment->steps : (int64_t)readings);
}

json_t *curve_to_json(const struct curve *curve, const struct moment *nan_onset)
{
    static const char *const names[] = {"step", "epoch", "reading"};
    if (!curve->points.count)
        return NULL;
    enum unit unit = find_unit(curve);
    json_t *points = json_array();
    double readings = 1;
    vec_each(point, &curve->points) {
        json_array_append_new(
            points, json_pack("[of]", place_of(&point->first, unit, readings), point->mean));
        readings += point->width;
    }
    json_t *whole = json_pack("{ss so}", "unit", names[unit], "points", points);
    if (nan_onset) {
        const struct moment *last = &curve->points.items[curve->points.count - 1].first;
        bool placed = unit == UNIT_STEP ? nan_onset->steps >= last->steps
                                        : nan_onset->position.epoch >= last->position.epoch;
        json_object_set_new(whole, "nan_from", place_of(placed ? nan_onset : last, unit, readings));
    }
    return whole;
}

void curve_free(struct curve *curve)
{
    vec_free(&curve->points);
    *curve = (struct curve){0};
}
