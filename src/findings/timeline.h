/* Signs of life in one log, by which to tell what the job outlived. */
#pragma once

#include "findings/banner.h"
#include "findings/finding.h"

enum { TIMELINE_MARKS = 32 };

struct mark {
    int64_t offset, rank;
    uint64_t hash;
    bool bar;      /* a progress bar */
    bool prompt;   /* a bar or a logger's record, neither of which waits in a buffer */
    bool complete; /* a bar at its end */
};

/* Offsets count from 1, so that a zeroed timeline has seen nothing. */
struct timeline {
    struct mark marks[TIMELINE_MARKS]; /* the latest distinct lines of progress */
    size_t mark_count;
    int64_t first_mark, last_mark;
    int64_t done, epilogue, start;
    int64_t exit; /* the latest word from a launcher, shell or scheduler that the job failed */
    struct banner banner;
    int64_t trouble_end, trouble_line; /* of the latest finding */
    int64_t late_from, late_until;     /* output that was printed before the lines just above it */
    int64_t calm;                      /* where the latest long stretch with no finding began */
};

void timeline_add_progress(struct timeline *timeline, const struct place *place, const char *text);
/* Takes a sign of role done, epilogue or start. */
void timeline_add_sign(struct timeline *timeline, enum role role, const struct place *place);
/* Takes a finding's place. */
void timeline_add_trouble(struct timeline *timeline, const struct place *place);
void timeline_add_exit(struct timeline *timeline, const struct place *place);
/* Takes a line that is none of the above. */
void timeline_add_line(struct timeline *timeline, const struct place *place, const char *text);

/* Whether, by the offset `until`, the job had gone on after the finding's last occurrence. */
bool timeline_outlived(const struct timeline *timeline, const struct finding *finding,
                       int64_t until);
/* Whether the job started again between the finding's last occurrence and `until`. */
bool timeline_started_between(const struct timeline *timeline, const struct finding *finding,
                              int64_t until);
/* Whether the job did not start again after `offset`. */
bool timeline_is_of_last_run(const struct timeline *timeline, int64_t offset);
/* Sets the flags of one log's findings, once it has been read to its `end`. */
void timeline_settle(struct timeline *timeline, const struct place *end, struct finding **findings,
                     size_t count);
