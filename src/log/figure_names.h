/* What the name before a number in a job's output stands for. */
#pragma once

#include <stddef.h>

/* A set of these describes a name, such as "val_loss" or "grad norm", by the words in it. */
enum meaning {
    MEANS_LOSS = 1 << 0,
    MEANS_NOTHING_MORE = 1 << 1, /* "avg" or "running", which leave a loss what it was */
    MEANS_TOTAL = 1 << 2,
    MEANS_TRAINING = 1 << 3,
    MEANS_EVALUATION = 1 << 4,
    MEANS_SETTING = 1 << 5,    /* "weight" or "best", which make it no reading of the loss */
    MEANS_CONTESTANT = 1 << 6, /* beside "loss": a player of a GAN or of reinforcement learning */
    MEANS_CONTEST = 1 << 7,    /* a word that only such jobs print, such as "reward" */
    MEANS_STEP = 1 << 8,
    MEANS_BATCH = 1 << 9,
    MEANS_EPOCH = 1 << 10,
    MEANS_GLOBAL = 1 << 11,
    MEANS_GRADIENT = 1 << 12,
    MEANS_NORM = 1 << 13,
    MEANS_SCALE = 1 << 14,
    MEANS_RANK = 1 << 15,
    MEANS_PHASE = 1 << 16, /* "fold" or "stage" */
    MEANS_RUNTIME = 1 << 17,
    MEANS_OTHER = 1 << 18, /* a word that is none of these */
};

/* Words end at anything but a letter, and where a capital follows a small letter. */
unsigned figure_name_meaning(const char *name, size_t length);
