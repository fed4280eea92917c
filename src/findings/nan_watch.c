#include "findings/nan_watch.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum {
    /* A loss scaler gets over a few steps with a NaN loss. */
    LOSS_READINGS = 3,
    LOSS_STEPS = 20,
    LOSS_READINGS_WITH_NO_STEP = 8,
    /* An epoch may be too long to wait for its end. */
    AVERAGE_STEPS = 1000,
    /* It may also halve its scale 32 times before its first sound step. */
    NORM_READINGS = 8,
    NORM_STEPS = 50,
    NORM_READINGS_WITH_NO_STEP = 40,
    OTHER_FINITE = 3,
    /* A figure that was once this high is the scale of a loss scaler. */
    LIVING_SCALE = 256,
    TEXT_MAX = 1000,
};

/* A scaler with no minimum halves its scale for ever. Healthy jobs stay far above this. */
static const double dead_scale = 1e-5;

/* A bar that is left after each epoch does tell in which of them a NaN began. */
static bool follows(const struct reading *reading, const struct sound *sound)
{
    struct position now = reading->moment.position;
    struct position then = sound->moment.position;
    return reading->has_history && sound->loss.known &&
           (now.epoch == then.epoch ? now.step > then.step : now.epoch == then.epoch + 1);
}

static void extend(struct streak *streak, const struct reading *reading, bool doubtful)
{
    if (!streak->count) {
        free(streak->text);
        streak->text = text_copy_n(reading->text, strnlen(reading->text, TEXT_MAX));
        streak->first = reading->moment;
        streak->origin = reading->origin;
        streak->doubtful = doubtful;
        streak->averaged = reading->figures.averaged;
        /* A bar is drawn at a new step before it is given that step's loss. */
        if (reading->repeat && streak->earlier.loss.known)
            streak->sound = streak->earlier;
        streak->undated = reading->closing && !follows(reading, &streak->sound);
    }
    streak->count += !streak->count || !(reading->repeat || reading->behind);
    streak->series = streak->count == 1 || reading->has_history ? reading->series : streak->series;
    streak->last = reading->moment;
}

static void end(struct streak *streak, const struct reading *reading, struct figure loss)
{
    /* Another rank may still be finite at the step at which one is not, or be slow to print. */
    if (!reading->closing && (reading->behind || (reading->repeat && streak->count)))
        return;
    if (!streak->doubtful && !streak->averaged && !streak->undated)
        streak->outlived = MAX(streak->outlived, streak->count);
    streak->count = 0;
    streak->earlier = reading->repeat ? streak->earlier : streak->sound;
    streak->sound = (struct sound){loss, reading->moment};
}

static bool has_position(const struct reading *reading)
{
    return reading->moment.position.step >= 0 || reading->moment.position.epoch >= 0;
}

static void add_loss(struct nan_watch *watch, const struct reading *reading)
{
    const struct figures *figures = &reading->figures;
    bool bad_norm = figures->grad_norm.known && !isfinite(figures->grad_norm.value);
    bool zero = figures->loss.known && figures->loss.value == 0 && bad_norm;
    if (!figures->loss.known)
        return;
    if (zero || !isfinite(figures->loss.value)) {
        bool doubtful =
            !reading->has_history && !reading->closing &&
            (watch->loss.sound.loss.known || figures->bar || !(zero || has_position(reading)));
        extend(&watch->loss, reading, doubtful);
        watch->shown_as_zero = zero;
        watch->other_finite = 0;
    } else if (!watch->loss.count || watch->loss.doubtful ||
               reading->series == watch->loss.series || ++watch->other_finite >= OTHER_FINITE) {
        end(&watch->loss, reading, figures->loss);
        watch->level += (figures->loss.value - watch->level) / 4;
    }
}

static void add_norm(struct nan_watch *watch, const struct reading *reading)
{
    const struct figures *figures = &reading->figures;
    if (!figures->grad_norm.known)
        return;
    if (isfinite(figures->grad_norm.value)) {
        end(&watch->gradients, reading, figures->loss);
        return;
    }
    /* An epoch's average is not finite where a single step overflowed. */
    if (reading->moment.position.step < 0 && !figures->dictionary)
        return;
    struct streak *streak = &watch->gradients;
    if (!streak->count)
        watch->loss_at_first_nan_norm = figures->loss.known ? figures->loss.value : 0;
    extend(streak, reading, false);
    if (streak->count <= NORM_READINGS / 2 && figures->loss.known)
        watch->loss_at_first_nan_norm +=
            (figures->loss.value - watch->loss_at_first_nan_norm) / (double)streak->count;
}

static void add_scale(struct nan_watch *watch, const struct reading *reading)
{
    const struct figures *figures = &reading->figures;
    if (!figures->loss_scale.known || !isfinite(figures->loss_scale.value))
        return;
    watch->latest_scale = figures->loss_scale.value;
    watch->highest_scale = MAX(watch->highest_scale, watch->latest_scale);
    /* In DeepSpeed's settings a scale of 0 means that it is dynamic. */
    bool in_use = figures->skipped || (figures->loss.known && watch->highest_scale >= LIVING_SCALE);
    if (watch->latest_scale >= dead_scale)
        end(&watch->scale, reading, figures->loss);
    else if (in_use)
        extend(&watch->scale, reading, false);
}

void nan_watch_add(struct nan_watch *watch, const struct reading *reading)
{
    add_scale(watch, reading);
    add_loss(watch, reading);
    add_norm(watch, reading);
}

static bool has_lasted(const struct streak *streak, int64_t readings, int64_t steps,
                       int64_t readings_with_no_step)
{
    if (streak->count < readings)
        return false;
    if (streak->first.steps >= 0 && streak->last.steps >= 0)
        return streak->last.steps - streak->first.steps + 1 >= steps;
    return streak->count >= readings_with_no_step ||
           streak->last.position.epoch - streak->first.position.epoch >= 2;
}

/* A job that got over a NaN before may do so again. */
static bool is_unusual(const struct streak *streak)
{
    return streak->count > (streak->outlived ? 2 * streak->outlived + 2 : 0);
}

static bool loss_is_lost(const struct streak *streak, bool ended)
{
    bool one_epoch = streak->last.steps - streak->first.steps ==
                     streak->last.position.step - streak->first.position.step;
    int64_t steps = streak->averaged && one_epoch ? AVERAGE_STEPS : LOSS_STEPS;
    return is_unusual(streak) &&
           ((ended && !streak->doubtful) ||
            has_lasted(streak, LOSS_READINGS, steps, LOSS_READINGS_WITH_NO_STEP));
}

static bool gradients_are_lost(const struct nan_watch *watch, bool ended)
{
    const struct streak *streak = &watch->gradients;
    /* Megatron prints a scale of 1 where it has no scaler, and then leaves out a NaN loss. */
    if (watch->highest_scale == 1)
        return loss_is_lost(streak, ended);
    bool learns = watch->level < 0.85 * watch->loss_at_first_nan_norm;
    return is_unusual(streak) && !learns &&
           has_lasted(streak, NORM_READINGS, NORM_STEPS, NORM_READINGS_WITH_NO_STEP);
}

struct nan_finding nan_watch_find(const struct nan_watch *watch, bool ended)
{
    const struct streak *loss = &watch->loss;
    const struct streak *gradients = &watch->gradients;
    if (loss_is_lost(loss, ended) && loss->undated)
        return (struct nan_finding){"loss-nan-at-the-end", loss};
    if (loss_is_lost(loss, ended)) {
        /* The gradients go first, and a checkpoint from between the two is no longer sound. */
        int64_t lead = gradients->count - loss->count;
        const struct streak *first =
            lead > 0 && lead <= LOSS_READINGS && gradients->sound.loss.known ? gradients : loss;
        return (struct nan_finding){
            first->sound.loss.known ? "loss-nan" : "loss-nan-from-the-start", first};
    }
    if (watch->scale.count)
        return (struct nan_finding){
            "loss-scale-died", gradients->count > watch->scale.count ? gradients : &watch->scale};
    return (struct nan_finding){gradients_are_lost(watch, ended) ? "gradients-nan" : NULL,
                                gradients};
}

bool nan_watch_is_calm(const struct nan_watch *watch)
{
    return !watch->loss.count && !watch->gradients.count && !watch->scale.count;
}

void nan_watch_free(struct nan_watch *watch)
{
    free(watch->loss.text);
    free(watch->gradients.text);
    free(watch->scale.text);
}
