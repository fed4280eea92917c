#include "diagnose/parting_words.h"

#include <string.h>

#include "base/text.h"

enum { RANGES_SHOWN = 4, RANGE_LEAST = 4 };

char *parting_word_ranks(const struct rank_set *ranks)
{
    struct buf out = {0};
    size_t told = 0;
    buf_printf(&out, "rank%s", text_plural((int64_t)ranks->count));
    for (int64_t rank = ranks->lowest, ranges = 0; told < ranks->count; rank++) {
        if (!rank_set_has(ranks, rank))
            continue;
        if (ranges++ == RANGES_SHOWN) {
            buf_printf(&out, " and %zu more", ranks->count - told);
            break;
        }
        int64_t length = 1;
        while (rank_set_has(ranks, rank + length))
            length++;
        length = length < RANGE_LEAST ? 1 : length;
        buf_printf(&out, "%s %lld", told ? "," : "", (long long)rank);
        rank += length - 1;
        if (length > 1)
            buf_printf(&out, "-%lld", (long long)rank);
        told += (size_t)length;
    }
    return out.data;
}

static void add_ranks(struct buf *out, const struct rank_set *ranks)
{
    AUTO_FREE char *text = parting_word_ranks(ranks);
    if (!out->length || out->data[out->length - 1] == '\n')
        *text = 'R';
    buf_add_text(out, text);
}

static void add_collective(struct buf *out, const struct flights *flights, size_t group,
                           int64_t sequence)
{
    buf_printf(out, "collective %lld", (long long)sequence);
    if (!flight_group_is_default(&flights->groups.items[group]))
        buf_printf(out, " of group %s", flights->groups.items[group].name);
}

/* A helper such as reduce_mean() is called from many lines, so the one that differs is named. */
static void add_caller(struct buf *out, const struct flight_site *site,
                       const struct flight_site *other)
{
    if (other && (site->line != other->line || !text_equal(site->function, other->function)))
        other = NULL;
    if (!other && *site->part)
        return;
    const char *own = site->callers, *theirs = other ? other->callers : "";
    for (size_t length; (length = strcspn(own, "/"));) {
        if (length != strcspn(theirs, "/") || strncmp(own, theirs, length) != 0) {
            AUTO_FREE char *caller = text_copy_n(own, length);
            /* The script's last line, which calls main(), tells nothing. */
            if (other || !text_ends(caller, "<module>"))
                buf_printf(out, " (called from %s)", caller);
            return;
        }
        own += length + (own[length] == '/');
        theirs += length + (theirs[length] == '/');
    }
}

/* `other` is the call that it is set against, or NULL. */
static void add_call(struct buf *out, const struct flights *flights, const struct flight_call *call,
                     const struct flight_call *other_call)
{
    const struct flight_site *site = flights_site(flights, call);
    const struct flight_site *other = other_call ? flights_site(flights, other_call) : NULL;
    buf_add_text(out, site->operation);
    if (*site->tensor && (!other || (text_equal(site->operation, other->operation) &&
                                     site->amount != other->amount)))
        buf_printf(out, " of %s", site->tensor);
    if (*site->part || *site->library)
        buf_printf(out, " in %s%s", *site->part ? site->part : site->library,
                   *site->part ? "" : "()");
    if (site->line > 0) {
        buf_printf(out, " at %s:%lld", text_basename(site->file), (long long)site->line);
        add_caller(out, site, other);
    }
}

static void add_difference(struct buf *out, const struct flights *flights,
                           const struct parting *parting)
{
    size_t last = parting->party_count - 1;
    buf_add_text(out, "At ");
    add_collective(out, flights, parting->group, parting->sequence);
    for (size_t i = 0; i <= last; i++) {
        const struct party *party = &parting->parties[i];
        buf_add_text(out, i == last ? ", and " : ", ");
        add_ranks(out, &party->ranks);
        if (party->call) {
            buf_add_text(out, " called ");
            add_call(out, flights, party->call, parting->parties[i == last ? 0 : last].call);
        } else {
            buf_add_text(
                out,
                party->flight
                    ? " had reached the end of the program"
                    : " aborted because of a tensor size mismatch, and left no record of the call");
        }
    }
    buf_add_text(out, ".\n");
}

static void add_shift(struct buf *out, const struct flights *flights, const struct parting *parting)
{
    const struct party *odd = parting->parties, *usual = odd + parting->party_count - 1;
    struct flight_shift shift = parting->shift;
    const struct flight_call *own =
        flight_find(flights, odd->flight, parting->group, shift.sequence);
    const struct flight_call *other =
        flight_find(flights, usual->flight, parting->group, shift.sequence);
    bool first_kept = !flight_find(flights, odd->flight, parting->group, shift.sequence - 1) ||
                      !flight_find(flights, usual->flight, parting->group, shift.sequence - 1);
    buf_add_text(out, "At ");
    add_collective(out, flights, parting->group, shift.sequence);
    buf_add_text(out, first_kept && shift.sequence > 1 ? " or before, " : ", ");
    add_ranks(out, &odd->ranks);
    buf_add_text(out, " called ");
    add_call(out, flights, own, other);
    buf_add_text(out, ", and ");
    add_ranks(out, &usual->ranks);
    buf_add_text(out, " called ");
    add_call(out, flights, other, own);
    buf_add_text(out, ".\n");
    add_ranks(out, &odd->ranks);
    buf_printf(out,
               " then stayed %lld call%s %s. From there on, each call was paired with a wrong call "
               "on the other ranks, so do not trust the results after that point.\n",
               (long long)llabs(shift.skipped), text_plural(llabs(shift.skipped)),
               shift.skipped > 0 ? "ahead" : "behind");
}

static void add_waiter(struct buf *out, const struct flights *flights, const struct party *party,
                       const struct party *awaited)
{
    add_ranks(out, &party->ranks);
    buf_add_text(out, party->ranks.count == 1 ? " waits" : " wait");
    if (awaited) {
        buf_add_text(out, " for ");
        add_ranks(out, &awaited->ranks);
    }
    buf_add_text(out, " in ");
    add_collective(out, flights, flights_site(flights, party->call)->group, party->call->sequence);
    buf_add_text(out, ": ");
    add_call(out, flights, party->call, NULL);
    buf_add_text(out, ".\n");
}

static bool is_circle(const struct flights *flights, const struct parting *parting)
{
    const struct flight_call *a = parting->parties[0].call, *b = parting->parties[1].call;
    return a && b && flights_site(flights, a)->group != flights_site(flights, b)->group;
}

char *parting_word(const struct flights *flights, const struct parting *parting)
{
    struct buf out = {0};
    const struct party *parties = parting->parties;
    size_t count = parting->party_count;
    if (!parting_is_mismatch(parting)) {
        add_waiter(&out, flights, &parties[count - 1], NULL);
        if (parting->kind == PARTING_ABSENT) {
            add_ranks(&out, &parties->ranks);
            buf_printf(&out, " ha%s not called it.\n", parties->ranks.count == 1 ? "s" : "ve");
        }
    } else if (parting->kind == PARTING_ABORTED) {
        add_ranks(&out, &parties->ranks);
        buf_add_text(
            &out, " aborted because of a tensor size mismatch, and left no record of the call. The "
                  "other ranks made the same calls as each other, or as in earlier steps.\n");
        add_waiter(&out, flights, &parties[1], NULL);
    } else if (is_circle(flights, parting)) {
        for (size_t i = 0; i < count; i++)
            add_waiter(&out, flights, &parties[i],
                       i + 1 < count || !parting->left_out ? &parties[(i + 1) % count] : NULL);
    } else {
        if (parting->shift.sequence)
            add_shift(&out, flights, parting);
        add_difference(&out, flights, parting);
    }
    if (parting_names_ranks(parting) && parties->flight && *parties->flight->handling)
        buf_printf(&out, "Rank %lld was handling an exception (%s), which may be the reason.\n",
                   (long long)parties->ranks.lowest, parties->flight->handling);
    if (parting->left_out)
        buf_printf(&out, "Ranks that did something else, and are not listed: %zu.\n",
                   parting->left_out);
    if (parting->unseen.count) {
        buf_add_text(&out, "The collectives of ");
        add_ranks(&out, &parting->unseen);
        buf_add_text(&out, " were not seen.\n");
    }
    buf_set_length(&out, out.length - 1);
    return out.data;
}
