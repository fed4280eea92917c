#include "run/recover/resume.h"

#include <ctype.h>
#include <string.h>

#include "base/arguments.h"
#include "base/text.h"

static void remove_named(struct strings *command, const char *name, bool takes_value)
{
    for (size_t i = command->count; i-- > arguments_of_script(command);) {
        struct argument argument;
        if (!arguments_read(command, i, &argument) || !arguments_is_named(command, &argument, name))
            continue;
        /* What follows a switch is not its value. */
        argument.has_value = argument.has_value && (takes_value || argument.value_word == i);
        arguments_remove(command, &argument);
    }
}

/* Hydra's grammar takes only these in a bare value, and Lightning's names have "=" in them. */
static bool hydra_needs_quotes(const char *value)
{
    for (const char *at = value; *at; at++) {
        if (!isalnum((unsigned char)*at) && !strchr("_/:-+.$%*@ ", *at))
            return true;
    }
    return *value == ' ' || text_ends(value, " ");
}

/* A backslash is special only before a quote, and before "${", which would be looked up. */
static void add_hydra_quoted(struct buf *out, const char *value)
{
    buf_add_char(out, '\'');
    for (const char *at = value; *at; at++) {
        const char *next = at + strspn(at, "\\");
        if (*next == '\'' || text_starts(next, "${") || !*next)
            buf_add_char(out, '\\');
        buf_add_char(out, *at);
    }
    buf_add_char(out, '\'');
}

static char *fill(const struct strings *words, size_t index, const char *path)
{
    const char *word = words->items[index];
    struct argument argument;
    bool hydra = *word != '-' && strstr(word, "{}") && arguments_read(words, index, &argument) &&
                 !strchr("'\"[", word[argument.value_start]);
    size_t value_start = hydra ? argument.value_start : 0;
    AUTO_BUF value = {0};
    for (const char *at = word + value_start; *at; at++) {
        if (text_starts(at, "{}") && at++)
            buf_add_text(&value, path);
        else
            buf_add_char(&value, *at);
    }
    struct buf filled = {0};
    buf_add(&filled, word, value_start);
    if (hydra && hydra_needs_quotes(buf_text(&value)))
        add_hydra_quoted(&filled, buf_text(&value));
    else
        buf_add_text(&filled, buf_text(&value));
    return buf_steal(&filled);
}

void resume_apply(struct strings *command, const char *template, const char *path)
{
    AUTO_STRINGS words = {0};
    struct error ignored;
    arguments_split(template, &words, &ignored);
    for (size_t i = 0; i < words.count; i++) {
        struct argument argument;
        if (!arguments_read(&words, i, &argument))
            continue;
        AUTO_FREE char *name =
            text_copy_n(words.items[i] + argument.name_start, argument.name_length);
        remove_named(command, name, argument.has_value);
    }
    for (size_t i = 0; i < words.count; i++)
        strings_adopt(command, fill(&words, i, path));
}
