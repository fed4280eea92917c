/* What a rank's earlier collectives say about one of its calls. Training repeats itself. */
#pragma once

#include "diagnose/flights.h"

/* From the most surprising to the least. */
enum habit {
    HABIT_NEW,         /* it had never called from there */
    HABIT_NO_CALL,     /* it has finished, and calls nothing */
    HABIT_OUT_OF_TURN, /* it had, but never after the call that came before this one */
    HABIT_NEW_SIZE,
    HABIT_USUAL,
};

/* A rank's call with this number in a group, or NULL. */
const struct flight_call *flight_find(const struct flights *flights, const struct flight *flight,
                                      size_t group, int64_t sequence);
/* The number of its latest call in a group, or 0. */
int64_t flight_latest(const struct flights *flights, const struct flight *flight, size_t group);
/* Its oldest call that has not finished, or NULL. */
const struct flight_call *flight_waits_in(const struct flight *flight);
enum habit flight_habit(const struct flights *flights, const struct flight *flight,
                        const struct flight_call *call);

/* Calls of the same kind and size pair up whatever their line, so ranks can part long before. */
struct flight_shift {
    int64_t sequence; /* where they parted; 0 where that is not shown */
    int64_t skipped;  /* how many calls the odd rank left out; below 0 for those that it added */
};

/* Whether the calls of `odd` before `sequence` are those of `usual`, moved by some places. */
struct flight_shift flight_find_shift(const struct flights *flights, const struct flight *odd,
                                      const struct flight *usual, size_t group, int64_t sequence);
