#include "findings/moment.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "log/cursor.h"
#include "log/saving.h"

enum { SAVES_MAX = 1024, PATH_SHOWN_MAX = 300 };

char *moment_describe(const struct moment *moment)
{
    struct position at = moment->position;
    /* A fraction of an epoch comes with a step that is counted from the start. */
    if (at.step >= 0 && at.epoch >= 0 && !at.global)
        return text_format("step %lld of epoch %g", (long long)at.step, at.epoch);
    if (at.step >= 0)
        return text_format("step %lld", (long long)at.step);
    if (at.epoch >= 0)
        return text_format("epoch %.4g", at.epoch);
    return text_format("line %lld of the output", (long long)moment->line);
}

void moment_put_figure(json_t *facts, const char *name, double value)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.4g", value);
    double rounded = strtod(digits, NULL);
    if (isfinite(rounded))
        json_object_set_new(facts, name, json_real(rounded));
}

void moment_put_onset(json_t *facts, const struct moment *onset)
{
    AUTO_FREE char *since = moment_describe(onset);
    json_put_text(facts, "since", since);
    json_put_count(facts, "first_step", onset->position.step);
    if (onset->position.epoch >= 0)
        moment_put_figure(facts, "first_epoch", onset->position.epoch);
}

/* The 500 of "checkpoint-500" or "step_500.pt"; else -1. */
static int64_t step_in_name(const char *path)
{
    static const char *const leads[] = {"checkpoint-", "step=", "step_", "step-", "step", "iter_"};
    int64_t step = -1;
    for (const char *at = path; *at; at++) {
        const char *digits = at;
        if (take_any(&digits, leads, countof(leads)))
            take_number(&digits, &step);
    }
    return step;
}

void saves_read(struct saves *saves, const char *text, struct moment now)
{
    size_t length;
    const char *path = saving_find_path(text, &length);
    if (!path || length > PATH_SHOWN_MAX)
        return;
    struct save save = {length ? text_copy_n(path, length) : NULL, now};
    struct position own = figures_read(text).position;
    if (own.step < 0 && save.path)
        own.step = step_in_name(save.path);
    if (own.step >= 0 || own.epoch >= 0)
        save.moment.position = own;
    if (saves->all.count == SAVES_MAX) {
        for (size_t i = 0; i < SAVES_MAX / 2; i++) {
            free(saves->all.items[i].path);
            saves->all.items[i] = saves->all.items[i + SAVES_MAX / 2];
        }
        saves->all.count = SAVES_MAX / 2;
    }
    vec_push(&saves->all, save);
}

/* A line about saving may come early, since it does not wait in the same buffer as the loss. */
static bool is_before(const struct save *save, const struct moment *onset)
{
    struct position at = save->moment.position;
    bool comparable = at.step >= 0 && onset->steps == onset->position.step && onset->steps >= 0 &&
                      (onset->position.epoch < 0 || onset->position.global);
    return save->moment.offset < onset->offset && !(comparable && at.step >= onset->steps);
}

/* A folder that is named again holds one checkpoint for each step, but a file is replaced. */
static bool was_overwritten(const struct saves *saves, const struct save *save)
{
    if (!save->path || !strchr(text_basename(save->path), '.'))
        return false;
    for (const struct save *later = save + 1; later < saves->all.items + saves->all.count;
         later++) {
        if (text_equal(later->path, save->path))
            return true;
    }
    return false;
}

void saves_put_before(json_t *facts, const struct saves *saves, const struct moment *onset)
{
    for (size_t i = saves->all.count; i-- > 0;) {
        const struct save *save = &saves->all.items[i];
        if (!is_before(save, onset))
            continue;
        if (was_overwritten(saves, save)) {
            json_put_text(facts, "overwritten", save->path);
            continue;
        }
        struct position at = save->moment.position;
        AUTO_FREE char *when = moment_describe(&save->moment);
        bool dated =
            (at.step >= 0 || at.epoch >= 0) && !(save->path && step_in_name(save->path) >= 0);
        AUTO_FREE char *name = !save->path ? text_format("the one saved at %s", when)
                               : dated     ? text_format("%s (%s)", save->path, when)
                                           : text_copy(save->path);
        json_put_text(facts, "checkpoint", name);
        if (save->path)
            json_put_text(facts, "checkpoint_path", save->path);
        return;
    }
}

void saves_free(struct saves *saves)
{
    vec_each(save, &saves->all)
        free(save->path);
    vec_free(&saves->all);
}
