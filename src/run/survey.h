/*
 * Records what an attempt is made of, while it runs: its code, its packages, and the same of the
 * job's last success. It also looks for saved work that the run leaves unused. Each is read by a
 * child, so that a folder that hangs holds up nothing.
 */
#pragma once

#include "run/supervisor.h"

enum survey_part {
    SURVEY_CODE,
    SURVEY_LAST_SUCCESS,
    SURVEY_UNUSED_WORK,
    SURVEY_PACKAGES,
    SURVEY_PARTS
};

struct survey_child {
    pid_t pid; /* 0 where there is none */
    int fd;
    double deadline;
    bool started, hung;
    struct buf received;
};

/* Begin it as {.supervisor = ...}, once the job has been launched. */
struct survey {
    struct supervisor *supervisor;
    struct survey_child children[SURVEY_PARTS];
    json_t *recorded; /* the packages so far, by Python */
    double next_reading, interval;
};

/* Starts what is due and takes what has come. It never waits. */
void survey_tick(struct survey *survey);
/* Waits a short time for what is missing, abandons the rest, and frees the survey. */
void survey_finish(struct survey *survey, bool failed);
