#include "record/quiet.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"

struct latest {
    int64_t attempt;
    double seconds;
};

static void take_sample(void *context, json_t *sample)
{
    struct latest *latest = context;
    if (json_get_count(sample, "attempt") == latest->attempt)
        latest->seconds = json_get_number(sample, "quiet_seconds");
}

/* Progress on any node is the job's. Where nodes watch, the lead sees only their output. */
static double quiet_seconds(const struct record *record)
{
    int64_t attempt = record_attempt(record->nodes.items[0].events);
    double least = INFINITY;
    for (size_t i = record->nodes.count; i-- > 0 && (i || isinf(least));) {
        const struct record_node *node = &record->nodes.items[i];
        struct latest latest = {attempt, 0};
        if (node->stem && record_last(node->events, "attempt", attempt) &&
            !record_last(node->events, "exit", attempt) &&
            record_read_events(node->stem, true, take_sample, &latest))
            least = MIN(least, latest.seconds);
    }
    return isinf(least) ? 0 : least;
}

void quiet_describe(struct verdict *verdict, const struct record *record)
{
    if (verdict->outcome != OUTCOME_RUNNING)
        return;
    bool stalled = false;
    vec_each(warning, &verdict->warnings)
        stalled |= text_equal(warning->id, "job.hang");
    double seconds = stalled ? 0 : quiet_seconds(record);
    if (seconds >= QUIET_LEAST_SECONDS)
        strings_adopt(
            &verdict->notes,
            text_format("The job has shown no progress for at least %s. To see where each "
                        "rank is now, run `rerail status --stacks`.",
                        units_duration(floor(seconds)).text));
}
