/* Finds the newest sound checkpoint or rescue that certain runs left. It only reads. */
#pragma once

#include "record/record.h"

/* Where one path is of several kinds, the later kind wins. */
enum saved_kind {
    SAVED_BY_FRAMEWORK = 1, /* a periodic checkpoint that the hook told of, and can resume */
    SAVED_MATCH = 2,        /* it matches --checkpoints, and reaches the job through --resume */
    SAVED_RESCUE = 4,       /* of Trainer or Lightning */
    SAVED_PLAIN_RESCUE = 8, /* only the user can load it */
    SAVED_RESUMABLE = SAVED_BY_FRAMEWORK | SAVED_MATCH | SAVED_RESCUE,
};

struct saved_work {
    char *path;      /* NULL where there is none */
    const char *run; /* the id of the earlier run that left it, or NULL for this run; borrowed */
    enum saved_kind kind;
    int64_t written; /* in nanoseconds */
    int64_t step;    /* -1 where it is not known */
};

#define AUTO_SAVED_WORK CLEANUP(saved_work_free) struct saved_work

/*
 * A run's "trail" says where it may have saved, and how to tell its files from those of others. It
 * is a JSON object, so that a child can hand it over. This one begins with the run's `start`
 * events. `checkpoints` is a pattern, or NULL. The caller owns it.
 */
json_t *saved_work_trail(const json_t *events, const char *checkpoints);
/* Makes it the trail of an earlier run, which wrote nothing after that time. */
void saved_work_close_trail(json_t *trail, const char *id, double until);
/* Adds the places that the events of any node name. */
void saved_work_follow(json_t *trail, const struct record *record);
/* The hook would not resume from this path, so it is not offered again. */
void saved_work_refuse(json_t *trail, const char *path);
/* Takes that back. */
void saved_work_accept(json_t *trail, const char *path);

/*
 * The newest sound one of these kinds, on an array of trails. Adds a remark for the newer ones that
 * it passes over, unless `remarks` is NULL.
 */
struct saved_work saved_work_newest(const json_t *trails, unsigned kinds, struct strings *remarks);
/*
 * Where nobody has said where the job saves: the newest sound checkpoint written since a time, in
 * the first of the folders that has one; or NULL. The caller frees it.
 */
char *saved_work_guess(const struct strings *folders, double since);
/* Such as "the checkpoint PATH (step 70) of run ID". The caller frees it. */
char *saved_work_describe(const struct saved_work *work);
void saved_work_free(struct saved_work *work);
