/*
 * Puts Lightning's RichProgressBar back on one line. It is a table, whose last column wraps:
 *
 *     Epoch 5/5  ━━━━━━ 12/12 0:00:03 • 0:00:00 3.91it/s v_num: 0.000 train/loss:
 *                                                        0.520
 */
#pragma once

#include "base/buf.h"
#include "findings/moment.h"
#include "log/origin.h"

/* Zero it. */
struct rich_bar {
    struct buf text; /* empty where no bar has begun */
    size_t indent;   /* the bytes of the prefix before it */
    size_t column;   /* at which its metrics begin, in characters */
    bool redrawn;    /* it is on a terminal, which shows it at each step and not only at its end */
    int64_t line, offset;
    struct origin origin;
};

/* Each takes a `line` with no colours, and its `text` after the prefix and the spaces. */

/* Returns whether the line is the first of a bar, and then sets the first three fields. */
bool rich_bar_begin(struct rich_bar *bar, const char *line, const char *text);
/* Returns whether the line belongs to the bar that has begun. */
bool rich_bar_extend(struct rich_bar *bar, const char *line, const char *text);
