#include "diagnose/stacks.h"

#include <string.h>

#include "base/text.h"
#include "log/syntax.h"

enum { GROUPS_SHOWN = 4, RANKS_NAMED = 4 };

/* Processes that are at the same place. */
struct group {
    char *place;
    const json_t *first, *frame;
    VEC(int64_t) ranks;
    int64_t steps;
    bool silent;  /* it is stopped, or gave no stack */
    bool absent;  /* the flight recorders show that the others wait for it */
    bool waiting; /* it is in a call that waits for the other ranks */
};

struct groups {
    struct group *items;
    size_t count, capacity;
};

static const char *field(const json_t *object, const char *key)
{
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

static int64_t rank_of(const json_t *process)
{
    int64_t rank = json_get_count(process, "rank");
    return rank >= 0 ? rank : json_get_count(process, "local_rank");
}

bool stacks_is_users(const json_t *candidate)
{
    struct frame frame = {.line = 1};
    text_store(frame.file, sizeof frame.file, field(candidate, "file"),
               strlen(field(candidate, "file")));
    return frame_is_users(&frame);
}

static const json_t *innermost(const json_t *process, bool users)
{
    const json_t *frames = json_object_get(process, "frames");
    for (size_t i = json_array_size(frames); i-- > 0;) {
        const json_t *candidate = json_array_get(frames, i);
        if (!users || stacks_is_users(candidate))
            return candidate;
    }
    return NULL;
}

bool stacks_waits_for_peers(const json_t *frame)
{
    static const char *const places[] = {"/torch/distributed/", "/torch/nn/parallel/",
                                         "/torch/autograd/", "/deepspeed/comm/", "/horovod/"};
    for (size_t i = 0; i < countof(places); i++) {
        if (strstr(field(frame, "file"), places[i]))
            return true;
    }
    return false;
}

static void add_frame(struct buf *out, const json_t *frame)
{
    buf_printf(out, "%s:%lld in %s", text_basename(field(frame, "file")),
               (long long)json_get_count(frame, "line"), field(frame, "function"));
}

bool stacks_is_loading(const json_t *process)
{
    size_t index;
    const json_t *frame;
    json_array_foreach(json_object_get(process, "frames"), index, frame) {
        if (text_ends(field(frame, "file"), "utils/data/dataloader.py"))
            return true;
    }
    return false;
}

static struct group describe(const json_t *process)
{
    const json_t *last = innermost(process, false);
    const json_t *own = innermost(process, true);
    struct group group = {
        .first = process, .frame = own ? own : last, .steps = json_get_count(process, "steps")};
    struct buf place = {0};
    char state = *field(process, "state");
    group.silent = !last || state == 'T' || state == 't';
    if (state == 'T' || state == 't') {
        buf_add_text(&place, "stopped by a signal or a debugger");
    } else if (!last) {
        buf_add_text(&place, state == 'D'
                                 ? "blocked in the kernel, probably waiting for storage or a driver"
                                 : "its stack could not be read");
    } else {
        buf_add_text(&place, "at ");
        add_frame(&place, group.frame);
        group.waiting = stacks_waits_for_peers(last);
        if (stacks_is_loading(process))
            buf_add_text(&place, ", waiting for its data loader");
        else if (last != group.frame)
            buf_printf(&place, ", inside %s", field(last, "function"));
    }
    group.place = place.data;
    return group;
}

char *stacks_place(const json_t *process)
{
    return describe(process).place;
}

/* How much a process looks like one that trains, and not like a launcher or a helper. */
static int standing(const json_t *process)
{
    if (json_is_true(json_object_get(process, "helper")))
        return 0;
    if (rank_of(process) >= 0 || json_get_count(process, "steps") > 0)
        return 3;
    return innermost(process, true) ? 2 : 1;
}

static void form_groups(const json_t *stacks, const struct rank_set *absent, struct groups *groups)
{
    int wanted = 1;
    size_t index;
    const json_t *process;
    json_array_foreach(stacks, index, process)
        wanted = MAX(wanted, standing(process));
    json_array_foreach(stacks, index, process) {
        if (standing(process) != wanted)
            continue;
        struct group own = describe(process);
        own.absent = rank_set_has(absent, json_get_count(process, "rank"));
        struct group *group = NULL;
        vec_each(known, groups) {
            if (known->absent == own.absent && text_equal(known->place, own.place))
                group = known;
        }
        if (group) {
            free(own.place);
        } else {
            vec_push(groups, own);
            group = &groups->items[groups->count - 1];
        }
        vec_push(&group->ranks, rank_of(process));
    }
}

/*
 * Negative where `a` is the more suspect: absent, then silent, then not waiting for others, then
 * the fewer. On a GPU a rank waits at some later line than its collective, so absence says the
 * most.
 */
static int compare_groups(const void *first, const void *second)
{
    const struct group *a = first;
    const struct group *b = second;
    if (a->absent != b->absent)
        return a->absent ? -1 : 1;
    if (a->silent != b->silent)
        return a->silent ? -1 : 1;
    if (a->waiting != b->waiting)
        return a->waiting ? 1 : -1;
    if (a->ranks.count != b->ranks.count)
        return a->ranks.count < b->ranks.count ? -1 : 1;
    return (a->steps > b->steps) - (a->steps < b->steps);
}

static void add_group(struct buf *out, const struct group *group)
{
    size_t count = group->ranks.count;
    if (count > RANKS_NAMED || group->ranks.items[0] < 0) {
        buf_printf(out, count == 1 ? "The job" : "%zu processes", count);
    } else {
        buf_printf(out, "Rank%s", text_plural((int64_t)count));
        for (size_t i = 0; i < count; i++)
            buf_printf(out, "%s %lld", i ? "," : "", (long long)group->ranks.items[i]);
    }
    buf_printf(out, ": %s.\n", group->place);
}

/* A loader worker that is inside the dataset's code shows what its rank is waiting for. */
static void add_busy_worker(struct buf *out, const json_t *stacks, const json_t *rank)
{
    size_t index;
    const json_t *process;
    json_array_foreach(stacks, index, process) {
        if (json_get_count(process, "parent") != json_get_count(rank, "pid") ||
            !text_equal(field(process, "host"), field(rank, "host")))
            continue;
        bool fetching = false;
        size_t depth;
        const json_t *frame;
        json_array_foreach(json_object_get(process, "frames"), depth, frame)
            fetching |= text_ends(field(frame, "file"), "_utils/fetch.py");
        if (fetching && innermost(process, true)) {
            buf_add_text(out, "Its loader worker: at ");
            add_frame(out, innermost(process, true));
            buf_add_text(out, ".\n");
            return;
        }
    }
}

static void blame(const struct group *group, json_t *sighting)
{
    static const char *const keys[] = {"rank", "local_rank", "pid", "host"};
    for (size_t i = 0; i < countof(keys); i++)
        json_object_set(sighting, keys[i], json_object_get(group->first, keys[i]));
    json_put_count(json_object_get(sighting, "facts"), "culprit", rank_of(group->first));
}

bool stacks_explain(const json_t *stacks, const struct rank_set *absent, json_t *sighting)
{
    struct groups groups = {0};
    form_groups(stacks, absent, &groups);
    if (!groups.count)
        return false;
    qsort(groups.items, groups.count, sizeof *groups.items, compare_groups);
    const struct group *odd = &groups.items[0];
    bool stands_out = groups.count == 1 || compare_groups(odd, odd + 1) < 0;
    /* One place that every rank is at is worth showing, but is no rank's fault. */
    if (stands_out && odd->frame)
        json_object_set_new(sighting, "frame", json_deep_copy(odd->frame));
    if (stands_out && (groups.count > 1 || (odd->ranks.count == 1 && !odd->waiting)))
        blame(odd, sighting);
    else
        json_object_del(sighting, "host");

    if (stacks_is_loading(odd->first))
        json_object_set_new(json_object_get(sighting, "facts"), "waits_for_loader", json_true());

    AUTO_BUF text = {0};
    for (size_t i = 0; i < MIN(groups.count, GROUPS_SHOWN); i++) {
        add_group(&text, &groups.items[i]);
        if (!i && stacks_is_loading(odd->first))
            add_busy_worker(&text, stacks, odd->first);
    }
    if (groups.count > GROUPS_SHOWN)
        buf_printf(&text, "The others are at %zu more places.\n", groups.count - GROUPS_SHOWN);
    buf_set_length(&text, text.length - 1);
    json_put_text(json_object_get(sighting, "facts"), "stacks", text.data);
    bool shown = false;
    vec_each(group, &groups) {
        shown |= group->frame != NULL;
        free(group->place);
        vec_free(&group->ranks);
    }
    vec_free(&groups);
    return shown;
}
