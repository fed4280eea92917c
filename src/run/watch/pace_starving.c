/* docs/status.md explains the thresholds. */
#include "run/watch/pace.h"
#include "run/watch/pace_windows.h"

/*
 * The loader's share of a rank's own time: in each third of what is looked at, and in all of it.
 * The wait for other ranks is left out of that, since they may be waiting for their loaders.
 */
#define STARVED_IN_EACH 0.3
#define STARVED_SHARE 0.4
#define STARVED_OF_STEP 0.25
#define STARVED_WAIT_MIN (15 * MILLISECOND)
#define STARVED_SPAN_MIN (5 * SECOND)
enum { THIRDS = 3, STARVED_STEPS_MIN = 12 };
/* More than it takes to find a straggler, which says more. */
enum { FEW_STARVED_STEPS_MIN = 30 };

/* Sums over some windows. The last two are without what a loaded machine adds. */
struct hunger {
    double steps, span, time, wait, proven, own;
};

static struct hunger add_up(const json_t *rank, size_t from, size_t to)
{
    /* To hand a batch over, a worker must wait for a processor as often as its rank does. */
    double queues = json_integer_value(told(rank, "loader_workers")) > 0 ? 2 : 1;
    struct hunger sum = {0};
    for (size_t back = from; back < to; back++) {
        const json_t *window = window_back(rank, back);
        double steps = steps_of(window), step = json_get_number(window, "step");
        double wait = costly_wait(rank, window);
        double crowded = MIN(queues * json_get_number(window, "queued"), wait);
        sum.steps += steps;
        sum.span += json_get_number(window, "span");
        sum.time += steps * step;
        sum.wait += steps * wait;
        sum.proven += steps * (wait - crowded);
        sum.own += steps * (step - json_get_number(window, "peers") - crowded);
    }
    return sum;
}

/* Workers hand their batches over in bursts, so one window may show no wait at all. */
static bool starves(const json_t *rank, int steps, struct hunger *hunger)
{
    for (size_t count = THIRDS; count <= PACE_WINDOWS && window_back(rank, count - 1); count++) {
        *hunger = add_up(rank, 0, count);
        bool starved = hunger->steps >= steps && hunger->span >= STARVED_SPAN_MIN &&
                       hunger->proven >= STARVED_SHARE * hunger->own &&
                       hunger->wait >= STARVED_OF_STEP * hunger->time &&
                       hunger->proven >= STARVED_WAIT_MIN * hunger->steps;
        for (size_t i = 0; starved && i < THIRDS; i++) {
            struct hunger third = add_up(rank, count * i / THIRDS, count * (i + 1) / THIRDS);
            starved = third.proven >= STARVED_IN_EACH * third.own;
        }
        if (starved)
            return true;
    }
    return false;
}

static json_t *find_starving(const json_t *ranks, int steps, size_t least)
{
    struct hunger all = {0}, own;
    const json_t *example = NULL, *rank;
    size_t index, starving = 0;
    json_array_foreach(ranks, index, rank) {
        if (!starves(rank, steps, &own))
            continue;
        all.steps += own.steps;
        all.time += own.time;
        all.wait += own.wait;
        example = rank;
        starving++;
    }
    if (starving < least)
        return NULL;
    json_t *facts = json_pack("{so so so}", "waiting_percent", percent(all.wait, all.time),
                              "waiting_ms", milliseconds(all.wait / all.steps), "step_ms",
                              milliseconds(all.time / all.steps));
    json_object_set(facts, "loader_workers", told(example, "loader_workers"));
    json_object_set(facts, "cpus", told(example, "cpus"));
    return json_pack("{ss so}", "what", is_on_gpu(example) ? "starved-gpu" : "starved", "facts",
                     facts);
}

json_t *pace_find_starving(const json_t *ranks, bool has_straggler)
{
    json_t *found = find_starving(ranks, STARVED_STEPS_MIN, json_array_size(ranks) / 2 + 1);
    /* Where all loaders are slow, workers may still catch up while their rank waits for the last.
     */
    return found || has_straggler ? found : find_starving(ranks, FEW_STARVED_STEPS_MIN, 1);
}
