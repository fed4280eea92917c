/*
 * Turns a stream of bytes into the lines of interest: those that hold one of the prefilter's
 * literals, and those in a stretch that is being watched. Nothing else is ever split into lines.
 * What is delivered does not depend on how the bytes were divided among calls.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"
#include "log/prefilter.h"

/* A longer line is delivered as overlapping pieces of this size. */
enum { SCANNER_LINE_MAX = 32 * 1024 };

/* A carriage return also ends a line, though only a newline advances `number`. */
struct raw_line {
    const char *text;
    size_t length;
    int64_t number; /* from 1 */
    int64_t offset;
};

/* One or more whole lines. The break that ends the last is not in `text`. */
struct raw_lines {
    const char *text;
    size_t length;
    char ending;
    int64_t number, next_number; /* of the first line, and of the one after them */
    int64_t offset;
};

/* Set the first four; zero the rest. */
struct scanner {
    struct prefilter *prefilter;
    void (*deliver)(void *context, const struct raw_line *line);
    /* Or NULL. Is shown every line in order, after any delivery; but may miss a very long one. */
    void (*pass)(void *context, const struct raw_lines *lines);
    void *context;

    int64_t offset, newlines; /* of the first byte not yet dealt with */
    int64_t watch_until, later_from, later_until;
    int64_t watched; /* bytes delivered while watching */
    struct buf partial;
    bool cut_a_line, in_long_line;
};

void scanner_feed(struct scanner *scanner, const char *bytes, size_t length);
/* Delivers an unterminated last line. */
void scanner_finish(struct scanner *scanner);
/* Delivers every line that starts before the offset `until`. */
void scanner_watch(struct scanner *scanner, int64_t until);
/* The same for a stretch ahead, replacing the one asked for before. */
void scanner_watch_later(struct scanner *scanner, int64_t from, int64_t until);

int64_t scanner_count_newlines(const char *bytes, size_t length);
/* The first newline or carriage return, or else `end`. */
const char *scanner_line_end(const char *at, const char *end);
