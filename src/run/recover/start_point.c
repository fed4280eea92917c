#include "run/recover/start_point.h"

#include "run/process/say.h"
#include "run/recover/resume.h"

void start_point_init(struct start_point *point, struct supervisor *supervisor)
{
    const json_t *start = record_last(supervisor->journal.events, "start", 0);
    *point =
        (struct start_point){.supervisor = supervisor,
                             .foreign = json_incref(json_object_get(start, "foreign_checkpoints"))};
}

void start_point_prepare(struct start_point *point, bool restarting)
{
    const struct run_options *options = point->supervisor->options;
    struct relay *relay = &point->supervisor->relay;
    if (!restarting || !options->checkpoints)
        return;
    AUTO_STRINGS remarks = {0};
    AUTO_FREE char *checkpoint =
        resume_choose(options->checkpoints, point->foreign, &point->resumed_from, &remarks);
    vec_each(remark, &remarks)
        say(relay, "%s", *remark);
    if (checkpoint) {
        say(relay, "resuming from %s", checkpoint);
        resume_apply(&point->supervisor->command, options->resume, checkpoint);
    } else {
        say(relay,
            "this run has written no whole checkpoint matching '%s', so the job starts as it first "
            "did",
            options->checkpoints);
    }
}

static int64_t newest_written(const struct start_point *point)
{
    const char *pattern = point->supervisor->options->checkpoints;
    AUTO_STRINGS ignored = {0};
    int64_t written = 0;
    if (pattern)
        free(resume_choose(pattern, point->foreign, &written, &ignored));
    return written;
}

bool start_point_can_resume(const struct start_point *point)
{
    return newest_written(point) != 0;
}

/* Where checkpoints are known, steps that go no further than the last attempt's and save nothing
 * are none. */
bool start_point_made_progress(const struct start_point *point, const struct attempt *attempt)
{
    if (!point->supervisor->options->checkpoints)
        return attempt->steps > 0 || attempt->printed_progress;
    const json_t *before = record_last(point->supervisor->journal.events, "result", 0);
    return newest_written(point) != point->resumed_from ||
           attempt->steps > MAX(json_get_count(before, "steps"), 0);
}

const char *start_point_objection(struct start_point *point, const struct attempt *attempt)
{
    (void)point, (void)attempt;
    return NULL;
}

void start_point_free(struct start_point *point)
{
    json_decref(point->foreign);
}
