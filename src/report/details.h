/* What the Markdown and HTML reports both list about a verdict. Values are not yet masked. */
#pragma once

#include "base/mask.h"
#include "base/units.h"
#include "diagnose/verdict.h"

struct detail {
    const char *label;
    char *value;
    bool literal; /* a path, a command or a version, as against prose */
};

struct details {
    struct detail *items;
    size_t count, capacity;
};

#define AUTO_DETAILS CLEANUP(details_free) struct details

/* Where the cause happened, and whether to try again. */
struct details details_of_cause(const struct verdict *verdict, struct masker *masker);
/* The recorded run, the versions and the hardware, as far as they are known. */
struct details details_of_job(const struct verdict *verdict);
void details_free(struct details *details);

/* A history's marks in order of time, whichever node they came from. The caller owns the array. */
json_t *details_marks(const json_t *history);
/* How long after the run's start a mark is, in whole seconds. */
struct label details_when(const json_t *mark);
/* The bytes of a GPU that no share holds. */
int64_t details_free_memory(const struct memory_bar *bar);
/* "0-136, 138-511", cut short where they are many. Returns how many ranks are in that state. */
size_t details_ranks(const struct verdict *verdict, enum rank_state state, struct buf *ranges);
extern const char *const details_rank_states[RANK_FIRST + 1];

/* One coordinate, 0 for x or 1 for y, of a curve's point. */
static inline double details_coordinate(const json_t *points, size_t index, size_t axis)
{
    return json_number_value(json_array_get(json_array_get(points, index), axis));
}
