#include "log/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/mem.h"
#include "log/cursor.h"

static bool take_any_case(const char **at, const char *literal)
{
    size_t length = strlen(literal);
    bool found = (**at | ' ') == *literal && strncasecmp(*at, literal, length) == 0;
    *at += found ? length : 0;
    return found;
}

/* A progress bar leaves its line open, so a message may be glued to its last figure. */
static bool is_next_message(const char *number, const char *end)
{
    return memchr(number, '.', (size_t)(end - number)) && *end >= 'A' && *end <= 'Z' &&
           strspn(end + 1, "abcdefghijklmnopqrstuvwxyz") >= 3;
}

bool numbers_take_real(const char **at, double *value)
{
    const char *end = *at + (**at == '-' || **at == '+');
    if (take_any_case(&end, "nan")) {
        *value = NAN;
    } else if (take_any_case(&end, "infinity") || take_any_case(&end, "inf")) {
        *value = INFINITY;
    } else if (is_digit(*end)) {
        char *rest;
        *value = strtod(*at, &rest);
        end = rest;
    } else {
        return false;
    }
    /* A unit, a share, a time of day or a count out of another: none is a loss. */
    if ((is_word(*end) && !is_next_message(*at, end)) || *end == '%' ||
        (*end == ':' && is_digit(end[1])))
        return false;
    *at = end;
    return true;
}

const char *numbers_skip_separator(const char *at)
{
    static const char *const wrappers[] = {"tensor(",      "Array(",      "array(",
                                           "tf.Tensor(",   "np.float32(", "np.float64(",
                                           "DeviceArray(", "is ",         "of "};
    at = skip_spaces(at + (*at == '\'' || *at == '"'));
    for (int marks = 0; marks < 2 && (*at == ':' || *at == '=' || *at == '#'); marks++)
        at = skip_spaces(at + 1);
    if (is_letter(*at))
        take_any(&at, wrappers, countof(wrappers));
    return skip_spaces(at + (*at == '\'' || *at == '"' || *at == '['));
}

/* "12,500" is one number. */
static bool take_count(const char **at, int64_t *count)
{
    if (!take_number(at, count))
        return false;
    for (const char *next = *at; *count < INT32_MAX && take(&next, ","); *at = next) {
        const char *start = next;
        int64_t group;
        if (!take_number(&next, &group) || next - start != 3)
            break;
        *count = *count * 1000 + group;
    }
    return true;
}

bool numbers_take_position(const char **at, struct position *position)
{
    const char *end = *at;
    int64_t step;
    int64_t total = -1;
    if (!take_count(&end, &step) || is_word(*end) || *end == '%' ||
        (*end == '.' && is_digit(end[1])))
        return false;
    const char *rest = skip_spaces(end);
    if (take(&rest, "/") && (rest = skip_spaces(rest), take_count(&rest, &total)))
        end = rest;
    position->step = step;
    position->total = total;
    *at = end;
    return true;
}
