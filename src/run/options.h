/* What the user asked of `rerail run`. Strings are borrowed. */
#pragma once

#include "rules/rules.h"

/* Exit statuses of rerail's own. */
enum { RUN_HOPELESS = 93, RUN_CANNOT_START = 125, RUN_NOT_EXECUTABLE = 126, RUN_NOT_FOUND = 127 };

struct retry_override {
    char *cause; /* an id, or a family such as "dist.*"; owned */
    enum retry retry;
};

struct run_options {
    char *const *command;
    char *const *given; /* the names of the options, such as "--shrink"; NULL for none */
    const char *name, *dir, *notify;
    bool no_hook, no_record, no_gpu_watch, colour;
    double hang_timeout; /* 0 to only report stalls */
    double grace;
    struct strings stop_on; /* the ids of warnings; owned */

    int64_t restarts; /* -1 where not given */
    VEC(struct retry_override) overrides;
    bool shrink, requeue, exit_by_cause;
    const char *batch_argument, *accumulation_argument;
    const char *checkpoints, *resume;
    const char *rescue; /* the folder that holds each run's own, or NULL */
    bool continues;
    int64_t wait_for_memory; /* 0 for no wait */
    bool spill;
    int64_t spill_cap; /* -1 for the default */
};
