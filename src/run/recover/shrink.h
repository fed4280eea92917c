/*
 * Changes a command line for a smaller batch. It changes an argument only where that is surely the
 * one meant. On success `change` describes it; on failure the command is untouched.
 */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

/* What the arguments are after a shrink. The accumulation is 0 where it is not one number. */
struct shrunk {
    int64_t batch, accumulation;
};

/*
 * Halves the training batch and doubles the accumulation, or says why the effective batch cannot be
 * kept. The names are the user's own, or NULL for the usual spellings.
 */
bool shrink_command(struct strings *command, const char *batch_name, const char *accumulation_name,
                    struct shrunk *shrunk, char **change, struct error *error);
/* Halves each batch that is for evaluation. */
bool shrink_evaluation(struct strings *command, char **change, struct error *error);
/* Whether half of a training batch, with twice the accumulation, is the same effective batch. */
bool shrink_can_halve(const char *name, int64_t size, struct error *error);
