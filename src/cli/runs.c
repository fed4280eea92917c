#include <fnmatch.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/common.h"
#include "record/store.h"
#include "record/summary.h"
#include "report/runs.h"
#include "report/wrap.h"

static json_t *describe(const char *path)
{
    AUTO_RECORD record = {0};
    struct error error;
    if (!record_open(&record, path, false, &error)) {
        command_fail("%s", error.message);
        return NULL;
    }
    const json_t *events = record.nodes.items[0].events;
    const json_t *result = record_last(events, "result", record_attempt(events));
    bool running = record_is_running(path);
    const char *outcome = running ? "running" : json_get_text(result, "outcome");
    json_t *run = summary_of_run(&record, running);
    json_put_text(run, "outcome", outcome ? outcome : "undetermined");
    json_put_text(run, "cause_id",
                  text_equal(outcome, "failed") ? json_get_text(result, "cause_id") : NULL);
    return run;
}

static bool is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder) - text_ends(folder, "/");
    return path && strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

static bool is_wanted(const json_t *run, const struct arguments *arguments, const char *folder)
{
    const char *pattern = command_value(arguments, "name");
    const char *outcome = command_value(arguments, "outcome");
    const char *name = json_get_text(run, "name");
    return (!pattern || text_equal(pattern, name) || (name && fnmatch(pattern, name, 0) == 0)) &&
           (!outcome || text_equal(outcome, json_get_text(run, "outcome"))) &&
           (!folder || is_within(json_get_text(run, "folder"), folder));
}

/* Runs of one script differ only at the end of their commands, so a wide terminal is used. */
static size_t terminal_width(void)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return MAX((size_t)size.ws_col, WRAP_WIDTH);
}

static int list_runs(const struct arguments *arguments)
{
    AUTO_FREE char *store = store_folder(command_value(arguments, "dir"));
    AUTO_STRINGS paths = {0};
    struct error error;
    if (!store_list(store, &paths, &error))
        return command_fail("%s", error.message);
    json_auto_t *runs = json_array();
    /* A folder that has since been removed can still be named in full. */
    const char *folder = command_value(arguments, "folder");
    AUTO_FREE char *resolved = folder ? realpath(folder, NULL) : NULL;
    vec_each(path, &paths) {
        json_auto_t *run = describe(*path);
        if (run && is_wanted(run, arguments, resolved ? resolved : folder))
            json_array_append(runs, run);
    }

    AUTO_BUF out = {0};
    if (common_format_is(arguments, "json"))
        common_add_json(&out, json_pack("{si sO}", "schema", 1, "runs", runs));
    else if (!paths.count)
        buf_add_text(&out, "No runs are recorded. Start one with: rerail run -- python train.py\n");
    else if (!json_array_size(runs))
        buf_printf(&out, "None of the %zu recorded run%s matches.\n", paths.count,
                   text_plural((int64_t)paths.count));
    else
        runs_report_text(&out, runs, terminal_width(), command_colour(STDOUT_FILENO));
    return command_print(&out, STATUS_FINE);
}

const struct command runs_command = {
    .name = "runs",
    .summary = "List the recorded runs",
    .description =
        "Lists the runs that rerail run has recorded, newest first. A run's id is the time of its "
        "start, in UTC. If a run was restarted, its time and steps are the sums over all attempts.",
    .statuses =
        "0: the runs were listed.\n2: the records could not be read, or an option is wrong.",
    .flags =
        (const struct flag[]){
            {.name = "name",
             .value = "NAME",
             .help = "List only the runs with this name. A * matches any text."},
            {.name = "folder",
             .value = "DIR",
             .help = "List only the runs that were started in this folder or below it.",
             .completion = COMPLETE_FOLDER},
            {.name = "outcome",
             .value = "OUTCOME",
             .help = "List only the runs with this outcome.",
             .choices = "failed succeeded running undetermined"},
            FLAG_FORMAT("text json"),
            FLAG_DIR,
            {0}},
    .examples = (const struct example[]){{"List all runs", "rerail runs"},
                                         {"List the failed runs that were started in this folder",
                                          "rerail runs --folder . --outcome failed"},
                                         {"See why one of them failed",
                                          "rerail explain 20260304-100007-125000"},
                                         {0}},
    .usage_status = STATUS_TROUBLE,
    .run = list_runs,
};
