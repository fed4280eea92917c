#include "findings/rich_bar.h"

#include <string.h>

#include "log/cursor.h"

enum { TEXT_MAX = 8192 };

static bool begins_character(char byte)
{
    return ((unsigned char)byte & 0xc0) != 0x80;
}

static void add_words(struct rich_bar *bar, const char *words)
{
    size_t length = strlen(words);
    while (length && words[length - 1] == ' ')
        length--;
    buf_add(&bar->text, words, length);
    buf_add_char(&bar->text, ' ');
}

bool rich_bar_begin(struct rich_bar *bar, const char *line, const char *text)
{
    const char *at = text;
    const char *speed = take(&at, "Epoch ") && is_digit(*at) ? strstr(at, "it/s") : NULL;
    /* tqdm has its speed in brackets, with a comma or the bracket after it. */
    if (!speed || !take(&speed, "it/s") || (*speed && *speed != ' ') ||
        !(strstr(at, "━") || strstr(at, "•")))
        return false;
    bar->indent = (size_t)(text - line);
    bar->column = 1;
    for (const char *byte = line; byte < speed; byte++)
        bar->column += begins_character(*byte);
    add_words(bar, text);
    return true;
}

bool rich_bar_extend(struct rich_bar *bar, const char *line, const char *text)
{
    /* The columns of the clocks may wrap too, but nothing is under the word "Epoch". */
    if ((size_t)(text - line) < bar->indent + strlen("Epoch ") || bar->text.length > TEXT_MAX)
        return false;
    const char *at = line;
    for (size_t column = 0; *at && (column < bar->column || !begins_character(*at)); at++)
        column += begins_character(*at);
    if (*at && at[-1] != ' ')
        return false;
    add_words(bar, skip_spaces(at));
    return true;
}
