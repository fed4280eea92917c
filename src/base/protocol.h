/*
 * What the job's processes and the supervisor tell each other. This header includes nothing.
 *
 * The supervisor listens on a SOCK_SEQPACKET socket in the abstract namespace, named by
 * PROTOCOL_CHANNEL_VARIABLE without its leading NUL, and learns a sender's pid from the kernel. A
 * packet is one JSON object, with its version in "protocol" and its name in "message". It may carry
 * one descriptor. A request has an "id", and its answer has the same name and that id in "answers".
 *
 * Senders never complain, and wait only for an answer. A reader ignores a message of another
 * version, and names and keys that it does not know. A key whose value is unknown is left out.
 */
#pragma once

#define PROTOCOL_CHANNEL_VARIABLE "RERAIL_CHANNEL"
#define PROTOCOL_PACKET_MAX 65536
#define PROTOCOL_VERSION 1
#define PROTOCOL_JSON_START(name) "{\"protocol\":1,\"message\":\"" name "\""

/* The path of the preloaded library. The folder "hook" is beside it. */
#define PROTOCOL_HOOK_VARIABLE "RERAIL_HOOK"
#define PROTOCOL_HOOK_LIBRARY "librerail-hook.so"

/* "rank", "local_rank", "world_size", "forked". It comes again when the process learns more. */
#define PROTOCOL_HELLO "hello"
/* "minor" of Python 3, the id of its "main_thread", and the addresses "thread_state", "runtime". */
#define PROTOCOL_INTERPRETER "interpreter"
/* Carries the pipe that faulthandler writes to when the process is sent "signal". */
#define PROTOCOL_DUMP_PIPE "dump-pipe"
/* Carries the memory below. "destination" is the inode of the process's standard output. */
#define PROTOCOL_OUTPUT_COPY "output-copy"
/* "count" of optimizer steps, and the "thread" that took them, whose id in the kernel is "task". */
#define PROTOCOL_STEPS "steps"
/*
 * A "window" of the steps after its "first" and up to its "last". In microseconds it has its
 * "span", the mean "step", its waits for the "loader" and for "peers", the time "queued" for a
 * processor, the median of the "work" that is left, and the standard "work_error" and
 * "loader_error".
 *
 * Beside it: whether the process is on a "gpu" and in a "pipeline", its "loader_workers" and
 * "cpus", and "ddp_waits": for DDP's latest timed passes, each one's number and its wait on the
 * GPU.
 */
#define PROTOCOL_PACE "pace"
/* The "text" of a line with a step and a loss, from a progress bar that does not print them. */
#define PROTOCOL_LOSS "loss"
/* "package", "version" */
#define PROTOCOL_PACKAGE "version"
/*
 * The top-level "modules" that the interpreter at "python", of "version", has been asked for. Its
 * search "path" is given where that has changed.
 */
#define PROTOCOL_IMPORT "import"
/* Something that a probe saw, for the record. Each probe has its own "kind" and keys. */
#define PROTOCOL_REPORT "report"
/* The "probe" raised an "error" of this type, and no longer runs. */
#define PROTOCOL_DROPPED "dropped"
/*
 * A request of the supervisor's. The answer has "threads", each with its "id" and its "frames" of
 * "file", "line" and "function", outermost first.
 */
#define PROTOCOL_STACKS "stacks"
/* The process has joined a process group, and now answers the request below. */
#define PROTOCOL_GROUP "group"
/*
 * Carries a memory file with the pickles of PyTorch's flight recorders. It is sent "when" it is
 * "asked" for, at an "error" that ends the process, and at its "exit". It also has the process's
 * "world_size", the type of the error that it is "handling" or "" for none, and the "cpu_seconds"
 * that this took.
 */
#define PROTOCOL_FLIGHT "flight"
/*
 * A request of the job's, which carries a pipe. Where that is the relay's and leads to a file, the
 * answer comes once the file has all that was in the pipe, and carries the file.
 */
#define PROTOCOL_SYNC "sync"

#define PROTOCOL_THREAD_SLOTS 61
#define PROTOCOL_THREAD_SLOT(id) ((unsigned long long)(id) / 4096 % PROTOCOL_THREAD_SLOTS)

/* The end of what a process has printed. Byte N is at text[N % sizeof text]. */
struct protocol_output_copy {
    unsigned long long printed, written; /* what is between the two is still in its buffer */
    unsigned prints_by_thread[PROTOCOL_THREAD_SLOTS];
    char text[1 << 16];
};

/*
 * Set only under --spill, to the path of the job's ledger. That file holds two int64_t, which the
 * supervisor writes: the cap, and the total that the host has room for just now. The amounts are
 * POSIX record locks on it, so that the kernel drops a killed process's share: a process locks the
 * first byte of a free slot, and one more for each byte that it has spilled.
 */
#define PROTOCOL_SPILL_VARIABLE "RERAIL_SPILL"
#define PROTOCOL_LEDGER_SLOTS 256
#define PROTOCOL_LEDGER_SLOT_SIZE (1LL << 52)
/* int64_t f(void), exported by the library: ends a step, and returns the bytes now spilled. */
#define PROTOCOL_SPILL_STEP_FUNCTION "rerail_spill_step"

/* This process allocates GPU memory through the library. */
#define PROTOCOL_SPILL_READY "spill-ready"
/* "job_peak": the most bytes in host memory that this process has seen the whole job hold. */
#define PROTOCOL_SPILL "spill"
/* Its steps so far with a spill, "slow" and "slow_us", and without, "fast" and "fast_us". */
#define PROTOCOL_SPILL_STEPS "spill-steps"
/* An allocation of "bytes" could not spill. The "reason" is "cap" or "host". */
#define PROTOCOL_SPILL_REFUSED "spill-refused"
/* The "reason" why this process cannot spill at all, as a sentence. */
#define PROTOCOL_SPILL_OFF "spill-off"
