#include "findings/many_logs.h"

#include <stdatomic.h>
#include <sys/stat.h>

#include "base/parallel.h"
#include "base/text.h"
#include "findings/losses.h"
#include "findings/tally.h"

/* So many logs' findings may wait for their turn. */
enum { BATCH_MAX = 64 };

struct batch {
    const struct evidence *job;
    struct log_file *logs;
    struct evidence
        parts[BATCH_MAX]; /* what each log gives by itself; zero where it was not read */
    atomic_bool outdated; /* a part has changed how the logs after it are read */
};

static void read_log(struct evidence *evidence, struct log_file *log)
{
    struct error error;
    bool read = evidence_read(evidence, log->path, &log->origin, &error) == SOURCE_READ;
    evidence_close(evidence);
    free(log->trouble);
    log->trouble = read ? NULL : text_copy(error.message);
}

static bool can_be_read_twice(const char *path)
{
    struct stat status;
    return !text_equal(path, "-") && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* It grows whenever something is learnt that bears on the reading of later logs. */
static size_t knowledge(const struct evidence *evidence)
{
    return evidence->context.satisfied.count + evidence->has_long_curve;
}

static void read_ahead(void *context, size_t index, size_t worker)
{
    struct batch *batch = context;
    const struct evidence *job = batch->job;
    if (batch->outdated || !can_be_read_twice(batch->logs[index].path))
        return;
    struct evidence *part = &batch->parts[index];
    *part = evidence_new(rules_of_worker(job->rules, worker), job->takes_over);
    context_copy(&part->context, &job->context, part->rules);
    part->has_long_curve = job->has_long_curve;
    part->on_bytes = job->on_bytes;
    part->observer_context = job->observer_context;
    read_log(part, &batch->logs[index]);
    if (knowledge(part) != knowledge(job))
        batch->outdated = true;
}

static void add_findings(struct evidence *job, struct evidence *part)
{
    struct findings *findings = &part->findings;
    vec_each(slot, &findings->all) {
        struct finding *finding = *slot;
        finding->rule = rules_same(job->rules, finding->rule);
        finding->incident = rules_same(job->rules, finding->incident);
        finding->source = job->sources.count - 1;
        finding->logs_in_order = job->logs_in_order;
    }
    tally_hand_over(&job->findings, findings->all.items, findings->all.count);
    findings->all.count = 0;
}

static void add_part(struct evidence *job, struct evidence *part)
{
    strings_add(&job->sources, part->sources.items[0]);
    add_findings(job, part);
    roster_add_all(&job->roster, &part->roster);
    vec_each(origin, &part->processes)
        evidence_note_process(job, origin);
    context_copy(&job->context, &part->context, job->rules);
    losses_keep_richer(job, steal(part->losses));
    job->saw_done |= part->saw_done;
    job->saw_epilogue |= part->saw_epilogue;
    job->cut_a_line |= part->cut_a_line;
    job->cut_a_stack |= part->cut_a_stack;
}

/* Near the cap, what a log finds depends on how much was found before it. */
static bool has_room(const struct evidence *job, const struct evidence *part)
{
    return job->findings.all.count + part->findings.all.count < FINDINGS_DISTINCT_MAX;
}

/* Returns how many of the logs are now read, which is at least one. */
static size_t read_batch(struct evidence *job, struct log_file *logs, size_t count, size_t workers)
{
    AUTO_FREE struct batch *batch = mem_alloc(sizeof *batch);
    batch->job = job;
    batch->logs = logs;
    parallel_run(count, workers, read_ahead, batch);
    size_t done = 0;
    for (size_t known = knowledge(job); done < count && knowledge(job) == known; done++) {
        struct evidence *part = &batch->parts[done];
        if (part->rules && has_room(job, part))
            add_part(job, part);
        else
            read_log(job, &logs[done]);
    }
    for (size_t i = 0; i < count; i++)
        evidence_free(&batch->parts[i]);
    return done;
}

void many_logs_read(struct evidence *evidence, struct log_file *logs, size_t count, size_t workers)
{
    evidence_close(evidence);
    for (size_t done = 0; done < count;) {
        /* The first log nearly always changes how the others are read. */
        bool alone = !done || workers == 1 || done + 1 == count ||
                     evidence->findings.all.count >= FINDINGS_DISTINCT_MAX;
        if (alone)
            read_log(evidence, &logs[done++]);
        else
            done += read_batch(evidence, logs + done, MIN(count - done, BATCH_MAX), workers);
    }
}
