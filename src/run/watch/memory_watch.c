#include "run/watch/memory_watch.h"

#include <math.h>

#include "base/text.h"

/*
 * A forked process starts with all of its parent's pages, so only what it adds is counted. A page
 * that it copies on writing was counted from the start, and adds nothing.
 */
static int64_t first_bytes_of(const struct memory_watch *watch, const struct process *process,
                              int64_t bytes)
{
    vec_each(helper, &watch->helpers) {
        if (helper->pid == process->pid && helper->started == process->started)
            return helper->first_bytes;
    }
    return bytes;
}

static void sample_host(struct memory_watch *watch, const struct sampler *sampler, double now)
{
    __typeof__(watch->helpers) living = {0};
    int64_t trainers = 0, added = 0;
    vec_each(process, &sampler->tree->members) {
        const struct worker *worker = workers_find(sampler->workers, process->pid);
        int64_t bytes = MAX(process_memory(process->pid), 0);
        if (worker && worker->steps) {
            trainers += bytes;
            continue;
        }
        int64_t first = first_bytes_of(watch, process, bytes);
        vec_push(&living, (struct helper_process){process->pid, process->started, first});
        added += bytes - first;
    }
    vec_free(&watch->helpers);
    watch->helpers = living;
    if (!trainers)
        return;
    int64_t steps = sampler->workers->steps;
    leak_add(&watch->trainers, (struct leak_point){steps, now, trainers});
    leak_add(&watch->all, (struct leak_point){steps, now, trainers + added});
    watch->host_room = memory_room(&sampler->memory);
}

/* What the job holds on a card. Where NVML does not show the job, all that is in use there. */
static int64_t held_on(const struct sampler *sampler, const struct gpu *gpu)
{
    if (!gpu_watch_saw_job(&sampler->gpus))
        return gpu->total_bytes - gpu->free_bytes;
    int64_t held = 0;
    for (int i = 0; i < gpu->process_count; i++) {
        if (process_find(&sampler->tree->members, (pid_t)gpu->processes[i].pid))
            held += MAX(gpu->processes[i].bytes, 0);
    }
    return held;
}

void memory_watch_sample(struct memory_watch *watch, const struct sampler *sampler, double now)
{
    if (sampler->workers->steps <= watch->trainers.latest.step)
        return;
    sample_host(watch, sampler, now);
    struct gpu_view view = gpu_watch_view(&sampler->gpus);
    for (size_t i = 0; sampler->gpus.readings > watch->readings && i < view.count; i++) {
        int64_t held = view.items[i]->free_bytes >= 0 ? held_on(sampler, view.items[i]) : 0;
        if (held <= 0)
            continue;
        leak_add(&watch->cards[i], (struct leak_point){sampler->workers->steps, now, held});
        watch->card_room[i] = view.items[i]->free_bytes;
    }
    watch->readings = sampler->gpus.readings;
}

/* A forecast with more digits would claim too much. */
static double two_digits(double value)
{
    double unit = value < 100 ? 1 : pow(10, floor(log10(value)) - 1);
    return round(value / unit) * unit;
}

static json_t *describe(const struct sampler *sampler, const char *what, const struct leak *leak,
                        int64_t room)
{
    json_t *sighting = journal_sighting(sampler->journal, what);
    json_t *facts = json_object_get(sighting, "facts");
    double left = leak->left_seconds;
    json_put_count(facts, "step", sampler->workers->steps);
    json_put_count(facts, "step_bytes", llround(leak->bytes_a_step));
    json_put_count(facts, "grown_bytes", leak->grown_bytes);
    json_put_count(facts, "grown_steps", leak->steps);
    json_put_count(facts, "free_bytes", room);
    json_put_count(facts, "left_steps", llround(two_digits((double)leak->left_steps)));
    json_put_count(facts, "left_seconds", llround(left < 120 ? left : 60 * two_digits(left / 60)));
    return sighting;
}

json_t *memory_watch_host_leak(const struct memory_watch *watch, const struct sampler *sampler,
                               bool ended)
{
    struct leak leak;
    int64_t room = watch->host_room;
    bool own =
        leak_find(&watch->trainers, room, ended ? LEAK_AT_THE_END : LEAK_WHILE_RUNNING, &leak);
    if (!own && (ended || !leak_find(&watch->all, room, LEAK_OF_HELPERS, &leak)))
        return NULL;
    json_t *sighting =
        describe(sampler, own ? "host-memory-leaks" : "worker-memory-leaks", &leak, room);
    const struct memory *memory = &sampler->memory;
    bool by_cgroup = memory->cgroup_limit >= 0 && memory_room(memory) != memory->available;
    json_t *facts = json_object_get(sighting, "facts");
    json_put_text(facts, "bound", by_cgroup ? "its cgroup" : "the machine");
    json_put_count(facts, "limit_bytes", by_cgroup ? memory->cgroup_limit : memory->total);
    return sighting;
}

/* The hook's word that lasting tensors grew the most, or NULL. The figure is at least half. */
static const json_t *most_tensors_kept(const struct journal *journal)
{
    const json_t *most = NULL;
    size_t index;
    const json_t *event;
    json_array_foreach(journal->events, index, event) {
        if (record_is_report(event, "tensors-kept") &&
            json_get_count(event, "bytes") > json_get_count(most, "bytes"))
            most = event;
    }
    return most;
}

json_t *memory_watch_gpu_leak(const struct memory_watch *watch, const struct sampler *sampler,
                              bool ended)
{
    for (size_t i = 0; !sampler->spill->on && i < GPU_VISIBLE_MAX; i++) {
        struct leak leak;
        if (!watch->cards[i].latest.step ||
            !leak_find(&watch->cards[i], watch->card_room[i],
                       ended ? LEAK_AT_THE_END : LEAK_WHILE_RUNNING, &leak))
            continue;
        /* The driver also counts PyTorch's cache, which is given back, and unseen neighbors. */
        const json_t *kept = most_tensors_kept(sampler->journal);
        if (kept ? json_get_count(kept, "bytes") < leak.grown_bytes / 4
                 : !gpu_watch_saw_job(&sampler->gpus))
            continue;
        json_t *sighting = describe(sampler, "gpu-memory-leaks", &leak, watch->card_room[i]);
        json_put_count(json_object_get(sighting, "facts"), "gpu", (int64_t)i);
        return sighting;
    }
    return NULL;
}

void memory_watch_free(struct memory_watch *watch)
{
    vec_free(&watch->helpers);
}
