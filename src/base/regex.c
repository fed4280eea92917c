#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

/* Compiling to machine code costs about as much as this many interpreted searches. */
enum { JIT_AFTER_SEARCHES = 64, MATCH_LIMIT = 200000 };

struct regex_state {
    pcre2_code *code;
    pcre2_match_data *match;
    const PCRE2_SIZE *ends; /* two for each group of the match */
    uint32_t group_count;
    pcre2_match_context *limits;
    const char *subject;
    size_t searches;
    PCRE2_SPTR names;
    uint32_t name_count, name_size;
};

bool regex_compile(struct regex *regex, struct error *error)
{
    if (regex->state)
        return true;
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)regex->pattern, PCRE2_ZERO_TERMINATED,
                                         PCRE2_DUPNAMES, &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR reason[200];
        pcre2_get_error_message(code, reason, sizeof reason);
        return error_set(error, "%s, at character %zu of the pattern", reason, offset + 1);
    }
    struct regex_state *state = regex->state = mem_alloc(sizeof *state);
    state->code = compiled;
    state->match = pcre2_match_data_create_from_pattern(compiled, NULL);
    state->ends = pcre2_get_ovector_pointer(state->match);
    state->group_count = pcre2_get_ovector_count(state->match);
    state->limits = pcre2_match_context_create(NULL);
    pcre2_set_match_limit(state->limits, MATCH_LIMIT);
    pcre2_pattern_info(compiled, PCRE2_INFO_NAMETABLE, &state->names);
    pcre2_pattern_info(compiled, PCRE2_INFO_NAMECOUNT, &state->name_count);
    pcre2_pattern_info(compiled, PCRE2_INFO_NAMEENTRYSIZE, &state->name_size);
    return true;
}

bool regex_search(struct regex *regex, const char *text, size_t length, size_t offset)
{
    struct error ignored;
    if (!regex_compile(regex, &ignored))
        return false;
    struct regex_state *state = regex->state;
    if (++state->searches == JIT_AFTER_SEARCHES)
        pcre2_jit_compile(state->code, PCRE2_JIT_COMPLETE);
    state->subject = text;
    return pcre2_match(state->code, (PCRE2_SPTR)text, length, offset, 0, state->match,
                       state->limits) > 0;
}

bool regex_matches(struct regex *regex, const char *text)
{
    return regex_search(regex, text, strlen(text), 0);
}

struct span regex_group(const struct regex *regex, size_t number)
{
    const PCRE2_SIZE *ends = regex->state->ends + 2 * number;
    if (number >= regex->state->group_count || ends[0] == PCRE2_UNSET || ends[1] < ends[0])
        return (struct span){0};
    return (struct span){regex->state->subject + ends[0], ends[1] - ends[0]};
}

const char *regex_named_group(const struct regex *regex, size_t index, struct span *value)
{
    if (index >= regex->state->name_count)
        return NULL;
    PCRE2_SPTR entry = regex->state->names + index * regex->state->name_size;
    *value = regex_group(regex, (size_t)entry[0] << 8 | entry[1]);
    return (const char *)entry + 2;
}

void regex_free(struct regex *regex)
{
    if (!regex->state)
        return;
    pcre2_match_context_free(regex->state->limits);
    pcre2_match_data_free(regex->state->match);
    pcre2_code_free(regex->state->code);
    free(steal(regex->state));
}
