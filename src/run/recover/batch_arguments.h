/* Tells which arguments of a command line set the batch and the accumulation. */
#pragma once

#include "base/arguments.h"

typedef VEC(struct argument) argument_list;

struct training_batch {
    struct argument arguments[2]; /* fairseq may limit both tokens and sentences */
    size_t count;
    /* The flag to add where no accumulation is given, which is then 1; NULL where none is sure. */
    const char *implied_accumulation;
    bool accumulation_follows; /* the job works it out from a global batch */
};

/* `name` is the user's own, or NULL. Fails where there is doubt, and says what it is. */
bool batch_arguments_find_training(const struct strings *command, const char *name,
                                   struct training_batch *batch, struct error *error);
/* Adds each argument that sets the accumulation, the launcher's too. There may be none. */
bool batch_arguments_find_accumulation(const struct strings *command, const char *name,
                                       argument_list *found, struct error *error);
void batch_arguments_find_evaluation(const struct strings *command, argument_list *found);
/* As it was typed, with its dashes. The caller frees it. */
char *batch_arguments_name(const struct strings *command, const struct argument *argument);
