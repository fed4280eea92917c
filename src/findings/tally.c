#include "findings/tally.h"

static struct finding **find_slot(struct tally *tally, const struct finding *like)
{
    uint64_t hash = ((uintptr_t)like->rule ^ like->variety) * 0x9e3779b97f4a7c15U >> 40;
    for (size_t probe = 0; probe < TALLY_SLOTS; probe++) {
        struct finding **slot = &tally->slots[(hash + probe) % TALLY_SLOTS];
        if (!*slot || finding_is_like(*slot, like))
            return slot;
    }
    return NULL;
}

/* Finds the occurrence's finding, or makes an empty one. Past the cap, `seen` loses its variety. */
static struct finding *find_or_make(struct tally *tally, struct finding *seen)
{
    struct finding **slot = find_slot(tally, seen);
    bool full = tally->findings.count + tally->job->all.count >= FINDINGS_DISTINCT_MAX;
    if (slot && !*slot && seen->variety && full) {
        tally->job->capped = true;
        seen->variety = 0;
        slot = find_slot(tally, seen);
    }
    if (slot && !*slot) {
        *slot = mem_alloc(sizeof **slot);
        vec_push(&tally->findings, *slot);
    }
    return slot ? *slot : NULL;
}

/* A job that outlived a warning for as long as we looked, and then printed on, did so again. */
static bool is_presumed_outlived(const struct tally *tally, const struct finding *finding,
                                 int64_t offset)
{
    enum { PAUSE_BYTES = 2048 };
    return tally->skips_between_warnings && finding->role == ROLE_WARNING && finding->habitual &&
           offset - finding->last_end > PAUSE_BYTES;
}

struct tallied tally_add(struct tally *tally, struct finding seen, int64_t sequence)
{
    struct finding *finding = find_or_make(tally, &seen);
    if (!finding)
        return (struct tallied){0};
    struct timeline *timeline = &tally->timeline;
    if (seen.role != ROLE_WARNING)
        timeline_add_trouble(timeline, &seen.place);
    if (finding_is_fatal(&seen) && !seen.is_exception)
        timeline_add_exit(timeline, &seen.place);
    int64_t offset = seen.place.offset;
    seen.habitual = finding->count && (timeline_outlived(timeline, finding, offset) ||
                                       is_presumed_outlived(tally, finding, offset));
    if (seen.habitual || (finding->count && timeline_started_between(timeline, finding, offset)))
        finding_clear(finding);
    bool first = !finding->count;
    if (first) {
        *finding = seen;
        finding->source = tally->source;
        finding->logs_in_order = tally->logs_in_order;
        finding->after_progress = timeline->first_mark && timeline->first_mark <= offset;
    } else if (offset < finding->place.offset) {
        /* Chains arrive when they end, which need not be the order in which they were raised. */
        finding_forget_details(finding);
        finding->place = seen.place;
        first = true;
    }
    /* A program may log an error itself before its rank prints it with a prefix. */
    if (finding->count == 1 && !finding->ranks.count)
        origin_complete(&finding->place.origin, &seen.place.origin);
    finding_count(finding, &seen.place, sequence);
    return (struct tallied){finding, first};
}

void tally_add_lasting(struct tally *tally, struct finding whole)
{
    struct finding *finding = mem_alloc(sizeof *finding);
    *finding = whole;
    finding->source = tally->source;
    finding->logs_in_order = tally->logs_in_order;
    finding->lasting = true;
    vec_push(&tally->findings, finding);
}

/* Adds a finding to those of earlier logs, so that a folder of many ranks takes no more memory. */
static void hand_over(struct findings *findings, size_t earlier, struct finding *finding)
{
    for (size_t i = 0; i < earlier; i++) {
        struct finding *like = findings->all.items[i];
        if (finding_is_like(like, finding) && like->outlived == finding->outlived &&
            like->restarted == finding->restarted && like->after_done == finding->after_done &&
            !like->sighted) {
            finding_merge(like, finding);
            return;
        }
    }
    vec_push(&findings->all, finding);
}

void tally_hand_over(struct findings *job, struct finding **findings, size_t count)
{
    size_t earlier = job->all.count;
    for (size_t i = 0; i < count; i++)
        hand_over(job, earlier, findings[i]);
}

void tally_finish(struct tally *tally, const struct place *end)
{
    timeline_settle(&tally->timeline, end, tally->findings.items, tally->findings.count);
    tally_hand_over(tally->job, tally->findings.items, tally->findings.count);
    vec_free(&tally->findings);
}
