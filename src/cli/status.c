#include "record/status.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/common.h"
#include "record/store.h"
#include "report/status.h"
#include "run/recover/saved_work.h"

#define REFRESH_SECONDS 1
/* Looking for checkpoints reads the job's own folders. */
#define CHECKPOINT_SECONDS 30.0
#define CLEAR_SCREEN "\x1b[H\x1b[2J"

struct viewer {
    const char *path;
    bool watch, stacks, json;
    struct saved_work newest;
    double next_search;
    size_t shown;
};

/* The job's own folder, and those that its command names, as --output_dir does. */
static void list_folders(const json_t *start, struct strings *folders)
{
    const char *cwd = json_get_text(start, "cwd");
    AUTO_STRINGS words = {0};
    json_get_texts(start, "command", &words);
    for (size_t i = 1; cwd && i < words.count; i++) {
        const char *equals = strchr(words.items[i], '=');
        const char *value = equals ? equals + 1 : words.items[i];
        AUTO_FREE char *path = *value == '/' ? text_copy(value) : text_format("%s/%s", cwd, value);
        if (*value && file_is_folder(path))
            strings_adopt(folders, steal(path));
    }
    if (cwd)
        strings_add(folders, cwd);
}

/* Where nobody has said where the job saves. */
static struct saved_work guess_checkpoint(const json_t *start)
{
    AUTO_STRINGS folders = {0};
    list_folders(start, &folders);
    struct saved_work work = {saved_work_guess(&folders, json_get_number(start, "time")),
                              .step = -1};
    struct stat status;
    if (work.path && stat(work.path, &status) == 0)
        work.written = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
    return work;
}

static struct saved_work find_checkpoint(const struct record *record, const json_t *snapshots)
{
    json_auto_t *saves = json_array();
    const char *pattern = NULL;
    size_t index;
    const json_t *node;
    json_array_foreach(snapshots, index, node) {
        pattern = pattern ? pattern : json_get_text(node, "checkpoints");
        json_array_extend(saves, json_object_get(node, "saves"));
    }
    json_t *trail = saved_work_trail(record->nodes.items[0].events, pattern);
    json_auto_t *trails = json_pack("[o]", trail);
    saved_work_follow(trail, record);
    saved_work_follow(trail, &(struct record){.nodes = {&(struct record_node){NULL, saves}, 1, 1}});
    struct saved_work known = saved_work_newest(trails, SAVED_RESUMABLE | SAVED_PLAIN_RESCUE, NULL);
    return known.path || pattern
               ? known
               : guess_checkpoint(json_array_get(record->nodes.items[0].events, 0));
}

static void put_checkpoint(json_t *status, struct viewer *viewer, const struct record *record,
                           const json_t *snapshots)
{
    struct saved_work *newest = &viewer->newest;
    if (clock_steady() >= viewer->next_search) {
        saved_work_free(newest);
        *newest = find_checkpoint(record, snapshots);
        viewer->next_search = clock_steady() + CHECKPOINT_SECONDS;
    }
    if (newest->path)
        json_object_set_new(status, "checkpoint",
                            json_pack("{so so sf}", "path", json_text(newest->path), "step",
                                      json_count(newest->step), "seconds",
                                      MAX(clock_wall() - (double)newest->written / 1e9, 0)));
}

/* A run that ends while it is watched is no trouble. */
static int say_why_not_running(const struct viewer *viewer, const struct record *record)
{
    const json_t *events = record->nodes.items[0].events;
    const json_t *last = json_array_get(events, json_array_size(events) - 1);
    const json_t *result = record_last(events, "result", record_attempt(events));
    const char *outcome = json_get_text(result, "outcome"), *id = text_basename(record->path);
    AUTO_FREE char *how = text_printable(outcome ? outcome : "undetermined");
    if (record_event_is(last, "end"))
        command_fail("the run %s has ended (%s); for its verdict: rerail explain %s", id, how, id);
    else
        command_fail("the run %s is over: rerail was killed, or its machine went down; to see what "
                     "was recorded: rerail explain %s",
                     id, id);
    return viewer->shown ? STATUS_FINE : STATUS_TROUBLE;
}

static int print(struct viewer *viewer, const json_t *status)
{
    AUTO_BUF out = {0};
    if (viewer->json) {
        json_add_dump(&out, status, viewer->watch ? JSON_COMPACT : JSON_INDENT(2));
    } else {
        if (viewer->watch && isatty(STDOUT_FILENO) && !text_equal(getenv("TERM"), "dumb"))
            buf_add_text(&out, CLEAR_SCREEN);
        else if (viewer->shown)
            buf_add_char(&out, '\n');
        status_report_text(&out, status, viewer->stacks, command_colour(STDOUT_FILENO));
    }
    viewer->shown++;
    return command_print(&out, STATUS_FINE);
}

/* Returns whether the run can be shown again. */
static bool show(struct viewer *viewer, int *result)
{
    AUTO_RECORD record = {0};
    AUTO_RECORD afterwards = {0};
    struct error error;
    if (!record_open(&record, viewer->path, false, &error)) {
        *result = command_fail("%s", error.message);
        return false;
    }
    json_auto_t *snapshots =
        record_node_is_running(record.nodes.items) ? status_ask(&record, viewer->stacks) : NULL;
    /* It may have ended while its answer was awaited. */
    const struct record *latest =
        record_open(&afterwards, viewer->path, false, &error) ? &afterwards : &record;
    if (!snapshots || !record_node_is_running(latest->nodes.items)) {
        *result = say_why_not_running(viewer, latest);
        return false;
    }
    json_auto_t *status = status_merge(&record, snapshots);
    put_checkpoint(status, viewer, &record, snapshots);
    *result = print(viewer, status);
    return *result == STATUS_FINE;
}

static int show_status(const struct arguments *arguments)
{
    const char *word = arguments->operands[0];
    if (arguments->operand_count > 1)
        return command_fail("status shows one run, but %zu were given", arguments->operand_count);
    AUTO_FREE char *store = store_folder(command_value(arguments, "dir"));
    AUTO_FREE char *path = word && store_is_run(word) ? text_copy(word) : store_find(store, word);
    if (!path && word)
        return command_fail("no recorded run '%s'; to list them: rerail runs", word);
    if (!path)
        return command_fail("no run has been recorded from this directory; to list the others: "
                            "rerail runs");
    struct viewer viewer = {.path = path,
                            .watch = command_value(arguments, "watch"),
                            .stacks = command_value(arguments, "stacks"),
                            .json = common_format_is(arguments, "json")};
    int result;
    while (show(&viewer, &result) && viewer.watch)
        sleep(REFRESH_SECONDS);
    saved_work_free(&viewer.newest);
    return result;
}

const struct command status_command = {
    .name = "status",
    .operands = "[RUN]",
    .completion = COMPLETE_FOLDER,
    .summary = "Show how a running job is doing",
    .description =
        "Shows a job that is running under rerail run: its step, loss, memory, newest checkpoint "
        "and warnings, and where each rank spends its time.\n\nRUN is the id, the name or the "
        "folder of a run. The default is the latest run that was started in this directory. You "
        "can ask from any machine that can read the run's folder, such as a login node.",
    .statuses = "0: the status was shown.\n2: the run has already ended, or could not be read.",
    .flags =
        (const struct flag[]){
            {.name = "watch", .help = "Update the status every few seconds, until the run ends."},
            {.name = "stacks",
             .help = "Also show which line of Python each rank is running now. The job is not "
                     "stopped."},
            FLAG_FORMAT("text json"),
            FLAG_DIR,
            {0}},
    .examples =
        (const struct example[]){{"Follow the job that was started here", "rerail status --watch"},
                                 {"See where a job is stuck", "rerail status --stacks"},
                                 {0}},
    .usage_status = STATUS_TROUBLE,
    .run = show_status,
};
