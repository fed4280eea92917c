/*
 * Picks the lines to read of a log that may be too long to read in full: all of them at first, and
 * then a few at each of ever longer strides. It keeps the last of those that it passed over, so
 * that it can go back for them. What is read does not depend on how the lines were divided among
 * calls.
 */
#pragma once

#include "log/scanner.h"

/* Set the first four; zero the rest. */
struct skimmer {
    /* Returns whether the line had what is looked for. */
    bool (*read)(void *context, const struct raw_line *line);
    void *context;
    int64_t start_finds; /* after which it begins to pass over lines */
    int64_t stride_max;  /* 0 for no limit */

    bool holding;       /* the reader sets this while it needs the next line too */
    int64_t read_bytes; /* before the line being read */

    bool strides;                     /* the start, which is read in full, is over */
    int64_t visit_start, visit_finds; /* of the stretch being read, or of the next */
    int64_t misses;                   /* visits in a row that found nothing */
    struct buf tail;                  /* what was passed over since the last visit; only its end */
    int64_t tail_end, tail_end_line;
};

void skimmer_pass(struct skimmer *skimmer, const struct raw_lines *lines);
/* Reads the last lines that were passed over, and begins a visit at the next, at `offset`. */
void skimmer_catch_up(struct skimmer *skimmer, int64_t offset);
void skimmer_free(struct skimmer *skimmer);

/* Whether the text holds these three small letters, or the same in capitals. It is quick. */
bool skimmer_holds(const char *text, size_t length, const char letters[static 3]);
