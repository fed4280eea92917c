/*
 * Finds any of many literals at gigabytes a second.
 *
 * A literal of 11 bytes or more covers an 8-byte window at some multiple of four, so hashing only
 * those windows misses none. Shorter ones are found by masks on four of their bytes.
 *
 * Which bytes of a literal are common depends on the log, so scanning moves the windows that keep
 * raising false alarms. That changes only the speed.
 */
#pragma once

#include <stdbool.h>

#include "log/sieve.h"

enum { PREFILTER_SHORTEST = SIEVE_SHORT_WINDOW };

struct prefilter;

/* Told the literal's index and where it starts. Returns true to stop the scan. */
typedef bool prefilter_visitor(void *context, size_t literal, const char *start);

/* Borrows the literals' text. */
struct prefilter *prefilter_new(const char *const *literals, size_t count,
                                const struct sieve *sieve);
/* Has the literal at this index match in upper and lower case alike. */
void prefilter_ignore_case(struct prefilter *prefilter, size_t literal);
void prefilter_free(struct prefilter *prefilter);

/* Visits each occurrence once; of two that do not overlap, the earlier comes first. */
bool prefilter_scan(struct prefilter *prefilter, const char *text, size_t length,
                    prefilter_visitor *visit, void *context);
/* The start of the first occurrence visited, or NULL. */
const char *prefilter_find(struct prefilter *prefilter, const char *text, size_t length);
