/* Reads what PyTorch's flight recorder dumps, as a pickle or as JSON. It runs nothing in them. */
#pragma once

#include "base/error.h"
#include "base/json.h"

enum { FLIGHT_DUMP_MAX = 64 << 20 };

/* Whether a file that starts with these bytes is a dump. */
bool flight_dump_detect(const char *start, size_t length);
/*
 * One rank's summary, in the form that diagnose/flights.h gives, or NULL with the reason. Pickles
 * may follow each other, one for each backend. The caller owns the result.
 */
json_t *flight_dump_summarize(const char *bytes, size_t length, struct error *error);
