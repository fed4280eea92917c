#include "diagnose/ranks.h"

#include "base/text.h"
#include "diagnose/collectives.h"
#include "diagnose/culprit.h"
#include "log/cursor.h"

static bool same_process(const struct origin *a, const struct origin *b)
{
    if (a->host[0] && b->host[0] && !text_equal(a->host, b->host))
        return false;
    if (a->rank >= 0 && b->rank >= 0)
        return a->rank == b->rank;
    if (a->pid > 0 && b->pid > 0)
        return a->pid == b->pid;
    if (a->local_rank >= 0)
        return a->local_rank == b->local_rank && (a->task < 0 || b->task < 0 || a->task == b->task);
    return a->task >= 0 && a->task == b->task;
}

static void complete_from_processes(struct origin *origin, const struct evidence *evidence)
{
    vec_each(known, &evidence->processes) {
        if (same_process(origin, known))
            origin_complete(origin, known);
    }
}

static void complete_from_logs(struct evidence *evidence)
{
    roster_read_names(&evidence->roster, evidence->sources.items,
                      json_get_count(evidence->context.facts, "world_size"));
    vec_each(slot, &evidence->findings.all) {
        struct finding *finding = *slot;
        if (finding->sighted || finding_rank(finding) >= 0)
            continue;
        finding->place.origin.rank = roster_owner(&evidence->roster, finding->source);
        rank_set_add(&finding->ranks, finding->place.origin.rank);
    }
}

void ranks_identify(struct evidence *evidence)
{
    complete_from_logs(evidence);
    vec_each(slot, &evidence->findings.all) {
        struct finding *finding = *slot;
        struct origin *origin = &finding->place.origin;
        if (finding->is_exception || origin->rank >= 0 || origin->pid <= 0)
            continue;
        int64_t local = origin_rank(origin);
        complete_from_processes(origin, evidence);
        if (origin_rank(origin) == local)
            continue;
        /* The same process must not count once more under its local number. */
        struct rank_set ranks = {0};
        rank_set_add(&ranks, origin_rank(origin));
        for (int64_t rank = 0; finding->ranks.count && rank <= finding->ranks.highest; rank++) {
            if (rank != local && rank_set_has(&finding->ranks, rank))
                rank_set_add(&ranks, rank);
        }
        rank_set_free(&finding->ranks);
        finding->ranks = ranks;
    }
}

static void complete_from_launchers(struct origin *origin, const struct evidence *evidence,
                                    const struct judgement *judgement)
{
    /* An error that names no rank is that of the first process to be reported as failed. */
    const struct finding *cause = judgement->cause;
    bool lone = cause->count == 1 && cause->role != ROLE_RULING && cause->role != ROLE_SYMPTOM;
    vec_each(finding, &judgement->live) {
        const struct origin *failed = &(*finding)->place.origin;
        /* A Slurm task may be a launcher with several ranks. */
        bool same_task = origin->task < 0 || origin->task == failed->task;
        /* On a named host it is that host's, though an outer supervisor has a copy of its lines. */
        bool same_host = (*finding)->sighted && origin->host[0] &&
                         text_equal(origin->host, failed->host) && cause->role < ROLE_SYMPTOM;
        if ((lone || same_host) && origin->rank < 0 && origin->local_rank < 0 && same_task &&
            finding_names_failed_process(*finding))
            origin_complete(origin, failed);
    }
    complete_from_processes(origin, evidence);
}

/* The GPU that an error is about, or 0, which says nothing: every process may call its own that. */
static int64_t named_gpu(const json_t *facts)
{
    int64_t gpu = MAX(json_get_count(facts, "gpu"), 0);
    const char *devices[] = {json_get_text(facts, "left"), json_get_text(facts, "right")};
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        int64_t index;
        if (!devices[i] || !take(&devices[i], "cuda:") || !take_number(&devices[i], &index) ||
            !index)
            continue;
        if (gpu)
            return 0;
        gpu = index;
    }
    return gpu;
}

/* The one process with this local rank, or NULL where there is none, or one on each host. */
static const struct origin *only_process_at(const struct evidence *evidence, int64_t local_rank)
{
    const struct origin *found = NULL;
    vec_each(known, &evidence->processes) {
        if (known->local_rank != local_rank)
            continue;
        if (found && !same_process(found, known))
            return NULL;
        found = known;
    }
    return found;
}

/* The first process reported as failed, unless it may have died of some other error. */
static const struct origin *first_to_exit(const struct judgement *judgement)
{
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        if (finding_names_failed_process(finding))
            return &finding->place.origin;
        if (finding->is_exception && finding->uncaught && !finding->secondary &&
            finding->role < ROLE_EXIT && finding != judgement->cause)
            return NULL;
    }
    return NULL;
}

/* Several processes printed the same error, and none of them its rank. */
static void find_among_many(struct verdict *verdict, const struct evidence *evidence,
                            const struct judgement *judgement)
{
    int64_t gpu = named_gpu(verdict->cause.facts);
    const struct origin *process = gpu ? only_process_at(evidence, gpu) : first_to_exit(judgement);
    if (!process)
        return;
    origin_complete(&verdict->cause.origin, process);
    complete_from_processes(&verdict->cause.origin, evidence);
    strings_adopt(&verdict->notes,
                  text_format("This error was printed %lld times with no rank. Rank %lld is %s.",
                              (long long)judgement->cause->count,
                              (long long)origin_rank(&verdict->cause.origin),
                              gpu ? "named here because the first error mentions its GPU"
                                  : "named here because the launcher saw it fail first"));
}

/*
 * A scheduler says why it killed, and the launcher whom, until it starts killing the rest itself.
 */
static void find_the_killed(struct origin *origin, const struct judgement *judgement)
{
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        if (finding->rule->death && !finding->is_exception && finding->role < ROLE_EXIT &&
            finding_cause(finding) == finding_cause(judgement->cause) &&
            finding_rank(finding) >= 0) {
            origin_complete(origin, &finding->place.origin);
            return;
        }
        if (finding->rule->teardown)
            return;
    }
}

/* A process that aborts prints no rank, but its launcher reports the signal. */
static void find_the_aborted(struct origin *origin, const struct judgement *judgement)
{
    const struct finding *cause = judgement->cause;
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        if (finding->rule->death && finding->role < ROLE_EXIT && finding_rank(finding) >= 0 &&
            finding_cause(finding)->harmless_at_exit && finding_precedes(cause, finding)) {
            origin_complete(origin, &finding->place.origin);
            return;
        }
    }
}

static void blame(struct problem *cause, int64_t culprit)
{
    json_put_count(cause->facts, "culprit", culprit);
    if (culprit == origin_rank(&cause->origin))
        return;
    cause->origin = ORIGIN_UNKNOWN;
    cause->origin.rank = culprit;
    cause->frame.line = 0;
}

/* The rank that reports a wait is seldom the one to look at, so it is not given as the cause's. */
static void name_no_rank(struct verdict *verdict)
{
    struct origin *origin = &verdict->cause.origin;
    if (origin_rank(origin) < 0)
        return;
    strings_adopt(&verdict->notes, text_format("Rank %lld only reported it. The log does not show "
                                               "which rank it was waiting for.",
                                               (long long)origin_rank(origin)));
    json_put_count(verdict->cause.facts, "reported_by", origin_rank(origin));
    origin->rank = origin->local_rank = origin->task = origin->pid = -1;
}

/* For a cause that a rank printed of itself, or that was reported of it. */
static void find_the_failed(struct verdict *verdict, const struct evidence *evidence,
                            const struct judgement *judgement)
{
    const struct finding *cause = judgement->cause;
    struct origin *origin = &verdict->cause.origin;
    bool is_error = cause->role > ROLE_RULING && cause->role <= ROLE_VAGUE;
    bool aborted = is_error && cause->uncaught && !cause->traced;
    if (cause->role == ROLE_RULING && origin_rank(origin) < 0)
        find_the_killed(origin, judgement);
    if (aborted && origin_rank(origin) < 0)
        find_the_aborted(origin, judgement);
    complete_from_launchers(origin, evidence, judgement);
    bool own_error = is_error && cause->traced;
    if (own_error && cause->count > 1 && origin_rank(origin) < 0)
        find_among_many(verdict, evidence, judgement);
    if ((cause->rule->death || ((own_error || aborted) && cause->count == 1)) &&
        origin_rank(origin) < 0)
        origin->rank = culprit_of_death(evidence, judgement, &verdict->notes);
}

static void fill_states(struct verdict *verdict, const struct judgement *judgement, int64_t size)
{
    AUTO_RANKS failed = {0};
    AUTO_RANKS affected = {0};
    const struct finding *cause = judgement->cause;
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        bool same = finding->rule->cause == cause->rule->cause &&
                    finding->variety == cause->variety && cause->role < ROLE_SYMPTOM;
        if (finding->role != ROLE_WARNING && finding->role != ROLE_EXIT)
            rank_set_add_all(same ? &failed : &affected, &finding->ranks);
    }
    verdict->cause.ranks = failed.count;
    int64_t first = origin_rank(&verdict->cause.origin);
    for (int64_t rank = 0; size > 1 && rank < size; rank++) {
        vec_push(&verdict->ranks, rank == first                   ? RANK_FIRST
                                  : rank_set_has(&failed, rank)   ? RANK_FAILED
                                  : rank_set_has(&affected, rank) ? RANK_FALLOUT
                                                                  : RANK_SILENT);
    }
}

void ranks_work_out(struct verdict *verdict, const struct evidence *evidence,
                    const struct judgement *judgement)
{
    bool waited = finding_cause(judgement->cause)->arithmetic == ARITHMETIC_RANKS;
    /* The recorders have named the rank, or shown that none stands out. */
    if (collectives_made(judgement->cause)) {
        fill_states(verdict, judgement, culprit_world_size(evidence, judgement));
        return;
    }
    int64_t culprit = waited ? culprit_of_wait(evidence, judgement, &verdict->notes)
                             : culprit_of_mismatch(evidence, judgement, &verdict->notes);
    if (culprit >= 0) {
        blame(&verdict->cause, culprit);
        complete_from_processes(&verdict->cause.origin, evidence);
    } else if (waited) {
        name_no_rank(verdict);
    } else {
        find_the_failed(verdict, evidence, judgement);
    }
    fill_states(verdict, judgement, culprit_world_size(evidence, judgement));
}
