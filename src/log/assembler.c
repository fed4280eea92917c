#include "log/assembler.h"

#include "base/text.h"
#include "log/cursor.h"
#include "log/logger.h"

/* Unrelated lines tolerated inside a traceback, and between two of a chain. */
enum { STRAYS_IN_FRAMES = 60, STRAYS_BEFORE_LINK = 40, BROKEN_FRAME_MAX = 1024 };
/* How far an announcement such as "Exception ignored in" may stand before its traceback. */
enum { ASIDE_LINES_MAX = 200 };

bool assembler_is_blank(const struct assembler *assembler)
{
    return assembler->phase == PHASE_IDLE && !assembler->aside_line && !assembler->coming_rank &&
           !assembler->broken_frame.length && !assembler->frame_indent;
}

void assembler_flush(struct assembler *assembler)
{
    struct chain *chain = &assembler->chain;
    /* Frames with neither a header nor a message are only someone's stack dump. */
    if (chain->count && (assembler->headed || chain->items[0].message.length))
        assembler->deliver(assembler->context, chain);
    chain_reset(chain);
    buf_set_length(&assembler->broken_frame, 0);
    assembler->phase = PHASE_IDLE;
    assembler->headed = assembler->native = assembler->expects_code = false;
    assembler->wrapped_rank = 0;
}

void assembler_make_blank(struct assembler *assembler)
{
    assembler_flush(assembler);
    assembler->aside_line = assembler->coming_rank = 0;
    assembler->frame_indent = 0;
    assembler->frame_mid_line = false;
}

/* What follows "raise " in the source lines of the last frame, or NULL. */
static const char *last_raise(const struct buf *stack)
{
    const char *found = NULL;
    for (const char *line = buf_text(stack); *line;) {
        size_t length = strcspn(line, "\n");
        if (memmem(line, length, ".py in ", strlen(".py in ")))
            found = NULL;
        else if (text_starts(line, "raise "))
            found = line + strlen("raise ");
        line += length + (line[length] == '\n');
    }
    return found;
}

/* Where the log ends at `raise Type("text`, that line says what the message would have. */
static void take_message_from_source(struct chain *chain)
{
    struct exception *exception = chain_last(chain);
    const char *type = exception->message.length ? NULL : last_raise(&chain->stack);
    const char *open = type ? type + strcspn(type, "( \n") : NULL;
    if (!open || *open != '(')
        return;
    const char *quote = open + 1 + strspn(open + 1, "\nf");
    if (*quote != '"' && *quote != '\'')
        return;
    int length = (int)strcspn(quote + 1, *quote == '"' ? "\"\n" : "'\n");
    buf_printf(&exception->message, "%.*s: %.*s", (int)(open - type), type, length, quote + 1);
    exception->place.line = chain->last_line;
    exception->place.end = chain->end;
}

void assembler_finish(struct assembler *assembler)
{
    if (assembler->phase == PHASE_FRAMES)
        take_message_from_source(&assembler->chain);
    assembler_flush(assembler);
}

void assembler_free(struct assembler *assembler)
{
    chain_free(&assembler->chain);
    buf_free(&assembler->broken_frame);
}

static void include(struct assembler *assembler, const struct segment *segment)
{
    chain_add_excerpt(&assembler->chain, segment->place.line, segment->indent, segment->text);
    assembler->chain.end = segment->place.end;
    assembler->chain.last_line = segment->place.line;
    assembler->strays = 0;
}

static const char *last_message(struct assembler *assembler)
{
    bool has_one = assembler->phase == PHASE_MESSAGE || assembler->phase == PHASE_AFTER;
    return has_one ? buf_text(&chain_last(&assembler->chain)->message) : "";
}

/* The rank that torch.multiprocessing names in `text`, counted from 1; else 0. */
static int64_t spawned_rank(const char *text)
{
    const char *at = strstr(text, "-- Process ");
    int64_t rank;
    return at && take(&at, "-- Process ") && take_number(&at, &rank) ? rank + 1 : 0;
}

/* Whether the exception just read is a carrier whose own traceback follows. */
static bool carries_another(struct assembler *assembler, const struct segment *segment)
{
    const char *message = last_message(assembler);
    int64_t rank = spawned_rank(message);
    if (rank) {
        assembler->wrapped_rank = rank;
        return true;
    }
    if (!*message)
        return false;
    if (text_starts(segment->text, "Original ") ||
        memmem(message, strcspn(message, " "), "RemoteTraceback", 15))
        return true;
    return assembler->phase == PHASE_MESSAGE &&
           (strstr(message, "ray::") || strstr(message, "Traceback of") ||
            strstr(message, " sub-exception"));
}

static void begin_exception(struct assembler *assembler, const struct segment *segment)
{
    struct chain *chain = &assembler->chain;
    enum link link = assembler->next_link;
    if (carries_another(assembler, segment)) {
        link = LINK_WRAPPED;
    } else if (assembler->phase != PHASE_LINKED) {
        assembler_flush(assembler);
        chain->start = segment->place.offset;
        chain->aside =
            assembler->aside_line && segment->place.line - assembler->aside_line < ASIDE_LINES_MAX;
        chain->ignored = chain->aside && assembler->aside_ignored;
        assembler->aside_line = 0;
        assembler->wrapped_rank = assembler->coming_rank;
        assembler->coming_rank = 0;
    }
    chain_extend(chain, link)->place = segment->place;
    assembler->phase = PHASE_FRAMES;
    assembler->frames = 0;
    assembler->expects_code = false;
}

static void add_frame(struct assembler *assembler, const struct segment *segment,
                      const struct frame *frame)
{
    struct chain *chain = &assembler->chain;
    const char *message = last_message(assembler);
    bool trailing = text_starts(message, "Fatal Python error");
    if (!trailing && strstr(message, "from user code"))
        assembler->phase = PHASE_AFTER;
    else if (!trailing && assembler->phase != PHASE_FRAMES)
        begin_exception(assembler, segment);
    if (assembler->phase == PHASE_FRAMES && !assembler->frames++ && frame_is_root(frame))
        chain->uncaught = true;
    chain_add_frame(chain, frame, trailing);
    include(assembler, segment);
    assembler->frame_indent = segment->indent;
    assembler->frame_mid_line = !segment->starts_line;
    assembler->expects_code = !trailing;
}

static void add_message(struct assembler *assembler, const struct segment *segment,
                        const char *text)
{
    struct buf *message = &chain_last(&assembler->chain)->message;
    buf_add(message, text,
            strnlen(text, CHAIN_MESSAGE_MAX - MIN(message->length, CHAIN_MESSAGE_MAX)));
    include(assembler, segment);
}

static void begin_message(struct assembler *assembler, const struct segment *segment,
                          const char *text)
{
    if (assembler->phase != PHASE_FRAMES)
        begin_exception(assembler, segment);
    struct place *place = &chain_last(&assembler->chain)->place;
    struct origin earlier = place->origin;
    *place = segment->place;
    origin_complete(&place->origin, &earlier);
    if (assembler->wrapped_rank && place->origin.rank < 0)
        place->origin.local_rank = assembler->wrapped_rank - 1;
    assembler->phase = PHASE_MESSAGE;
    assembler->message_lines = 1;
    assembler->stamped = segment->stamped;
    assembler->expects_code = false;
    add_message(assembler, segment, text);
}

/* An abort is read as an exception of the type that was thrown. */
static void begin_abort(struct assembler *assembler, const struct segment *segment,
                        enum syntax syntax)
{
    const char *type = syntax == SYNTAX_TERMINATE ? strstr(segment->text, "of '") : NULL;
    AUTO_FREE char *text = type ? text_format("%.*s:", (int)strcspn(type + 4, "'"), type + 4)
                                : text_copy(segment->text);
    assembler_flush(assembler);
    assembler->aside_line = 0;
    begin_message(assembler, segment, text);
    assembler->native = assembler->chain.uncaught = true;
}

static void add_what(struct assembler *assembler, const struct segment *segment)
{
    if (!assembler->native || !text_ends(last_message(assembler), ":")) {
        begin_abort(assembler, segment, SYNTAX_WHAT);
        return;
    }
    chain_last(&assembler->chain)->place = segment->place;
    assembler->phase = PHASE_MESSAGE;
    add_message(assembler, segment, skip_spaces(segment->text + strlen("what():")) - 1);
}

static bool continues_message(struct assembler *assembler, const struct segment *segment)
{
    if (assembler->phase != PHASE_MESSAGE)
        return false;
    if (++assembler->message_lines > CHAIN_MESSAGE_LINES ||
        (segment->stamped && !assembler->stamped) || logger_starts_record(segment->text)) {
        assembler->phase = PHASE_AFTER;
        return false;
    }
    struct buf *message = &chain_last(&assembler->chain)->message;
    buf_add_char(message, '\n');
    buf_repeat(message, ' ', MIN(segment->indent, 1));
    add_message(assembler, segment, segment->text);
    return true;
}

static bool is_source_line(const struct assembler *assembler, const struct segment *segment)
{
    if (assembler->frame_mid_line || !assembler->frame_indent)
        return assembler->expects_code && segment->ends_line &&
               (assembler->frame_mid_line || !logger_starts_record(segment->text));
    return assembler->frames && segment->indent > assembler->frame_indent &&
           (assembler->expects_code || assembler->phase == PHASE_FRAMES) &&
           !logger_shows_bar(segment->text);
}

static enum line_kind add_plain(struct assembler *assembler, const struct segment *segment)
{
    if (assembler->phase == PHASE_IDLE) {
        assembler->coming_rank = segment->text[0] == '-' ? spawned_rank(segment->text) : 0;
        return LINE_PLAIN;
    }
    if (is_source_line(assembler, segment)) {
        assembler->expects_code = false;
        chain_add_stack_line(&assembler->chain, segment->text);
        include(assembler, segment);
        return LINE_IN_STACK;
    }
    if (continues_message(assembler, segment))
        return LINE_IN_MESSAGE;
    if (++assembler->strays >
        (assembler->phase == PHASE_FRAMES ? STRAYS_IN_FRAMES : STRAYS_BEFORE_LINK))
        assembler_flush(assembler);
    return LINE_PLAIN;
}

static enum line_kind add_exception(struct assembler *assembler, const struct segment *segment)
{
    /* Jupyter prints the type before the header, too. */
    if (segment->before_header && !strchr(segment->text, ':'))
        return LINE_CONSUMED;
    if (assembler->expects_code && assembler->frame_indent &&
        segment->indent > assembler->frame_indent)
        return add_plain(assembler, segment);
    /* "backend='inductor' raised:" goes on with another exception's first line. */
    const char *message = last_message(assembler);
    if (assembler->phase == PHASE_MESSAGE && strchr(message, ' ') && text_ends(message, ":"))
        return add_plain(assembler, segment);
    begin_message(assembler, segment, segment->text);
    return assembler->chain.aside || assembler->chain.mild ? LINE_CONSUMED : LINE_RAISES;
}

static bool is_boxed(const char *text)
{
    return text_starts(text, SYNTAX_BOX_SIDE);
}

/* Appends the next line of a frame that was wrapped, restoring a space lost at the break. */
static void join_frame(struct buf *broken, const struct segment *segment)
{
    const char *rest = segment->text;
    bool boxed = is_boxed(broken->data) && take(&rest, SYNTAX_BOX_SIDE);
    if (boxed) {
        rest = skip_spaces(rest);
        while (broken->length > strlen(SYNTAX_BOX_SIDE " ") &&
               strchr(" " SYNTAX_BOX_SIDE, broken->data[broken->length - 1]))
            buf_set_length(broken, broken->length - 1);
    }
    const char *start = broken->data;
    bool lost_space = text_equal(start, "File") || text_ends(start, ",") ||
                      text_ends(start, " line") || text_ends(start, " in") ||
                      text_starts(rest, "in ") || (segment->indent && !boxed);
    if (lost_space && !text_ends(start, " "))
        buf_add_char(broken, ' ');
    buf_add_text(broken, rest);
}

static bool continues_frame(const struct buf *broken, const struct segment *segment,
                            enum syntax syntax)
{
    if (!broken->length || broken->length >= BROKEN_FRAME_MAX)
        return false;
    if (is_boxed(broken->data))
        return is_boxed(segment->text);
    /* A function's name alone can pass for an exception's. */
    return syntax == SYNTAX_PLAIN || syntax == SYNTAX_CODE ||
           (syntax == SYNTAX_EXCEPTION && !strchr(segment->text, ':'));
}

/* Classifies a segment, first joining it to the start of a frame that was wrapped. */
static enum syntax classify(struct assembler *assembler, const struct segment *segment,
                            struct frame *frame)
{
    struct buf *broken = &assembler->broken_frame;
    bool in_frames = assembler->phase == PHASE_FRAMES;
    enum syntax syntax = syntax_classify(segment->text, in_frames, frame);
    if (continues_frame(broken, segment, syntax)) {
        join_frame(broken, segment);
        syntax = syntax_classify(broken->data, in_frames, frame);
        if (syntax == SYNTAX_BROKEN_FRAME)
            return syntax;
    }
    buf_set_length(broken, 0);
    if (syntax == SYNTAX_BROKEN_FRAME)
        buf_add_text(broken, segment->text);
    return syntax;
}

bool assembler_awaits_exception(const struct assembler *assembler, const struct segment *segment)
{
    if (text_starts(segment->text, "File ") || text_starts(segment->text, "Traceback"))
        return true;
    bool indented_code = segment->indent > assembler->frame_indent && !assembler->frame_mid_line &&
                         !logger_shows_bar(segment->text);
    return assembler->phase == PHASE_FRAMES && !indented_code;
}

enum line_kind assembler_add(struct assembler *assembler, const struct segment *segment)
{
    struct frame frame;
    enum syntax syntax = classify(assembler, segment, &frame);
    switch (syntax) {
    case SYNTAX_PLAIN:
        return add_plain(assembler, segment);
    case SYNTAX_EXCEPTION:
        return add_exception(assembler, segment);
    case SYNTAX_HEADER:
        /* Ranks with no prefix print their headers in a burst. */
        if (assembler->phase != PHASE_FRAMES || assembler->frames)
            begin_exception(assembler, segment);
        assembler->headed = assembler->chain.traced = true;
        assembler->chain.mild |= segment->mild;
        include(assembler, segment);
        break;
    case SYNTAX_FRAME:
        add_frame(assembler, segment, &frame);
        return LINE_IN_STACK;
    case SYNTAX_NATIVE_FRAME:
        if (!*last_message(assembler))
            return LINE_PLAIN;
        assembler->phase = PHASE_AFTER;
        assembler->chain.end = segment->place.end;
        chain_add_stack_line(&assembler->chain, segment->text);
        return LINE_IN_STACK;
    case SYNTAX_CODE:
        assembler->expects_code = false;
        chain_add_code(&assembler->chain, segment->text);
        include(assembler, segment);
        return LINE_IN_STACK;
    case SYNTAX_CAUSED:
    case SYNTAX_HANDLING:
        if (*last_message(assembler)) {
            assembler->next_link = syntax == SYNTAX_CAUSED ? LINK_CAUSED : LINK_HANDLING;
            assembler->phase = PHASE_LINKED;
        }
        break;
    case SYNTAX_ASIDE:
        assembler_flush(assembler);
        assembler->aside_line = segment->place.line;
        assembler->aside_ignored = !text_starts(segment->text, "Exception in ");
        break;
    case SYNTAX_TERMINATE:
    case SYNTAX_FATAL:
        begin_abort(assembler, segment, syntax);
        break;
    case SYNTAX_WHAT:
        add_what(assembler, segment);
        break;
    case SYNTAX_BROKEN_FRAME:
        return LINE_IN_STACK;
    }
    return LINE_CONSUMED;
}
