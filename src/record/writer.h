/*
 * Writes one node's part of a run. Every write is one append, so the record can be read after a
 * kill at any byte. The first failure ends the recording; a zeroed writer records nothing.
 */
#pragma once

#include "base/error.h"
#include "base/units.h"
#include "record/output.h"
#include "record/status_files.h"

#define WRITER_LEAD_OUTPUT_MAX (64 * MIB)
#define WRITER_NODE_OUTPUT_MAX (16 * MIB)
#define WRITER_EVENTS_MAX (16 * MIB)

struct writer {
    char *path; /* the run's folder, absolute; it stays after a failure */
    bool open;
    int events;
    int64_t event_bytes;
    struct output output;
    struct question question; /* the latest of `rerail status` */
    double look_seconds, next_look;
    struct error failure; /* empty until something fails; the caller reports it */
};

/* Makes a new run in the store. */
void writer_create(struct writer *writer, const char *store);
/* Adds to a run that exists, as a node of its own or as the lead of a requeued job. */
void writer_join(struct writer *writer, const char *path, const char *node);
/* Takes an event as its line. One that is not `essential` is dropped past the cap. */
void writer_event(struct writer *writer, const char *line, size_t length, bool essential);
void writer_output(struct writer *writer, const char *bytes, size_t length);
/* Replaces the node's snapshot. From then on it looks for questions this often; never for 0. */
void writer_snapshot(struct writer *writer, const char *line, size_t length, double look_seconds);
/* Looks, if that is due. */
bool writer_has_new_question(struct writer *writer);
void writer_heartbeat(struct writer *writer);
