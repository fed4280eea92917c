/* A moment of training, as its output shows it. */
#pragma once

#include "base/json.h"
#include "log/figures.h"

struct moment {
    struct position position;
    int64_t steps; /* the step, counted on through epochs and restarts; or -1 */
    int64_t line, offset;
};

/* "step 40", "step 40 of epoch 3", "epoch 0.52", or else "line 90 of the output". */
char *moment_describe(const struct moment *moment);
/* Sets the facts `since`, `first_step` and `first_epoch`. */
void moment_put_onset(json_t *facts, const struct moment *onset);
/* Sets a finite figure, rounded to four digits. */
void moment_put_figure(json_t *facts, const char *name, double value);

/* The checkpoints that the output says were saved. Only the latest are kept. Zero it. */
struct saves {
    VEC(struct save {
        char *path; /* or NULL */
        struct moment moment;
    })
    all;
};

/* Takes a line that may tell of a checkpoint. `now` is the moment of the latest loss. */
void saves_read(struct saves *saves, const char *text, struct moment now);
/* Sets the fact `checkpoint` for the last one before `onset`, or else `overwritten`. */
void saves_put_before(json_t *facts, const struct saves *saves, const struct moment *onset);
void saves_free(struct saves *saves);
