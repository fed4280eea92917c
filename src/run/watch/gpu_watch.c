#include "run/watch/gpu_watch.h"

#include <string.h>

#include "base/mask.h"
#include "base/text.h"
#include "base/units.h"
#include "run/process/say.h"

#define HUNG_SECONDS 30.0
enum { PROCESSES_MAX = 256, COMMAND_MAX = 120, HOLDERS_NAMED = 3, FAILURES_MAX = 6 };

struct gpu_watch gpu_watch_new(struct relay *relay, bool wanted)
{
    return (struct gpu_watch){
        .relay = relay, .report.driver.status = GPU_FAILED, .given_up = !wanted};
}

void gpu_watch_begin_attempt(struct gpu_watch *watch)
{
    json_array_clear(watch->processes);
    memset(watch->cards, 0, sizeof watch->cards);
}

void gpu_watch_ask(struct gpu_watch *watch, double now)
{
    if (watch->query.asked && now - watch->asked > HUNG_SECONDS) {
        gpu_query_abandon(&watch->query, NULL);
        watch->given_up = true;
        say(watch->relay, "the GPU driver does not answer, so GPU memory is no longer watched");
    }
    bool resting = watch->failures && (watch->child || now < watch->asked + (1 << watch->failures));
    bool fresh = !watch->query.pid;
    if (watch->given_up || resting || watch->query.asked)
        return;
    watch->given_up = !gpu_query_start(&watch->query);
    watch->asked = now;
    if (fresh)
        watch->child = watch->query.pid;
}

struct gpu_view gpu_watch_view(const struct gpu_watch *watch)
{
    return gpu_visible(&watch->report, getenv("CUDA_VISIBLE_DEVICES"));
}

bool gpu_watch_saw_job(const struct gpu_watch *watch)
{
    for (size_t i = 0; i < countof(watch->cards); i++) {
        if (watch->cards[i].used_by_job)
            return true;
    }
    return false;
}

bool gpu_watch_may_be_the_jobs(const struct gpu_watch *watch, size_t card)
{
    return watch->cards[card].used_by_job || !gpu_watch_saw_job(watch);
}

/* Another user's command line may hold secrets too. NULL where it cannot be read. */
static char *command_of(pid_t pid)
{
    AUTO_STRINGS arguments = {0};
    AUTO_STRINGS masked = {0};
    if (gpu_pid_is_local(pid))
        process_arguments(pid, &arguments);
    if (!arguments.count)
        return NULL;
    mask_arguments(arguments.items, &masked);
    AUTO_FREE char *line = text_command_line(masked.items);
    return text_format("%.*s", COMMAND_MAX, line);
}

static json_t *find_or_add(json_t *processes, int64_t pid, size_t gpu)
{
    size_t index;
    json_t *entry;
    json_array_foreach(processes, index, entry) {
        if (json_get_count(entry, "pid") == pid && json_get_count(entry, "gpu") == (int64_t)gpu)
            return entry;
    }
    if (json_array_size(processes) == PROCESSES_MAX)
        json_array_remove(processes, 0);
    entry = json_pack("{sI sI}", "pid", (json_int_t)pid, "gpu", (json_int_t)gpu);
    json_array_append_new(processes, entry);
    AUTO_FREE char *command = command_of((pid_t)pid);
    AUTO_FREE char *user = process_user((pid_t)pid);
    json_put_text(entry, "command", command);
    json_put_text(entry, "user", command ? user : NULL);
    return entry;
}

static void note_processes(struct gpu_watch *watch, const struct job_tree *tree,
                           const struct workers *workers)
{
    json_t *present = json_array();
    struct gpu_view view = gpu_watch_view(watch);
    for (size_t gpu = 0; gpu < view.count; gpu++) {
        const struct gpu *card = view.items[gpu];
        struct card_history *history = &watch->cards[gpu];
        if (!history->was_read && card->free_bytes >= 0) {
            history->was_read = true;
            history->first_used = card->total_bytes - card->free_bytes;
        }
        for (int i = 0; i < card->process_count; i++) {
            const struct gpu_process *process = &card->processes[i];
            json_t *entry = find_or_add(watch->processes, process->pid, gpu);
            const struct worker *worker = workers_find(workers, (pid_t)process->pid);
            json_put_count(entry, "bytes", process->bytes);
            if (worker || process_find(&tree->members, (pid_t)process->pid)) {
                json_object_set_new(entry, "in_job", json_true());
                history->used_by_job = true;
            }
            json_put_count(entry, "rank", worker ? MAX(worker->rank, worker->local_rank) : -1);
            json_array_append(present, entry);
        }
    }
    /* A stranger that has left explains nothing, but the job's own ranks leave as they fail. */
    size_t index;
    json_t *entry;
    json_array_foreach(watch->processes, index, entry) {
        struct process process;
        if (json_object_get(entry, "in_job") &&
            !process_read((pid_t)json_get_count(entry, "pid"), &process))
            json_array_append(present, entry);
    }
    json_decref(watch->processes);
    watch->processes = present;
}

void gpu_watch_collect(struct gpu_watch *watch, const struct job_tree *tree,
                       const struct workers *workers)
{
    if (!gpu_query_collect(&watch->query, &watch->report))
        return;
    watch->readings++;
    enum gpu_status status = watch->report.driver.status;
    watch->failures = status == GPU_OK ? 0 : watch->failures + 1;
    watch->given_up =
        status == GPU_NO_LIBRARY || status == GPU_NO_DRIVER || watch->failures == FAILURES_MAX;
    if (!watch->processes)
        watch->processes = json_array();
    note_processes(watch, tree, workers);
}

int64_t gpu_watch_job_bytes(const struct gpu_watch *watch, const struct job_tree *tree)
{
    struct gpu_view view = gpu_watch_view(watch);
    int64_t most = -1;
    int64_t most_used = -1;
    bool any_listed = false;
    for (size_t i = 0; i < view.count; i++) {
        const struct gpu *gpu = view.items[i];
        int64_t own = -1;
        for (int p = 0; p < gpu->process_count; p++) {
            if (process_find(&tree->members, (pid_t)gpu->processes[p].pid) &&
                gpu->processes[p].bytes >= 0)
                own = MAX(own, 0) + gpu->processes[p].bytes;
        }
        most = MAX(most, own);
        any_listed |= gpu->process_count > 1;
        if (gpu->free_bytes >= 0)
            most_used = MAX(most_used, gpu->total_bytes - gpu->free_bytes);
    }
    /*
     * In a container the list is empty or of the host's pids: a lone user of the card is the job.
     */
    return most >= 0 || any_listed ? most : most_used;
}

bool gpu_watch_lists(const struct gpu *gpu, int64_t pid)
{
    for (int i = 0; i < gpu->process_count; i++) {
        if (gpu->processes[i].pid == pid)
            return true;
    }
    return false;
}

char *gpu_watch_holders(const struct gpu *gpu)
{
    struct buf out = {0};
    for (int i = 0; i < MIN(gpu->process_count, HOLDERS_NAMED); i++) {
        const struct gpu_process *process = &gpu->processes[i];
        AUTO_FREE char *command = command_of((pid_t)process->pid);
        AUTO_FREE char *user = process_user((pid_t)process->pid);
        buf_printf(&out, "%sprocess %lld", i ? "; " : "", (long long)process->pid);
        if (command && user)
            buf_printf(&out, " (%s: %s)", user, command);
        buf_printf(&out, " holds %s",
                   process->bytes >= 0 ? units_size(process->bytes).text : "some");
    }
    if (!out.length)
        buf_add_text(&out, "the processes that hold the rest cannot be seen from here");
    return out.data;
}

void gpu_watch_free(struct gpu_watch *watch)
{
    gpu_query_abandon(&watch->query, NULL);
    gpu_report_free(&watch->report);
    json_decref(steal(watch->processes));
}
