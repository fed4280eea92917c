/* Lines in which a job says that it saves a checkpoint. */
#pragma once

#include <stddef.h>

/* The path, of `*length` bytes, which is 0 where the line has none. NULL for any other line. */
const char *saving_find_path(const char *text, size_t *length);

/* Ends with NULL. Each such line has one of these. */
extern const char *const saving_triggers[];
