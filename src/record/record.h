/* Reads a run's events. A line that is torn or of an unknown kind is passed over. */
#pragma once

#include "base/error.h"
#include "base/json.h"

struct record_node {
    char *stem;     /* the folder and its name; NULL for events that were never written */
    json_t *events; /* an array, without the samples */
};

struct record {
    char *path;
    VEC(struct record_node) nodes; /* the lead first */
};

#define AUTO_RECORD CLEANUP(record_close) struct record

/* Opens the lead's events and, `with_nodes`, those of the nodes that joined it. */
bool record_open(struct record *record, const char *path, bool with_nodes, struct error *error);
void record_close(struct record *record);

/* Calls `visit` with each of a node's samples, or else with each of its other events. */
bool record_read_events(const char *stem, bool samples, void (*visit)(void *context, json_t *event),
                        void *context);
/* Adds the stems of the nodes that joined a run. */
void record_list_nodes(const char *path, struct strings *stems);
/* The lead's first event, or NULL. The caller owns it. */
json_t *record_read_start(const char *path);
/* Forgets an attempt's nodes that had ended before its last one began. Returns whether any had. */
bool record_drop_superseded(struct record *record, int64_t attempt);
bool record_node_is_running(const struct record_node *node);
/* Whether the lead's supervisor is still alive. */
bool record_is_running(const char *path);

bool record_event_is(const json_t *event, const char *kind);
/* Whether it is a probe's report of that kind. */
bool record_is_report(const json_t *event, const char *kind);
/* The last event of a kind in an attempt, or in any for 0; or NULL. */
json_t *record_last(const json_t *events, const char *kind, int64_t attempt);
/* The number of the latest attempt. */
int64_t record_attempt(const json_t *events);
/* The `run` object of the JSON. The caller owns it. */
json_t *record_describe(const char *path, const json_t *events);
