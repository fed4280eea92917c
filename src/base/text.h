/* NUL-terminated strings. Whatever returns `char *` returns memory that the caller frees. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <string.h>

#include "base/buf.h"

/* NULL gives NULL. */
char *text_copy(const char *text);
char *text_copy_n(const char *text, size_t length);
char *text_format(const char *format, ...) PRINTF(1);
/* Copies into a fixed array, cutting what does not fit. */
void text_store(char *array, size_t size, const char *text, size_t length);

/* NULL equals only NULL. */
static inline bool text_equal(const char *a, const char *b)
{
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}

static inline bool text_starts(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix)
        text++, prefix++;
    return !*prefix;
}

bool text_ends(const char *text, const char *suffix);
/* The index of `text` among `names`, or -1. */
int text_index(const char *text, const char *const *names, size_t count);
/* Whether one of the pieces of `text` between any of the `separators` is among `names`. */
bool text_has_part(const char *text, const char *separators, const char *const *names,
                   size_t count);
/* What follows the last slash. */
const char *text_basename(const char *path);
/* A whole decimal number with no sign and nothing after it. */
bool text_to_count(const char *text, int64_t *count);
/* The same, with -1 for anything else. */
int64_t text_count_or_unknown(const char *text);
uint64_t text_hash(uint64_t seed, const char *text);
/* "" for one, else "s". */
const char *text_plural(int64_t count);

/* The name likeliest to be what was meant, or NULL when there are none. */
const char *text_nearest(const char *typed, const char *const *names, size_t count);

/*
 * Appends bytes as valid UTF-8 that is safe to show. Invalid bytes become U+FFFD; control and
 * direction-changing characters other than a newline become spaces.
 */
void text_add_printable(struct buf *out, const char *bytes, size_t length);
char *text_printable(const char *text);
/* Columns that valid UTF-8 takes on a terminal, counting wide scripts as two. */
size_t text_width(const char *text, size_t length);
/* How many bytes of valid UTF-8 fit in `width` columns. */
size_t text_fit(const char *text, size_t width);

/* Appends `word` so that a POSIX shell reads it as one literal argument. */
void text_add_quoted(struct buf *out, const char *word);
/* A NULL-terminated argv as a shell command line. */
char *text_command_line(char *const *argv);
