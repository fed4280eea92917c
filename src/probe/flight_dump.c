#include "probe/flight_dump.h"

#include <string.h>

#include "base/text.h"
#include "diagnose/flights.h"
#include "log/cursor.h"
#include "probe/flight_entry.h"

enum { DUMPS_MAX = 16, NAME_BYTES = 128, CONFIGS_MAX = 4096, MEMBERS_BYTES = 1 << 20 };
/* A call that this many later ones of its group have overtaken is not what a rank waits in. */
enum { OVERTAKEN = 8 };
#define PICKLE_START '\x80'

struct entry {
    literal value, config;
    int64_t time, sequence;
    size_t order, group, site;
    bool pending;
};

struct group {
    uint64_t hash;
    char *key;
    int64_t sequence; /* of the latest call that was looked at */
    int completed;
    bool paired, coalesced, over;
    bool waits_in_first, is_in_doubt;
};

struct summary {
    struct flight_entries source;
    VEC(struct entry) entries; /* oldest first */
    VEC(struct group) groups;
    VEC(uint64_t) site_hashes;
    json_t *json;
    bool any_completed;
};

static void summary_free(struct summary *summary)
{
    literals_free(&summary->source.all);
    free(summary->source.frame_hashes);
    vec_each(group, &summary->groups)
        free(group->key);
    vec_free(&summary->entries);
    vec_free(&summary->groups);
    vec_free(&summary->site_hashes);
    json_decref(summary->json);
}

static bool holds(const char *start, size_t length, const char *word)
{
    return memmem(start, length, word, strlen(word));
}

bool flight_dump_detect(const char *start, size_t length)
{
    static const char *const first_keys[] = {"comm_lib_version\"", "entries\"",      "version\"",
                                             "nccl_comm_state\"",  "nccl_version\"", "pg_config\""};
    if (!holds(start, length, "pg_config") && !holds(start, length, "collective_seq_id"))
        return false;
    char head[64];
    text_store(head, sizeof head, start, length);
    const char *at = head + strspn(head, "{ \t\r\n");
    return *start == PICKLE_START ||
           (*start == '{' && take(&at, "\"") && take_any(&at, first_keys, countof(first_keys)));
}

static int64_t number_of(const struct literals *all, literal dict, const char *key)
{
    return literal_number(all, literal_get(all, dict, key));
}

static bool is_completed(const struct literals *all, literal entry)
{
    struct span state = literal_text(all, literal_get(all, entry, "state"), NAME_BYTES);
    return holds(state.start, state.length, "completed");
}

/* Returns whether the dump shows that its recorder was on. */
static bool take_entries(struct summary *summary, literal dump)
{
    const struct literals *all = &summary->source.all;
    literal entries = literal_get(all, dump, "entries"),
            config = literal_get(all, dump, "pg_config");
    size_t left = all->values.items[entries].length;
    literal_each(cell, all, entries)
    {
        literal entry = literal_at(all, cell);
        if (left-- > FLIGHT_CALLS_MAX)
            continue;
        summary->any_completed = summary->any_completed || is_completed(all, entry);
        vec_push(&summary->entries,
                 (struct entry){entry, config, number_of(all, entry, "time_created_ns"),
                                number_of(all, entry, "collective_seq_id"),
                                .order = summary->entries.count});
    }
    return literal_first(all, entries) || literal_first(all, config);
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : (a->order > b->order) - (a->order < b->order);
}

/* "[0, 1, 2, 8]" becomes "0-2 8". */
static void add_ranges(struct buf *out, struct span list)
{
    AUTO_FREE char *text = text_copy_n(list.start, list.length);
    int64_t first = -1, last = -2;
    for (const char *at = text;;) {
        int64_t rank = -2;
        at += strspn(at, "[, ");
        bool more = take_number(&at, &rank);
        if (more && rank - 1 == last) {
            last = rank;
            continue;
        }
        if (first >= 0)
            buf_printf(out, last > first ? "%s%lld-%lld" : "%s%lld", out->length ? " " : "",
                       (long long)first, (long long)last);
        if (!more)
            return;
        first = last = rank;
    }
}

static struct span members_of(const struct literals *all, literal config, struct span name)
{
    int count = 0;
    literal_each(cell, all, config)
    {
        literal group = literal_at(all, cell);
        struct span own = literal_text(all, literal_get(all, group, "name"), NAME_BYTES);
        if (own.length == name.length && !memcmp(own.start, name.start, name.length))
            return literal_text(all, literal_get(all, group, "ranks"), MEMBERS_BYTES);
        if (++count == CONFIGS_MAX)
            break;
    }
    return (struct span){"", 0};
}

/* Each backend of a group counts its own collectives. Returns false past the limit. */
static bool find_group(struct summary *summary, struct entry *entry)
{
    const struct literals *all = &summary->source.all;
    struct span operation, backend = flight_entry_backend(all, entry->value, &operation);
    uint32_t cell = literal_first(all, literal_get(all, entry->value, "process_group"));
    struct span name = literal_text(all, literal_at(all, cell), NAME_BYTES);
    uint64_t hash = flight_hash(flight_hash(0, backend), name);
    for (entry->group = 0; entry->group < summary->groups.count; entry->group++) {
        if (summary->groups.items[entry->group].hash == hash)
            return true;
    }
    if (summary->groups.count == FLIGHT_GROUPS_MAX)
        return false;
    struct span members = members_of(all, entry->config, name);
    struct span purpose =
        literal_text(all, literal_at(all, all->cells.items[cell].next), NAME_BYTES);
    bool unnamed = !purpose.length || holds(purpose.start, purpose.length, "undefined");
    AUTO_BUF ranges = {0};
    AUTO_BUF title = {0};
    add_ranges(&ranges, members);
    flight_add_text(&title, unnamed ? name : purpose);
    char *key = text_format("%llx", (unsigned long long)flight_hash(hash, members));
    json_object_set_new(json_object_get(summary->json, "groups"), key,
                        json_pack("{ss ss}", "name", buf_text(&title), "ranks", buf_text(&ranges)));
    vec_push(&summary->groups, (struct group){hash, key, .sequence = INT64_MAX});
    return true;
}

static bool find_site(struct summary *summary, struct entry *entry)
{
    const struct group *group = &summary->groups.items[entry->group];
    uint64_t hash = flight_entry_hash(&summary->source, entry->value) ^ group->hash;
    for (entry->site = 0; entry->site < summary->site_hashes.count; entry->site++) {
        if (summary->site_hashes.items[entry->site] == hash)
            return true;
    }
    if (summary->site_hashes.count == FLIGHT_SITES_MAX)
        return false;
    AUTO_BUF site = {0};
    buf_add_text(&site, group->key);
    flight_entry_add_site(&summary->source, entry->value, &site);
    json_array_append_new(json_object_get(summary->json, "sites"), json_string(site.data));
    vec_push(&summary->site_hashes, hash);
    return true;
}

/* Some backends never say "completed", and only retire a call. NCCL also retires one that failed.
 */
static bool is_pending(const struct summary *summary, struct group *group, literal entry)
{
    const struct literals *all = &summary->source.all;
    if (is_completed(all, entry)) {
        group->completed++;
        return false;
    }
    return number_of(all, entry, "retired") == 1 ? summary->any_completed && !group->completed
                                                 : group->completed < OVERTAKEN;
}

static bool has_ended(const struct literals *all, literal entry)
{
    return is_completed(all, entry) || number_of(all, entry, "retired") == 1;
}

/* Goes from the newest to the oldest, and sets the sequence of those that are left out to 0. */
static void choose_calls(struct summary *summary)
{
    const struct literals *all = &summary->source.all;
    size_t kept = 0;
    bool room = true;
    for (size_t i = summary->entries.count; i-- > 0;) {
        struct entry *entry = &summary->entries.items[i];
        int64_t sequence = entry->sequence;
        entry->sequence = 0;
        if (!(room = room && kept < FLIGHT_CALLS_MAX && find_group(summary, entry)))
            continue;
        struct group *group = &summary->groups.items[entry->group];
        struct span operation;
        flight_entry_backend(all, entry->value, &operation);
        bool paired = number_of(all, entry->value, "is_p2p") == 1;
        group->paired |= paired;
        group->coalesced |= !paired && operation.length == strlen("coalesced") &&
                            holds(operation.start, operation.length, "coalesced");
        /* A group that was made again counts from 1. The parts of a coalesced call share a number.
         */
        group->over |= !paired && sequence > group->sequence;
        /* A rank that has made no call in the new group still shows the old one's numbers. */
        group->is_in_doubt |= !paired && group->waits_in_first && has_ended(all, entry->value);
        if (paired || group->over || sequence == group->sequence || sequence <= 0 ||
            sequence > FLIGHT_SEQUENCE_MAX || !(room = find_site(summary, entry)))
            continue;
        entry->sequence = group->sequence = sequence;
        entry->pending = is_pending(summary, group, entry->value);
        group->waits_in_first = entry->pending && sequence == 1;
        kept++;
    }
}

static void put_calls(struct summary *summary)
{
    AUTO_BUF calls = {0};
    vec_each(group, &summary->groups) {
        group->sequence = 0;
        /* Older NCCL backends count a batch of sends as a collective, on its own ranks only. */
        if ((group->paired && group->coalesced) || group->is_in_doubt)
            json_object_set_new(
                json_object_get(json_object_get(summary->json, "groups"), group->key), "miscounted",
                json_true());
    }
    vec_each(entry, &summary->entries) {
        if (!entry->sequence)
            continue;
        struct group *group = &summary->groups.items[entry->group];
        buf_printf(&calls, calls.length ? " %zu" : "%zu", entry->site);
        if (entry->sequence != group->sequence + 1)
            buf_printf(&calls, "@%lld", (long long)entry->sequence);
        if (entry->pending)
            buf_add_char(&calls, '?');
        group->sequence = entry->sequence;
    }
    json_object_set_new(summary->json, "calls", json_string(buf_text(&calls)));
    if (summary->entries.count) {
        json_put_count(summary->json, "first_ns", summary->entries.items[0].time);
        json_put_count(summary->json, "last_ns",
                       summary->entries.items[summary->entries.count - 1].time);
    }
}

static bool read_dumps(struct summary *summary, const char *at, const char *end,
                       struct error *error)
{
    struct literals *all = &summary->source.all;
    bool was_on = false;
    int count = 0, with_entries = 0;
    if (at == end || end - at > FLIGHT_DUMP_MAX)
        return error_set(error, "it is empty, or larger than %d MiB", FLIGHT_DUMP_MAX >> 20);
    do {
        literal dump = *at == PICKLE_START ? literal_read_pickle(all, &at, end)
                                           : literal_read_json(all, &at, end);
        if (!dump)
            return error_set(error, all->full ? "it holds too many values"
                                              : "it is cut short, or holds more than plain data");
        size_t before = summary->entries.count;
        was_on |= take_entries(summary, dump);
        with_entries += summary->entries.count > before;
    } while (at < end && *at == PICKLE_START && ++count < DUMPS_MAX);
    if (with_entries > 1)
        qsort(summary->entries.items, summary->entries.count, sizeof(struct entry),
              compare_entries);
    return was_on ||
           error_set(error, "its recorder was off; set TORCH_NCCL_TRACE_BUFFER_SIZE=2000");
}

json_t *flight_dump_summarize(const char *bytes, size_t length, struct error *error)
{
    CLEANUP(summary_free) struct summary summary = {0};
    if (!read_dumps(&summary, bytes, bytes + length, error))
        return NULL;
    summary.source.frame_hashes = mem_alloc(summary.source.all.values.count * sizeof(uint64_t));
    summary.json = json_pack("{s{} s[]}", "groups", "sites");
    choose_calls(&summary);
    put_calls(&summary);
    return steal(summary.json);
}
