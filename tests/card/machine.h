/*
 * The description of the simulated machine: the file `machine` in the folder that SIMULATED_CARD
 * names. With no such file, no driver is loaded. It is read on every call, so a test may replace it
 * (by rename) while a job runs. Each line is a key and its values. A size is in bytes, K, M or G.
 *
 *     driver 580.95.05
 *     cuda 13020
 *     order 1 0              NVML's indices in CUDA's order
 *     pinnable 100M          the host memory that one process may pin
 *     lacks WORD             "map": cannot address host memory; "numa": older than CUDA 12.2;
 *                            "sharing": no shareable handle for host memory
 *     pids WORD              as in a container. "hidden": NVML lists no process; "host": it lists
 *                            them under numbers that mean nothing here
 *     gpu                    starts a GPU: the lines after it are that GPU's
 *     name NVIDIA H100       the default is "Simulated GPU"
 *     uuid GPU-1234          the default is GPU-0000000N-0000-0000-0000-000000000000, N its index
 *     memory 80G 11M         the total, and optionally what is free before any process starts
 *     reserved 400M          what the driver keeps: NVML counts it in the total, and CUDA does not
 *     context 300M           what each process's context takes
 *     capability 9 0
 *     process 249 31G        listed by NVML beside the real ones; "-" for an unknown size
 *     graphics 250 100M      likewise, for a process that draws
 *     busy 95                the percentage of the time in which kernels run
 *     ecc 2                  uncorrected errors
 *     remap 3 1 0            rows remapped, pending, failed
 *     retiring 1             pages await retirement
 *     mig 1
 *
 * An NVML reading whose line is absent is "not supported". The next lines apply to every call if
 * they come before the first GPU, and else to the calls about their GPU. FUNCTION is cuInit, or the
 * start of a name of NVML's, so "nvml" is all of those:
 *
 *     fail FUNCTION CODE
 *     hang FUNCTION          for as long as the line is there
 *     crash FUNCTION
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MACHINE_GPUS_MAX = 16, MACHINE_LINE = 256 };
/* In place of a GPU's index: the lines before the first GPU. */
enum { MACHINE_SYSTEM = -1 };
/* What "-" reads as. */
#define MACHINE_UNKNOWN UINT64_MAX

bool machine_exists(void);
/* Opens a file of the machine's folder, or returns -1. */
int machine_open(const char *name, int flags);
int machine_gpu_count(void);

/* Copies what follows the key on the nth line that has it. */
bool machine_text(int gpu, const char *key, unsigned nth, char value[MACHINE_LINE]);
/* Fills in as many of the numbers as that line gives, and leaves the rest. */
bool machine_numbers(int gpu, const char *key, unsigned nth, uint64_t *numbers, int count);
uint64_t machine_number(int gpu, const char *key, uint64_t otherwise);
/* Whether a line before the first GPU is this key and this word. */
bool machine_says(const char *key, const char *word);

void machine_name(int gpu, char name[MACHINE_LINE]);
void machine_uuid(int gpu, char uuid[MACHINE_LINE]);
/* The memory that CUDA sees, and how much of it the simulation's processes can take. */
uint64_t machine_total_bytes(int gpu);
uint64_t machine_usable_bytes(int gpu);

/* Hangs or crashes if the description says so. Returns the code to fail with, or 0. */
int machine_misbehave(int gpu, const char *function);
