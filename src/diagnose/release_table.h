/* The built-in table of what each release of a package changed. docs/release-table.md has its form.
 */
#pragma once

#include "base/vec.h"

struct release_row {
    const char *key, *kind, *owner, *package, *changes, *successor, *related;
    long heirs; /* the classes that derive from the owner's */
};

/* The rows of one key. */
struct release_rows {
    struct release_row *items;
    size_t count, capacity;
    char *text;
};

#define AUTO_ROWS CLEANUP(release_rows_free) struct release_rows

/* Inflates only the one block that holds the key. */
struct release_rows release_table_find(const char *key);
/* The first row of this kind and owner, or NULL. A NULL owner stands for any. */
const struct release_row *release_rows_get(const struct release_rows *rows, const char *kind,
                                           const char *owner);
void release_rows_free(struct release_rows *rows);

/* Whether the table compares the releases of the package with this import name. */
bool release_table_covers(const char *package);
