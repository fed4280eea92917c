/* What a supervisor has seen: kept in memory for the verdict, and written to the record. */
#pragma once

#include "record/record.h"
#include "run/recorder.h"

struct journal {
    struct recorder recorder;
    json_t *events; /* no samples or losses; of earlier attempts only what decisions need */
    int64_t attempt;
    char host[64];
    int64_t error_offset; /* where standard error, if a file, ended when we started */
    int64_t output_bytes; /* of this attempt */
    size_t routine;       /* events of this attempt that could have been left out */
};

/* Names the host, and starts with no record. */
void journal_init(struct journal *journal);
/* A new event of a kind, with its time and attempt, to be filled in and given to journal_add(). */
json_t *journal_event(const struct journal *journal, const char *kind);
/* Takes over the event. */
void journal_add(struct journal *journal, json_t *event);
/* A sighting for the reasoner, with empty "facts". rules/sightings.yaml lists what can be seen. */
json_t *journal_sighting(const struct journal *journal, const char *what);
/* Adds one with these facts, which it takes over, or with none for NULL. */
void journal_add_sighting(struct journal *journal, const char *what, json_t *facts);
void journal_begin_attempt(struct journal *journal, int64_t attempt);
void journal_output(struct journal *journal, const char *bytes, size_t length);
/* The events in memory as a record of one node, to be closed by the caller. */
struct record journal_as_record(const struct journal *journal);
void journal_free(struct journal *journal);
