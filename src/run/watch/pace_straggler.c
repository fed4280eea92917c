/* docs/status.md explains the thresholds. */
#include "findings/rank_set.h"
#include "run/watch/pace.h"
#include "run/watch/pace_windows.h"

/* A straggler's excess over the usual rank: in each window, and over all of them. */
#define EXCESS_IN_EACH 0.08
#define EXCESS_OF_OWN 0.2
#define EXCESS_OF_STEP 0.08
#define EXCESS_MIN (5 * MILLISECOND)
#define LOST_MIN (0.5 * SECOND)
#define STANDARD_ERRORS 6.0
enum { WARM_UP_STEPS = 5, SLOW_WINDOWS_MIN = 5, SLOW_STEPS_MIN = 20 };
/* N of DDP's timings must lie this many standard errors out, divided by N. */
#define TIMED_ERRORS 100.0
enum { TIMINGS_MIN = 4 };

struct numbers {
    double *items;
    size_t count, capacity;
};

static int compare_numbers(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Of two in the middle it takes the lower, so that of two ranks the faster is the usual one. */
static double take_median(struct numbers *numbers)
{
    if (!numbers->count)
        return 0;
    qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
    double median = numbers->items[(numbers->count - 1) / 2];
    vec_free(numbers);
    return median;
}

/* Means for one step. */
struct lag {
    double usual, excess, loader_excess, step;
};

static json_t *straggler_sighting(const json_t *rank, struct lag lag)
{
    bool loading = lag.loader_excess >= lag.excess / 2;
    json_t *facts =
        json_pack("{sO sO ss so so so}", "slow_rank", json_object_get(rank, "rank"), "slow_host",
                  json_object_get(rank, "host"), "slow_in", loading ? "loading" : "computing",
                  "slower_percent", percent(lag.excess, lag.usual), "slow_ms",
                  milliseconds(lag.usual + lag.excess), "usual_ms", milliseconds(lag.usual));
    json_object_set_new(facts, "lost_percent", percent(MIN(lag.excess, lag.step), lag.step));
    json_object_set(facts, "loader_workers", told(rank, "loader_workers"));
    const char *what = loading           ? "straggler-loading"
                       : is_on_gpu(rank) ? "straggler-on-gpu"
                                         : "straggler-computing";
    return json_pack("{ss sO sO so}", "what", what, "rank", json_object_get(rank, "rank"), "host",
                     json_object_get(rank, "host"), "facts", facts);
}

static bool matters(struct lag lag)
{
    return lag.excess >= MAX(EXCESS_OF_OWN * lag.usual, EXCESS_OF_STEP * lag.step) &&
           lag.excess >= EXCESS_MIN;
}

/* Stages of a pipeline differ by design, and two ranks of one number are of two jobs. */
static bool are_alike(const json_t *ranks)
{
    AUTO_RANKS seen = {0};
    size_t index;
    const json_t *rank;
    json_array_foreach(ranks, index, rank) {
        if (json_get_count(rank, "rank") < 0 || !json_get_text(rank, "host") ||
            json_is_true(told(rank, "pipeline")) || !window_back(rank, 0) ||
            is_on_gpu(rank) != is_on_gpu(json_array_get(ranks, 0)))
            return false;
        rank_set_add(&seen, json_get_count(rank, "rank"));
    }
    return seen.count > 1 && seen.count == json_array_size(ranks);
}

/* Every rank's window around one step, newest first. */
struct rounds {
    const json_t *ranks;
    size_t rank_count, count;
    const json_t **windows;
};

static const json_t *window_in(const struct rounds *rounds, size_t round, size_t rank)
{
    return rounds->windows[round * rounds->rank_count + rank];
}

static const json_t *window_around(const json_t *rank, double step)
{
    const json_t *window;
    for (size_t back = 0; (window = window_back(rank, back)); back++) {
        if (json_get_number(window, "first") < step && step <= json_get_number(window, "last"))
            break;
    }
    return window;
}

static void line_up(struct rounds *rounds)
{
    const json_t *latest = json_array_get(rounds->ranks, 0); /* to send its newest window */
    size_t index;
    const json_t *rank;
    json_array_foreach(rounds->ranks, index, rank) {
        if (json_get_number(window_back(rank, 0), "last") <
            json_get_number(window_back(latest, 0), "last"))
            latest = rank;
    }
    for (; rounds->count < PACE_WINDOWS; rounds->count++) {
        const json_t *guide = window_back(latest, rounds->count);
        double middle = json_get_number(guide, "first") + steps_of(guide) / 2;
        json_array_foreach(rounds->ranks, index, rank) {
            const json_t *window = window_around(rank, middle);
            if (json_get_number(window, "first") < WARM_UP_STEPS)
                return;
            rounds->windows[rounds->count * rounds->rank_count + index] = window;
        }
    }
}

/* A step without the wait for other ranks. On a GPU the host's clock shows only its loading. */
static double own_time(const json_t *rank, const json_t *window)
{
    return costly_wait(rank, window) + (is_on_gpu(rank) ? 0 : json_get_number(window, "work"));
}

/* The median of the other ranks' figures under a key, or of their own times for NULL. */
static double usual(const struct rounds *rounds, size_t round, size_t suspect, const char *key)
{
    struct numbers values = {0};
    for (size_t rank = 0; rank < rounds->rank_count; rank++) {
        const json_t *window = window_in(rounds, round, rank);
        if (rank != suspect)
            vec_push(&values, key ? json_get_number(window, key)
                                  : own_time(json_array_get(rounds->ranks, rank), window));
    }
    return take_median(&values);
}

static size_t find_slowest(const struct rounds *rounds)
{
    size_t slowest = 0;
    double most = 0;
    for (size_t rank = 0; rank < rounds->rank_count; rank++) {
        struct numbers times = {0};
        for (size_t round = 0; round < SLOW_WINDOWS_MIN; round++)
            vec_push(&times,
                     own_time(json_array_get(rounds->ranks, rank), window_in(rounds, round, rank)));
        double time = take_median(&times);
        slowest = time > most ? rank : slowest;
        most = MAX(most, time);
    }
    return slowest;
}

/* How far two ranks that are alike differ by chance in a window, as with batches of many sizes. */
static double chance_difference(const struct rounds *rounds, size_t suspect)
{
    struct numbers work_errors = {0};
    double loader_squares = 0;
    for (size_t round = 0; round < rounds->count; round++) {
        vec_push(&work_errors, usual(rounds, round, suspect, "work_error"));
        /* A slow sample is rare, so a median would not show that every rank meets some. */
        for (size_t rank = 0; rank < rounds->rank_count; rank++) {
            double error = json_get_number(window_in(rounds, round, rank), "loader_error");
            loader_squares += rank == suspect ? 0 : error * error;
        }
    }
    double work_error = take_median(&work_errors);
    double others = (double)(rounds->count * (rounds->rank_count - 1));
    return sqrt(2 * (work_error * work_error + loader_squares / others));
}

static json_t *judge_windows(const struct rounds *rounds)
{
    size_t suspect = find_slowest(rounds);
    const json_t *rank = json_array_get(rounds->ranks, suspect);
    bool gpu = is_on_gpu(rank);
    double chance = chance_difference(rounds, suspect);
    struct lag sum = {0};
    double steps = 0, others_waited = 0, queued = 0, others_queued = 0;
    for (size_t round = 0; round < rounds->count; round++) {
        const json_t *window = window_in(rounds, round, suspect);
        double step = json_get_number(window, "step");
        double loader_excess = costly_wait(rank, window) - usual(rounds, round, suspect, "loader");
        double own = gpu ? step - loader_excess : usual(rounds, round, suspect, NULL);
        double excess = gpu ? loader_excess : own_time(rank, window) - own;
        if (excess < MAX(EXCESS_IN_EACH * own, EXCESS_MIN / 2))
            break;
        sum = (struct lag){sum.usual + own, sum.excess + excess, sum.loader_excess + loader_excess,
                           sum.step + step};
        steps += steps_of(window);
        others_waited += usual(rounds, round, suspect, "peers") - json_get_number(window, "peers");
        queued += json_get_number(window, "queued");
        others_queued += usual(rounds, round, suspect, "queued");

        double count = (double)round + 1;
        struct lag lag = {sum.usual / count, sum.excess / count, sum.loader_excess / count,
                          sum.step / count};
        /* On a loaded machine, some rank is always the one that waits longest for a processor. */
        struct lag proven = lag;
        proven.excess -= MAX(queued - others_queued, 0) / count;
        proven.usual -= MIN(others_queued / count, lag.usual / 2);
        if (count >= SLOW_WINDOWS_MIN && steps >= SLOW_STEPS_MIN && matters(proven) &&
            proven.excess * steps >= LOST_MIN &&
            proven.excess >= STANDARD_ERRORS * chance / sqrt(count) &&
            (gpu || others_waited >= sum.excess / 2))
            return straggler_sighting(rank, lag);
    }
    return NULL;
}

/* What a rank waited for the others in the pass of this number, by DDP's timing; or -1. */
static double ddp_wait(const json_t *rank, const json_t *number)
{
    size_t index;
    const json_t *wait;
    json_array_foreach(told(rank, "ddp_waits"), index, wait) {
        if (json_equal(json_array_get(wait, 0), number))
            return json_number_value(json_array_get(wait, 1));
    }
    return -1;
}

/* Fills in the passes that every rank has timed, newest first, and returns how many they are. */
static size_t find_timed_passes(const json_t *ranks, const json_t *passes[PACE_WINDOWS])
{
    const json_t *waits = told(json_array_get(ranks, 0), "ddp_waits");
    size_t count = 0;
    for (size_t i = json_array_size(waits); i-- > 0 && count < PACE_WINDOWS;) {
        passes[count] = json_array_get(json_array_get(waits, i), 0);
        size_t rank = 0;
        while (ddp_wait(json_array_get(ranks, rank), passes[count]) >= 0)
            rank++;
        count += rank == json_array_size(ranks);
    }
    return count;
}

static size_t find_least_waiting(const json_t *ranks, const json_t *const *passes)
{
    size_t found = 0;
    double least = INFINITY;
    for (size_t rank = 0; rank < json_array_size(ranks); rank++) {
        double waited = 0;
        for (size_t i = 0; i < TIMINGS_MIN; i++)
            waited += ddp_wait(json_array_get(ranks, rank), passes[i]);
        found = waited < least ? rank : found;
        least = MIN(least, waited);
    }
    return found;
}

/* The rank that comes last to an exchange is the one that does not wait in it. */
static json_t *judge_ddp_waits(const struct rounds *rounds)
{
    const json_t *ranks = rounds->ranks, *passes[PACE_WINDOWS];
    size_t timed = find_timed_passes(ranks, passes);
    if (timed < TIMINGS_MIN)
        return NULL;
    size_t suspect = find_least_waiting(ranks, passes);
    const json_t *rank = json_array_get(ranks, suspect), *window = window_in(rounds, 0, suspect);
    struct lag lag = {.step = json_get_number(window, "step"),
                      .loader_excess =
                          json_get_number(window, "loader") - usual(rounds, 0, suspect, "loader")};
    double sum = 0, squares = 0, others_waited = 0;
    for (size_t i = 0; i < timed; i++) {
        struct numbers waits = {0};
        for (size_t other = 0; other < rounds->rank_count; other++) {
            /* Negated, so that of two in the middle the one that waited longer is taken. */
            if (other != suspect)
                vec_push(&waits, -ddp_wait(json_array_get(ranks, other), passes[i]));
        }
        double waited = -take_median(&waits), excess = waited - ddp_wait(rank, passes[i]);
        sum += excess;
        squares += excess * excess;
        others_waited += waited;
        double count = (double)i + 1;
        lag.excess = sum / count;
        lag.usual = lag.step - others_waited / count;
        double error = sqrt(MAX(squares / count - lag.excess * lag.excess, 0) / MAX(count - 1, 1));
        if (count >= TIMINGS_MIN && lag.usual > 0 && matters(lag) &&
            lag.excess >= TIMED_ERRORS / count * error)
            return straggler_sighting(rank, lag);
    }
    return NULL;
}

json_t *pace_find_straggler(const json_t *ranks)
{
    if (!are_alike(ranks))
        return NULL;
    size_t count = json_array_size(ranks);
    AUTO_FREE const json_t **windows = mem_alloc(PACE_WINDOWS * count * sizeof(const json_t *));
    struct rounds rounds = {ranks, count, 0, windows};
    line_up(&rounds);
    if (rounds.count < SLOW_WINDOWS_MIN)
        return NULL;
    json_t *sighting = is_on_gpu(json_array_get(ranks, 0)) ? judge_ddp_waits(&rounds) : NULL;
    return sighting ? sighting : judge_windows(&rounds);
}
