/*
 * Decides which lines of a log are read in full, beyond those that hold a rule's literal. They are
 * read for signs of progress, which tell what the job outlived.
 */
#pragma once

#include "findings/finding.h"
#include "log/skimmer.h"

/* Set `scanner`, and `read` and `context` of `skipped`; zero the rest. Then call attention_start().
 */
struct attention {
    struct scanner *scanner;
    /* Keeps the last lines that were passed over to save time, and reads them where they matter. */
    struct skimmer skipped;
    int64_t spent;          /* bytes read in full for the sake of repeats */
    int64_t watched_before; /* by the scanner, at the last finding */
    int64_t fruitless;      /* lines, read only for a literal, since one of them showed progress */
    int64_t next_look;      /* the offset of the next short look; 0 while none is owed */
};

/* At the start of a log, or of a part of it. */
void attention_start(struct attention *attention);
/* Takes an occurrence: the `count`th since the job last outlived it, and maybe the log's first. */
void attention_note_finding(struct attention *attention, const struct finding *seen, int64_t count,
                            bool is_new);
/* Takes a line of a traceback. */
void attention_note_traceback(struct attention *attention);
/* Whether the line being delivered is worth searching for progress, which is slow. */
bool attention_seeks_progress(struct attention *attention);
/* Says that it showed some. */
void attention_note_progress(struct attention *attention);
/* Is shown every line. */
void attention_pass(struct attention *attention, const struct raw_lines *lines);
/* Whether a line that `skipped` reads was not read before. */
bool attention_missed(const struct attention *attention, const struct raw_line *line);
void attention_finish(struct attention *attention);
