#include "run/recover/earlier_runs.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "record/format.h"
#include "record/same_job.h"
#include "record/store.h"
#include "run/process/say.h"
#include "run/recover/saved_work.h"

#define READING_SECONDS 120.0

struct history {
    const json_t *start; /* of this run */
    const char *checkpoints;
    struct strings runs; /* of the same command, newest first */
    VEC(double) starts;  /* when each run in this folder began, whatever its command */
    bool unreadable;
};

static void history_free(struct history *history)
{
    strings_free(&history->runs);
    vec_free(&history->starts);
}

static bool was_given(const json_t *start, const char *option)
{
    AUTO_STRINGS options = {0};
    json_get_texts(start, "options", &options);
    return strings_contain(&options, option);
}

static struct history list_runs(const struct supervisor *supervisor)
{
    const json_t *events = supervisor->journal.events;
    struct history history = {.start = record_last(events, "start", 0),
                              .checkpoints = supervisor->options->checkpoints};
    AUTO_FREE char *store = store_folder(supervisor->options->dir);
    AUTO_STRINGS all = {0};
    struct error ignored;
    history.unreadable = !store_list(store, &all, &ignored);
    size_t needed = 0;
    vec_each(run, &all) {
        json_auto_t *start = record_read_start(*run);
        if (!start || json_equal(start, json_array_get(events, 0)))
            continue;
        if (json_equal(json_object_get(start, "cwd"), json_object_get(history.start, "cwd")))
            vec_push(&history.starts, json_get_number(start, "time"));
        if (!same_job_and_arguments(history.start, start))
            continue;
        strings_add(&history.runs, *run);
        if (history.checkpoints || was_given(start, "--rescue") || was_given(start, "--continue"))
            needed = history.runs.count;
    }
    /* So for those who use none of this, no record is read beyond its first line. */
    for (; history.runs.count > needed; history.runs.count--)
        free(steal(history.runs.items[history.runs.count - 1]));
    return history;
}

/* A run that was killed may have lived for a while after the last sign of it. */
static double last_moment(const struct history *history, const struct record_node *lead)
{
    AUTO_FREE char *path = text_format("%s" RECORD_EVENTS_SUFFIX, lead->stem);
    const json_t *last = json_array_get(lead->events, json_array_size(lead->events) - 1);
    struct stat status = {0};
    stat(path, &status);
    double seen = MAX(json_get_number(last, "time"),
                      (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9);
    double until = seen + (record_event_is(last, "end") ? 0 : 2 * RECORD_HEARTBEAT_SECONDS);
    vec_each(start, &history->starts) {
        if (*start > seen && !record_node_is_running(lead))
            until = MIN(until, *start);
    }
    return until;
}

/*
 * Adds the trails back to the last success. One that had continued others leads on to them. With
 * `unfinished_only`, no success counts, nor what came before it, nor a run that is still going.
 */
static void add_trails(json_t *trails, const struct history *history, bool unfinished_only)
{
    vec_each(run, &history->runs) {
        AUTO_RECORD record = {0};
        struct error ignored;
        if (!record_open(&record, *run, true, &ignored))
            continue;
        const struct record_node *lead = record.nodes.items;
        bool succeeded = same_job_succeeded(lead->events);
        bool running = record_node_is_running(lead);
        if (unfinished_only && succeeded)
            return;
        if (unfinished_only && running)
            continue;
        json_t *trail = saved_work_trail(lead->events, history->checkpoints);
        saved_work_follow(trail, &record);
        saved_work_close_trail(trail, text_basename(*run), last_moment(history, lead));
        json_array_append_new(trails, trail);
        if (succeeded && !was_given(record_last(lead->events, "start", 0), "--continue"))
            return;
    }
}

/* Writes an array: the places that this run's nodes named before a requeue, then the trails. */
static void read_trails(void *context, int fd)
{
    const struct supervisor *supervisor = context;
    const struct journal *journal = &supervisor->journal;
    json_auto_t *trails = json_pack("[o]", saved_work_trail(journal->events, NULL));
    AUTO_RECORD own = {0};
    struct error ignored;
    if (journal->recorder.open && record_open(&own, journal->recorder.path, true, &ignored))
        saved_work_follow(json_array_get(trails, 0), &own);
    if (supervisor->options->continues) {
        CLEANUP(history_free) struct history history = list_runs(supervisor);
        if (history.unreadable)
            return;
        add_trails(trails, &history, false);
    }
    json_dumpfd(trails, fd, JSON_COMPACT);
}

bool earlier_runs_read(struct supervisor *supervisor)
{
    const struct run_options *options = supervisor->options;
    json_t *own = saved_work_trail(supervisor->journal.events, options->checkpoints);
    AUTO_RECORD events = journal_as_record(&supervisor->journal);
    saved_work_follow(own, &events);
    supervisor->trails = json_pack("[o]", own);
    if (!options->continues && !(options->rescue && supervisor->journal.attempt))
        return true;
    AUTO_BUF text = {0};
    supervisor_run_errand(
        supervisor, (struct errand){read_trails, supervisor, .seconds = READING_SECONDS}, &text);
    json_auto_t *found = json_loads(buf_text(&text), 0, NULL);
    if (!found && options->continues) {
        say(&supervisor->relay,
            "--continue cannot read the records of earlier runs, so the job was not started. If it "
            "started from zero, it could overwrite their checkpoints");
        return false;
    }
    json_object_update_missing(json_object_get(own, "places"),
                               json_object_get(json_array_get(found, 0), "places"));
    json_array_remove(found, 0);
    json_array_extend(supervisor->trails, found);
    return true;
}

char *earlier_runs_reminder(const struct supervisor *supervisor)
{
    json_auto_t *trails = json_array();
    CLEANUP(history_free) struct history history = list_runs(supervisor);
    add_trails(trails, &history, true);
    AUTO_SAVED_WORK work = saved_work_newest(trails, SAVED_RESUMABLE | SAVED_PLAIN_RESCUE, NULL);
    if (!work.path)
        return NULL;
    if (work.kind == SAVED_PLAIN_RESCUE)
        return text_format("an unfinished run of this command left the rescue %s; only the job "
                           "itself can load it, and `rerail explain %s` shows how",
                           work.path, work.run);
    AUTO_FREE char *name = saved_work_describe(&work);
    return text_format("an unfinished run of this command left %s; unless the job resumes by "
                       "itself, it now starts from zero. Add --continue%s to resume from there",
                       name, supervisor->options->no_hook ? " in place of --no-hook" : "");
}
