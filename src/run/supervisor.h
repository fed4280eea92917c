/* The state of one `rerail run`, and the one poll loop that serves it. */
#pragma once

#include "diagnose/diagnose.h"
#include "run/notify.h"
#include "run/options.h"
#include "run/process/relay.h"
#include "run/watch/progress.h"
#include "run/watch/sampler.h"
#include "run/watch/watchdog.h"

struct pending_signal {
    int number;
    double due;
};

/* The saved work that an attempt was handed. Each path is owned, or NULL. */
struct handover {
    char *to_hook, *in_arguments;
    bool earlier_rescue; /* the first is a rescue that another run left */
    bool taken;          /* the job was seen to load or open one of them */
    bool ignored;        /* it was seen to train without opening the second */
};

/* For a reading that is only nice to have. */
#define SUPERVISOR_GLANCE_SECONDS 3.0
/* How long the record's folder may hold up a job's start, and its end. */
#define SUPERVISOR_RECORD_START_SECONDS 0.5
#define SUPERVISOR_RECORD_END_SECONDS 3.0

struct supervisor {
    const struct run_options *options;
    struct rules *rules;
    struct strings command, environment; /* of the next attempt */
    bool joined;                         /* it is inside another rerail run, which decides */

    struct signals signals;
    struct keeper keeper;
    struct job_tree tree;
    struct journal journal;
    struct relay relay;
    struct workers workers;
    struct spill spill;
    struct sampler sampler;
    struct notifier notifier;
    struct watchdog watchdog;
    struct progress progress;
    struct snapshot *snapshot; /* what `rerail status` reads: see run/snapshot.h */
    struct evidence evidence;  /* of this attempt, fed live */
    size_t news;
    /* Where in the output the bytes came that had last been waiting in the job's buffers. */
    int64_t late_offset, late_bytes;

    json_t *trails; /* where this run has saved, then earlier ones: see recover/saved_work.h */
    struct handover handover;
    struct {
        json_t *report;   /* the hook's, or NULL */
        bool rank_failed; /* training was not seen to finish, or a rank may have failed */
    } rescue;             /* of the attempt that ended last */

    VEC(struct pending_signal) pending; /* to be forwarded, unless the job has them already */
    int stop_signal;                    /* the request to stop that came from outside, or 0 */
    double stop_time;
    bool stop_reached_all; /* it was sent to the job's processes as well as to us */
    bool stop_outlived;    /* the job handled that request, and trained on */
    bool term_held;        /* it is yet to be passed on, as recover/srun.h says */
    bool holding_output;   /* the job's is not being read */
    bool record_is_stuck, told_of_hook;
    pid_t pruner;
    struct {
        pid_t pid;
        int fd, wait_status;
        struct buf *output;
    } errand;
};

/* How an attempt at the job went. */
struct attempt {
    int launch_error; /* the errno of an exec that failed, or 0 */
    int wait_status;
    bool hung;     /* we ended it: as hung, or for --stop-on */
    int64_t steps; /* on any node */
    bool printed_progress;
    double seconds;
    struct verdict verdict;
};

/* Serves everything once, waiting for at most `seconds`. */
void supervisor_pump(struct supervisor *supervisor, double seconds);
/* Pumps until `done` holds or `seconds` have passed. Returns whether it held. */
bool supervisor_wait(struct supervisor *supervisor, double seconds,
                     bool (*done)(struct supervisor *));

/* Work that may block, such as reading a file. It runs in a child, which writes its result to `fd`.
 */
struct errand {
    void (*run)(void *context, int fd);
    void *context;
    double seconds;
    const int *keep; /* the descriptors that it needs */
    size_t keep_count;
};

enum errand_result { ERRAND_DONE, ERRAND_FAILED, ERRAND_HUNG };

/* Pumps until it has ended, and abandons it if its time runs out. */
enum errand_result supervisor_run_errand(struct supervisor *supervisor, struct errand errand,
                                         struct buf *output);
/* Pumps until the record has all so far. Returns whether it is open, and can be read safely. */
bool supervisor_flush_record(struct supervisor *supervisor, double seconds);
/* Pumps until our reader has taken all output. After a request to stop, only while it is reading.
 */
void supervisor_flush_output(struct supervisor *supervisor);
/* Ends every process of the job: TERM, then KILL after the grace. False if some would not die. */
bool supervisor_end_job(struct supervisor *supervisor);
/* Takes a fresh reading of the GPUs, if the driver gives one soon. */
bool supervisor_read_gpus(struct supervisor *supervisor, double seconds);
/* The verdict so far, from what has been seen and without the job's output. */
struct verdict supervisor_interim_verdict(struct supervisor *supervisor);
