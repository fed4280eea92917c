#include "diagnose/flights.h"

#include <string.h>

#include "base/text.h"
#include "findings/evidence.h"
#include "log/cursor.h"

/* Of all ranks together. */
enum { CALLS_MAX = 1 << 25, SITES_MAX = 1 << 17, GROUPS_MAX = 1 << 14, SITE_BYTES_MAX = 4096 };

static void add_members(struct rank_set *members, const char *ranges)
{
    int64_t first, last;
    for (const char *at = ranges ? ranges : ""; take_number(&at, &first); take(&at, " ")) {
        if (!take(&at, "-") || !take_number(&at, &last))
            last = first;
        for (int64_t rank = first; rank <= last && rank < RANK_SET_MAX; rank++)
            rank_set_add(members, rank);
        if (members->count == RANK_SET_MAX)
            return;
    }
}

static void add_groups(struct flights *flights, int64_t rank, json_t *groups)
{
    const char *key;
    const json_t *given;
    json_object_foreach(groups, key, given) {
        int64_t index = json_get_count(flights->group_index, key);
        const char *name = json_get_text(given, "name");
        if (index < 0 && (!name || flights->groups.count == GROUPS_MAX))
            continue;
        if (index < 0) {
            struct flight_group group = {.name = text_copy(name)};
            add_members(&group.members, json_get_text(given, "ranks"));
            group.listed = group.members.count;
            index = (int64_t)flights->groups.count;
            json_put_count(flights->group_index, key, index);
            vec_push(&flights->groups, group);
        }
        struct flight_group *group = &flights->groups.items[index];
        group->miscounted |= json_is_true(json_object_get(given, "miscounted"));
        rank_set_add(&group->members, rank);
    }
}

static const char *next_field(char **rest)
{
    return *rest ? strsep(rest, "\t") : "";
}

/* Its index, or -1. */
static int64_t add_site(struct flights *flights, const char *text)
{
    int64_t index = text ? json_get_count(flights->site_index, text) : -1;
    if (index >= 0 || !text || flights->sites.count == SITES_MAX || strlen(text) > SITE_BYTES_MAX)
        return index;
    struct flight_site site = {.fields = text_copy(text)};
    char *rest = site.fields;
    int64_t group = json_get_count(flights->group_index, next_field(&rest));
    if (group < 0) {
        free(site.fields);
        return -1;
    }
    site.group = (size_t)group;
    site.operation = next_field(&rest);
    site.amount = strtoull(next_field(&rest), NULL, 16);
    site.path = strtoull(next_field(&rest), NULL, 16);
    site.tensor = next_field(&rest);
    site.part = next_field(&rest);
    site.library = next_field(&rest);
    site.file = next_field(&rest);
    site.line = strtoll(next_field(&rest), NULL, 10);
    site.function = next_field(&rest);
    site.callers = next_field(&rest);
    json_put_count(flights->site_index, text, (int64_t)flights->sites.count);
    vec_push(&flights->sites, site);
    return (int64_t)flights->sites.count - 1;
}

static bool read_calls(struct flights *flights, const json_t *summary, struct flight *flight)
{
    const json_t *given = json_object_get(summary, "sites");
    const char *at = json_get_text(summary, "calls");
    size_t count = json_array_size(given);
    if (!at || count > FLIGHT_SITES_MAX)
        return false;
    int64_t sites[FLIGHT_SITES_MAX];
    for (size_t i = 0; i < count; i++) {
        if ((sites[i] = add_site(flights, json_string_value(json_array_get(given, i)))) < 0)
            return false;
    }
    AUTO_FREE int32_t *latest = mem_alloc((flights->groups.count + 1) * sizeof *latest);
    struct flight_call calls[FLIGHT_CALLS_MAX];
    for (int64_t site; take_number(&at, &site); take(&at, " ")) {
        if (site >= (int64_t)count || flight->count == FLIGHT_CALLS_MAX)
            return false;
        int32_t *last = &latest[flights->sites.items[sites[site]].group];
        int64_t sequence = (int64_t)*last + 1;
        if ((take(&at, "@") && !take_number(&at, &sequence)) || sequence <= *last ||
            sequence > FLIGHT_SEQUENCE_MAX)
            return false;
        *last = (int32_t)sequence;
        calls[flight->count++] =
            (struct flight_call){(uint32_t)sites[site], (uint32_t)sequence, take(&at, "?")};
    }
    flight->calls = mem_alloc((flight->count + 1) * sizeof *calls);
    memcpy(flight->calls, calls, flight->count * sizeof *calls);
    return true;
}

struct flight *flights_add(struct flights *flights, int64_t rank, const json_t *summary)
{
    if (rank < 0 || rank >= RANK_SET_MAX || flights->call_count > CALLS_MAX)
        return NULL;
    if (!flights->site_index) {
        flights->site_index = json_object();
        flights->group_index = json_object();
    }
    add_groups(flights, rank, json_object_get(summary, "groups"));
    AUTO_FREE struct flight *flight = mem_alloc(sizeof *flight);
    if (!read_calls(flights, summary, flight))
        return NULL;
    flight->origin = evidence_origin_of(summary);
    flight->origin.rank = rank;
    flight->first_ns = json_get_count(summary, "first_ns");
    flight->last_ns = json_get_count(summary, "last_ns");
    flights_drop(flights, rank);
    while ((int64_t)flights->ranks.count <= rank)
        vec_push(&flights->ranks, NULL);
    flights->count++;
    flights->call_count += flight->count;
    return flights->ranks.items[rank] = steal(flight);
}

struct flight *flights_of(const struct flights *flights, int64_t rank)
{
    return rank >= 0 && rank < (int64_t)flights->ranks.count ? flights->ranks.items[rank] : NULL;
}

void flights_drop(struct flights *flights, int64_t rank)
{
    struct flight *flight = flights_of(flights, rank);
    if (!flight)
        return;
    flights->count--;
    flights->call_count -= flight->count;
    free(flight->calls);
    free(steal(flights->ranks.items[rank]));
}

void flights_free(struct flights *flights)
{
    for (size_t rank = 0; rank < flights->ranks.count; rank++)
        flights_drop(flights, (int64_t)rank);
    vec_each(site, &flights->sites)
        free(site->fields);
    vec_each(group, &flights->groups) {
        free(group->name);
        rank_set_free(&group->members);
    }
    vec_free(&flights->ranks);
    vec_free(&flights->sites);
    vec_free(&flights->groups);
    json_decref(steal(flights->site_index));
    json_decref(steal(flights->group_index));
}

bool flight_group_is_default(const struct flight_group *group)
{
    return text_equal(group->name, "default_pg") || text_equal(group->name, "0");
}
