#include "diagnose/parting_wait.h"

#include <assert.h>

#define NO_GROUP SIZE_MAX

struct rank_set parting_members(const struct flights *flights, size_t group)
{
    const struct flight_group *own = &flights->groups.items[group];
    struct rank_set members = {0};
    rank_set_add_all(&members, &own->members);
    /* Some releases list no ranks for the default group. */
    for (size_t rank = 0;
         !own->listed && flight_group_is_default(own) && rank < flights->ranks.count; rank++)
        rank_set_add(&members, (int64_t)rank);
    return members;
}

/* A group's ranks, by where they are when its oldest open call is looked at. */
struct roll {
    struct party waiting;   /* in that call */
    struct party absent;    /* have not made it, and wait in no other */
    struct party elsewhere; /* wait in the group `next` */
    struct rank_set unseen;
    size_t next;
};

#define AUTO_ROLL CLEANUP(roll_free) struct roll

static void roll_free(struct roll *roll)
{
    rank_set_free(&roll->waiting.ranks);
    rank_set_free(&roll->absent.ranks);
    rank_set_free(&roll->elsewhere.ranks);
    rank_set_free(&roll->unseen);
}

static void join(struct party *party, const struct flight *flight, const struct flight_call *call)
{
    if (!party->ranks.count) {
        party->flight = flight;
        party->call = call;
    }
    rank_set_add(&party->ranks, flight->origin.rank);
}

static void place_rank(const struct flights *flights, struct roll *roll,
                       const struct flight *flight, size_t group, int64_t sequence)
{
    const struct flight_call *own = flight_find(flights, flight, group, sequence);
    if (own ? !own->pending : flight_latest(flights, flight, group) > sequence)
        return;
    const struct flight_call *first = flight->busy ? own : flight_waits_in(flight);
    size_t other = first ? flights_site(flights, first)->group : NO_GROUP;
    if (!first) {
        join(&roll->absent, flight, NULL);
    } else if (other == group) {
        join(&roll->waiting, flight, first);
    } else if (roll->next == NO_GROUP || roll->next == other) {
        roll->next = other;
        join(&roll->elsewhere, flight, first);
    }
}

static struct roll call_roll(const struct flights *flights, size_t group, int64_t sequence)
{
    struct roll roll = {.next = NO_GROUP};
    AUTO_RANKS members = parting_members(flights, group);
    for (int64_t rank = members.lowest; members.count && rank <= members.highest; rank++) {
        const struct flight *flight = flights_of(flights, rank);
        if (flight && rank_set_has(&members, rank))
            place_rank(flights, &roll, flight, group, sequence);
        else if (rank_set_has(&members, rank))
            rank_set_add(&roll.unseen, rank);
    }
    return roll;
}

static void take_party(struct parting *parting, struct party *party)
{
    parting->parties[parting->party_count++] = *party;
    party->ranks = (struct rank_set){0};
}

static struct parting tell_of_wait(const struct flights *flights, size_t group, int64_t sequence)
{
    AUTO_ROLL roll = call_roll(flights, group, sequence);
    struct parting parting = {roll.absent.ranks.count ? PARTING_ABSENT : PARTING_TOGETHER, group,
                              sequence, .unseen = roll.unseen};
    roll.unseen = (struct rank_set){0};
    if (roll.absent.ranks.count)
        take_party(&parting, &roll.absent);
    if (roll.waiting.ranks.count)
        take_party(&parting, &roll.waiting);
    return parting;
}

static int compare_in_circle(const struct party *a, const struct party *b)
{
    if ((a->habit >= HABIT_NEW_SIZE) != (b->habit >= HABIT_NEW_SIZE))
        return a->habit >= HABIT_NEW_SIZE ? 1 : -1;
    return (a->ranks.count > b->ranks.count) - (a->ranks.count < b->ranks.count);
}

/* Each party waits for the one after it, and the last for the first. */
static struct parting tell_of_circle(const struct flights *flights, const int64_t *open,
                                     size_t start)
{
    struct party circle[PARTIES_MAX];
    size_t count = 0, odd = 0, ties = 0, left_out = 0;
    size_t group = start;
    do {
        AUTO_ROLL roll = call_roll(flights, group, open[group]);
        group = roll.next;
        if (count == PARTIES_MAX) {
            left_out += roll.elsewhere.ranks.count;
            continue;
        }
        circle[count] = roll.elsewhere;
        roll.elsewhere.ranks = (struct rank_set){0};
        circle[count].habit = flight_habit(flights, circle[count].flight, circle[count].call);
        int order = count ? compare_in_circle(&circle[count], &circle[odd]) : -1;
        ties = order < 0 ? 0 : ties + !order;
        odd = order < 0 ? count : odd;
        count++;
    } while (group != start);
    assert(circle[odd].call); /* It is what put its group in the circle. */
    struct parting parting = {ties || left_out ? PARTING_UNCLEAR : PARTING_CIRCLE,
                              flights_site(flights, circle[odd].call)->group,
                              circle[odd].call->sequence, .left_out = left_out};
    for (size_t i = 0; i < count; i++)
        take_party(&parting, &circle[(odd + i) % count]);
    return parting;
}

/* A group from which `next` leads back to itself, or NO_GROUP. */
static size_t find_circle(const size_t *next, size_t count)
{
    AUTO_FREE size_t *reached_from = mem_alloc((count + 1) * sizeof *reached_from);
    for (size_t start = 0; start < count; start++) {
        size_t group = start;
        for (; group != NO_GROUP && !reached_from[group]; group = next[group])
            reached_from[group] = start + 1;
        if (group != NO_GROUP && reached_from[group] == start + 1)
            return group;
    }
    return NO_GROUP;
}

struct parting parting_follow_waits(const struct flights *flights, const int64_t *open)
{
    size_t count = flights->groups.count, last_wait = NO_GROUP;
    AUTO_FREE size_t *next = mem_alloc((count + 1) * sizeof *next);
    bool all_known = true;
    for (size_t group = 0; group < count; group++) {
        next[group] = NO_GROUP;
        if (!open[group])
            continue;
        AUTO_ROLL roll = call_roll(flights, group, open[group]);
        bool counted = !flights->groups.items[group].miscounted;
        /* A rank that is stuck explains every wait, even those that look like a circle. */
        if (counted && roll.absent.ranks.count && roll.waiting.ranks.count)
            return tell_of_wait(flights, group, open[group]);
        all_known &= counted && !roll.unseen.count && !roll.absent.ranks.count;
        next[group] = roll.next;
        if (counted && roll.next == NO_GROUP && roll.waiting.ranks.count &&
            (last_wait == NO_GROUP || roll.unseen.count))
            last_wait = group;
    }
    size_t circle = all_known ? find_circle(next, count) : NO_GROUP;
    if (circle != NO_GROUP)
        return tell_of_circle(flights, open, circle);
    return last_wait == NO_GROUP ? (struct parting){0}
                                 : tell_of_wait(flights, last_wait, open[last_wait]);
}
