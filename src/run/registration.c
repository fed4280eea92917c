#include "run/registration.h"

#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mask.h"
#include "base/text.h"
#include "probe/checkpoint_list.h"
#include "probe/child.h"
#include "record/format.h"
#include "record/store.h"
#include "run/process/environment.h"
#include "run/process/say.h"

/* A run that has inner ones, saves or was requeued has more to lose without its record. */
#define NODES_START_SECONDS 5.0
#define REQUEUE_SECONDS 30.0

static void check_outer_run(void *run, int fd)
{
    if (store_is_run(run))
        dprintf(fd, record_is_running(run) ? "running" : "ended");
}

bool registration_is_inner(struct supervisor *supervisor)
{
    char *run = getenv(VARIABLE_RUN);
    const char *outer_job = getenv(VARIABLE_RUN_JOB);
    if (!run || (outer_job && !text_equal(outer_job, getenv("SLURM_JOB_ID"))))
        return false;
    /* A job submitted, or a terminal opened, from within a run outlives it. */
    AUTO_BUF state = {0};
    struct errand errand = {check_outer_run, run, .seconds = SUPERVISOR_RECORD_START_SECONDS};
    if (*run && supervisor_run_errand(supervisor, errand, &state) == ERRAND_DONE && state.length)
        return text_equal(state.data, "running");
    return process_check_identity(getenv(VARIABLE_RUN_OWNER)) != PROCESS_GONE;
}

static json_t *start_event(const struct supervisor *supervisor)
{
    const struct run_options *options = supervisor->options;
    AUTO_STRINGS command = {0};
    mask_arguments(options->command, &command);
    AUTO_FREE char *cwd = getcwd(NULL, 0);
    AUTO_FREE char *identity = process_own_identity();
    json_t *event = journal_event(&supervisor->journal, "start");
    json_put_count(event, "format", RECORD_FORMAT);
    json_put_text(event, "version", RERAIL_VERSION);
    json_put_text(event, "name", options->name);
    json_object_set_new(event, "command", json_texts(command.items));
    json_object_set_new(event, "options", json_texts(options->given));
    json_put_text(event, "cwd", cwd);
    json_put_text(event, "host", supervisor->journal.host);
    json_put_text(event, "slurm_job", getenv("SLURM_JOB_ID"));
    json_put_text(event, "slurm_step", getenv("SLURM_STEP_ID"));
    if (getenv("SLURM_ARRAY_TASK_ID"))
        json_put_text(event, "slurm_task", getenv("SLURM_ARRAY_TASK_ID"));
    json_put_text(event, "supervisor", identity);
    if (options->checkpoints)
        json_object_set_new(event, "foreign_checkpoints",
                            checkpoint_list_snapshot(options->checkpoints));
    return event;
}

static void join_outer(struct supervisor *supervisor, json_t *start)
{
    struct journal *journal = &supervisor->journal;
    const char *run = getenv(VARIABLE_RUN);
    int64_t attempt = 1;
    text_to_count(getenv(VARIABLE_ATTEMPT), &attempt);
    journal->attempt = MAX(attempt, 1) - 1;
    AUTO_FREE char *node = text_format("node-%s-%d", journal->host, getpid());
    for (char *slash; (slash = strchr(node, '/'));)
        *slash = '_';
    if (run && *run && !supervisor->options->no_record)
        recorder_start(&journal->recorder, (struct recorder_place){.run = run, .node = node});
    journal_add(journal, start);
    supervisor_flush_record(supervisor, SUPERVISOR_RECORD_START_SECONDS);
}

/* The run that this same command began in an earlier allocation of this Slurm job, or NULL. */
static char *find_requeued(const char *store, const json_t *start)
{
    static const char *const same[] = {"slurm_job", "cwd", "command", "name"};
    AUTO_STRINGS runs = {0};
    struct error ignored;
    store_list(store, &runs, &ignored);
    vec_each(run, &runs) {
        json_auto_t *earlier = record_read_start(*run);
        bool matches = true;
        for (size_t i = 0; i < countof(same); i++)
            matches = matches && json_equal(json_object_get(earlier, same[i]),
                                            json_object_get(start, same[i]));
        if (matches)
            return text_copy(*run);
    }
    return NULL;
}

/* What is there now is this run's own, unless it was foreign before or came while it was queued. */
static void keep_own_checkpoints(json_t *foreign, const json_t *earlier_foreign, const char *stem)
{
    AUTO_FREE char *events = text_format("%s" RECORD_EVENTS_SUFFIX, stem);
    struct stat status;
    int64_t left = stat(events, &status) == 0 ? status.st_mtime + 2 * RECORD_HEARTBEAT_SECONDS : 0;
    const char *path;
    json_t *written;
    void *next;
    json_object_foreach_safe(foreign, next, path, written) {
        if (!checkpoint_list_had(earlier_foreign, json_integer_value(written)) &&
            json_integer_value(written) / 1000000000 <= left)
            json_object_del(foreign, path);
    }
}

struct requeue_search {
    const char *store;
    json_t *start;
};

/* Writes that run's path, a NUL, and its "events" with the "start" that goes on with them. */
static void read_requeued(void *context, int fd)
{
    const struct requeue_search *search = context;
    AUTO_FREE char *path = find_requeued(search->store, search->start);
    AUTO_RECORD record = {0};
    struct error ignored;
    if (!path || !record_open(&record, path, false, &ignored))
        return;
    const struct record_node *lead = &record.nodes.items[0];
    keep_own_checkpoints(
        json_object_get(search->start, "foreign_checkpoints"),
        json_object_get(record_last(lead->events, "start", 0), "foreign_checkpoints"), lead->stem);
    json_auto_t *found = json_pack("{sO sO}", "events", lead->events, "start", search->start);
    dprintf(fd, "%s%c", path, '\0');
    json_dumpfd(found, fd, JSON_COMPACT);
}

static bool continue_requeued(struct supervisor *supervisor, const char *store, json_t *start)
{
    struct journal *journal = &supervisor->journal;
    AUTO_BUF text = {0};
    struct errand errand = {read_requeued, &(struct requeue_search){store, start},
                            .seconds = REQUEUE_SECONDS};
    if (!getenv("SLURM_JOB_ID") || text_count_or_unknown(getenv("SLURM_RESTART_COUNT")) <= 0 ||
        supervisor_run_errand(supervisor, errand, &text) != ERRAND_DONE || !text.length)
        return false;
    const char *path = text.data;
    json_auto_t *found = json_loads(path + strlen(path) + 1, 0, NULL);
    json_array_extend(journal->events, json_object_get(found, "events"));
    json_object_update(start, json_object_get(found, "start"));
    journal->attempt = record_attempt(journal->events);
    recorder_start(&journal->recorder, (struct recorder_place){.run = path, .node = RECORD_LEAD});
    return true;
}

/* In a child that outlives a short run, since the store may be large and on a slow file system. */
static void start_pruning(struct supervisor *supervisor, const char *store)
{
    AUTO_CLOSE int unused = -1;
    pid_t pid = child_fork(&unused);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, 0);
        store_prune(store, STORE_BYTES_MAX, STORE_RUNS_MAX);
        _exit(0);
    }
    supervisor->pruner = MAX(pid, 0);
}

/* Whether the command has a `rerail run` of its own in it. */
static bool expects_nodes(const struct supervisor *supervisor)
{
    char *const *word = supervisor->options->command;
    while (word[1] && !(text_equal(text_basename(word[0]), "rerail") && text_equal(word[1], "run")))
        word++;
    return word[1];
}

static void start_as_lead(struct supervisor *supervisor, json_t *start)
{
    const struct run_options *options = supervisor->options;
    struct journal *journal = &supervisor->journal;
    AUTO_FREE char *store = store_folder(options->dir);
    bool is_new = !options->no_record && !continue_requeued(supervisor, store, start);
    if (is_new)
        recorder_start(&journal->recorder, (struct recorder_place){.store = store});
    journal_add(journal, start);
    double seconds = expects_nodes(supervisor) || options->rescue || options->continues
                         ? NODES_START_SECONDS
                         : SUPERVISOR_RECORD_START_SECONDS;
    bool recorded = supervisor_flush_record(supervisor, seconds);
    /* Also where the folder was too slow or too full to take this run: it needs pruning most. */
    if (is_new && store)
        start_pruning(supervisor, store);
    environment_set(&supervisor->environment, VARIABLE_RUN, recorded ? journal->recorder.path : "");
    AUTO_FREE char *identity = process_own_identity();
    environment_set(&supervisor->environment, VARIABLE_RUN_OWNER, identity);
    environment_set(&supervisor->environment, VARIABLE_RUN_JOB, getenv("SLURM_JOB_ID"));
    AUTO_FREE char *timeout =
        options->hang_timeout > 0 ? text_format("%.3fs", options->hang_timeout) : NULL;
    environment_set(&supervisor->environment, VARIABLE_HANG_TIMEOUT, timeout);
}

void registration_open(struct supervisor *supervisor)
{
    if (supervisor->joined)
        join_outer(supervisor, start_event(supervisor));
    else
        start_as_lead(supervisor, start_event(supervisor));
}

static void check_nodes_running(void *path, int fd)
{
    AUTO_RECORD record = {0};
    struct error ignored;
    if (!record_open(&record, path, true, &ignored) || record.nodes.count == 1)
        return;
    bool running = false;
    for (size_t i = 1; i < record.nodes.count; i++)
        running |= record_node_is_running(&record.nodes.items[i]);
    dprintf(fd, running ? "running" : "ended");
}

/* Adds "running" or "ended". False where no node is known to have joined. */
static bool read_nodes_state(struct supervisor *supervisor, struct buf *state)
{
    const struct recorder *recorder = &supervisor->journal.recorder;
    struct errand errand = {check_nodes_running, recorder->path,
                            .seconds = SUPERVISOR_GLANCE_SECONDS};
    return !supervisor->joined && recorder->open &&
           supervisor_run_errand(supervisor, errand, state) == ERRAND_DONE && state->length;
}

bool registration_nodes_are_watching(struct supervisor *supervisor)
{
    AUTO_BUF state = {0};
    return read_nodes_state(supervisor, &state) ? text_equal(state.data, "running")
                                                : expects_nodes(supervisor);
}

bool registration_may_have_nodes(struct supervisor *supervisor)
{
    AUTO_BUF state = {0};
    return expects_nodes(supervisor) || read_nodes_state(supervisor, &state);
}

bool registration_has_nodes(const struct supervisor *supervisor)
{
    AUTO_STRINGS nodes = {0};
    if (!supervisor->joined)
        record_list_nodes(supervisor->journal.recorder.path, &nodes);
    return nodes.count;
}

void registration_warn_of_no_nodes(struct supervisor *supervisor)
{
    if (!supervisor->joined && expects_nodes(supervisor))
        say(&supervisor->relay,
            "no node wrote to %s, so this verdict is based only on the job's output; give --dir a "
            "folder that the nodes share",
            supervisor->journal.recorder.path);
}
