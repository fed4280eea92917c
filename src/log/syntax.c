#include "log/syntax.h"

#include "base/text.h"
#include "log/cursor.h"
#include "log/lanes.h"
#include "log/logger.h"

#define HEADER "Traceback (most recent call"

enum { TYPE_NAME_MAX = 200, STRETCH = 512 };

const char *const syntax_triggers[] = {
    "Error",
    "Exception",
    "(most recent call", /* rich colours the word before apart */
    ".py\", line ",
    ".py\"\x1b[0m, line ", /* as Python 3.13 colours it */
    "KeyboardInterrupt",
    "terminate called",
    "Fatal Python error",
    "--- Logging error",
    NULL,
};

/* Phrases that mean the same wherever in a line they begin; see may_break_in(). */
static const struct {
    const char *start;
    enum syntax syntax;
} phrases[] = {
    {HEADER, SYNTAX_HEADER},
    {"Original " HEADER, SYNTAX_HEADER},
    {"The above exception was the direct", SYNTAX_CAUSED},
    {"During handling of the above", SYNTAX_HANDLING},
    {"Exception ignored ", SYNTAX_ASIDE},
    {"Exception in thread ", SYNTAX_ASIDE},
    {"Exception in callback ", SYNTAX_ASIDE},
    {"Error in atexit.", SYNTAX_ASIDE},
    {"Error in sys.excepthook", SYNTAX_ASIDE},
    {"--- Logging error ---", SYNTAX_ASIDE},
    {"terminate called ", SYNTAX_TERMINATE},
    {"what(): ", SYNTAX_WHAT},
    {"Fatal Python error: ", SYNTAX_FATAL},
};

static enum syntax phrase_at(const char *text)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < countof(phrases); i++) {
        if (*text == *phrases[i].start && text_starts(text, phrases[i].start))
            return phrases[i].syntax;
    }
    return SYNTAX_PLAIN;
}

static bool is_native_frame(const char *at)
{
    int64_t number;
    return take(&at, "frame #") && take_number(&at, &number) && *at == ':';
}

bool syntax_is_box(const char *text)
{
    return text_starts(text, "\xe2\x94") || text_starts(text, "\xe2\x95");
}

static bool is_code(const char *at)
{
    if (syntax_is_box(at) || !at[strspn(at, "^~ ")] || text_starts(at, "[Previous line repeated") ||
        text_starts(at, "(...") || text_starts(at, "...<"))
        return true;
    int64_t number;
    if (*at == '-' && at[strspn(at, "-")] == '>')
        at = skip_spaces(at + strspn(at, "-") + 1);
    return take_number(&at, &number) && (*at == ' ' || !*at);
}

/* What stands where an exception's type would. */
struct type_name {
    const char *own; /* the part after its module's path */
    size_t length, capitals;
    size_t dots;
    bool has_message;
};

/* Whether `text` is a dotted name, alone or before a colon. */
static bool read_type_name(const char *text, struct type_name *name)
{
    *name = (struct type_name){.own = text};
    const char *at = text;
    for (; (is_word(*at) || (*at == '.' && is_word(at[1]))) && at - text < TYPE_NAME_MAX; at++) {
        if (*at == '.')
            *name = (struct type_name){.own = at + 1, .dots = name->dots + 1};
        name->capitals += is_upper(*at);
    }
    name->length = (size_t)(at - name->own);
    /* Ray names the task's own error: RayTaskError(ValueError): ... */
    if (*at == '(' && name->dots && text_starts(at + strcspn(at, " )"), "):"))
        at += strcspn(at, " )") + 1;
    /* TensorFlow 1. */
    take(&at, " (see above for traceback)");
    name->has_message = text_starts(at, ": ");
    return name->length && !is_digit(*text) &&
           (name->has_message || text_equal(at, ":") || !*skip_spaces(at));
}

static bool name_ends(const struct type_name *name, const char *suffix)
{
    size_t size = strlen(suffix);
    return name->length >= size && memcmp(name->own + name->length - size, suffix, size) == 0;
}

/* `expected` where frames came just before, so that a type of any name will do. */
static bool is_exception(const char *text, bool expected)
{
    struct type_name name;
    if (!read_type_name(text, &name) || name_ends(&name, "Warning"))
        return false;
    if (!is_upper(name.own[*name.own == '_'])) {
        /* Such as socket.timeout and zlib.error. */
        return (expected || text_starts(text, "cv2.")) && name.dots && name.has_message &&
               (memmem(name.own, name.length, "error", 5) || text_starts(name.own, "timeout"));
    }
    if (name_ends(&name, "StopIteration") && name.has_message)
        return true;
    bool compound = name.capitals > 1;
    if (name_ends(&name, "Exception"))
        return compound || expected || name.has_message || name.dots;
    if (name_ends(&name, "Error") && name.dots && name.has_message)
        return true;
    if (compound && (name_ends(&name, "Error") || name_ends(&name, "Interrupt") ||
                     name_ends(&name, "Traceback")))
        return true;
    /* Such as triton.runtime.errors.OutOfResources. */
    expected |= compound && name.dots > 1 && name.has_message;
    /* Such as queue.Empty and StopIteration, but not "Killed" or "NCCL". */
    return expected && (compound || name.dots) && !is_upper(name.own[name.length - 1]);
}

static enum syntax frame_syntax(enum frame_reading reading)
{
    if (reading == FRAME_NONE)
        return SYNTAX_PLAIN;
    return reading == FRAME_WHOLE ? SYNTAX_FRAME : SYNTAX_BROKEN_FRAME;
}

/* rich wraps a frame within its box, at a space or in mid-path. */
static enum syntax classify_boxed(const char *inside, struct frame *frame)
{
    enum frame_reading reading = frame_read_unquoted(inside, frame);
    if (reading == FRAME_WHOLE && !text_starts(frame->function, SYNTAX_BOX_SIDE))
        return SYNTAX_FRAME;
    return reading != FRAME_NONE || *inside == '/' ? SYNTAX_BROKEN_FRAME : SYNTAX_CODE;
}

enum syntax syntax_classify(const char *text, bool in_traceback, struct frame *frame)
{
    enum syntax syntax = phrase_at(text);
    if (syntax == SYNTAX_PLAIN)
        syntax = frame_syntax(frame_read_quoted(text, frame));
    if (syntax != SYNTAX_PLAIN)
        return syntax;
    if (is_native_frame(text))
        return SYNTAX_NATIVE_FRAME;
    if (is_exception(text, in_traceback))
        return SYNTAX_EXCEPTION;
    if (!in_traceback)
        return SYNTAX_PLAIN;
    if (take(&text, SYNTAX_BOX_SIDE " "))
        return classify_boxed(text, frame);
    syntax = frame_syntax(frame_read_unquoted(text, frame));
    return syntax == SYNTAX_PLAIN && is_code(text) ? SYNTAX_CODE : syntax;
}

/* By two letters, rules out most places where structure_breaks_in() need not look. */
static inline bool may_break_in(const char *at)
{
    /* Each phrase's first letters must pass here, and in skip_to_break(). */
    static const char second[256] = {['t'] = 'e', ['w'] = 'h', ['f'] = 'r'};
    return at[1] && (second[(unsigned char)*at] == at[1] || (is_upper(*at) && is_lower(at[1])));
}

/* The same for many places at once. Stops at the first that is left, or a little before `end`. */
static const char *skip_to_break(const char *at, const char *end)
{
    for (; end - at >= LANES + 2; at += LANES) {
        lanes a = lanes_load(at), b = lanes_load(at + 1), c = lanes_load(at + 2);
        lanes capital = ((a >= 'D') & (a <= 'F')) | (a == 'O') | (a == 'T');
        lanes found = (capital & (b >= 'a')) | ((a == 't') & (b == 'e') & (c == 'r')) |
                      ((((a == 'w') & (b == 'h')) | ((a == 'f') & (b == 'r'))) & (c == 'a'));
        if (lanes_any(found))
            return at + lanes_first(found);
    }
    return at;
}

/* Whether a phrase or a frame begins at `at`. */
static bool structure_breaks_in(const char *at)
{
    struct frame frame;
    return phrase_at(at) != SYNTAX_PLAIN || is_native_frame(at) ||
           (*at == 'F' && frame_read_quoted(at, &frame) == FRAME_WHOLE);
}

static bool follows(const char *text, const char *at, const char *before)
{
    size_t length = strlen(before);
    return (size_t)(at - text) >= length && memcmp(at - length, before, length) == 0;
}

static bool exception_breaks_in(const char *text, const char *at, bool in_traceback)
{
    /* Outside a traceback, only what is glued to the end of a progress bar. */
    bool placed = at[-1] == ']' || (in_traceback && (at[-1] == ' ' || follows(text, at, "\\n")));
    return placed && is_exception(at, false) && !follows(text, at, "raise ") &&
           !follows(text, at, "except ");
}

const char *syntax_find_break(const char *text, bool in_traceback)
{
    if (!*text || text_starts(text, SYNTAX_BOX_SIDE))
        return NULL;
    bool seek_exception = in_traceback ? !is_exception(text, false) : logger_shows_bar(text);
    const char *at = text + (text_starts(text, "Original " HEADER) ? strlen("Original T") : 1);
    /* A stretch at a time, since a long line may be asked about again for each of its parts. */
    for (const char *known = at; *at; at++) {
        known = at < known ? known : at + strnlen(at, STRETCH);
        at = seek_exception ? at : skip_to_break(at, known);
        if (may_break_in(at) && structure_breaks_in(at))
            return at;
        if (seek_exception && exception_breaks_in(text, at, in_traceback))
            return at;
    }
    return NULL;
}
