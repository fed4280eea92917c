/* Samples the machine while the job runs: memory, kills, GPUs and the kernel's log. */
#pragma once

#include "probe/kernel_log.h"
#include "probe/memory.h"
#include "run/watch/gpu_faults.h"
#include "run/watch/trend.h"

enum { SAMPLER_PID_SLOTS = 8192 };

struct sampler {
    struct rules *rules;
    struct journal *journal;
    struct job_tree *tree;
    struct workers *workers;
    struct spill *spill;
    struct gpu_watch gpus;
    struct kernel_log kernel;
    size_t samples;
    double next_sample, next_look;

    /* Of this attempt. */
    double started, began_training; /* the second is 0 until a sample has shown a step */
    double quiet_seconds;           /* since the job last showed progress; the caller keeps it */
    struct memory memory;           /* the latest reading */
    int64_t job_bytes;              /* the most of late */
    int64_t sampled_steps;
    size_t sampled_readings;
    struct trend host_trend, gpu_trend;
    double cgroup_kill_time, machine_kill_time; /* when each count last rose; 0 for never */
    double victim_time;                         /* when the kernel named one of the job's pids */
    pid_t victim;
    bool victim_of_cgroup;
    bool reaches_other_machines;
    bool may_run_python; /* one was seen, or a container that we cannot see into */
    struct gpu_faults gpu_faults;
    pid_t seen[SAMPLER_PID_SLOTS]; /* the job's pids, hashed */
};

/* Set the first six first. */
void sampler_init(struct sampler *sampler);
void sampler_begin_attempt(struct sampler *sampler, const char *program, double now);
/* Call it often; it keeps its own time. */
void sampler_tick(struct sampler *sampler, double now);
/* Reads memory and the kernel's log at once. */
void sampler_look(struct sampler *sampler, double now);
bool sampler_has_seen(const struct sampler *sampler, pid_t pid);
void sampler_free(struct sampler *sampler);
