/* Assembles the tracebacks of one process from its lines. */
#pragma once

#include "log/chain.h"

/* A line, or the part of one that stands for itself. */
struct segment {
    const char *text; /* without leading space */
    size_t indent;
    struct place place;
    bool starts_line, ends_line;
    bool before_header; /* "Traceback (most recent call last)" follows it in its line */
    bool stamped;       /* its line has a time of its own */
    bool mild;          /* its line has a log level below error */
};

enum line_kind {
    LINE_PLAIN,
    LINE_IN_MESSAGE, /* follows an exception's first line, and may or may not belong to it */
    LINE_IN_STACK,   /* a frame or a source line */
    LINE_RAISES,     /* begins an exception's message, which comes later with its chain */
    LINE_CONSUMED,
};

enum phase { PHASE_IDLE, PHASE_FRAMES, PHASE_MESSAGE, PHASE_AFTER, PHASE_LINKED };

/* Set the first two; zero the rest. */
struct assembler {
    void (*deliver)(void *context, const struct chain *chain);
    void *context;

    enum phase phase;
    enum link next_link;
    struct buf broken_frame;
    size_t frame_indent, frames, strays, message_lines;
    int64_t aside_line;   /* of the latest announcement; 0 for none */
    bool aside_ignored;   /* it was not that of a thread's or a callback's end */
    int64_t wrapped_rank; /* named by a wrapper, counted from 1 */
    int64_t coming_rank;  /* the same, where the wrapper's own exception was cut off */
    bool headed, expects_code, native, stamped, frame_mid_line;
    struct chain chain; /* last, since it is large and most lines touch only the rest */
};

/* Whether an exception that begins in the middle of this segment would end a traceback. */
bool assembler_awaits_exception(const struct assembler *assembler, const struct segment *segment);
enum line_kind assembler_add(struct assembler *assembler, const struct segment *segment);
/* Whether nothing that it was given bears on the next line. */
bool assembler_is_blank(const struct assembler *assembler);
/* Delivers what is being assembled. */
void assembler_flush(struct assembler *assembler);
/* The same, and forgets all else, to serve another process. */
void assembler_make_blank(struct assembler *assembler);
/* Delivers what is left at the end of the log. */
void assembler_finish(struct assembler *assembler);
void assembler_free(struct assembler *assembler);
