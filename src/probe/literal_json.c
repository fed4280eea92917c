/* Text keeps its escapes. Commas and colons count as spaces, since only the nesting matters. */
#include <string.h>

#include "probe/literal.h"

enum { DEPTH_MAX = 32, DIGITS_MAX = 19 };

static bool is_space(char c)
{
    return c == ',' || c == ':' || c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/* *at is just past the opening quote. */
static struct literal_value read_text(const char **at, const char *end)
{
    const char *start = *at, *next = start;
    while (next < end && *next != '"')
        next += *next == '\\' && next + 1 < end ? 2 : 1;
    *at = next + (next < end);
    return (struct literal_value){.kind = LITERAL_TEXT, (uint32_t)(next - start), .text = start};
}

static struct literal_value read_word(const char **at, const char *end)
{
    const char *start = *at, *next = start;
    uint64_t number = 0;
    bool whole = true;
    for (; next < end && !is_space(*next) && *next != ']' && *next != '}'; next++) {
        whole &= *next >= '0' && *next <= '9';
        number = number * 10 + (unsigned char)(*next - '0');
    }
    *at = next;
    if (*start == 't' || *start == 'f')
        return (struct literal_value){.kind = LITERAL_NUMBER, .number = *start == 't'};
    whole &= next - start <= DIGITS_MAX && number <= INT64_MAX;
    return (struct literal_value){whole ? LITERAL_NUMBER : LITERAL_OTHER,
                                  .number = (int64_t)number};
}

static struct literal_value read_value(const char **at, const char *end)
{
    char first = **at;
    if (first != '"' && first != '[' && first != '{')
        return read_word(at, end);
    ++*at;
    return first == '"'
               ? read_text(at, end)
               : (struct literal_value){.kind = first == '[' ? LITERAL_LIST : LITERAL_DICT};
}

literal literal_read_json(struct literals *all, const char **at, const char *end)
{
    literal open[DEPTH_MAX];
    size_t depth = 0;
    literal_new(all, (struct literal_value){.kind = LITERAL_OTHER});
    while (*at < end && !all->full && depth < DEPTH_MAX) {
        char next = **at;
        if (is_space(next)) {
            ++*at;
        } else if (next == ']' || next == '}') {
            ++*at;
            if (depth <= 1)
                return depth ? open[0] : 0;
            depth--;
        } else {
            literal value = literal_new(all, read_value(at, end));
            if (depth)
                literal_append(all, open[depth - 1], &value, 1);
            if (next == '[' || next == '{')
                open[depth++] = value;
        }
    }
    return 0;
}
