/* Work that may block for ever, done again and again by a child that nothing waits for. */
#pragma once

#include "base/json.h"
#include "run/process/tree.h"

/* A zeroed one is idle. While one child is stuck, no other is started. */
struct lookout {
    pid_t pid;
    int fd;
    struct buf answer;
    double began, took;
};

/* Whether another child can be started. */
bool lookout_is_idle(struct lookout *lookout, struct job_tree *tree);
/* The child answers with the array that `look` fills. Call it only while idle. */
void lookout_start(struct lookout *lookout, struct job_tree *tree,
                   void (*look)(const void *context, json_t *found), const void *context);
/* The answer, once, when it is whole; else NULL. The caller owns it. */
json_t *lookout_collect(struct lookout *lookout);
void lookout_free(struct lookout *lookout, struct job_tree *tree);

/* Adds what can be read from a child's pipe without waiting. Returns whether that was the end. */
bool lookout_read_pipe(int fd, struct buf *text);
