#include "findings/timeline.h"

#include <string.h>

#include "base/text.h"

enum {
    /* A progress bar redraws itself once or twice as its process dies. */
    FEW_MARKS = 3,
    MANY_MARKS = 8,
    /* More than a dying process can still have in its output buffer. */
    BEYOND_BUFFER = 9 * 1024,
    /* More than a job prints in the grace that a scheduler gives it. */
    BEYOND_GRACE = 32 * 1024,
    /* More than trackers and job scripts print after a crash. */
    CALM_LINES = 300,
    CALM_BYTES = 256 * 1024,
    /* From an error to the end of the write that carried it. */
    SAME_REPORT_BYTES = 4 * 1024,
    /* From an exception to the word that its process exits. */
    EXIT_LINES = 3,
};

void timeline_add_progress(struct timeline *timeline, const struct place *place, const char *text)
{
    banner_interrupt(&timeline->banner, true);
    /* Ranks often print the same line, but a job that was restarted does so too. */
    uint64_t hash = text_hash((uint64_t)timeline->trouble_end, text);
    for (size_t i = 0; i < MIN(timeline->mark_count, TIMELINE_MARKS); i++) {
        if (timeline->marks[i].hash == hash)
            return;
    }
    const char *bar = strstr(text, "%|");
    timeline->marks[timeline->mark_count++ % TIMELINE_MARKS] = (struct mark){
        .offset = place->offset + 1,
        .rank = origin_rank(&place->origin),
        .hash = hash,
        .bar = bar != NULL,
        .prompt = bar || place->origin.time > 0,
        .complete = bar && bar - text >= 3 && text_starts(bar - 3, "100"),
    };
    timeline->last_mark = MAX(timeline->last_mark, place->offset + 1);
    if (!timeline->first_mark)
        timeline->first_mark = place->offset + 1;
}

void timeline_add_sign(struct timeline *timeline, enum role role, const struct place *place)
{
    *(role == ROLE_DONE    ? &timeline->done
      : role == ROLE_START ? &timeline->start
                           : &timeline->epilogue) = place->offset + 1;
    if (role != ROLE_START)
        banner_interrupt(&timeline->banner, false);
}

void timeline_add_exit(struct timeline *timeline, const struct place *place)
{
    timeline->exit = place->offset + 1;
}

void timeline_add_line(struct timeline *timeline, const struct place *place, const char *text)
{
    banner_add_line(&timeline->banner, place->offset + 1, text);
}

void timeline_add_trouble(struct timeline *timeline, const struct place *place)
{
    /* A chain is handed over late, when the next run may have begun. */
    if (place->end > timeline->trouble_end)
        banner_interrupt(&timeline->banner, false);
    if (timeline->trouble_end && (place->line - timeline->trouble_line > CALM_LINES ||
                                  place->offset - timeline->trouble_end > CALM_BYTES))
        timeline->calm = timeline->trouble_end + 1;
    timeline->trouble_end = MAX(timeline->trouble_end, place->end);
    timeline->trouble_line = MAX(timeline->trouble_line, place->line);
}

struct progress {
    size_t marks;
    size_t own_marks;    /* those not known to be another rank's */
    size_t prompt_marks; /* of its own */
    bool completed;      /* a bar of its own reached the end */
    bool new_line;       /* more than a bar, which is also redrawn as its process dies */
    int64_t span;
};

static struct progress progress_between(const struct timeline *timeline, int64_t from,
                                        int64_t until, const struct rank_set *ranks)
{
    struct progress progress = {0};
    size_t count = timeline->last_mark > from ? MIN(timeline->mark_count, TIMELINE_MARKS) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct mark *mark = &timeline->marks[i];
        if (mark->offset <= from || mark->offset > until)
            continue;
        progress.marks++;
        bool own = !ranks || !ranks->count || mark->rank < 0 || rank_set_has(ranks, mark->rank);
        progress.own_marks += own;
        progress.prompt_marks += own && mark->prompt;
        progress.new_line |= own && !mark->bar;
        progress.completed |= own && mark->complete;
        progress.span = MAX(progress.span, mark->offset - from);
    }
    return progress;
}

static bool between(int64_t offset, int64_t from, int64_t until)
{
    return offset > from && offset <= until;
}

static bool is_long(struct progress progress)
{
    return progress.marks == TIMELINE_MARKS && progress.span > BEYOND_GRACE;
}

bool timeline_outlived(const struct timeline *timeline, const struct finding *finding,
                       int64_t until)
{
    int64_t from = finding->last_end;
    struct progress after = progress_between(timeline, from, until, &finding->ranks);
    bool done = between(timeline->done, from, until);
    bool ended = done || between(timeline->epilogue, from, until);
    if (finding->role == ROLE_RULING)
        return is_long(after);
    if (!finding_is_fatal(finding)) {
        bool worked = after.own_marks >= FEW_MARKS || after.marks >= MANY_MARKS;
        bool finished = done || (after.marks && ended) || (finding->traced && after.completed);
        return worked || finished || between(timeline->calm, from, until);
    }
    /* Where no progress came before, what follows may be a buffer that was flushed late. */
    bool fresh = finding->after_progress || after.prompt_marks >= FEW_MARKS ||
                 after.span > BEYOND_BUFFER || done;
    return fresh && after.own_marks >= (ended ? FEW_MARKS : MANY_MARKS);
}

bool timeline_started_between(const struct timeline *timeline, const struct finding *finding,
                              int64_t until)
{
    /* A rank that is slow to start prints the banner late, but not after its launcher's exit. */
    bool all_ended = !finding->ranks.count || timeline->exit > finding->place.offset;
    return between(timeline->start, finding->last_end, until) ||
           (all_ended && between(timeline->banner.again, finding->last_end, until));
}

/* Whether the job did anything after `start`. A node that merely starts late only waits. */
static bool lived_after(const struct timeline *timeline, int64_t start, struct finding **findings,
                        size_t count)
{
    bool lived = progress_between(timeline, start, INT64_MAX, NULL).marks >= FEW_MARKS ||
                 timeline->done > start;
    for (size_t i = 0; i < count; i++) {
        const struct finding *finding = findings[i];
        lived |= finding->last_end >= start && finding->role <= ROLE_VAGUE && !finding->cut;
    }
    return lived;
}

/* Whether a launcher, shell or scheduler had reported a failure. */
static bool exited_before(int64_t start, struct finding **findings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct finding *finding = findings[i];
        if (finding->last_end < start && finding_is_fatal(finding) && !finding->is_exception)
            return true;
    }
    return false;
}

static bool shows_several_processes(const struct finding *finding)
{
    return finding->ranks.count || (finding->role == ROLE_EXIT && !finding->cut) ||
           finding_cause(finding)->arithmetic == ARITHMETIC_RANKS;
}

/*
 * One process dies only once. So where a script dies and is then seen to start or to die again, it
 * was run again. Another script after it is a later step of the same job, which may fail with it.
 */
static int64_t rerun_start(const struct timeline *timeline, struct finding **findings, size_t count)
{
    const struct finding *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct finding *finding = findings[i];
        if (shows_several_processes(finding))
            return 0;
        if (finding->script && (!last || finding->last_end > last->last_end))
            last = finding;
    }
    int64_t again = timeline->banner.again;
    if (last && last->last_end < again && lived_after(timeline, again, findings, count))
        return again;
    int64_t start = 0;
    for (size_t i = 0; last && i < count; i++) {
        const struct finding *finding = findings[i];
        if (finding->script == last->script && finding->last_end < last->last_end &&
            (!finding_explains(finding, last) || finding->last_end < again))
            start = MAX(start, finding->last_end + 1);
    }
    return start;
}

/* Where the last of the runs in a log began, or 0. */
static int64_t last_run_start(const struct timeline *timeline, struct finding **findings,
                              size_t count)
{
    int64_t last = rerun_start(timeline, findings, count);
    const int64_t starts[] = {timeline->start, timeline->banner.again};
    for (size_t i = 0; i < countof(starts); i++) {
        if (exited_before(starts[i], findings, count) &&
            lived_after(timeline, starts[i], findings, count))
            last = MAX(last, starts[i]);
    }
    return last;
}

bool timeline_is_of_last_run(const struct timeline *timeline, int64_t offset)
{
    int64_t again = timeline->banner.again;
    return offset > timeline->start &&
           (offset > again || progress_between(timeline, again, INT64_MAX, NULL).marks < FEW_MARKS);
}

/* Hydra and others cut the top off a traceback, then say that they exit because of it. */
static void mark_uncaught_at_exits(struct finding **findings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct finding *end = findings[i];
        for (size_t j = 0; end->role == ROLE_EXIT && !end->is_exception && j < count; j++) {
            struct finding *error = findings[j];
            int64_t gap = end->place.line - error->last_line;
            if (error->traced && error->role != ROLE_WARNING && gap > 0 && gap <= EXIT_LINES)
                error->uncaught = true;
        }
    }
}

/* Lines that waited in a buffer come out after an error, but do not show that the job went on. */
static int64_t end_in_true_order(const struct timeline *timeline, const struct finding *finding)
{
    int64_t gap = timeline->late_from - finding->last_end;
    return timeline->late_until && gap >= -1 && gap <= SAME_REPORT_BYTES ? timeline->late_until
                                                                         : finding->last_end;
}

void timeline_settle(struct timeline *timeline, const struct place *end, struct finding **findings,
                     size_t count)
{
    timeline_add_trouble(timeline, end);
    mark_uncaught_at_exits(findings, count);
    int64_t attempt_start = last_run_start(timeline, findings, count);
    for (size_t i = 0; i < count; i++) {
        struct finding *finding = findings[i];
        if (finding->lasting) {
            finding->outlived = timeline->done > finding->last_end;
            continue;
        }
        struct finding in_order = *finding;
        in_order.last_end = end_in_true_order(timeline, finding);
        struct progress after =
            progress_between(timeline, in_order.last_end, INT64_MAX, &finding->ranks);
        finding->went_on = after.new_line || after.own_marks >= FEW_MARKS;
        finding->long_ago = is_long(after);
        finding->lines_after = end->line - finding->last_line;
        finding->outlived = timeline_outlived(timeline, &in_order, INT64_MAX);
        if (finding->outlived && finding_is_fatal(finding) && !finding->is_exception)
            attempt_start = MAX(attempt_start, finding->last_end + 1);
    }
    for (size_t i = 0; i < count; i++) {
        struct finding *finding = findings[i];
        finding->restarted = finding->last_end < attempt_start;
        int64_t offset = finding->place.offset + 1;
        finding->after_done =
            !finding->lasting && between(timeline->done, timeline->start, offset) &&
            progress_between(timeline, timeline->done, offset, NULL).marks < FEW_MARKS;
    }
}
