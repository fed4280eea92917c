/*
 * The latest collectives of every rank, from their flight recorders. Ranks share what they have in
 * common, so a call costs 8 bytes.
 *
 * One rank's summary is a JSON object:
 *   "groups"  by key: its "name", its "ranks" as "0-3 8", and whether it is "miscounted"
 *   "sites"   each a kind of call, as the texts of `struct flight_site` with tabs between them
 *   "calls"   oldest first, as "0@17 1 0?": the index of a site; the call's number in its group,
 *             unless that is one more than the last; and "?" where it has not finished
 *   "first_ns", "last_ns"   when the first and the last of them were made
 * It may also have "rank", "local_rank", "pid" and "host".
 */
#pragma once

#include "base/json.h"
#include "findings/rank_set.h"
#include "log/origin.h"

/* Of one rank. Past these, its older calls are left out. */
enum { FLIGHT_CALLS_MAX = 2000, FLIGHT_SITES_MAX = 256, FLIGHT_GROUPS_MAX = 128 };
#define FLIGHT_SEQUENCE_MAX INT32_MAX

struct flight_site {
    char *fields; /* owns the texts */
    size_t group;
    const char *operation;
    uint64_t amount; /* a hash of the size and type, or 0 where ranks may differ in these */
    uint64_t path;   /* a hash of the stack, or 0 where there is none */
    const char *tensor;
    const char *part;    /* of a training step, such as "the backward pass" */
    const char *library; /* the function that the user called, where that is not PyTorch's */
    const char *file;    /* the user's innermost frame */
    int64_t line;
    const char *function;
    const char *callers; /* the user's next frames, as "a.py:3 in f/b.py:9 in g" */
};

struct flight_call {
    uint32_t site;
    uint32_t sequence : 31, pending : 1;
};

struct flight {
    struct origin origin;
    struct flight_call *calls; /* oldest first */
    size_t count;
    int64_t first_ns, last_ns;
    char handling[64]; /* the type of the error that it was handling at a stall, or "" */
    bool finished;     /* it had reached the end of its program, with no error */
    bool calm;         /* it is known to have been handling no error */
    bool busy;         /* its stack shows that it does not wait for other ranks */
};

struct flight_group {
    char *name;
    struct rank_set members;
    bool listed; /* a dump gave its members */
    bool miscounted;
};

/* A zeroed one is empty. */
struct flights {
    VEC(struct flight *) ranks; /* NULL for one with no record */
    VEC(struct flight_site) sites;
    VEC(struct flight_group) groups;
    json_t *site_index, *group_index;
    size_t count, call_count;
};

#define AUTO_FLIGHTS CLEANUP(flights_free) struct flights

/* Replaces that rank's flight. NULL where the summary is unsound, or a limit has been reached. */
struct flight *flights_add(struct flights *flights, int64_t rank, const json_t *summary);
/* NULL where that rank has none. */
struct flight *flights_of(const struct flights *flights, int64_t rank);
void flights_drop(struct flights *flights, int64_t rank);
void flights_free(struct flights *flights);

bool flight_group_is_default(const struct flight_group *group);

static inline const struct flight_site *flights_site(const struct flights *flights,
                                                     const struct flight_call *call)
{
    return &flights->sites.items[call->site];
}
