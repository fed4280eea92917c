#include "run/watch/exit_evidence.h"

#include <sys/wait.h>

#include "base/text.h"
#include "base/units.h"
#include "run/watch/intended_end.h"

/* A kill this long before the job's end may be why it ended: peers wait, launchers wait. */
#define KILL_RELEVANT_SECONDS 120.0

void exit_evidence_add_context(struct sampler *sampler)
{
    json_t *facts = json_deep_copy(sampler->workers->noted);
    struct gpu_view view = gpu_watch_view(&sampler->gpus);
    if (view.count) {
        json_put_text(facts, "version_gpu", view.items[0]->name);
        json_put_text(facts, "version_driver", sampler->gpus.report.driver.version);
    }
    if (json_array_size(sampler->gpus.processes))
        json_object_set_new(facts, "gpu_processes", json_deep_copy(sampler->gpus.processes));
    if (sampler->spill->refusal != SPILL_NOT_REFUSED)
        json_put_count(facts, "spill_limit_bytes",
                       sampler->spill->refusal == SPILL_REFUSED_BY_CAP ? sampler->spill->cap
                                                                       : sampler->spill->peak);
    struct climb climb;
    if (trend_climbs(&sampler->host_trend, &climb)) {
        json_put_count(facts, "climbed_from_bytes", climb.from);
        json_put_count(facts, "climbed_to_bytes", climb.to);
    }
    journal_add_sighting(sampler->journal, "noted", facts);
}

/* How one process ended, as a sighting. `who` is its process-end event, or NULL for the job. */
static void report_end(struct sampler *sampler, int signal, int64_t status, const json_t *who)
{
    const char *what = "exited";
    if (signal == SIGKILL)
        what = "killed";
    else if (signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
             signal == SIGTRAP || signal == SIGSYS)
        what = "crashed";
    else if (signal == SIGABRT)
        what = "aborted";
    else if (signal == SIGXCPU || signal == SIGXFSZ)
        what = "over-limit";
    else if (signal == SIGPIPE)
        what = "lost-its-reader";
    else if (signal)
        what = "signalled";
    json_t *sighting = journal_sighting(sampler->journal, what);
    json_t *facts = json_object_get(sighting, "facts");
    if (signal)
        json_put_text(facts, "signal", units_signal(signal).text);
    else
        json_put_count(facts, "exit_status", status);
    json_put_count(sighting, "rank", json_get_count(who, "rank"));
    json_put_count(sighting, "local_rank", json_get_count(who, "local_rank"));
    json_put_count(sighting, "pid", json_get_count(who, "pid"));
    journal_add(sampler->journal, sighting);
}

/* Says what lies behind any SIGKILL that the log or an exit status shows. */
static void report_kills(struct sampler *sampler, double now)
{
    const struct memory *memory = &sampler->memory;
    bool named = sampler->victim_time > 0 && now - sampler->victim_time < KILL_RELEVANT_SECONDS;
    bool in_cgroup =
        sampler->cgroup_kill_time > 0 && now - sampler->cgroup_kill_time < KILL_RELEVANT_SECONDS;
    const char *what = NULL;
    if (named)
        what = sampler->victim_of_cgroup ? "killed-by-cgroup" : "killed-by-kernel";
    else if (in_cgroup && memory->cgroup_limit >= 0)
        what = "cgroup-oom-kill";
    else if (sampler->machine_kill_time > 0 &&
             now - sampler->machine_kill_time < KILL_RELEVANT_SECONDS)
        what = "machine-oom-kill";
    else if (memory->oom_kills >= 0 && sampler->machine_kill_time <= 0 &&
             !sampler->reaches_other_machines)
        what = "no-oom-kill";
    if (!what)
        return;
    json_t *sighting = journal_sighting(sampler->journal, what);
    json_t *facts = json_object_get(sighting, "facts");
    json_put_count(sighting, "pid", named ? sampler->victim : -1);
    json_put_count(facts, "job_bytes", sampler->job_bytes ? sampler->job_bytes : -1);
    json_put_count(facts, "total_bytes", memory->total);
    json_put_count(facts, "limit_bytes", memory->cgroup_limit);
    struct climb climb;
    json_object_set_new(facts, "climbed", json_boolean(trend_climbs(&sampler->host_trend, &climb)));
    journal_add(sampler->journal, sighting);
}

/* A shell gives its child's fatal signal as 128 and its number, and so does a tidy handler. */
static int signal_behind(const struct sampler *sampler, int status)
{
    int signal = status - 128;
    if (!sampler->reaches_other_machines)
        return signal == SIGKILL || signal == SIGSEGV || signal == SIGTERM || signal == SIGINT
                   ? signal
                   : 0;
    /* srun's 143 is from ending the tasks that were left. Told to stop, it kills them all. */
    const struct journal *journal = sampler->journal;
    const json_t *stop = record_last(journal->events, "stop", journal->attempt);
    bool stopped = json_is_true(json_object_get(stop, "final")) &&
                   !record_last(journal->events, "stop-outlived", journal->attempt);
    return (signal == SIGKILL && !stopped) || signal == SIGSEGV ? signal : 0;
}

/* What is in use on a card now that the job has ended, apart from what the job left. -1 if unknown.
 */
static int64_t held_by_others(const struct sampler *sampler, const struct gpu *gpu)
{
    if (gpu->free_bytes < 0)
        return -1;
    int64_t held = gpu->total_bytes - gpu->free_bytes;
    bool job_is_listed = false;
    for (int i = 0; i < gpu->process_count; i++) {
        if (sampler_has_seen(sampler, (pid_t)gpu->processes[i].pid)) {
            if (gpu->processes[i].bytes < 0)
                return -1;
            held -= gpu->processes[i].bytes;
            job_is_listed = true;
        }
    }
    /* A process that outlived the job may hold its memory, unlisted or under another number. */
    return sampler->tree->members.count && !job_is_listed ? -1 : MAX(held, 0);
}

/* An error with no figures of its own is then worked out from these. */
static void report_cards(struct sampler *sampler)
{
    struct gpu_view view = gpu_watch_view(&sampler->gpus);
    json_auto_t *cards = json_array();
    for (size_t i = 0; view.certain && i < view.count; i++) {
        json_t *card = json_object();
        json_put_count(card, "total", view.items[i]->total_bytes);
        json_put_count(card, "others", held_by_others(sampler, view.items[i]));
        json_object_set_new(card, "used_by_job", json_boolean(sampler->gpus.cards[i].used_by_job));
        json_array_append_new(cards, card);
    }
    if (json_array_size(cards) && !sampler->reaches_other_machines)
        journal_add_sighting(sampler->journal, "noted",
                             json_pack("{sO so}", "gpu_cards", cards, "gpu_cards_host",
                                       json_text(sampler->journal->host)));
}

/* A card that was lost already is to blame only where the job had no other. */
static void report_lost_card(struct sampler *sampler)
{
    struct gpu_view view = gpu_watch_view(&sampler->gpus);
    for (size_t i = 0; i < view.count; i++) {
        if (view.items[i]->lost && gpu_watch_may_be_the_jobs(&sampler->gpus, i) &&
            (sampler->gpus.cards[i].was_read || view.count == 1)) {
            journal_add_sighting(sampler->journal, "gpu-lost",
                                 json_pack("{si}", "nvml_index", view.items[i]->index));
            return;
        }
    }
}

/* In a container only the whole card can be watched, and a neighbor may be what grew. */
static bool others_grew_by(const struct sampler *sampler, int64_t bytes)
{
    struct gpu_view view = gpu_watch_view(&sampler->gpus);
    for (size_t i = 0; i < view.count; i++) {
        const struct card_history *history = &sampler->gpus.cards[i];
        if (history->was_read && !history->used_by_job &&
            gpu_watch_may_be_the_jobs(&sampler->gpus, i) &&
            held_by_others(sampler, view.items[i]) - history->first_used >= bytes)
            return true;
    }
    return false;
}

static void report_gpus(struct sampler *sampler)
{
    job_tree_scan(sampler->tree);
    report_cards(sampler);
    report_lost_card(sampler);
    struct climb climb;
    if (trend_climbs(&sampler->gpu_trend, &climb) &&
        !others_grew_by(sampler, (climb.to - climb.from) / 2))
        journal_add_sighting(sampler->journal, "gpu-memory-climbed",
                             json_pack("{sI sI sf}", "from_bytes", (json_int_t)climb.from,
                                       "to_bytes", (json_int_t)climb.to, "climb_seconds",
                                       climb.seconds));
}

static void report_gpu_faults(struct sampler *sampler, enum fault_owner owner)
{
    AUTO_BUF text = {0};
    vec_each(fault, &sampler->gpu_faults.all) {
        if (gpu_fault_owner(fault, &sampler->gpus) == owner)
            buf_printf(&text, "%s\n", fault->text);
    }
    if (!text.length)
        return;
    json_t *message =
        journal_event(sampler->journal, owner == FAULT_OF_JOB ? "message" : "unclaimed-fault");
    json_put_text(message, "source", "kernel log");
    json_put_text(message, "host", sampler->journal->host);
    json_put_text(message, "text", text.data);
    journal_add(sampler->journal, message);
}

void exit_evidence_add_gpu_faults(struct sampler *sampler)
{
    sampler_look(sampler, clock_steady());
    report_gpu_faults(sampler, FAULT_OF_JOB);
    report_gpu_faults(sampler, FAULT_OWNER_UNKNOWN);
}

/* The probe for --shrink ends a job whose effective batch has changed. */
static json_t *failed_shrink(const struct journal *journal)
{
    size_t index;
    const json_t *event;
    json_array_foreach(journal->events, index, event) {
        if (!record_is_report(event, "shrink-failed"))
            continue;
        json_t *sighting = journal_sighting(journal, "shrink-failed");
        json_t *facts = json_object_get(sighting, "facts");
        json_put_count(facts, "batch_size", json_get_count(event, "size"));
        json_put_count(facts, "accumulation", json_get_count(event, "count"));
        json_put_count(facts, "effective_batch", json_get_count(event, "effective"));
        json_put_count(facts, "effective_batch_before", json_get_count(event, "wanted"));
        return sighting;
    }
    return NULL;
}

/* Returns whether that leaves nothing to say of how each process ended. */
static bool report_intended_end(struct sampler *sampler, int wait_status)
{
    struct journal *journal = sampler->journal;
    int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
    json_t *whole = failed_shrink(journal);
    if (!whole)
        whole = intended_end_by_timeout(journal, status, clock_steady() - sampler->started);
    json_t *sighting = whole ? whole : intended_end_by_exit(journal, status);
    if (sighting)
        journal_add(journal, sighting);
    else if (status == TIMEOUT_STATUS)
        journal_add_sighting(journal, "exited-as-timeout", NULL);
    return whole;
}

void exit_evidence_add_failure(struct sampler *sampler, int wait_status)
{
    exit_evidence_add_gpu_faults(sampler);
    report_gpus(sampler);
    if (report_intended_end(sampler, wait_status))
        return;
    size_t index;
    const json_t *rank;
    json_array_foreach(sampler->workers->rank_ends, index, rank)
        report_end(sampler, (int)MAX(json_get_count(rank, "signal"), 0),
                   json_get_count(rank, "status"), rank);
    int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0;
    int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : signal_behind(sampler, status);
    if (signal || status)
        report_end(sampler, signal, status, NULL);
    report_kills(sampler, clock_steady());
}
