#include "run/recover/after_nan.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "probe/checkpoint.h"

enum { DISOWNED_MAX = 64 };
/* More steps than an epoch has. */
#define EPOCH_STEPS 1e9

/* The hook's word, or else the last number in the name, as in checkpoint-500; or -1. */
static int64_t step_of(const struct saved_work *work)
{
    if (!work->path || work->step >= 0)
        return work->path ? work->step : 0;
    const char *name = text_basename(work->path);
    const char *at = name + strlen(name);
    while (at > name && !isdigit((unsigned char)at[-1]))
        at--;
    while (at > name && isdigit((unsigned char)at[-1]))
        at--;
    return isdigit((unsigned char)*at) ? MIN(strtoll(at, NULL, 10), INT32_MAX) : -1;
}

struct nan_place after_nan_place(const struct verdict *verdict, const struct saved_work *handed)
{
    const json_t *facts = verdict->cause.facts;
    if (!text_equal(verdict->cause.id, "model.nan") || !json_object_get(facts, "stop_on"))
        return (struct nan_place){0};
    int64_t own = MIN(json_get_count(facts, "own_step"), INT32_MAX);
    int64_t printed = MIN(json_get_count(facts, "first_step"), INT32_MAX);
    int64_t began_at = step_of(handed);
    double epoch = json_get_number(facts, "first_epoch");
    struct nan_place place = {true, .own_step = own, .start = handed->written};
    if (own >= 0)
        place.step = began_at >= 0 ? began_at + own : -1;
    else if (printed >= 0 || epoch > 0)
        place.step = llround(MIN(epoch, 1e6) * EPOCH_STEPS) + MAX(printed, 0);
    else
        place.step = -1;
    return place;
}

void after_nan_put(json_t *result, struct nan_place place)
{
    if (place.stopped)
        json_object_set_new(result, "nan",
                            json_pack("{sI sI sI}", "step", (json_int_t)place.step, "own_step",
                                      (json_int_t)place.own_step, "start",
                                      (json_int_t)place.start));
}

struct nan_place after_nan_get(const json_t *result)
{
    const json_t *place = json_object_get(result, "nan");
    return (struct nan_place){place != NULL, json_get_count(place, "step"),
                              json_get_count(place, "own_step"), json_get_count(place, "start")};
}

void after_nan_disown(json_t *trails, double onset)
{
    json_t *trail = json_array_get(trails, 0);
    for (int i = 0; trail && i < DISOWNED_MAX; i++) {
        AUTO_SAVED_WORK work = saved_work_newest(trails, SAVED_MATCH, NULL);
        if (!work.path || (double)work.written / 1e9 < onset ||
            checkpoint_check(work.path).state == CHECKPOINT_WHOLE)
            return;
        /* By its time and not its name, since the next attempt may write a sound one there. */
        json_t *foreign = json_copy(json_object_get(trail, "foreign"));
        foreign = foreign ? foreign : json_object();
        AUTO_FREE char *key = text_format("%lld", (long long)work.written);
        json_put_count(foreign, key, work.written);
        json_object_set_new(trail, "foreign", foreign);
    }
}
