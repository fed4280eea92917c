#include "run/survey.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/child.h"
#include "probe/code.h"
#include "probe/packages.h"
#include "record/same_job.h"
#include "run/channel/imports.h"
#include "run/process/say.h"
#include "run/recover/earlier_runs.h"
#include "run/watch/lookout.h"

enum { CONFIGS_MAX = 8 };
#define CHILD_SECONDS 60.0
#define FAILED_SECONDS 3.0
#define SUCCEEDED_SECONDS 2.0
#define STOPPED_SECONDS 0.5
/* Packages are read soon after their import, since they may be upgraded while the job runs. */
#define FIRST_INTERVAL_SECONDS 1.0
#define LAST_INTERVAL_SECONDS 300.0

/* The children's side. Each writes objects, one a line. */

static void send_line(int fd, const json_t *object)
{
    AUTO_BUF line = {0};
    json_add_dump(&line, object, JSON_COMPACT);
    file_write_all(fd, line.data, line.length);
}

/* A .json or a .py may as well be data, output or the script, unless it is called a config. */
static bool names_config(const char *option, const char *word)
{
    if (text_ends(word, ".yaml") || text_ends(word, ".yml") || text_ends(word, ".toml") ||
        text_ends(word, ".gin"))
        return true;
    AUTO_FREE char *both = text_format("%s %s", *option == '-' ? option : "", word);
    return (text_ends(word, ".json") || text_ends(word, ".py")) &&
           (strstr(both, "config") || strstr(both, "deepspeed"));
}

/* The checksums of the config files that the command names, which git may not know. */
static json_t *read_configs(const json_t *start)
{
    AUTO_STRINGS words = {0};
    json_get_texts(start, "command", &words);
    json_t *configs = json_object();
    for (size_t i = 1; i < words.count && json_object_size(configs) < CONFIGS_MAX; i++) {
        const char *equals = strchr(words.items[i], '=');
        const char *path = equals ? equals + 1 : words.items[i];
        struct stat status;
        if (!names_config(words.items[i - 1], words.items[i]) || stat(path, &status) != 0 ||
            status.st_size >= MIB)
            continue;
        json_auto_t *code = code_read(path);
        json_object_set(configs, path,
                        json_object_iter_value(json_object_iter(json_object_get(code, "files"))));
    }
    return configs;
}

static void read_code(const struct supervisor *supervisor, int fd)
{
    const json_t *start = record_last(supervisor->journal.events, "start", 0);
    AUTO_FREE char *script = same_job_script(start);
    json_auto_t *code = code_read(script);
    json_auto_t *configs = read_configs(start);
    if (json_object_size(configs))
        json_object_set(code, "configs", configs);
    if (json_get_text(code, "commit") || json_object_size(json_object_get(code, "files")) ||
        json_object_size(configs))
        send_line(fd, code);
    code_add_edits(code);
    if (json_object_get(code, "dirty"))
        send_line(fd, code);
}

static void read_last_success(const struct supervisor *supervisor, int fd)
{
    const char *run = supervisor->journal.recorder.path;
    AUTO_FREE char *store = text_copy_n(run, (size_t)(text_basename(run) - run));
    json_auto_t *setup =
        same_job_last_success(store, record_last(supervisor->journal.events, "start", 0));
    if (setup)
        send_line(fd, setup);
}

static void read_unused_work(const struct supervisor *supervisor, int fd)
{
    AUTO_FREE char *line = earlier_runs_reminder(supervisor);
    json_auto_t *found = json_pack("{so}", "line", json_text(line));
    if (line)
        send_line(fd, found);
}

static void read_packages(const struct supervisor *supervisor, int fd)
{
    const char *python;
    json_t *imports;
    json_object_foreach(supervisor->workers.imports, python, imports) {
        if (!json_object_size(json_object_get(imports, "modules")))
            continue;
        json_auto_t *reading =
            json_pack("{ss sO* so}", "python", python, "version",
                      json_object_get(imports, "version"), "packages", packages_read(imports));
        send_line(fd, reading);
    }
}

/* The supervisor's side. */

static void add_event(struct survey *survey, const char *kind, const char *key, json_t *value)
{
    json_t *event = journal_event(&survey->supervisor->journal, kind);
    json_object_set(event, key, value);
    journal_add(&survey->supervisor->journal, event);
}

static void take_code(struct survey *survey, json_t *code)
{
    add_event(survey, "code", "code", code);
}

static void take_last_success(struct survey *survey, json_t *setup)
{
    add_event(survey, "last-success", "setup", setup);
}

static void take_unused_work(struct survey *survey, json_t *found)
{
    say(&survey->supervisor->relay, "%s", json_get_text(found, "line"));
}

/* A package keeps the version that the job imported, until some process imports it again. */
static json_t *find_news(json_t *recorded, json_t *installed)
{
    json_t *news = json_object();
    const char *name;
    json_t *package;
    json_object_foreach(recorded, name, package) {
        if (!json_object_get(installed, name) && json_is_object(package) &&
            !json_get_text(package, "imported_from"))
            json_object_set_new(news, name, json_null());
    }
    json_object_foreach(installed, name, package) {
        const json_t *old = json_object_get(recorded, name);
        if (!json_equal(old, package) &&
            (json_get_text(package, "imported_from") || !json_get_text(old, "imported_from")))
            json_object_set(news, name, package);
    }
    return news;
}

static void take_packages(struct survey *survey, json_t *reading)
{
    const char *python = json_get_text(reading, "python");
    if (!survey->recorded)
        survey->recorded = json_object();
    bool first = !json_object_get(survey->recorded, python);
    if (first)
        json_object_set_new(survey->recorded, python, json_object());
    json_t *recorded = json_object_get(survey->recorded, python);
    json_auto_t *news = find_news(recorded, json_object_get(reading, "packages"));
    if (!first && !json_object_size(news))
        return;
    json_object_update(recorded, news);
    json_t *event = journal_event(&survey->supervisor->journal, "packages");
    json_object_update(event, reading);
    json_object_set(event, "packages", news);
    journal_add(&survey->supervisor->journal, event);
}

static const struct {
    void (*read)(const struct supervisor *supervisor, int fd);
    void (*take)(struct survey *survey, json_t *line);
} parts[SURVEY_PARTS] = {
    [SURVEY_CODE] = {read_code, take_code},
    [SURVEY_LAST_SUCCESS] = {read_last_success, take_last_success},
    [SURVEY_UNUSED_WORK] = {read_unused_work, take_unused_work},
    [SURVEY_PACKAGES] = {read_packages, take_packages},
};

static void start(struct survey *survey, enum survey_part part)
{
    struct survey_child *child = &survey->children[part];
    pid_t pid = child_fork(&child->fd);
    if (pid == 0) {
        parts[part].read(survey->supervisor, child->fd);
        _exit(0);
    }
    child->started = true;
    child->pid = MAX(pid, 0);
    child->deadline = clock_steady() + CHILD_SECONDS;
    if (pid > 0)
        vec_push(&survey->supervisor->tree.strangers, pid);
}

/* One that was abandoned stays a stranger, since it may be stuck in the kernel. */
static void stop(struct survey *survey, struct survey_child *child, bool ended)
{
    struct job_tree *tree = &survey->supervisor->tree;
    vec_each(stranger, &tree->strangers) {
        if (ended && *stranger == child->pid)
            *stranger = tree->strangers.items[--tree->strangers.count];
    }
    child_abandon(child->pid, &child->fd);
    buf_free(&child->received);
    child->pid = 0;
    child->hung = !ended;
}

static void collect(struct survey *survey, enum survey_part part)
{
    struct survey_child *child = &survey->children[part];
    struct buf *received = &child->received;
    bool ended = lookout_read_pipe(child->fd, received);
    for (const char *end; (end = strchr(received->data, '\n'));) {
        size_t length = (size_t)(end - received->data);
        json_auto_t *line = json_loadb(received->data, length, 0, NULL);
        if (line)
            parts[part].take(survey, line);
        buf_drop_front(received, length + 1);
    }
    if (ended || clock_steady() > child->deadline)
        stop(survey, child, ended);
}

static void start_on_new_imports(struct survey *survey)
{
    const struct survey_child *child = &survey->children[SURVEY_PACKAGES];
    struct workers *workers = &survey->supervisor->workers;
    if (child->pid || child->hung || !imports_are_waiting(workers->imports))
        return;
    start(survey, SURVEY_PACKAGES);
    if (child->pid)
        imports_forget_modules(workers->imports);
    survey->interval =
        MIN(MAX(1.5 * survey->interval, FIRST_INTERVAL_SECONDS), LAST_INTERVAL_SECONDS);
    survey->next_reading = clock_steady() + survey->interval;
}

/* The lead reads these once, for all of its nodes. */
static bool is_wanted(const struct supervisor *supervisor, enum survey_part part)
{
    if (part == SURVEY_UNUSED_WORK &&
        (supervisor->options->continues || supervisor->journal.attempt > 1))
        return false;
    return part != SURVEY_PACKAGES && supervisor->journal.recorder.open && !supervisor->joined;
}

static void serve(struct survey *survey)
{
    for (enum survey_part part = 0; part < SURVEY_PARTS; part++) {
        if (survey->children[part].pid)
            collect(survey, part);
        else if (is_wanted(survey->supervisor, part) && !survey->children[part].started)
            start(survey, part);
    }
}

void survey_tick(struct survey *survey)
{
    serve(survey);
    if (survey->supervisor->journal.recorder.open && clock_steady() >= survey->next_reading)
        start_on_new_imports(survey);
}

/* With no record, packages matter only to the verdict on a failure. So does the last success. */
static bool is_waiting(struct survey *survey, bool failed)
{
    serve(survey);
    if (failed || survey->supervisor->journal.recorder.open)
        start_on_new_imports(survey);
    const struct survey_child *children = survey->children;
    return children[SURVEY_CODE].pid || children[SURVEY_UNUSED_WORK].pid ||
           children[SURVEY_PACKAGES].pid || (failed && children[SURVEY_LAST_SUCCESS].pid);
}

void survey_finish(struct survey *survey, bool failed)
{
    struct supervisor *supervisor = survey->supervisor;
    double began = clock_steady();
    double seconds = failed ? FAILED_SECONDS : SUCCEEDED_SECONDS;
    /* A child's end wakes the loop. */
    while (is_waiting(survey, failed) &&
           clock_steady() - began < (supervisor->stop_signal ? STOPPED_SECONDS : seconds))
        supervisor_pump(supervisor, 0.02);
    for (enum survey_part part = 0; part < SURVEY_PARTS; part++) {
        if (survey->children[part].pid)
            stop(survey, &survey->children[part], false);
    }
    json_decref(steal(survey->recorded));
}
