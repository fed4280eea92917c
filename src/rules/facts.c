#include "rules/facts.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"

enum { FACT_TEXT_MAX = 300, FACT_LIST_MAX = 64 };

/* NULL for a size that is none, as when WSL2 gives 2^64 bytes. */
static json_t *fact_value(const char *name, struct span span)
{
    AUTO_FREE char *text = text_copy_n(span.start, MIN(span.length, FACT_TEXT_MAX));
    int64_t number;
    if (text_ends(name, "_bytes"))
        return units_parse_size(text, &number) ? json_integer(number) : NULL;
    bool padded = text[0] == '0' && text[1];
    return !padded && text_to_count(text, &number) ? json_integer(number) : json_text(text);
}

static bool names_origin(const char *name)
{
    static const char *const names[] = {"rank", "group_rank", "local_rank", "task", "host"};
    return text_index(name, names, countof(names)) >= 0;
}

void facts_add_groups(json_t *facts, const struct regex *regex)
{
    struct span span;
    const char *name;
    for (size_t i = 0; (name = regex_named_group(regex, i, &span)); i++) {
        if (!span.length || names_origin(name))
            continue;
        json_t *value = fact_value(name, span);
        if (text_starts(name, "each_")) {
            if (!json_object_get(facts, name))
                json_object_set_new(facts, name, json_array());
            json_array_append_new(json_object_get(facts, name), value ? value : json_null());
        } else if (value && !json_object_get(facts, name)) {
            json_object_set_new(facts, name, value);
        } else {
            json_decref(value);
        }
    }
}

void facts_add_patterns(json_t *facts, const struct patterns *patterns, const char *text,
                        size_t length)
{
    vec_each(pattern, patterns) {
        size_t offset = 0;
        size_t most = strstr(pattern->pattern, "<each_") ? FACT_LIST_MAX : 1;
        for (size_t n = 0;
             n < most && offset < length && regex_search(pattern, text, length, offset); n++) {
            facts_add_groups(facts, pattern);
            struct span whole = regex_group(pattern, 0);
            offset = whole.length ? (size_t)(whole.start - text) + whole.length : length;
        }
    }
}

static int64_t span_number(struct span span)
{
    int64_t number = 0;
    for (size_t i = 0; i < span.length; i++) {
        if (!isdigit((unsigned char)span.start[i]) || i > 16)
            return -1;
        number = number * 10 + (span.start[i] - '0');
    }
    return number;
}

bool facts_name_origin(const struct regex *regex)
{
    static const char *const groups[] = {"rank>", "<task>", "<host>", "<pid>"};
    for (size_t i = 0; i < countof(groups); i++) {
        if (strstr(regex->pattern, groups[i]))
            return true;
    }
    return false;
}

void facts_read_origin(const struct regex *regex, struct origin *origin)
{
    struct span span;
    const char *name;
    for (size_t i = 0; (name = regex_named_group(regex, i, &span)); i++) {
        if (!span.length)
            continue;
        if (text_equal(name, "rank") || (text_equal(name, "group_rank") && origin->rank < 0))
            origin->rank = span_number(span);
        else if (text_equal(name, "local_rank"))
            origin->local_rank = span_number(span);
        else if (text_equal(name, "task"))
            origin->task = span_number(span);
        else if (text_equal(name, "pid"))
            origin->pid = span_number(span);
        else if (text_equal(name, "host"))
            text_store(origin->host, sizeof origin->host, span.start, span.length);
    }
}

int64_t facts_read_number(const struct regex *regex, const char *name)
{
    struct span span;
    const char *group;
    for (size_t i = 0; (group = regex_named_group(regex, i, &span)); i++) {
        if (span.length && text_equal(group, name))
            return span_number(span);
    }
    return -1;
}

/* In a command each text of a list is one word. */
static bool add_texts(struct buf *out, const json_t *list, enum facts_style style)
{
    size_t count = 0;
    for (const char *text; (text = json_string_value(json_array_get(list, count))); count++) {
        buf_add_text(out, !count ? "" : style == FACTS_SHELL ? " " : ", ");
        (style == FACTS_SHELL ? text_add_quoted : buf_add_text)(out, text);
    }
    return count;
}

static bool add_fact(struct buf *out, const char *name, const json_t *value, enum facts_style style)
{
    if (json_is_array(value))
        return add_texts(out, value, style);
    long long number = json_integer_value(value);
    if (json_is_string(value) && style == FACTS_SHELL)
        text_add_quoted(out, json_string_value(value));
    else if (json_is_string(value))
        buf_add_text(out, json_string_value(value));
    else if (!json_is_number(value))
        return false;
    else if (text_ends(name, "_seconds"))
        buf_add_text(out, units_duration(json_number_value(value)).text);
    else if (text_ends(name, "_bytes") && style == FACTS_SHELL)
        buf_printf(out, "%lldG", number / GIB + (number % GIB != 0));
    else if (text_ends(name, "_bytes"))
        buf_add_text(out, units_size(number).text);
    else if (json_is_real(value))
        buf_printf(out, "%.6g", json_real_value(value));
    else
        buf_printf(out, "%lld", number);
    return true;
}

/* A fact; or "half_NAME" of an even one, or "double_NAME". Returns a new reference, or NULL. */
static json_t *look_up(const json_t *facts, const char *name)
{
    bool half = text_starts(name, "half_");
    if (json_object_get(facts, name) || !(half || text_starts(name, "double_")))
        return json_incref(json_object_get(facts, name));
    int64_t whole = json_get_count(facts, strchr(name, '_') + 1);
    if (whole <= 0 || whole > INT32_MAX || (half && whole % 2))
        return NULL;
    return json_integer(half ? whole / 2 : whole * 2);
}

char *facts_expand(const char *template, const json_t *facts, enum facts_style style)
{
    AUTO_BUF out = {0};
    for (const char *at = template; at && *at; at++) {
        size_t length = *at == '{' && islower((unsigned char)at[1])
                            ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz0123456789_")
                            : 0;
        const char *after = at + 1 + length;
        const char *close = length && (*after == '}' || *after == '|') ? strchr(after, '}') : NULL;
        if (!close) {
            buf_add_char(&out, *at);
            at += at[0] == '{' && at[1] == '{';
            continue;
        }
        AUTO_FREE char *name = text_copy_n(at + 1, length);
        at = close;
        json_auto_t *value = look_up(facts, name);
        if (add_fact(&out, name, value, style))
            continue;
        if (*after == '|')
            buf_add(&out, after + 1, (size_t)(close - after - 1));
        else if (facts)
            return NULL;
        for (size_t i = 0; *after != '|' && i < length; i++)
            buf_add_char(&out, (char)toupper((unsigned char)name[i]));
    }
    return template ? buf_steal(&out) : NULL;
}
