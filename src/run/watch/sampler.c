#include "run/watch/sampler.h"

#include <string.h>

#include "base/text.h"
#include "record/quiet.h"

#define LOOK_SECONDS 1.0
enum { SAMPLES_A_DOUBLING = 1000, KERNEL_MESSAGES_A_LOOK = 4096 };

void sampler_init(struct sampler *sampler)
{
    kernel_log_open(&sampler->kernel, kernel_log_path(), KERNEL_LOG_FROM_NOW);
}

static bool starts_remote_processes(const char *program)
{
    static const char *const remote_launchers[] = {"srun",    "ssh",     "pdsh",
                                                   "mpirun",  "mpiexec", "mpiexec.hydra",
                                                   "prterun", "kubectl", "raylet"};
    return text_index(text_basename(program), remote_launchers, countof(remote_launchers)) >= 0;
}

static bool may_be_python(const char *program)
{
    static const char *const others[] = {"pt_main_thread", "torchrun",    "docker", "podman",
                                         "apptainer",      "singularity", "enroot"};
    const char *name = text_basename(program);
    return text_starts(name, "python") || text_index(name, others, countof(others)) >= 0;
}

void sampler_begin_attempt(struct sampler *sampler, const char *program, double now)
{
    struct sampler fresh = {.rules = sampler->rules,
                            .journal = sampler->journal,
                            .tree = sampler->tree,
                            .workers = sampler->workers,
                            .spill = sampler->spill,
                            .gpus = sampler->gpus,
                            .kernel = sampler->kernel,
                            .samples = sampler->samples,
                            .next_sample = now + 0.2,
                            .next_look = now + 0.2,
                            .started = now,
                            .memory = memory_read("")};
    fresh.reaches_other_machines = starts_remote_processes(program);
    fresh.may_run_python = may_be_python(program);
    gpu_faults_free(&sampler->gpu_faults);
    *sampler = fresh;
    gpu_watch_begin_attempt(&sampler->gpus);
}

bool sampler_has_seen(const struct sampler *sampler, pid_t pid)
{
    return pid > 0 &&
           (sampler->seen[pid % SAMPLER_PID_SLOTS] == pid || workers_find(sampler->workers, pid));
}

static void remember(struct sampler *sampler, pid_t pid)
{
    sampler->seen[pid % SAMPLER_PID_SLOTS] = pid;
}

static pid_t pid_after(const char *text, const char *label)
{
    const char *at = strstr(text, label);
    return at ? (pid_t)strtol(at + strlen(label), NULL, 10) : 0;
}

static void note_gpu_fault(struct sampler *sampler, const char *text)
{
    struct gpu_message message = gpu_message_parse(text);
    if (message.device != DEVICE_NONE)
        gpu_faults_add(&sampler->gpu_faults,
                       (struct gpu_fault){.message = message,
                                          .rule = gpu_message_rule(sampler->rules, text),
                                          .names_job = sampler_has_seen(sampler, message.pid),
                                          .text = text_copy(text)});
}

static void read_kernel_log(struct sampler *sampler, double now)
{
    struct kernel_message message;
    for (int i = 0; i < KERNEL_MESSAGES_A_LOOK &&
                    kernel_log_next(&sampler->kernel, &message) == KERNEL_LOG_MESSAGE;
         i++) {
        pid_t killed = pid_after(message.text, "Killed process ");
        if (sampler_has_seen(sampler, killed)) {
            sampler->victim = killed;
            sampler->victim_time = now;
            sampler->victim_of_cgroup = strstr(message.text, "cgroup");
        }
        note_gpu_fault(sampler, message.text);
    }
}

void sampler_look(struct sampler *sampler, double now)
{
    remember(sampler, sampler->tree->root);
    vec_each(worker, &sampler->workers->all)
        remember(sampler, worker->pid);
    struct memory memory = memory_read("");
    if (memory.cgroup_oom_kills > sampler->memory.cgroup_oom_kills)
        sampler->cgroup_kill_time = now;
    if (memory.oom_kills > sampler->memory.oom_kills)
        sampler->machine_kill_time = now;
    sampler->memory = memory;
    spill_watch(sampler->spill, &memory);
    read_kernel_log(sampler, now);
}

static int64_t scan_job(struct sampler *sampler)
{
    int64_t bytes = 0;
    job_tree_scan(sampler->tree);
    vec_each(process, &sampler->tree->members) {
        remember(sampler, process->pid);
        bytes += MAX(process_memory(process->pid), 0);
        sampler->reaches_other_machines |= starts_remote_processes(process->name);
        sampler->may_run_python |= may_be_python(process->name);
    }
    return bytes;
}

static void put_gpus(json_t *sample, const struct gpu_watch *gpus)
{
    struct gpu_view view = gpu_watch_view(gpus);
    json_t *list = json_array();
    for (size_t i = 0; i < view.count; i++) {
        const struct gpu *gpu = view.items[i];
        if (gpu->free_bytes >= 0)
            json_array_append_new(list, json_pack("{sI sI sI}", "index", (json_int_t)i, "used",
                                                  (json_int_t)(gpu->total_bytes - gpu->free_bytes),
                                                  "total", (json_int_t)gpu->total_bytes));
    }
    json_object_set_new(sample, "gpus", list);
}

static void sample(struct sampler *sampler, double now)
{
    int64_t bytes = scan_job(sampler);
    int64_t steps = sampler->workers->steps;
    sampler->job_bytes = MAX(bytes, sampler->job_bytes - sampler->job_bytes / 20);
    if (steps > sampler->sampled_steps) {
        trend_add(&sampler->host_trend, now, bytes);
        if (sampler->gpus.readings > sampler->sampled_readings)
            trend_add(&sampler->gpu_trend, now, gpu_watch_job_bytes(&sampler->gpus, sampler->tree));
    }
    sampler->sampled_steps = steps;
    sampler->sampled_readings = sampler->gpus.readings;

    const struct memory *memory = &sampler->memory;
    json_t *event = journal_event(sampler->journal, "sample");
    json_put_count(event, "steps", steps ? steps : -1);
    json_put_count(event, "job", bytes);
    json_put_count(event, "total", memory->total);
    json_put_count(event, "available", memory->available);
    json_put_count(event, "cgroup_limit", memory->cgroup_limit);
    json_put_count(event, "cgroup", memory->cgroup_held);
    json_put_count(event, "shm", memory->shm_used);
    json_put_count(event, "spilled", sampler->spill->on ? spill_now(sampler->spill) : -1);
    if (sampler->quiet_seconds >= QUIET_LEAST_SECONDS)
        json_put_count(event, "quiet_seconds", (int64_t)sampler->quiet_seconds);
    put_gpus(event, &sampler->gpus);
    journal_add(sampler->journal, event);
    gpu_watch_ask(&sampler->gpus, now);
}

void sampler_tick(struct sampler *sampler, double now)
{
    if (now >= sampler->next_look) {
        sampler->next_look = now + LOOK_SECONDS;
        sampler_look(sampler, now);
    }
    if (now < sampler->next_sample)
        return;
    sample(sampler, now);
    /* Often at the start and at the first steps, then ever more seldom, so the record is bounded.
     */
    sampler->samples++;
    size_t doublings = MIN(sampler->samples / SAMPLES_A_DOUBLING, 16);
    if (sampler->sampled_steps && sampler->began_training <= 0)
        sampler->began_training = now;
    double age = now - MAX(sampler->started, sampler->began_training);
    sampler->next_sample = now + MIN(MAX(age / 30, 0.5), (double)(5 << doublings));
}

void sampler_free(struct sampler *sampler)
{
    gpu_watch_free(&sampler->gpus);
    kernel_log_close(&sampler->kernel);
    gpu_faults_free(&sampler->gpu_faults);
}
