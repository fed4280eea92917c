/* The packages that are installed for a Python, read from their dist-info. No Python is run. */
#pragma once

#include "base/json.h"

/*
 * `imports` has Python's "version", its search "path", and the "modules" that it asked for, as
 * keys. Returns each package by its normal name, with the keys that docs/record-format.md gives for
 * the event `packages`. It may block, so call it in a child.
 */
json_t *packages_read(const json_t *imports);
