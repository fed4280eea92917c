#include "findings/roster.h"

#include "log/cursor.h"

enum { NO_OWNER = -1, SEVERAL_OWNERS = -2 };

void roster_open(struct roster *roster)
{
    vec_push(&roster->owners, NO_OWNER);
}

void roster_add(struct roster *roster, const struct origin *origin)
{
    rank_set_add(&roster->tasks, origin->task);
    if (origin->rank < 0)
        return;
    rank_set_add(&roster->ranks, origin->rank);
    int64_t *owner = &roster->owners.items[roster->owners.count - 1];
    *owner = *owner == NO_OWNER || *owner == origin->rank ? origin->rank : SEVERAL_OWNERS;
}

void roster_add_all(struct roster *roster, const struct roster *other)
{
    rank_set_add_all(&roster->ranks, &other->ranks);
    rank_set_add_all(&roster->tasks, &other->tasks);
    vec_each(owner, &other->owners)
        vec_push(&roster->owners, *owner);
}

/* The number that `name` has where `model` has its own at `at`; or -1 if they differ elsewhere. */
static int64_t number_in_place(const char *name, const char *model, size_t at)
{
    int64_t number;
    if (strncmp(name, model, at) != 0)
        return -1;
    name += at;
    model += at + strspn(model + at, "0123456789");
    return take_number(&name, &number) && strcmp(name, model) == 0 ? number : -1;
}

/* Where two names first differ, or the start of the number in which they do. */
static size_t first_difference(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    while (at && is_digit(a[at - 1]))
        at--;
    return at;
}

/* Whether the logs `a` and `b` have their own ranks in their names, and differ in nothing else. */
static bool are_named_by_rank(const struct roster *roster, char *const *names, size_t a, size_t b)
{
    size_t at = first_difference(names[a], names[b]);
    const int64_t *owners = roster->owners.items;
    return owners[b] >= 0 && owners[a] != owners[b] &&
           number_in_place(names[a], names[b], at) == owners[a] &&
           number_in_place(names[b], names[a], at) == owners[b];
}

/* How the logs of single ranks are named: as `model` is, with the rank at `at`. */
struct naming {
    const char *model; /* NULL where nothing shows it */
    size_t at;
};

static struct naming naming_from_owners(const struct roster *roster, char *const *names)
{
    /* The first few logs may be the launcher's, or rank 0's own. */
    enum { MODELS_MAX = 8 };
    int tried = 0;
    for (size_t a = 0; a < roster->owners.count && tried < MODELS_MAX; a++) {
        if (roster->owners.items[a] < 0)
            continue;
        tried++;
        for (size_t b = a + 1; b < roster->owners.count; b++) {
            if (are_named_by_rank(roster, names, a, b))
                return (struct naming){names[a], first_difference(names[a], names[b])};
        }
    }
    return (struct naming){0};
}

/* There are as many logs as ranks, numbered from 0. */
static struct naming naming_from_count(char *const *names, size_t count, int64_t world_size)
{
    if (count < 2 || (int64_t)count != world_size)
        return (struct naming){0};
    struct naming naming = {names[0], first_difference(names[0], names[1])};
    for (size_t log = 0; log < count; log++) {
        int64_t number = number_in_place(names[log], naming.model, naming.at);
        if (number < 0 || number >= world_size)
            return (struct naming){0};
    }
    return naming;
}

void roster_read_names(struct roster *roster, char *const *names, int64_t world_size)
{
    struct naming naming = naming_from_owners(roster, names);
    if (!naming.model)
        naming = naming_from_count(names, roster->owners.count, world_size);
    /* A log of another name may be that of many ranks, though only one gives its number there. */
    for (size_t log = 0; log < roster->owners.count; log++) {
        int64_t *owner = &roster->owners.items[log];
        int64_t rank = naming.model ? number_in_place(names[log], naming.model, naming.at) : -1;
        *owner = *owner == NO_OWNER || *owner == rank ? rank : SEVERAL_OWNERS;
        rank_set_add(&roster->ranks, *owner);
    }
}

int64_t roster_owner(const struct roster *roster, size_t log)
{
    return MAX(roster->owners.items[log], NO_OWNER);
}

void roster_free(struct roster *roster)
{
    rank_set_free(&roster->ranks);
    rank_set_free(&roster->tasks);
    vec_free(&roster->owners);
}
