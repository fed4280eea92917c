/*
 * A process that writes the record, so that a file system that hangs holds up nothing else. It gets
 * its orders through a pipe. Where it falls far behind, output is left out of the record.
 */
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "base/error.h"
#include "record/status_files.h"

enum { RECORDER_POLL_FDS = 2 };

/* With `run`, it joins that run as `node`, if it is one. Else it makes a new run in `store`. */
struct recorder_place {
    const char *store, *run, *node;
};

/* Until it is started, it records nothing. */
struct recorder {
    pid_t pid;
    bool started;
    int orders, replies;
    struct buf backlog, reply;
    double last_heard; /* when it last took or answered anything */
    int64_t asked, answered;
    int64_t skipped_bytes, skipped_newlines;

    /* By its latest answer. */
    bool open;
    char *path, *stem;        /* of the run's folder, and of this node's files in it */
    struct question question; /* of `rerail status` */
    struct error failure;     /* for the caller to report and clear */
};

void recorder_start(struct recorder *recorder, struct recorder_place place);
void recorder_event(struct recorder *recorder, const json_t *event, bool essential);
void recorder_begin_attempt(struct recorder *recorder, int64_t attempt);
void recorder_output(struct recorder *recorder, const char *bytes, size_t length);
/* Says that what was written lately holds a finding. */
void recorder_pin(struct recorder *recorder);

/* Replaces this node's snapshot, and has it look for questions this often; never for 0. */
void recorder_snapshot(struct recorder *recorder, const json_t *snapshot, double look_seconds);

/* Asks it to answer once all so far is written. */
void recorder_ask(struct recorder *recorder);
bool recorder_has_answered(const struct recorder *recorder);
/* Whether the job's output should wait a moment for it. That is never so while it is stuck. */
bool recorder_is_behind(const struct recorder *recorder);

void recorder_prepare_poll(const struct recorder *recorder, struct pollfd fds[RECORDER_POLL_FDS]);
void recorder_serve(struct recorder *recorder, const struct pollfd fds[RECORDER_POLL_FDS]);
/* It finishes what is in its pipe, however long that takes, and then ends by itself. */
void recorder_free(struct recorder *recorder);
