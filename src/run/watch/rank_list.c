#include "run/watch/rank_list.h"

#include "base/text.h"
#include "diagnose/stacks.h"
#include "run/channel/pace_log.h"
#include "run/watch/roles.h"

static int64_t gpu_bytes(const struct gpu_watch *gpus, pid_t pid)
{
    int64_t bytes = -1;
    struct gpu_view view = gpu_watch_view(gpus);
    for (size_t card = 0; card < view.count; card++) {
        for (int i = 0; i < view.items[card]->process_count; i++) {
            const struct gpu_process *process = &view.items[card]->processes[i];
            if (process->pid == pid && process->bytes >= 0)
                bytes = MAX(bytes, 0) + process->bytes;
        }
    }
    return bytes;
}

static bool is_helper(const json_t *process)
{
    return json_is_true(json_object_get(process, "helper"));
}

static json_t *place_of(const json_t *process)
{
    AUTO_FREE char *place = stacks_place(process);
    return json_text(place);
}

static void put_stack(json_t *rank, const json_t *process, const json_t *processes)
{
    json_object_set_new(rank, "place", place_of(process));
    json_object_set(rank, "frames", json_object_get(process, "frames"));
    size_t index;
    const json_t *other;
    json_array_foreach(processes, index, other) {
        if (is_helper(other) && json_get_count(other, "parent") == json_get_count(process, "pid") &&
            stacks_is_loading(process))
            json_object_set_new(rank, "loader_place", place_of(other));
    }
}

static bool is_rank(const struct worker *worker)
{
    return worker->steps > 0 || (worker->threads && worker->rank >= 0);
}

json_t *rank_list(const struct workers *workers, const struct gpu_watch *gpus, bool with_stacks)
{
    json_auto_t *processes = roles_stacks(workers);
    bool any_is_rank = false;
    vec_each(worker, &workers->all)
        any_is_rank |= is_rank(worker) && roles_is_main(workers, worker);
    json_t *ranks = json_array();
    size_t index;
    const json_t *process;
    json_array_foreach(processes, index, process) {
        const struct worker *worker = workers_find(workers, (pid_t)json_get_count(process, "pid"));
        if (!worker || is_helper(process) || (any_is_rank && !is_rank(worker)))
            continue;
        const char *state = json_get_text(process, "state");
        bool stopped = text_equal(state, "T") || text_equal(state, "t");
        json_t *rank = json_pack(
            "{so so si sI ss so so so?}", "rank", json_count(worker->rank), "host",
            json_text(workers->journal->host), "pid", worker->pid, "steps",
            (json_int_t)worker->steps, "state", stopped ? "stopped" : "running", "memory_bytes",
            json_count(process_memory(worker->pid)), "gpu_bytes",
            json_count(gpu_bytes(gpus, worker->pid)), "split", pace_log_split(worker->pace, true));
        if (with_stacks)
            put_stack(rank, process, processes);
        json_array_append_new(ranks, rank);
    }
    return ranks;
}

json_t *rank_list_paces(const struct workers *workers, const struct gpu_watch *gpus,
                        const struct gpu_busy *busy)
{
    json_t *ranks = json_array();
    vec_each(worker, &workers->all) {
        if (!worker->pace)
            continue;
        json_t *rank = json_pack("{sO}", "pace", worker->pace);
        workers_put_identity(rank, workers, worker);
        double share = gpu_busy_share(busy, gpus, worker);
        if (share >= 0)
            json_object_set_new(rank, "gpu_busy", json_real(share));
        json_array_append_new(ranks, rank);
    }
    return ranks;
}

bool rank_list_needs_stacks(const struct workers *workers)
{
    vec_each(worker, &workers->all) {
        if (!worker->steps && !worker->threads && roles_is_main(workers, worker))
            return true;
    }
    return false;
}
