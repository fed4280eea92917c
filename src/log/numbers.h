/* Numbers as training loops print them. As in cursor.h, a step that fails leaves `*at` alone. */
#pragma once

#include "log/figures.h"

/* Skips what stands between a name and its number, as in "': '", " = tensor(" or ": [ ". */
const char *numbers_skip_separator(const char *at);
/* "2.5", "1E-03", "nan" or "Infinity", with no unit after it. */
bool numbers_take_real(const char **at, double *value);
/* "40", "12,500" or "40 / 500". Sets only the step and the total. */
bool numbers_take_position(const char **at, struct position *position);
