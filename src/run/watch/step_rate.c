#include "run/watch/step_rate.h"

#include "base/mem.h"

#define POINT_SECONDS 2.0
#define ON_TIME_SECONDS 1.0
#define ON_TIME_GAPS 2.0
#define OVERDUE_SECONDS 3.0
#define OVERDUE_GAPS 5.0
#define NEWEST_GAP_WEIGHT 0.2

void step_rate_note(struct step_rate *rate, int64_t steps, double now)
{
    if (steps <= 0 || steps == rate->latest.steps)
        return;
    /* A printed count may begin again, as in the next stage of a script. */
    if (!rate->count || steps < rate->latest.steps)
        *rate = (struct step_rate){.first_time = now};
    double gap = rate->count ? now - rate->latest.time : 0;
    rate->usual_gap += (gap - rate->usual_gap) * (rate->usual_gap > 0 ? NEWEST_GAP_WEIGHT : 1);
    rate->latest.time = now;
    rate->latest.steps = steps;
    if (!rate->count ||
        now >= rate->points[(rate->count - 1) % STEP_RATE_POINTS].time + POINT_SECONDS)
        rate->points[rate->count++ % STEP_RATE_POINTS] = rate->latest;
}

double step_rate_seconds(const struct step_rate *rate)
{
    size_t oldest = rate->count > STEP_RATE_POINTS ? rate->count % STEP_RATE_POINTS : 0;
    int64_t steps = rate->latest.steps - rate->points[oldest].steps;
    return steps > 0 ? (rate->latest.time - rate->points[oldest].time) / (double)steps : 0;
}

bool step_rate_is_overdue(const struct step_rate *rate, double now)
{
    return rate->count &&
           now - rate->latest.time > MAX(OVERDUE_SECONDS, OVERDUE_GAPS * rate->usual_gap);
}

bool step_rate_is_on_time(const struct step_rate *rate, double now)
{
    return rate->count &&
           now - rate->latest.time <= MAX(ON_TIME_SECONDS, ON_TIME_GAPS * rate->usual_gap);
}
