#include "diagnose/compose.h"

#include <string.h>

#include "base/text.h"
#include "diagnose/advice.h"
#include "diagnose/gpu_memory.h"
#include "diagnose/inside.h"
#include "diagnose/memory_inside.h"
#include "diagnose/pins.h"
#include "diagnose/ranks.h"
#include "diagnose/releases.h"
#include "diagnose/rescued.h"
#include "rules/facts.h"

enum { SYMPTOMS_MAX = 8, ALSO_MAX = 5, WARNINGS_MAX = 5 };

/* What a template may name: the problem's facts, where it happened, and the log's context. */
static json_t *template_facts(const struct evidence *evidence, const struct problem *problem)
{
    json_t *facts = json_copy(evidence->context.facts);
    json_object_update(facts, problem->facts);
    json_put_count(facts, "rank", origin_rank(&problem->origin));
    json_put_count(facts, "local_rank", problem->origin.local_rank);
    json_put_count(facts, "task", problem->origin.task);
    json_put_count(facts, "pid", problem->origin.pid);
    if (problem->frame.line)
        json_put_count(facts, "frame_line", problem->frame.line);
    if (problem->origin.host[0])
        json_put_text(facts, "host", problem->origin.host);
    return facts;
}

static void take_location(struct problem *problem, const struct evidence *evidence,
                          const struct finding *finding)
{
    if (!problem->file && !finding->sighted) {
        problem->file = text_copy(evidence->sources.items[finding->source]);
        problem->line = finding->place.line;
        problem->text = text_copy(finding->text);
        problem->excerpt = text_copy(finding->excerpt);
    }
    if (!problem->frame.line && finding->frame)
        problem->frame = *finding->frame;
    origin_complete(&problem->origin, &finding->place.origin);
}

static struct problem problem_from(const struct evidence *evidence, const struct finding *finding)
{
    struct problem problem = {
        .id = finding->rule->cause->id,
        .confidence = MIN(finding->rule->confidence, CONFIDENCE_LIKELY),
        .origin = ORIGIN_UNKNOWN,
        .facts = json_deep_copy(finding->facts),
        .count = finding->count,
        .ranks = finding->ranks.count,
        .earlier_attempt = finding->restarted,
        .waited = finding->rule->cause->arithmetic == ARITHMETIC_RANKS,
    };
    take_location(&problem, evidence, finding);
    return problem;
}

/* `rule` is NULL where arithmetic chose another cause than the rule's. */
static void add_title(struct problem *problem, const struct evidence *evidence,
                      const struct rule *rule)
{
    json_auto_t *facts = template_facts(evidence, problem);
    const char *general = rules_cause(evidence->rules, problem->id)->title;
    problem->title = rule ? facts_expand(rule->title, facts, FACTS_PROSE) : NULL;
    if (!problem->title)
        problem->title = facts_expand(general, facts, FACTS_PROSE);
    if (!problem->title)
        problem->title =
            general ? facts_expand(general, NULL, FACTS_PROSE) : text_copy(problem->id);
}

static const struct rule *titled(const struct rule *incident, const struct rule *rule)
{
    return incident && incident->title ? incident : rule;
}

static void add_note(struct verdict *verdict, const struct rule *rule, const json_t *facts)
{
    char *note = facts_expand(rule->note, facts, FACTS_PROSE);
    if (note)
        strings_adopt(&verdict->notes, note);
}

/* Fallout of one cause becomes one line, however many rules and ranks it came from. */
static void add_symptoms(struct verdict *verdict, const struct evidence *evidence,
                         const struct judgement *judgement)
{
    const struct finding_list *fallout = &judgement->fallout;
    vec_each(first, fallout) {
        bool listed = text_equal((*first)->rule->cause->id, verdict->cause.id);
        vec_each(symptom, &verdict->symptoms)
            listed |= text_equal(symptom->id, (*first)->rule->cause->id);
        if (listed || verdict->symptoms.count == SYMPTOMS_MAX)
            continue;
        struct problem symptom = problem_from(evidence, *first);
        AUTO_RANKS ranks = {0};
        int64_t most = 0;
        vec_each(other, fallout) {
            if ((*other)->rule->cause == (*first)->rule->cause) {
                rank_set_add_all(&ranks, &(*other)->ranks);
                most = MAX(most, (*other)->count);
            }
        }
        symptom.ranks = ranks.count;
        /* A supervisor reports last, whenever what it saw happened. */
        symptom.followed = !judgement->cause->sighted && finding_precedes(judgement->cause, *first);
        /* A rank that only reported a wait is not the one that the others waited for. */
        if (verdict->cause.waited && !json_object_get(verdict->cause.facts, "culprit"))
            symptom.waited = false;
        symptom.count = ranks.count ? (int64_t)ranks.count : most;
        symptom.title = facts_expand((*first)->rule->cause->fallout, symptom.facts, FACTS_PROSE);
        if (!symptom.title)
            add_title(&symptom, evidence, (*first)->rule);
        vec_push(&verdict->symptoms, symptom);
    }
}

static void add_also(struct verdict *verdict, const struct evidence *evidence,
                     const struct finding_list *also)
{
    for (size_t i = 0; i < MIN(also->count, ALSO_MAX); i++) {
        struct problem problem = problem_from(evidence, also->items[i]);
        add_title(&problem, evidence, also->items[i]->rule);
        vec_push(&verdict->also, problem);
    }
}

/* Other lines about the same failure may hold what the first one lacks. */
static void complete_cause(struct problem *problem, const struct evidence *evidence,
                           const struct judgement *judgement)
{
    const struct finding *cause = judgement->cause;
    if (judgement->effect && judgement->effect->role != ROLE_EXIT &&
        judgement->effect->role != ROLE_SYMPTOM)
        take_location(problem, evidence, judgement->effect);
    vec_each(slot, &judgement->live) {
        const struct finding *other = *slot;
        int64_t rank = origin_rank(&other->place.origin);
        int64_t own = origin_rank(&problem->origin);
        bool same_process = rank == own || own < 0;
        bool same_failure =
            other->rule->cause == cause->rule->cause ||
            (cause->role == ROLE_CAUSE && other->role == ROLE_VAGUE && other->traced &&
             rules_ids_include(&cause->rule->cause->explains, other->rule->cause->id));
        if (other != cause && same_process && same_failure && other->variety == cause->variety &&
            cause->role < ROLE_SYMPTOM) {
            take_location(problem, evidence, other);
            json_object_update_missing(problem->facts, other->facts);
        }
    }
}

static void add_failure(struct verdict *verdict, const struct evidence *evidence,
                        const struct judgement *judgement)
{
    const struct rule *rule = judgement->cause->rule;
    verdict->cause = problem_from(evidence, judgement->cause);
    verdict->cause.confidence = judgement->confidence;
    complete_cause(&verdict->cause, evidence, judgement);
    ranks_work_out(verdict, evidence, judgement);
    if (rule->cause->arithmetic == ARITHMETIC_GPU_MEMORY)
        gpu_memory_work_out(verdict, evidence);
    else
        memory_inside_note_caught(verdict, evidence);
    const struct rule *conflict = releases_work_out(&verdict->cause, evidence, judgement->cause);
    rule = conflict ? conflict : rule;

    const struct cause *cause = rules_cause(evidence->rules, verdict->cause.id);
    bool rule_stands = cause == rule->cause;
    struct rule_list inside = inside_work_out(&verdict->cause, evidence, judgement->cause);
    json_auto_t *facts = template_facts(evidence, &verdict->cause);
    AUTO_SITUATION situation = situation_read(evidence, judgement, judgement->cause, facts);
    situation.rule = rule;
    situation.inside = inside;
    const struct rule *incident = rule_stands ? situation.incident : NULL;
    add_title(&verdict->cause, evidence, rule_stands ? titled(incident, rule) : NULL);
    verdict->retry = incident && incident->retry != RETRY_UNSET  ? incident->retry
                     : rule_stands && rule->retry != RETRY_UNSET ? rule->retry
                                                                 : MAX(cause->retry, RETRY_NO);
    if (json_is_true(json_object_get(verdict->cause.facts, "no_batch_fits")))
        verdict->retry = RETRY_NO;
    /* A script's own faults, and the scheduler's decisions, follow the job from host to host. So
     * does a deadlock: a hang that a machine caused has the fault of that machine as its cause. */
    verdict->blames_host = cause->blames_host || verdict->retry == RETRY_ELSEWHERE ||
                           verdict->retry == RETRY_WHEN_FREE ||
                           (verdict->retry == RETRY_SAME && !text_starts(cause->id, "job."));
    add_note(verdict, incident && incident->note ? incident : rule, facts);
    vec_each(sign, &inside)
        add_note(verdict, *sign, facts);
    advice_add_fixes(verdict, &situation, cause);
    pins_advise(verdict, &situation);
    if (verdict->cause.confidence != CONFIDENCE_CERTAIN && rule_stands && !verdict->memory.total)
        advice_add_candidates(verdict, &situation);
    add_symptoms(verdict, evidence, judgement);
    add_also(verdict, evidence, &judgement->also);
}

static void note_crash_at_exit(struct verdict *verdict, const struct judgement *judgement)
{
    const struct finding *crash = judgement->crash_at_exit;
    if (!crash || (judgement->cause && finding_cause(judgement->cause) != finding_cause(crash)))
        return;
    strings_adopt(
        &verdict->notes,
        text_format("The crash at line %lld came after the job said that it had finished, "
                    "probably while exiting. Check that its results were saved.",
                    (long long)crash->place.line));
    verdict->retry = RETRY_NO;
}

static void note_unclaimed_fault(struct verdict *verdict, const struct judgement *judgement)
{
    if (!judgement->cause || judgement->cause->unclaimed)
        return;
    vec_each(slot, &judgement->live) {
        const struct finding *fault = *slot;
        if (fault->unclaimed && fault->rule->role != ROLE_WARNING &&
            finding_cause(fault) != finding_cause(judgement->cause)) {
            strings_adopt(&verdict->notes,
                          text_format("The kernel also logged a GPU fault, which does not explain "
                                      "this failure and may belong to another job: %s",
                                      fault->text));
            return;
        }
    }
}

static void add_context(struct verdict *verdict, const struct evidence *evidence)
{
    strings_add_all(&verdict->tags, evidence->context.tags.items);
    verdict->versions = json_object();
    const char *name;
    json_t *value;
    json_object_foreach(evidence->context.facts, name, value) {
        if (text_starts(name, "version_") && !strings_contain(&evidence->unlisted_versions, name))
            json_object_set(verdict->versions, name + strlen("version_"), value);
    }
    if (evidence->findings.capped)
        strings_adopt(
            &verdict->footnotes,
            text_format("Limit reached: after %d distinct errors, the rest were only counted.",
                        FINDINGS_DISTINCT_MAX));
    if (evidence->cut_a_line)
        strings_add(&verdict->footnotes,
                    "Limit reached: a line of over 32 KiB was read in pieces.");
    if (evidence->cut_a_stack)
        strings_add(
            &verdict->footnotes,
            "Limit reached: a traceback was very long, so only its start and its end were read.");
}

/* A stall is no failure, but is what someone who asks after a running job wants to know. */
static void add_stall(struct verdict *verdict, const struct evidence *evidence,
                      const struct judgement *judgement)
{
    vec_each(finding, &judgement->live) {
        if (!(*finding)->sighted || (*finding)->lasting)
            continue;
        struct problem problem = problem_from(evidence, *finding);
        add_title(&problem, evidence, (*finding)->rule);
        add_note(verdict, (*finding)->rule, problem.facts);
        vec_push(&verdict->also, problem);
    }
}

static void add_warnings(struct verdict *verdict, const struct evidence *evidence,
                         const struct judgement *judgement)
{
    for (size_t i = 0; i < MIN(judgement->warnings.count, WARNINGS_MAX); i++) {
        const struct finding *finding = judgement->warnings.items[i];
        struct problem warning = problem_from(evidence, finding);
        add_title(&warning, evidence, titled(finding->incident, finding->rule));
        vec_push(&verdict->warnings, warning);
        if (i || judgement->cause)
            continue;
        json_auto_t *facts = template_facts(evidence, &warning);
        /* A stall's note is there already. */
        if (!finding->sighted || finding->lasting)
            add_note(verdict, finding->rule, facts);
        AUTO_SITUATION situation = situation_read(evidence, judgement, finding, facts);
        advice_add_fixes(verdict, &situation, finding_cause(finding));
    }
}

struct verdict compose_verdict(const struct evidence *evidence, const struct judgement *judgement)
{
    struct verdict verdict = {.retry = RETRY_NO, .cause.origin = ORIGIN_UNKNOWN};
    if (judgement->cause) {
        verdict.outcome = OUTCOME_FAILED;
        add_failure(&verdict, evidence, judgement);
        rescued_describe(&verdict, evidence);
    } else if (evidence->ending == ENDING_RUNNING) {
        verdict.outcome = OUTCOME_RUNNING;
        add_stall(&verdict, evidence, judgement);
    } else if (evidence->ending == ENDING_SUCCESS || evidence->saw_done || evidence->saw_epilogue) {
        verdict.outcome = OUTCOME_SUCCEEDED;
    }
    add_warnings(&verdict, evidence, judgement);
    note_crash_at_exit(&verdict, judgement);
    note_unclaimed_fault(&verdict, judgement);
    add_context(&verdict, evidence);
    return verdict;
}
