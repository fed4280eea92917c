/*
 * The GPUs, as NVML sees them. NVML can block for ever on a sick card, so it is only called in a
 * child that can be abandoned. Every number is -1 where it is unknown.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/buf.h"
#include "base/vec.h"

enum gpu_status {
    GPU_OK,
    GPU_NO_LIBRARY, /* NVML is not installed: asking again is pointless */
    GPU_NO_DRIVER,  /* NVML is, but no kernel driver is loaded */
    GPU_MISMATCH,   /* NVML and the kernel driver are of different versions */
    GPU_FAILED,     /* another error, or the child died */
    GPU_HUNG,       /* abandoned before it had answered */
};

enum { GPU_PROCESSES_MAX = 64, GPU_VISIBLE_MAX = 64 };

/* In a container the pid may be the host's, and so name another process here or none. */
struct gpu_process {
    int64_t pid, bytes;
};

struct gpu {
    int index;      /* NVML's, as nvidia-smi shows it */
    int cuda_index; /* CUDA's, before CUDA_VISIBLE_DEVICES applies */
    char uuid[96], name[96];
    int64_t pci;                     /* as gpu_pci_address() gives it */
    bool denied;                     /* this process may not use it, so CUDA does not count it */
    bool lost;                       /* it fell off the bus or needs a reset */
    bool mig;                        /* it is split into instances, which are not read */
    int64_t total_bytes, free_bytes; /* as CUDA counts: without what the driver keeps */
    int capability;                  /* 90 for 9.0 */
    int64_t ecc_errors;              /* uncorrected, since the driver was loaded */
    int remap_pending;               /* 1: a row remap awaits a reset; the card works until then */
    int retirement_pending;          /* 1: an older card's faulty page stays in use until a reset */
    int remap_failed;                /* 1: the card has run out of spare rows */
    int busy_percent;                /* of the last second or less, in which a kernel ran */
    int process_count;               /* may be 0 in a container although memory is held */
    struct gpu_process processes[GPU_PROCESSES_MAX]; /* the largest, largest first */
};

struct gpu_driver {
    enum gpu_status status;
    char problem[160]; /* what went wrong, unless the status is GPU_OK */
    char version[80];  /* "550.54.15", or empty */
    int cuda_version;  /* the newest that it supports: 12040 for 12.4 */
    int gpu_count;
    bool wsl; /* it is Windows' driver, under WSL */
};

/* After a failure or a hang, `gpus` holds those that were read before it. */
struct gpu_report {
    struct gpu_driver driver;
    VEC(struct gpu) gpus;
};

#define AUTO_GPU_REPORT CLEANUP(gpu_report_free) struct gpu_report

void gpu_report_free(struct gpu_report *report);

/* A zeroed one is idle. */
struct gpu_query {
    pid_t pid;  /* of the child, which stays between readings so that NVML starts only once */
    bool asked; /* a reading is under way: poll `fd` for POLLIN */
    int fd;
    struct buf received;
};

/*
 * Asks for a reading, forking the child if there is none. It holds none of the caller's descriptors
 * and dies with it. A child's later readings renew only memory and processes, and only on the cards
 * that CUDA_VISIBLE_DEVICES shows. These functions never wait for it: the caller reaps it like any
 * child. One stuck in the driver outlives even SIGKILL, so start no more once one has hung. False
 * leaves errno.
 */
bool gpu_query_start(struct gpu_query *query);
/*
 * Never blocks. True once the reading is in, with `report`, zeroed or used before, replaced. Unless
 * that is GPU_OK the child is ended.
 */
bool gpu_query_collect(struct gpu_query *query, struct gpu_report *report);
/* Ends the child, if there is one. `report` may be NULL, or gets what had come, as GPU_HUNG. */
void gpu_query_abandon(struct gpu_query *query, struct gpu_report *report);
/* All three in one, blocking for at most `seconds`. */
void gpu_read(double seconds, struct gpu_report *report);

/* One number for the "DOMAIN:BUS:DEVICE" that `text` starts with, however it is padded; or -1. */
int64_t gpu_pci_address(const char *text);

bool gpu_is_under_wsl(void);
/*
 * Whether a pid from NVML can be looked up in /proc. In a container it may be the host's, so there
 * the process must be seen to use CUDA.
 */
bool gpu_pid_is_local(int64_t pid);

/* The GPUs that a job sees: items[0] is its cuda:0. They point into the report. */
struct gpu_view {
    const struct gpu *items[GPU_VISIBLE_MAX];
    size_t count;
    /* False where the cards or their order are a guess, as with MIG: then decide nothing on it. */
    bool certain;
    char rejected[96]; /* the entry at which CUDA stops reading the list, or empty */
    bool repeated;     /* that entry names a GPU twice, which hides them all */
};

/* `visible_devices` is the job's CUDA_VISIBLE_DEVICES, NULL where it is unset. */
struct gpu_view gpu_visible(const struct gpu_report *report, const char *visible_devices);
