/* How fast a count of steps has been rising. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { STEP_RATE_POINTS = 16 };

/* A zeroed one has seen no step. */
struct step_rate {
    struct {
        double time;
        int64_t steps;
    } points[STEP_RATE_POINTS], latest;
    size_t count;
    double first_time;
    double usual_gap; /* between rises: a count that is printed rises by many steps at once */
};

/* Call it often, with the count so far. */
void step_rate_note(struct step_rate *rate, int64_t steps, double now);
/* The seconds of a step, over the last half minute or so in which any was taken; or 0. */
double step_rate_seconds(const struct step_rate *rate);
/* Whether the next step is so late that someone would wonder where the job is. */
bool step_rate_is_overdue(const struct step_rate *rate, double now);
/* Whether steps are coming at about their usual rate. */
bool step_rate_is_on_time(const struct step_rate *rate, double now);
