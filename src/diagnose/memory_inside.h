/* What the hook saw inside a process when its GPU ran out of memory. */
#pragma once

#include "diagnose/verdict.h"
#include "findings/evidence.h"

/* No card is larger; WSL2 and some drivers print nonsense that is. */
#define MEMORY_PLAUSIBLE_BYTES ((int64_t)1 << 44)

/* A size or a count, or -1 where it is missing or cannot be true. */
int64_t memory_figure(const json_t *object, const char *name);
/* The same, with 0 for -1. */
int64_t memory_figure_or_zero(const json_t *object, const char *name);

/* The report of this very error, or NULL. A job may have caught and outlived others. */
const json_t *memory_inside_find(const struct evidence *evidence, const struct problem *cause);
/* The report of the error that ended a leak, or NULL. */
const json_t *memory_inside_find_last(const struct evidence *evidence, const struct problem *cause);
/* Gives the cause the allocator's figures, where its message had none. */
void memory_inside_add_figures(json_t *facts, const json_t *report);
/* Whether the report says how much is weights, gradients and optimizer state. */
bool memory_inside_has_split(const json_t *report);

/* Splits the job's share of the bar, and says in which phase it failed. */
void memory_inside_describe(struct verdict *verdict, const json_t *report);
/* Points out a batch that is much larger than those before it. */
void memory_inside_compare_batch(struct verdict *verdict, const json_t *report);

/* For a cause of another kind: says so if the job had just caught an out-of-memory error. */
void memory_inside_note_caught(struct verdict *verdict, const struct evidence *evidence);
