#include "run/recover/start_point.h"

#include "base/text.h"
#include "run/process/environment.h"
#include "run/process/say.h"
#include "run/recover/resume.h"

void start_point_init(struct start_point *point, struct supervisor *supervisor)
{
    *point = (struct start_point){.supervisor = supervisor};
}

static void forget_handover(struct supervisor *supervisor)
{
    free(supervisor->handover.to_hook);
    free(supervisor->handover.in_arguments);
    supervisor->handover = (struct handover){0};
    environment_set(&supervisor->environment, VARIABLE_RESCUE_FROM, NULL);
    environment_set(&supervisor->environment, VARIABLE_CHECKPOINT, NULL);
}

static void hand_to_hook(struct supervisor *supervisor, const char *path)
{
    AUTO_FREE char *absolute = environment_absolute_path(path);
    supervisor->handover.to_hook = text_copy(path);
    environment_set(&supervisor->environment, VARIABLE_RESCUE_FROM, absolute);
    if (!environment_get(&supervisor->environment, VARIABLE_RESCUE))
        environment_set(&supervisor->environment, VARIABLE_RESCUE, "");
}

static void hand_in_arguments(struct supervisor *supervisor, const char *path)
{
    AUTO_FREE char *absolute = environment_absolute_path(path);
    supervisor->handover.in_arguments = text_copy(path);
    environment_set(&supervisor->environment, VARIABLE_CHECKPOINT, absolute);
    resume_apply(&supervisor->command, supervisor->options->resume, path);
}

/*
 * A rescue never goes through --resume, since a script may read its step or its output folder from
 * a checkpoint's name. The hook loads it, and the job's own checkpoint stays in the arguments for
 * the case that the hook cannot.
 */
static void hand_over(struct supervisor *supervisor, const struct saved_work *work)
{
    AUTO_FREE char *name = saved_work_describe(work);
    say(&supervisor->relay, "the job will start from %s", name);
    if (work->kind == SAVED_MATCH) {
        hand_in_arguments(supervisor, work->path);
        return;
    }
    hand_to_hook(supervisor, work->path);
    supervisor->handover.earlier_rescue = work->kind == SAVED_RESCUE && work->run;
    AUTO_SAVED_WORK fallback = saved_work_newest(supervisor->trails, SAVED_MATCH, NULL);
    if (fallback.path)
        hand_in_arguments(supervisor, fallback.path);
}

static void say_nothing_found(struct supervisor *supervisor, bool restarting)
{
    const struct run_options *options = supervisor->options;
    if (!restarting)
        say(&supervisor->relay, "--continue found no usable checkpoint or rescue from an earlier "
                                "run with the same arguments, so the command runs unchanged");
    else if (options->checkpoints)
        say(&supervisor->relay,
            "this run has written no complete checkpoint matching '%s', so the job starts as it "
            "did the first time",
            options->checkpoints);
    else
        say(&supervisor->relay, "there is no usable rescue or checkpoint to resume from, so the "
                                "job starts as it did the first time");
}

void start_point_prepare(struct start_point *point, bool restarting)
{
    struct supervisor *supervisor = point->supervisor;
    const struct run_options *options = supervisor->options;
    /* An inner run passes on what the outer one chose. */
    if (supervisor->joined)
        return;
    forget_handover(supervisor);
    if (!options->continues && !(restarting && (options->checkpoints || options->rescue)))
        return;
    AUTO_STRINGS remarks = {0};
    saved_work_free(&point->handed);
    point->handed = saved_work_newest(supervisor->trails, SAVED_RESUMABLE, &remarks);
    vec_each(remark, &remarks)
        say(&supervisor->relay, "%s", *remark);
    AUTO_SAVED_WORK plain = saved_work_newest(supervisor->trails, SAVED_PLAIN_RESCUE, NULL);
    if (plain.written > point->handed.written)
        say(&supervisor->relay,
            "the rescue %s is from a plain PyTorch loop, so only the job itself can load it",
            plain.path);
    if (point->handed.path)
        hand_over(supervisor, &point->handed);
    else
        say_nothing_found(supervisor, restarting);
}

bool start_point_can_resume(const struct start_point *point)
{
    AUTO_SAVED_WORK newest = saved_work_newest(point->supervisor->trails, SAVED_RESUMABLE, NULL);
    return newest.path;
}

/* Where saved work is known, steps that go no further than the last attempt's and save nothing are
 * none. Nor is a rescue of the step at which the attempt began. */
bool start_point_made_progress(const struct start_point *point, const struct attempt *attempt)
{
    const struct supervisor *supervisor = point->supervisor;
    AUTO_SAVED_WORK newest = saved_work_newest(supervisor->trails, SAVED_RESUMABLE, NULL);
    if (!supervisor->options->checkpoints && !newest.path)
        return attempt->steps > 0 || attempt->printed_progress;
    bool same_step =
        newest.kind == SAVED_RESCUE && point->handed.path && newest.step == point->handed.step;
    const json_t *before = record_last(supervisor->journal.events, "result", 0);
    return (newest.written != point->handed.written && !same_step) ||
           attempt->steps > MAX(json_get_count(before, "steps"), 0);
}

const char *start_point_objection(const struct start_point *point)
{
    if (!point->supervisor->handover.ignored)
        return NULL;
    /* The hook can still resume a rescue, whatever the job makes of its arguments. */
    AUTO_SAVED_WORK next = saved_work_newest(point->supervisor->trails, SAVED_RESUMABLE, NULL);
    return next.path && next.kind != SAVED_MATCH
               ? NULL
               : "the job did not open the checkpoint that --resume gave it, so each attempt "
                 "would start from zero";
}

void start_point_free(struct start_point *point)
{
    saved_work_free(&point->handed);
}
