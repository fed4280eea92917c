/* The figures of training that one line of output gives: its loss, its step and their kin. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A figure that may be missing. One that was printed may be NaN or infinite. */
struct figure {
    bool known;
    double value;
};

/* Where in its training a job is. Each is -1 where unknown. */
struct position {
    int64_t step, total;
    double epoch;
    bool global; /* the step is known to count from the start of training, not of the epoch */
};

#define POSITION_UNKNOWN ((struct position){-1, -1, -1, false})

struct figures {
    struct figure loss; /* of training. Of several, the whole one, or else the first. */
    struct figure grad_norm, loss_scale;
    struct position position;
    int64_t rank, phase; /* -1 where the line names none. A phase is a fold, a stage or a trial. */
    uint64_t name;       /* a hash of the loss's name and of how many others the line has */
    bool partial;        /* the loss is one of several terms */
    bool averaged;       /* it is Keras's mean of the epoch so far */
    bool bar;            /* the line is a progress bar */
    bool dictionary;     /* it is Trainer's {'loss': ...}, whose step is on the bar beside it */
    bool evaluating;     /* it is about validation or a test */
    bool contest;        /* it is from a GAN or from reinforcement learning */
    bool names_phase;
    bool skipped; /* it says that a loss scaler has just lowered its scale */
};

/* `text` has no colours and no prefix. */
struct figures figures_read(const char *text);

/* The 3 of a line such as "Epoch 3/10", which says nothing after it; else -1. */
double figures_read_epoch_heading(const char *text);

/* Whether the loss or the gradient's norm is NaN or infinite. */
bool figures_are_not_finite(const struct figures *figures);

/* Ends with NULL. Lines with one of these must be read, however many others are passed over. */
extern const char *const figures_triggers[];
