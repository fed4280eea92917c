#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/vec.h"

char *text_copy(const char *text)
{
    return text ? text_copy_n(text, strlen(text)) : NULL;
}

char *text_copy_n(const char *text, size_t length)
{
    return memcpy(mem_alloc(length + 1), text, length);
}

char *text_format(const char *format, ...)
{
    struct buf out = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&out, format, arguments);
    va_end(arguments);
    return buf_steal(&out);
}

void text_store(char *array, size_t size, const char *text, size_t length)
{
    length = MIN(length, size - 1);
    memcpy(array, text, length);
    array[length] = '\0';
}

bool text_ends(const char *text, const char *suffix)
{
    size_t length = strlen(text);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(text + length - suffix_length, suffix) == 0;
}

int text_index(const char *text, const char *const *names, size_t count)
{
    for (size_t i = 0; text && i < count; i++) {
        if (text_equal(text, names[i]))
            return (int)i;
    }
    return -1;
}

bool text_has_part(const char *text, const char *separators, const char *const *names, size_t count)
{
    AUTO_STRINGS parts = {0};
    strings_split(&parts, text, separators);
    vec_each(part, &parts) {
        if (text_index(*part, names, count) >= 0)
            return true;
    }
    return false;
}

const char *text_basename(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool text_to_count(const char *text, int64_t *count)
{
    if (!text || !isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (errno || *end)
        return false;
    *count = value;
    return true;
}

uint64_t text_hash(uint64_t seed, const char *text)
{
    uint64_t hash = (seed + 1) * 0x9e3779b97f4a7c15U;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash ^ hash >> 32;
}

const char *text_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* Edits between two words, where swapping neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    enum { LONGEST = 63 };
    size_t rows = MIN(strlen(a), LONGEST);
    size_t columns = MIN(strlen(b), LONGEST);
    unsigned char cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            int best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *typed, const char *const *names, size_t count)
{
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(typed, names[i]);
        /* A name that holds the word beats one that merely has its length. */
        size_t score = strlen(typed) > 2 && strstr(names[i], typed) ? 64 + distance : 64 * distance;
        if (score < least) {
            least = score;
            nearest = names[i];
        }
    }
    return nearest;
}

/* Returns the length of the character at `bytes`, or 0 when it is not valid UTF-8. */
static size_t decode(const char *bytes, size_t length, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = bytes[0];
    *code = first;
    if (first < 0x80)
        return 1;
    size_t size = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;
    if (first < 0xc0 || first > 0xf4 || size > length)
        return 0;
    *code = first & (0xff >> (size + 1));
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[size] || *code > 0x10ffff || surrogate ? 0 : size;
}

static bool is_control(uint32_t code)
{
    return (code < 0x20 && code != '\n') || (code >= 0x7f && code <= 0x9f) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void text_add_printable(struct buf *out, const char *bytes, size_t length)
{
    size_t clean = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code;
        size_t size = decode(bytes + at, length - at, &code);
        if (!size || is_control(code)) {
            buf_add(out, bytes + clean, at - clean);
            buf_add_text(out, size ? " " : "\xef\xbf\xbd");
            clean = at + MAX(size, 1);
        }
        at += MAX(size, 1);
    }
    buf_add(out, bytes + clean, length - clean);
}

char *text_printable(const char *text)
{
    struct buf out = {0};
    text_add_printable(&out, text, strlen(text));
    return buf_steal(&out);
}

static size_t columns_of(uint32_t code)
{
    return (code >= 0x2e80 && code < 0xfffd) || code >= 0x1f300 ? 2 : 1;
}

size_t text_width(const char *text, size_t length)
{
    size_t width = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code;
        size_t size = decode(text + at, length - at, &code);
        at += MAX(size, 1);
        width += columns_of(code);
    }
    return width;
}

size_t text_fit(const char *text, size_t width)
{
    size_t at = 0;
    while (text[at]) {
        uint32_t code;
        size_t size = decode(text + at, strnlen(text + at, 4), &code);
        if (columns_of(code) > width)
            break;
        width -= columns_of(code);
        at += MAX(size, 1);
    }
    return at;
}

void text_add_quoted(struct buf *out, const char *word)
{
    bool plain = *word;
    for (const char *c = word; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("%+,-./:=@_", *c));
    if (plain) {
        buf_add_text(out, word);
        return;
    }
    buf_add_char(out, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            buf_add_text(out, "'\\''");
        else
            buf_add_char(out, *word);
    }
    buf_add_char(out, '\'');
}

int64_t text_count_or_unknown(const char *text)
{
    int64_t count;
    return text_to_count(text, &count) ? count : -1;
}

char *text_command_line(char *const *argv)
{
    struct buf out = {0};
    for (; argv && *argv; argv++) {
        if (out.length)
            buf_add_char(&out, ' ');
        text_add_quoted(&out, *argv);
    }
    return buf_steal(&out);
}
