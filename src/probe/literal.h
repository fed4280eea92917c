/*
 * Plain data (numbers, text, lists and dicts) read from a pickle or from JSON. Nothing is run: a
 * pickle that names a class or a function is refused. Jansson's values are too slow and too large
 * for the gigabytes that thousands of ranks dump.
 */
#pragma once

#include <stdint.h>

#include "base/regex.h"
#include "base/vec.h"

enum literal_kind { LITERAL_OTHER, LITERAL_NUMBER, LITERAL_TEXT, LITERAL_LIST, LITERAL_DICT };

/* A value's index. 0 stands for None, a float, and whatever is missing. */
typedef uint32_t literal;

struct literal_value {
    enum literal_kind kind;
    uint32_t
        length; /* of text in bytes, of a list in items; a dict is its keys and values in turn */
    union {
        int64_t number; /* a boolean is 0 or 1 */
        const char *text;
        struct {
            uint32_t first, last;
        };
    };
};

struct literal_cell {
    literal value;
    uint32_t next;
};

/* It borrows text from the bytes that were read. A list may hold itself, so never recurse. */
struct literals {
    VEC(struct literal_value) values;
    VEC(struct literal_cell) cells;
    bool full; /* a limit was reached */
};

#define AUTO_LITERALS CLEANUP(literals_free) struct literals

/* Each reads one document and moves *at past it. Returns 0 for anything but sound, plain data. */
literal literal_read_pickle(struct literals *all, const char **at, const char *end);
literal literal_read_json(struct literals *all, const char **at, const char *end);
void literals_free(struct literals *all);

/* For the readers. Past the limit these set `full`, and add nothing. */
literal literal_new(struct literals *all, struct literal_value value);
void literal_append(struct literals *all, literal list, const literal *items, size_t count);

/* The first cell of a list or a dict; 0 where it is empty, or neither. */
static inline uint32_t literal_first(const struct literals *all, literal list)
{
    return all->values.items[list].kind >= LITERAL_LIST ? all->values.items[list].first : 0;
}

#define literal_each(cell, all, list)                                                              \
    for (uint32_t cell = literal_first(all, list); cell; (cell) = (all)->cells.items[cell].next)

static inline literal literal_at(const struct literals *all, uint32_t cell)
{
    return all->cells.items[cell].value;
}

/* Looks only at a dict's first 64 keys. */
literal literal_get(const struct literals *all, literal dict, const char *key);
/* -1 for any other kind. */
int64_t literal_number(const struct literals *all, literal value);
/* Empty for any other kind, and cut to `most` bytes. */
struct span literal_text(const struct literals *all, literal value, size_t most);
