/* Follows whether a job's numbers have stopped being finite, and since when. */
#pragma once

#include "findings/moment.h"
#include "log/origin.h"

/* One line's figures, and where they stand among those of the same loss. */
struct reading {
    struct figures figures;
    struct moment moment;
    struct origin origin;
    const char *text;
    uint64_t series;  /* tells one loss from another that the job prints */
    bool repeat;      /* another rank or an earlier drawing of the bar has shown this step */
    bool behind;      /* it is of an earlier step than the one before */
    bool has_history; /* this loss has had a finite value */
    bool closing;     /* it is from a bar that is printed only when it ends */
};

/* A reading with nothing wrong. */
struct sound {
    struct figure loss;
    struct moment moment;
};

/* Readings in a row that were not sound. */
struct streak {
    int64_t count; /* 0 where the latest was sound */
    struct moment first, last;
    struct origin origin;
    char *text; /* of the first */
    uint64_t series;
    bool averaged;               /* one bad step leaves this loss NaN for the rest of the epoch */
    bool doubtful;               /* it may be a setting, a metric or a bar with no loss yet */
    bool undated;                /* it may have begun long before the first */
    int64_t outlived;            /* the count of the longest that the job got over */
    struct sound sound, earlier; /* the last before it, and the last of the step before that */
};

/* Zero it. */
struct nan_watch {
    struct streak loss, gradients, scale;
    int other_finite;   /* readings of another loss since the last NaN */
    bool shown_as_zero; /* Trainer leaves NaN out of its average */
    double loss_at_first_nan_norm, level;
    double highest_scale, latest_scale;
};

struct nan_finding {
    const char *event;
    const struct streak *streak;
};

void nan_watch_add(struct nan_watch *watch, const struct reading *reading);
/* Its event is NULL where there is none. Once the output has `ended`, fewer readings are enough. */
struct nan_finding nan_watch_find(const struct nan_watch *watch, bool ended);
bool nan_watch_is_calm(const struct nan_watch *watch);
void nan_watch_free(struct nan_watch *watch);
