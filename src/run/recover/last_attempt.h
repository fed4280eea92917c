/* What the record shows of the attempt that has just ended, beyond its verdict. */
#pragma once

#include "run/supervisor.h"

struct last_attempt {
    struct rules *rules;
    const struct verdict *verdict;
    json_t *events;    /* its reports and sightings, on every node */
    struct buf output; /* the end of it; empty where there is no record */
    bool took_steps;
};

#define AUTO_LAST_ATTEMPT CLEANUP(last_attempt_free) struct last_attempt

struct last_attempt last_attempt_read(const struct supervisor *supervisor,
                                      const struct attempt *attempt);
void last_attempt_free(struct last_attempt *last);

/* Its latest report of a kind, or sighting of that name; or NULL. */
json_t *last_attempt_find(const struct last_attempt *last, const char *name);
/* A Python exited by itself, and the verdict shows no error that could be why. */
bool last_attempt_exited_by_itself(const struct last_attempt *last);
bool last_attempt_timed_out(const struct last_attempt *last);
bool last_attempt_finished_training(const struct last_attempt *last);
/* The error was raised in evaluation. */
bool last_attempt_was_evaluating(const struct last_attempt *last);
