#include "diagnose/reason.h"

#include "diagnose/precedence.h"

bool reason_takes_over(const struct evidence *evidence, struct finding *later,
                       struct finding *earlier, enum link link)
{
    struct matter matter = {evidence, .earlier = earlier, .later = later, .link = link};
    const struct entry *entry = precedence_ask(&question_of_chain, &matter);
    earlier->chain_entry = later->chain_entry = entry;
    return !entry_says_yes(entry);
}

struct reasoning {
    struct evidence *evidence;
    struct judgement judgement;
};

/* Asks about one finding and the cause so far, and notes the answer in the trace. */
static struct trace_step ask(struct reasoning *reasoning, const struct question *question,
                             const struct finding *finding)
{
    struct judgement *judgement = &reasoning->judgement;
    struct matter matter = {reasoning->evidence, judgement, finding, .failure = judgement->cause};
    struct trace_step step = {precedence_ask(question, &matter), NULL};
    trace_note(&judgement->trace, finding, step);
    return step;
}

/* Drops the finding where the answer is yes. */
static bool is_dropped(struct reasoning *reasoning, const struct question *question,
                       const struct finding *finding)
{
    struct trace_step step = ask(reasoning, question, finding);
    if (!entry_says_yes(step.entry))
        return false;
    trace_decide(&reasoning->judgement.trace, finding, FATE_DROPPED, step);
    return true;
}

static void settle_death(struct reasoning *reasoning, struct finding *finding)
{
    vec_each(seen, &reasoning->evidence->settlements) {
        struct matter matter = {reasoning->evidence, .finding = finding, .seen = seen->rule};
        const struct entry *entry = precedence_ask(&question_of_death, &matter);
        if (!entry_says_yes(entry))
            continue;
        trace_note(&reasoning->judgement.trace, finding, (struct trace_step){entry, NULL});
        finding->rule = seen->rule;
        finding->role = seen->rule->role;
        json_object_update(finding->facts, seen->facts);
    }
}

static void gather_live(struct reasoning *reasoning)
{
    struct judgement *judgement = &reasoning->judgement;
    struct findings *findings = &reasoning->evidence->findings;
    judgement->proved = reasoning->evidence->ending == ENDING_FAILURE;
    for (size_t i = 0; i < findings->all.count; i++) {
        struct finding *finding = findings->all.items[i];
        finding->index = i;
        trace_note(&judgement->trace, finding, (struct trace_step){finding->chain_entry, NULL});
        settle_death(reasoning, finding);
        if (is_dropped(reasoning, &question_of_past, finding))
            continue;
        vec_push(&judgement->live, finding);
        judgement->proved |= finding_proves_failure(finding) && !finding_crashed_at_exit(finding);
        judgement->troubled |=
            finding_may_be_cause(finding) && !finding_was_handled(finding) && !finding->cut;
        if (finding_crashed_at_exit(finding) && !judgement->crash_at_exit)
            judgement->crash_at_exit = finding;
    }
    order_sort(judgement->live.items, judgement->live.count);
}

static void drop_noise(struct reasoning *reasoning)
{
    struct finding_list *live = &reasoning->judgement.live;
    size_t kept = 0;
    vec_each(finding, live) {
        if (!is_dropped(reasoning, &question_of_noise, *finding))
            live->items[kept++] = *finding;
    }
    live->count = kept;
}

static void challenge(struct reasoning *reasoning, const struct finding *later)
{
    struct judgement *judgement = &reasoning->judgement;
    const struct finding *earlier = judgement->cause;
    struct matter matter = {reasoning->evidence, judgement, .earlier = earlier, .later = later};
    const struct entry *entry = precedence_ask(&question_of_contest, &matter);
    const struct finding *winner = entry_says_yes(entry) ? earlier : later;
    const struct finding *loser = winner == earlier ? later : earlier;
    trace_decide(&judgement->trace, loser, FATE_LOST, (struct trace_step){entry, winner});
    /* The winner's reason is its first contest; the others are the losers' to tell. */
    if (winner == later || !judgement->trace.rows[winner->index].reason.other)
        trace_decide(&judgement->trace, winner, FATE_WON, (struct trace_step){entry, loser});
    judgement->cause = winner;
}

static void hold_contest(struct reasoning *reasoning)
{
    struct judgement *judgement = &reasoning->judgement;
    struct trace_step admitted = {0};
    vec_each(finding, &judgement->live) {
        struct matter matter = {reasoning->evidence, judgement, .finding = *finding};
        struct trace_step step = {precedence_ask(&question_of_contenders, &matter), NULL};
        if (entry_says_yes(step.entry)) {
            vec_push(&judgement->contenders, *finding);
            admitted = step;
        } else {
            trace_decide(&judgement->trace, *finding, FATE_DROPPED, step);
        }
    }
    vec_each(finding, &judgement->contenders) {
        if (judgement->cause)
            challenge(reasoning, *finding);
        else
            judgement->cause = *finding;
    }
    if (judgement->contenders.count == 1)
        trace_decide(&judgement->trace, judgement->cause, FATE_WON, admitted);
}

/* The latest outlived error that lies behind the failure; or else the first warning that does. */
static void look_behind(struct reasoning *reasoning)
{
    struct judgement *judgement = &reasoning->judgement;
    const struct finding *failure = judgement->cause;
    const struct finding *behind = NULL;
    const struct entry *reason = NULL;
    vec_each(slot, &reasoning->evidence->findings.all) {
        const struct finding *finding = *slot;
        struct matter matter = {reasoning->evidence, judgement, finding, .failure = failure};
        const struct entry *entry =
            finding->restarted ? NULL : precedence_ask(&question_of_background, &matter);
        if (!entry_says_yes(entry)) {
            trace_note(&judgement->trace, finding, (struct trace_step){entry, NULL});
            continue;
        }
        bool better = !behind || (finding->outlived != behind->outlived ? finding->outlived
                                  : finding->outlived ? order_prefers(behind, finding)
                                                      : order_prefers(finding, behind));
        behind = better ? finding : behind;
        reason = better ? entry : reason;
    }
    if (!behind)
        return;
    trace_decide(&judgement->trace, failure, FATE_LOST, (struct trace_step){reason, behind});
    trace_decide(&judgement->trace, behind, FATE_WON, (struct trace_step){reason, failure});
    judgement->cause = behind;
    judgement->effect = behind->outlived ? NULL : failure;
}

static void add_once_a_cause(struct finding_list *list, const struct finding *finding)
{
    vec_each(listed, list) {
        if (finding_cause(*listed) == finding_cause(finding))
            return;
    }
    vec_push(list, finding);
}

static bool lost(const struct judgement *judgement, const struct finding *finding)
{
    return judgement->trace.rows[finding->index].fate == FATE_LOST;
}

static void sort_the_rest(struct reasoning *reasoning)
{
    struct judgement *judgement = &reasoning->judgement;
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        if (finding->role == ROLE_WARNING || finding->role == ROLE_EXIT ||
            finding_cause(finding) == finding_cause(judgement->cause) ||
            !(lost(judgement, finding) || finding->secondary))
            continue;
        if (entry_says_yes(ask(reasoning, &question_of_fallout, finding).entry))
            vec_push(&judgement->fallout, finding);
        else if (!finding->secondary)
            add_once_a_cause(&judgement->also, finding);
    }
    vec_each(slot, &reasoning->evidence->findings.all) {
        const struct finding *finding = *slot;
        bool caught = finding->is_exception && !finding->uncaught;
        if (finding->restarted && finding_may_be_cause(finding) && finding->role <= ROLE_VAGUE &&
            !caught && finding_cause(finding) != finding_cause(judgement->cause))
            add_once_a_cause(&judgement->also, finding);
    }
}

/* The rule says the most that its text proves; the rest of the log may add to it or cast doubt. */
static enum confidence weigh(struct reasoning *reasoning)
{
    const struct finding *cause = reasoning->judgement.cause;
    enum confidence confidence = cause->rule->confidence;
    if (entry_says_yes(ask(reasoning, &question_of_proof, cause).entry))
        confidence = CONFIDENCE_CERTAIN;
    if (confidence == CONFIDENCE_CERTAIN &&
        entry_says_yes(ask(reasoning, &question_of_doubt, cause).entry))
        confidence = CONFIDENCE_LIKELY;
    return confidence;
}

static const struct finding *find_adviser(struct reasoning *reasoning)
{
    vec_each(finding, &reasoning->judgement.live) {
        if (entry_says_yes(ask(reasoning, &question_of_advice, *finding).entry))
            return *finding;
    }
    return NULL;
}

/* By what the rule says of its text, whatever the level at which it was logged. */
static int gravity(const struct finding *warning)
{
    enum role role = warning->rule->role == ROLE_WARNING ? ROLE_CAUSE : warning->rule->role;
    return (int)warning->rule->confidence - CONFIDENCE_COUNT * (int)role;
}

static void gather_warnings(struct reasoning *reasoning)
{
    struct judgement *judgement = &reasoning->judgement;
    struct finding_list shown = {0};
    vec_each(slot, &judgement->live) {
        const struct finding *finding = *slot;
        if (finding == judgement->cause || (judgement->cause && finding->role != ROLE_WARNING) ||
            !entry_says_yes(ask(reasoning, &question_of_warning, finding).entry))
            continue;
        vec_push(&shown, finding);
        for (size_t i = shown.count - 1; i && gravity(finding) > gravity(shown.items[i - 1]); i--) {
            shown.items[i] = shown.items[i - 1];
            shown.items[i - 1] = finding;
        }
    }
    vec_each(finding, &shown)
        add_once_a_cause(&judgement->warnings, *finding);
    vec_free(&shown);
}

struct judgement reason(struct evidence *evidence)
{
    struct reasoning reasoning = {evidence, {.trace = trace_new(evidence->findings.all.count)}};
    struct judgement *judgement = &reasoning.judgement;
    gather_live(&reasoning);
    if (!judgement->proved)
        drop_noise(&reasoning);
    hold_contest(&reasoning);
    if (judgement->cause) {
        look_behind(&reasoning);
        sort_the_rest(&reasoning);
        judgement->confidence = weigh(&reasoning);
        judgement->adviser = find_adviser(&reasoning);
    }
    gather_warnings(&reasoning);
    return *judgement;
}

void judgement_free(struct judgement *judgement)
{
    vec_free(&judgement->live);
    vec_free(&judgement->contenders);
    vec_free(&judgement->fallout);
    vec_free(&judgement->also);
    vec_free(&judgement->warnings);
    trace_free(&judgement->trace);
}
