#include "log/terminal.h"

#include "log/cursor.h"
#include "log/lanes.h"

/* The length of the escape sequence at `at`. */
static size_t escape_length(const char *at, const char *end)
{
    const char *next = at + 1;
    if (next < end && *next == '[') {
        for (next++; next < end && *next >= ' ' && *next < '@';)
            next++;
    } else if (next < end && *next == ']') {
        while (next < end && *next != '\a' && !(*next == '\\' && next[-1] == '\x1b'))
            next++;
    } else if (next < end && *next == '(') {
        next++;
    }
    return (size_t)(MIN(next + 1, end) - at);
}

/* Pasting often loses the escape character and leaves "[1;31m". */
static size_t bare_colour_length(const char *at, const char *end)
{
    const char *next = at + 1;
    while (next < end && (is_digit(*next) || *next == ';'))
        next++;
    bool colour =
        next > at + 1 && next < end && *next == 'm' && !(next + 1 < end && next[1] == 's');
    return colour ? (size_t)(next + 1 - at) : 0;
}

/* Forums and word processors curl the quotes of what is pasted. Returns 0 for anything else. */
static char straight_quote(const char *at)
{
    if (memcmp(at, "\xe2\x80", 2) != 0)
        return 0;
    return at[2] == '\x98' || at[2] == '\x99' ? '\'' : at[2] == '\x9c' || at[2] == '\x9d' ? '"' : 0;
}

/* Whether terminal_clean() may have to change what begins with this byte. */
static bool may_change(unsigned char byte)
{
    return byte < ' ' || byte == '[' || byte == 0xc2 || byte == 0xe2 || byte == 0xef;
}

/* Copies up to the next place that may need cleaning, and some bytes more. Returns how far it is.
 */
static size_t copy_plain(char *write, const char *at, const char *end)
{
    size_t done = 0;
    for (; (size_t)(end - at) - done > LANES; done += LANES) {
        lanes bytes = lanes_load(at + done);
        memcpy(write + done, &bytes, LANES);
        /* The blocks of a progress bar begin as curled quotes do, and differ in the next byte. */
        lanes quote =
            (bytes == (signed char)0xe2) & (lanes_load(at + done + 1) == (signed char)0x80);
        lanes special = ((bytes >= 0) & (bytes < ' ')) | (bytes == '[') | quote |
                        (bytes == (signed char)0xc2) | (bytes == (signed char)0xef);
        if (lanes_any(special))
            return done + lanes_first(special);
    }
    for (; at + done < end && !may_change(at[done]); done++)
        write[done] = at[done];
    return done;
}

void terminal_clean(struct buf *out, const char *bytes, size_t length)
{
    buf_set_length(out, 0);
    char *write = buf_reserve(out, length);
    for (const char *at = bytes, *end = bytes + length; at < end;) {
        size_t skip = copy_plain(write, at, end);
        if (skip) {
            write += skip;
            at += skip;
        } else if (*at == '\x1b') {
            at += escape_length(at, end);
        } else if (*at == '[' && (skip = bare_colour_length(at, end))) {
            at += skip;
        } else if (end - at >= 3 && memcmp(at, BYTE_ORDER_MARK, 3) == 0) {
            at += 3;
        } else if (end - at >= 2 && memcmp(at, "\xc2\xa0", 2) == 0) {
            *write++ = ' ';
            at += 2;
        } else if (end - at >= 3 && straight_quote(at)) {
            *write++ = straight_quote(at);
            at += 3;
        } else {
            if (*at)
                *write++ = (unsigned char)*at < ' ' ? ' ' : *at;
            at++;
        }
    }
    buf_set_length(out, (size_t)(write - out->data));
}

void terminal_unescape(struct buf *text, size_t start)
{
    static const char *const escapes[][2] = {
        {"#011", "\t"}, {"#015", "\r"}, {"#033[", "\x1b["}, {"^[[", "\x1b["}};
    buf_reserve(text, 0);
    buf_set_length(text, text->length);
    char *write = text->data + start;
    for (const char *at = write, *end = text->data + text->length; at < end;) {
        size_t i = *at == '#' || *at == '^' ? 0 : countof(escapes);
        while (i < countof(escapes) && !take(&at, escapes[i][0]))
            i++;
        if (i < countof(escapes))
            write = mempcpy(write, escapes[i][1], strlen(escapes[i][1]));
        else
            *write++ = *at++;
    }
    buf_set_length(text, (size_t)(write - text->data));
}
