#include "run/recover/rescue.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "record/store.h"
#include "run/process/environment.h"
#include "run/process/say.h"

/* NULL where the working folder is gone. */
static char *choose_folder(const struct supervisor *supervisor)
{
    const struct journal *journal = &supervisor->journal;
    const char *parent = supervisor->options->rescue;
    const char *before_requeue =
        json_get_text(record_last(journal->events, "rescue-folder", 0), "path");
    if (before_requeue)
        return text_copy(before_requeue);
    AUTO_FREE char *id =
        journal->recorder.open ? text_copy(text_basename(journal->recorder.path)) : store_new_id();
    /* A shell leaves the tilde of --rescue=~/x alone. */
    bool at_home = getenv("HOME") && (text_equal(parent, "~") || text_starts(parent, "~/"));
    AUTO_FREE char *given = text_format("%s%s", at_home ? getenv("HOME") : "", parent + at_home);
    AUTO_FREE char *absolute = environment_absolute_path(given);
    return absolute ? text_format("%s%s%s", absolute, text_ends(absolute, "/") ? "" : "/", id)
                    : NULL;
}

void rescue_prepare(struct supervisor *supervisor)
{
    const struct run_options *options = supervisor->options;
    struct strings *environment = &supervisor->environment;
    /* An inner run passes on what the outer one set. Any other run must not. */
    if (supervisor->joined)
        return;
    AUTO_FREE char *folder = options->rescue ? choose_folder(supervisor) : NULL;
    AUTO_FREE char *seconds = folder ? text_format("%g", options->grace) : NULL;
    /* Empty, it has the hook tell of the framework's checkpoints and resume them, but not save. */
    bool resumes = options->continues && !options->resume;
    environment_set(environment, VARIABLE_RESCUE, folder ? folder : resumes ? "" : NULL);
    environment_set(environment, VARIABLE_RESCUE_SECONDS, seconds);
    if (!folder) {
        if (options->rescue)
            say(&supervisor->relay, "--rescue cannot save, since the working folder is gone");
        return;
    }
    json_t *event = journal_event(&supervisor->journal, "rescue-folder");
    json_object_set_new(event, "path", json_text(folder));
    journal_add(&supervisor->journal, event);
    say(&supervisor->relay,
        "--rescue is on: if the job fails or is told to stop, its last completed step is saved in "
        "%s",
        folder);
}

static const char *folder_of(const struct supervisor *supervisor)
{
    const char *folder = environment_get(&supervisor->environment, VARIABLE_RESCUE);
    return folder && *folder ? folder : NULL;
}

static bool is_training(const struct worker *worker)
{
    return worker->hooked && worker->steps > 0;
}

static bool ranks_are_gone(struct supervisor *supervisor)
{
    vec_each(worker, &supervisor->workers.all) {
        if (is_training(worker))
            return false;
    }
    return true;
}

/* A save that is under way has a name that starts with a dot. */
static bool is_hidden(const char *name)
{
    return *name == '.' && !text_equal(name, ".") && !text_equal(name, "..");
}

static bool no_rank_is_saving(struct supervisor *supervisor)
{
    DIR *folder = ranks_are_gone(supervisor) ? NULL : opendir(folder_of(supervisor));
    if (!folder)
        return true;
    const struct dirent *entry;
    while ((entry = readdir(folder)) && !is_hidden(entry->d_name))
        continue;
    closedir(folder);
    return !entry;
}

static bool signals_are_forwarded(struct supervisor *supervisor)
{
    return !supervisor->pending.count;
}

/*
 * A shell script dies of TERM at once and passes it to no one, and a container or a batch job takes
 * the ranks with it as soon as we exit.
 */
void rescue_wait(struct supervisor *supervisor, bool failed)
{
    if (!folder_of(supervisor))
        return;
    double grace = supervisor->options->grace;
    supervisor_pump(supervisor, 0);
    if (supervisor->stop_signal != SIGTERM || supervisor->stop_outlived) {
        if (failed)
            supervisor_wait(supervisor, grace, no_rank_is_saving);
        return;
    }
    supervisor_wait(supervisor, grace, signals_are_forwarded);
    job_tree_scan(&supervisor->tree);
    vec_each(process, &supervisor->tree.members) {
        const struct worker *worker = workers_find(&supervisor->workers, process->pid);
        if (worker && is_training(worker) && !supervisor->stop_reached_all)
            kill(process->pid, SIGTERM);
    }
    supervisor_wait(supervisor, supervisor->stop_time + grace - clock_steady(), ranks_are_gone);
}

/* Python and its launchers pass a rank's failure on. A shell script need not. */
static bool may_hide_failures(const struct supervisor *supervisor)
{
    static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh"};
    bool names_script = false;
    vec_each(word, &supervisor->command) {
        if (text_ends(*word, ".sh") ||
            text_index(text_basename(*word), shells, countof(shells)) >= 0)
            return true;
        names_script |= text_ends(*word, ".py") || text_equal(*word, "-m");
    }
    return !names_script;
}

/* How a process ended is not known where its parent was quick to collect it. */
static bool may_have_failed(const struct supervisor *supervisor, const json_t *event)
{
    if (!record_event_is(event, "process-end") || json_get_count(event, "steps") <= 0)
        return false;
    int64_t end = MAX(json_get_count(event, "status"), json_get_count(event, "signal"));
    return end > 0 || (end < 0 && may_hide_failures(supervisor));
}

/* A script may catch the error that ended its training, and exit with 0. */
static bool training_has_finished(const struct record *record, int64_t attempt)
{
    bool finished = false;
    vec_each(node, &record->nodes) {
        const json_t *last = NULL;
        size_t index;
        const json_t *event;
        json_array_foreach(node->events, index, event) {
            if (json_get_count(event, "attempt") == attempt && record_is_report(event, "training"))
                last = event;
        }
        if (last && !(finished = json_is_true(json_object_get(last, "finished"))))
            return false;
    }
    return finished;
}

void rescue_read_outcome(struct supervisor *supervisor, const struct record *record)
{
    json_decref(steal(supervisor->rescue.report));
    supervisor->rescue.rank_failed = !training_has_finished(record, supervisor->journal.attempt);
    vec_each(node, &record->nodes) {
        size_t index;
        json_t *event;
        json_array_foreach(node->events, index, event) {
            if (json_get_count(event, "attempt") != supervisor->journal.attempt)
                continue;
            supervisor->rescue.rank_failed |= may_have_failed(supervisor, event);
            const json_t *kept = supervisor->rescue.report;
            /* One rank's save outweighs another's reason for making none. */
            if (record_is_report(event, "rescue") &&
                (json_get_text(event, "path") || !json_get_text(kept, "path"))) {
                json_decref(supervisor->rescue.report);
                supervisor->rescue.report = json_incref(event);
            }
        }
    }
}

void rescue_tell(struct supervisor *supervisor)
{
    const json_t *report = supervisor->rescue.report;
    const char *path = json_get_text(report, "path");
    const char *reason = json_get_text(report, "reason");
    if (supervisor->joined || !folder_of(supervisor))
        return;
    if (path)
        say(&supervisor->relay, "step %lld was rescued in %s; %s",
            (long long)json_get_count(report, "step"), path,
            text_equal(json_get_text(report, "framework"), "plain")
                ? "`rerail explain` shows how to load it"
                : "add --continue to resume from there");
    else if (reason)
        say(&supervisor->relay, "nothing was rescued: %s", reason);
    else if (supervisor->stop_signal)
        say(&supervisor->relay, "nothing was rescued: the job ended without a save");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

/* Trainer's is a folder, and Lightning's a file. A plain loop's is the user's to load or remove. */
static bool is_resumable_rescue(const char *path)
{
    const char *name = text_basename(path);
    if (!text_starts(name, "step-"))
        return false;
    const char *number = name + strlen("step-");
    const char *ending = number + strspn(number, "0123456789");
    return ending > number && (!*ending || text_equal(ending, ".ckpt"));
}

static bool remove_tree(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0;
}

/* What a save that was killed has left, which is as large as a rescue and out of sight. */
static void remove_unfinished(const char *path)
{
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        AUTO_FREE char *left = text_format("%s/%s", path, entry->d_name);
        if (text_starts(entry->d_name, ".step-") || text_equal(entry->d_name, ".lock"))
            remove_tree(left);
    }
    if (folder)
        closedir(folder);
}

static void say_kept(struct supervisor *supervisor, const char *path)
{
    say(&supervisor->relay, "the rescue %s is kept; remove it once you do not need it", path);
}

void rescue_remove_spent(struct supervisor *supervisor)
{
    const char *folder = folder_of(supervisor);
    const char *handed = supervisor->handover.to_hook;
    if (handed && supervisor->handover.earlier_rescue)
        say_kept(supervisor, handed);
    AUTO_STRINGS entries = {0};
    if (supervisor->joined || !folder || !file_list(folder, &entries))
        return;
    /* A script may end with 0 although its training failed, or saved a rescue of its own. */
    bool spent = supervisor->handover.taken && !supervisor->rescue.report &&
                 !supervisor->rescue.rank_failed && !supervisor->stop_signal;
    vec_each(entry, &entries) {
        if (!is_resumable_rescue(*entry))
            continue;
        if (spent && remove_tree(*entry))
            say(&supervisor->relay, "the job has finished, so its rescue %s was removed", *entry);
        else if (!json_get_text(supervisor->rescue.report, "path"))
            say_kept(supervisor, *entry);
    }
    if (spent)
        remove_unfinished(folder);
    rmdir(folder);
}
