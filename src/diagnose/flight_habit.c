#include "diagnose/flight_habit.h"

#include "base/text.h"

enum { SHIFT_MAX = 64 };

static const struct flight_call *latest_up_to(const struct flights *flights,
                                              const struct flight *flight, size_t group,
                                              int64_t sequence)
{
    for (size_t i = flight->count; i-- > 0;) {
        const struct flight_call *call = &flight->calls[i];
        if (flights_site(flights, call)->group == group && call->sequence <= sequence)
            return call;
    }
    return NULL;
}

const struct flight_call *flight_find(const struct flights *flights, const struct flight *flight,
                                      size_t group, int64_t sequence)
{
    const struct flight_call *call = latest_up_to(flights, flight, group, sequence);
    return call && call->sequence == sequence ? call : NULL;
}

int64_t flight_latest(const struct flights *flights, const struct flight *flight, size_t group)
{
    const struct flight_call *call = latest_up_to(flights, flight, group, INT64_MAX);
    return call ? call->sequence : 0;
}

const struct flight_call *flight_waits_in(const struct flight *flight)
{
    for (size_t i = 0; i < flight->count; i++) {
        if (flight->calls[i].pending)
            return &flight->calls[i];
    }
    return NULL;
}

/* Where there is no stack, the size is all that tells one place in the code from another. */
static bool same_place(const struct flights *flights, const struct flight_call *first,
                       const struct flight_call *second)
{
    const struct flight_site *a = flights_site(flights, first), *b = flights_site(flights, second);
    return a->group == b->group && a->path == b->path && (a->path || a->amount == b->amount) &&
           text_equal(a->operation, b->operation);
}

enum habit flight_habit(const struct flights *flights, const struct flight *flight,
                        const struct flight_call *call)
{
    enum habit habit = HABIT_NEW;
    for (const struct flight_call *earlier = flight->calls; earlier < call; earlier++) {
        if (!same_place(flights, earlier, call))
            continue;
        if (earlier == flight->calls || !same_place(flights, earlier - 1, call - 1))
            habit = MAX(habit, HABIT_OUT_OF_TURN);
        else if (flights_site(flights, earlier)->amount != flights_site(flights, call)->amount)
            habit = HABIT_NEW_SIZE;
        else
            return HABIT_USUAL;
    }
    return habit;
}

/* A rank's calls in one group, from a number backwards and with none missing. */
struct track {
    const struct flight_call *calls[FLIGHT_CALLS_MAX];
    int64_t count;
};

static void read_track(const struct flights *flights, const struct flight *flight, size_t group,
                       int64_t sequence, struct track *track)
{
    track->count = 0;
    for (size_t i = flight->count; i-- > 0;) {
        const struct flight_call *call = &flight->calls[i];
        if (flights_site(flights, call)->group == group &&
            call->sequence == sequence - track->count)
            track->calls[track->count++] = call;
    }
}

/* Whether `ahead`, from `back` calls ago until now, made the calls that `behind` made `by` later.
 */
static bool runs_ahead(const struct flights *flights, const struct track *ahead,
                       const struct track *behind, int64_t back, int64_t by)
{
    for (int64_t i = back; i >= by; i--) {
        if (!same_place(flights, ahead->calls[i], behind->calls[i - by]))
            return false;
    }
    return true;
}

struct flight_shift flight_find_shift(const struct flights *flights, const struct flight *odd,
                                      const struct flight *usual, size_t group, int64_t sequence)
{
    struct track own, other;
    read_track(flights, odd, group, sequence, &own);
    read_track(flights, usual, group, sequence, &other);
    /* Healthy ranks may call from different lines, so a difference alone shows nothing. */
    for (int64_t back = MIN(own.count, other.count) - 1; back > 0; back--) {
        if (same_place(flights, own.calls[back], other.calls[back]))
            continue;
        for (int64_t by = 1; by <= MIN(back, SHIFT_MAX); by++) {
            bool skipped = runs_ahead(flights, &own, &other, back, by);
            bool added = runs_ahead(flights, &other, &own, back, by);
            /* In a loop of two calls, one left out looks like one added, until the loop ends. */
            if (skipped != added)
                return (struct flight_shift){sequence - back, skipped ? by : -by};
        }
    }
    return (struct flight_shift){0};
}
