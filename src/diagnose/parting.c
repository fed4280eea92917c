#include "diagnose/parting.h"

#include "base/text.h"
#include "diagnose/parting_wait.h"

/* Some ranks get this many calls past one that made a peer abort. */
enum { CALLS_PAST_AN_ABORT = 8 };

void parting_free(struct parting *parting)
{
    for (size_t i = 0; i < PARTIES_MAX; i++)
        rank_set_free(&parting->parties[i].ranks);
    rank_set_free(&parting->unseen);
    *parting = (struct parting){0};
}

static bool would_pair(const struct flights *flights, const struct flight_call *first,
                       const struct flight_call *second)
{
    if (!first || !second)
        return first == second;
    const struct flight_site *a = flights_site(flights, first), *b = flights_site(flights, second);
    return text_equal(a->operation, b->operation) &&
           (a->amount == b->amount || !a->amount || !b->amount);
}

static void join_party(const struct flights *flights, struct parting *parting,
                       const struct flight *flight, const struct flight_call *call)
{
    size_t i = 0;
    while (i < parting->party_count && !would_pair(flights, parting->parties[i].call, call))
        i++;
    if (i == PARTIES_MAX) {
        parting->left_out++;
        return;
    }
    if (i == parting->party_count)
        parting->parties[parting->party_count++] =
            (struct party){.flight = flight,
                           .call = call,
                           .habit = call ? flight_habit(flights, flight, call) : HABIT_NO_CALL};
    rank_set_add(&parting->parties[i].ranks, flight->origin.rank);
}

/* The fewer are the odd ones. Between as many, those that did something new are. */
static int compare_parties(const void *first, const void *second)
{
    const struct party *a = first, *b = second;
    if (a->ranks.count != b->ranks.count)
        return a->ranks.count < b->ranks.count ? -1 : 1;
    return (int)a->habit - (int)b->habit;
}

/* Sorts a group's ranks by what they called as one number. */
static struct parting form_parties(const struct flights *flights, size_t group, int64_t sequence,
                                   bool with_finished)
{
    struct parting parting = {.group = group, .sequence = sequence};
    AUTO_RANKS members = parting_members(flights, group);
    for (int64_t rank = members.lowest; members.count && rank <= members.highest; rank++) {
        const struct flight *flight = flights_of(flights, rank);
        if (!rank_set_has(&members, rank))
            continue;
        if (!flight) {
            rank_set_add(&parting.unseen, rank);
            continue;
        }
        const struct flight_call *call = flight_find(flights, flight, group, sequence);
        if (call || (with_finished && flight->finished && !flight_waits_in(flight) &&
                     flight_latest(flights, flight, group) < sequence))
            join_party(flights, &parting, flight, call);
    }
    qsort(parting.parties, parting.party_count, sizeof *parting.parties, compare_parties);
    return parting;
}

static enum parting_kind name_kind(const struct flights *flights, const struct parting *parting)
{
    const struct party *odd = parting->parties, *usual = odd + parting->party_count - 1;
    bool is_rank_0 = odd->ranks.highest == 0;
    if (!compare_parties(odd, usual))
        return PARTING_UNCLEAR;
    if (!odd->call)
        return PARTING_FINISHED;
    if (!usual->call)
        return PARTING_LEFT_OVER;
    if (parting->shift.sequence)
        return parting->shift.skipped > 0 ? PARTING_SKIPPED
               : is_rank_0                ? PARTING_ALONE
                                          : PARTING_OTHER;
    const struct flight_site *own = flights_site(flights, odd->call);
    const struct flight_site *other = flights_site(flights, usual->call);
    bool others_loop = usual->habit >= HABIT_NEW_SIZE;
    bool same_line = own->path ? own->path == other->path : odd->habit == HABIT_NEW;
    if (text_equal(own->operation, other->operation) &&
        (same_line || (others_loop && odd->habit >= HABIT_NEW_SIZE)))
        return PARTING_SIZES;
    if (odd->habit == HABIT_OUT_OF_TURN && others_loop)
        return PARTING_SKIPPED;
    if (odd->habit == HABIT_NEW && is_rank_0)
        return PARTING_ALONE;
    /* What follows a loop stands below it. */
    bool above = own->line < other->line && text_equal(own->file, other->file) &&
                 text_equal(own->function, other->function);
    if (odd->habit == HABIT_NEW && others_loop && !above &&
        (text_equal(own->operation, "barrier") || (*other->part && !*own->part)))
        return PARTING_WENT_ON;
    return odd->habit >= HABIT_NEW_SIZE && usual->habit == HABIT_NEW ? PARTING_STAYED
                                                                     : PARTING_OTHER;
}

/*
 * Only the call that the group waits in counts, unless a rank aborted. A difference that every rank
 * got past did not stop the job, and a later one may come from code that cleans up after an error.
 */
static struct parting find_difference(const struct flights *flights, size_t group, int64_t open,
                                      bool refused)
{
    int64_t reach = refused ? CALLS_PAST_AN_ABORT : 0;
    for (int64_t sequence = MAX(open - reach, 1); sequence <= open + reach; sequence++) {
        struct parting parting = form_parties(flights, group, sequence, sequence == open);
        if (parting.party_count > 1) {
            const struct party *odd = parting.parties, *usual = odd + parting.party_count - 1;
            int64_t shared = odd->call && usual->call ? sequence : sequence - 1;
            parting.shift = flight_find_shift(flights, odd->flight, usual->flight, group, shared);
            parting.kind = name_kind(flights, &parting);
            return parting;
        }
        parting_free(&parting);
    }
    return (struct parting){0};
}

/* The first of its last few calls that is not usual, or NULL. */
static const struct flight_call *find_new_call(const struct flights *flights,
                                               const struct party *party)
{
    const struct flight *flight = party->flight;
    const struct flight_call *found = NULL;
    for (ptrdiff_t back = 0; back < 3 && back <= party->call - flight->calls; back++) {
        if (flight_habit(flights, flight, party->call - back) != HABIT_USUAL)
            found = party->call - back;
    }
    return found;
}

/* The rank that aborts is the one that was sent too much, which need not be the odd one. */
static struct parting explain_abort(const struct flights *flights, size_t group, int64_t open)
{
    struct parting parting = form_parties(flights, group, open, false);
    if (parting.party_count != 1 || parting.unseen.count != 1) {
        parting_free(&parting);
        return parting;
    }
    struct party *rest = parting.parties;
    const struct flight_call *new = rest->ranks.count == 1 ? find_new_call(flights, rest) : NULL;
    struct party lost = {.ranks = parting.unseen};
    parting.unseen = (struct rank_set){0};
    parting.party_count = 2;
    if (!new) {
        parting.kind = PARTING_ABORTED;
        parting.parties[1] = *rest;
        parting.parties[0] = lost;
        return parting;
    }
    bool was_looping =
        new > rest->flight->calls &&flight_habit(flights, rest->flight, new - 1) == HABIT_USUAL;
    parting.kind = !was_looping                                                 ? PARTING_UNCLEAR
                   : flight_habit(flights, rest->flight, new) == HABIT_NEW_SIZE ? PARTING_SIZES
                   : rest->ranks.highest == 0                                   ? PARTING_ALONE
                                                                                : PARTING_OTHER;
    rest->call = new;
    parting.group = flights_site(flights, new)->group;
    parting.sequence = new->sequence;
    parting.parties[1] = lost;
    return parting;
}

/* For each group, the number of the oldest call that some rank has not finished, or 0. */
static int64_t *find_open_calls(const struct flights *flights)
{
    int64_t *open = mem_alloc((flights->groups.count + 1) * sizeof *open);
    vec_each(flight, &flights->ranks) {
        for (size_t i = 0; *flight && i < (*flight)->count; i++) {
            const struct flight_call *call = &(*flight)->calls[i];
            size_t group = flights_site(flights, call)->group;
            if (call->pending && (!open[group] || call->sequence < open[group]))
                open[group] = call->sequence;
        }
    }
    return open;
}

struct parting parting_find(const struct flights *flights, bool refused)
{
    AUTO_FREE int64_t *open = find_open_calls(flights);
    struct parting parting = {0};
    for (size_t group = 0; group < flights->groups.count && !parting.kind; group++) {
        if (open[group] && !flights->groups.items[group].miscounted)
            parting = find_difference(flights, group, open[group], refused);
    }
    for (size_t group = 0; refused && group < flights->groups.count && !parting.kind; group++) {
        if (open[group])
            parting = explain_abort(flights, group, open[group]);
    }
    return parting.kind || refused ? parting : parting_follow_waits(flights, open);
}
