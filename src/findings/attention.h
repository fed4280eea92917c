/*
 * Decides which lines of a log are read in full, beyond those that hold a rule's literal. They are
 * read for signs of progress, which tell what the job outlived.
 */
#pragma once

#include "findings/finding.h"
#include "log/scanner.h"

/* What followed the latest repeat of a warning. It need not be read if another repeat comes. */
struct put_off {
    const struct finding *warning;
    int64_t offset, until; /* of `text`, and of the end of what is wanted */
    struct buf text;
};

/* Set the first three; zero the rest. Then call attention_start(). */
struct attention {
    struct scanner *scanner;
    /* Takes a line that was put off. It has no number, and holds no literal. */
    void (*read_late)(void *context, const struct raw_line *line);
    void *context;

    struct put_off put_off[8];
    size_t put_off_count;
    int64_t spent;          /* bytes read in full between the repeats of warnings */
    int64_t watched_before; /* by the scanner, at the last finding */
    int64_t fruitless;      /* lines, read only for a literal, since one of them showed progress */
};

/* At the start of a log or of a part of it, and at each line of a traceback. */
void attention_start(struct attention *attention);
/* Takes an occurrence and its finding, which is NULL where there was no room for one. */
void attention_note_finding(struct attention *attention, const struct finding *seen,
                            const struct finding *finding);
/* Whether what lies between the repeats of a warning goes unread. */
bool attention_puts_off(const struct attention *attention);
/* Whether the line being delivered is worth searching for progress, which is slow. */
bool attention_seeks_progress(struct attention *attention);
/* Says that it showed some. */
void attention_note_progress(struct attention *attention);
/* Is shown every line. */
void attention_pass(struct attention *attention, const struct raw_lines *lines);
void attention_finish(struct attention *attention);
