#include "report/wrap.h"

#include <string.h>

#include "base/text.h"

void wrap_text(struct buf *out, const char *lead, size_t indent, const char *text)
{
    AUTO_FREE char *printable = text_printable(text);
    buf_add_text(out, lead);
    size_t column = text_width(lead, strlen(lead));
    bool line_empty = true;
    for (const char *word = printable + strspn(printable, " "); *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " \n");
        size_t width = text_width(word, length);
        bool fits = column + !line_empty + width <= WRAP_WIDTH;
        if (*word == '\n' || (!fits && column > indent)) {
            word += *word == '\n';
            if (!*word)
                break;
            buf_add_char(out, '\n');
            column = *word == '\n' ? 0 : indent;
            buf_repeat(out, ' ', column);
            line_empty = true;
            continue;
        }
        /* A word wider than a line is cut, unless it is an address or a path to be copied. */
        bool stays_whole = text_starts(word, "http") || *word == '/' || text_starts(word, "~/");
        if (!fits && !stays_whole && column + 2 <= WRAP_WIDTH) {
            length = text_fit(word, WRAP_WIDTH - column);
            width = WRAP_WIDTH - column;
        }
        buf_repeat(out, ' ', !line_empty);
        buf_add(out, word, length);
        column += !line_empty + width;
        line_empty = false;
        word += length;
    }
    buf_add_char(out, '\n');
}

/* The length of a shell word, spaces within quotes included. */
static size_t shell_word_length(const char *word)
{
    char quote = 0;
    const char *at = word;
    for (; *at && (quote || *at != ' '); at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return (size_t)(at - word);
}

void wrap_command(struct buf *out, size_t indent, const char *command)
{
    AUTO_FREE char *printable = text_printable(command);
    buf_repeat(out, ' ', indent);
    size_t column = indent;
    for (const char *word = printable; *word; word += strspn(word, " ")) {
        size_t length = shell_word_length(word);
        size_t width = text_width(word, length);
        size_t room_for_backslash = word[length] ? 2 : 0;
        if (word != printable && column + 1 + width + room_for_backslash > WRAP_WIDTH) {
            buf_add_text(out, " \\\n");
            column = indent + 1;
            buf_repeat(out, ' ', column);
        }
        buf_repeat(out, ' ', word != printable);
        buf_add(out, word, length);
        column += (word != printable) + width;
        word += length;
    }
    buf_add_char(out, '\n');
}

void wrap_clip(struct buf *out, const char *text, size_t width)
{
    AUTO_BUF line = {0};
    text_add_printable(&line, text, strcspn(text, "\n"));
    if (text_width(line.data, line.length) <= width) {
        buf_add(out, line.data, line.length);
        return;
    }
    buf_add(out, line.data, text_fit(line.data, width > 3 ? width - 3 : 0));
    buf_add_text(out, "...");
}

void wrap_clip_middle(struct buf *out, const char *text, size_t width)
{
    AUTO_BUF line = {0};
    text_add_printable(&line, text, strcspn(text, "\n"));
    size_t whole = text_width(line.data, line.length);
    if (whole <= width) {
        buf_add(out, line.data, line.length);
        return;
    }
    buf_add(out, line.data, text_fit(line.data, width / 2));
    const char *tail = line.data + text_fit(line.data, whole - width / 2);
    buf_printf(out, " ... %s", strchr(tail, ' ') ? strchr(tail, ' ') + 1 : tail);
}

void wrap_fix(struct buf *out, size_t number, const char *text, const char *command)
{
    AUTO_FREE char *lead = text_format("    %zu. ", number);
    AUTO_FREE char *sentence = text_format("%s%s", text, command ? ":" : "");
    wrap_text(out, lead, strlen(lead), sentence);
    if (command)
        wrap_command(out, strlen(lead) + 2, command);
}
