/*
 * Sees whether any process on this machine reads a checkpoint, in whichever language. The kernel
 * does not tell of other machines that share the file system.
 */
#pragma once

#include "base/vec.h"

enum open_watch_answer { OPEN_WATCH_UNKNOWN, OPEN_WATCH_NOT_OPENED, OPEN_WATCH_OPENED };

struct watched_file {
    int id;
    bool open, was_open; /* now, and at the look before */
    bool overwritten;
};

/* A zeroed one watches nothing, and answers "unknown". */
struct open_watch {
    bool active;
    int fd;
    enum open_watch_answer answer;
    VEC(struct watched_file) files;
};

/* For a folder, reading any file of state in it counts. */
struct open_watch open_watch_start(const char *path);
/* Never waits. */
enum open_watch_answer open_watch_look(struct open_watch *watch);
void open_watch_stop(struct open_watch *watch);
