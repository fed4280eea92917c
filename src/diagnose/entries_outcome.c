/* Entries on what to make of each `finding` once the contest has a winner, `failure`, or has none.
 */
#include "base/text.h"
#include "diagnose/precedence.h"

/* More lines than trackers and job scripts print after a job's end. */
enum { OLD_NEWS_LINES = 300 };

static bool is_a_forecast(const struct matter *matter)
{
    return matter->finding->sighted && matter->finding->role == ROLE_WARNING &&
           json_object_get(matter->finding->facts, "left_seconds");
}

static bool ended_a_process_after_all(const struct matter *matter)
{
    const struct finding *error = matter->finding;
    const struct finding *failure = matter->failure;
    /* Ranks that wait for each other cannot go on for long without one of them. */
    bool survived = failure->role == ROLE_SYMPTOM &&
                    (error->long_ago || rank_set_has(&failure->ranks, finding_rank(error)));
    /* The hook saw the process leave with no error, so the earlier one had been handled. */
    survived |= failure->rule == rules_event(matter->evidence->rules, "exited-by-itself");
    return failure->role >= ROLE_SYMPTOM && !finding_cause(failure)->derails && error->outlived &&
           !error->restarted && error->uncaught && finding_may_be_cause(error) &&
           error->role <= ROLE_VAGUE && !survived;
}

/* The finding's role is a warning's; its rule's says what it would be if it were raised. */
static bool warns_of_a_cause(const struct matter *matter)
{
    const struct finding *warning = matter->finding;
    return warning->role == ROLE_WARNING && warning->rule->role <= ROLE_WARNING &&
           !warning->secondary && !warning->outlived && !warning->unclaimed &&
           matter->failure->role != ROLE_RULING &&
           finding_cause(warning) != finding_cause(matter->failure);
}

static bool unclaimed_fault_fits(const struct matter *matter)
{
    const struct finding *fault = matter->finding;
    return fault->unclaimed && fault->rule->role != ROLE_WARNING &&
           finding_explains(fault, matter->failure);
}

static bool warning_explains(const struct matter *matter)
{
    return warns_of_a_cause(matter) && finding_explains(matter->finding, matter->failure);
}

static bool warning_is_a_candidate(const struct matter *matter)
{
    vec_each(candidate, &matter->failure->rule->candidates) {
        if (!candidate->when.count && text_equal(candidate->id, finding_cause(matter->finding)->id))
            return warns_of_a_cause(matter) && matter->finding->rule->role == ROLE_WARNING;
    }
    return false;
}

static bool warned_before(const struct matter *matter)
{
    return warns_of_a_cause(matter) && !finding_precedes(matter->failure, matter->finding) &&
           !finding_cause(matter->failure)->derails;
}

static bool swallowed_error_wrecks(const struct matter *matter)
{
    const struct rule *rule = matter->finding->rule;
    return warned_before(matter) && rule->cause->derails && rule->role != ROLE_VAGUE &&
           rule->confidence > CONFIDENCE_POSSIBLE && !finding_is_specific(matter->failure);
}

static bool a_thread_died(const struct matter *matter)
{
    return warned_before(matter) && matter->finding->traced && !matter->finding->went_on &&
           matter->failure->role >= ROLE_SYMPTOM;
}

const struct question question_of_background = {
    "Did a finding that was dropped earlier lead to the failure? If so, it becomes the cause.",
    (const struct entry[]){
        {"only-a-forecast", NO, is_a_forecast,
         "rerail warned that memory or a disk would run out later. That does not show that it "
         "did."},
        {"ended-a-process-after-all", YES, ended_a_process_after_all,
         "The job seemed to keep working after an uncaught error, but then failed with only a "
         "symptom. That progress came from other ranks, or was printed late."},
        {"unclaimed-fault-fits", YES, unclaimed_fault_fits,
         "The kernel logged a fault on a GPU that may belong to another job, but this kind of "
         "fault leads to this failure."},
        {"warning-explains", YES, warning_explains,
         "The problem appeared only as a warning, but the rules say that it leads to this "
         "failure."},
        {"warning-is-a-candidate", YES, warning_is_a_candidate,
         "The failure has several possible causes, and the log had warned of one of them."},
        {"swallowed-error", YES, swallowed_error_wrecks,
         "An error that breaks the job, such as running out of memory, was caught and logged. The "
         "failure that followed has no specific cause of its own."},
        {"thread-died", YES, a_thread_died,
         "A thread died of an exception, and the rest of the job waited for it."},
        {0},
    },
};

/* Whether it would have been the cause, had it come first; and it may have. */
static bool may_have_come_first(const struct matter *matter, const struct finding *finding)
{
    struct matter reversed = {matter->evidence, matter->judgement, .earlier = finding,
                              .later = matter->failure};
    return !finding->secondary && !order_is_known(finding, matter->failure) &&
           finding->role < ROLE_SYMPTOM &&
           finding_cause(finding) != finding_cause(matter->failure) &&
           entry_says_yes(precedence_ask(&question_of_contest, &reversed));
}

static bool came_after(const struct matter *matter)
{
    return !finding_precedes(matter->finding, matter->failure) &&
           !may_have_come_first(matter, matter->finding);
}

static bool is_a_later_link(const struct matter *matter)
{
    return matter->finding->secondary && came_after(matter) && !finding_is_general(matter->finding);
}

static bool is_a_known_effect(const struct matter *matter)
{
    const struct finding *finding = matter->finding;
    const struct finding *effect = matter->judgement->effect;
    bool is_the_effect = effect && finding_cause(finding) == finding_cause(effect);
    return !finding->secondary && (finding->role >= ROLE_SYMPTOM || is_the_effect ||
                                   finding_explains(matter->failure, finding));
}

static bool came_after_a_ruling(const struct matter *matter)
{
    return !matter->finding->secondary && came_after(matter) &&
           matter->failure->role == ROLE_RULING;
}

static bool is_vague_and_came_after(const struct matter *matter)
{
    const struct finding *finding = matter->finding;
    return !finding->secondary && came_after(matter) && finding->role == ROLE_VAGUE &&
           (!finding_is_general(finding) || finding_cause(matter->failure)->derails);
}

const struct question question_of_fallout = {
    "Is a finding that lost a result of the cause? If it is not, it is listed under \"also\".",
    (const struct entry[]){
        {"later-in-chain", YES, is_a_later_link,
         "It is a known exception that was raised because of another in its chain."},
        {"known-effect", YES, is_a_known_effect,
         "It is a symptom, or the rules say that the cause leads to it."},
        {"after-a-ruling", YES, came_after_a_ruling,
         "It came after the scheduler or the kernel began to end the job."},
        {"vague-afterwards", YES, is_vague_and_came_after,
         "It came after the cause, and has no specific cause of its own."},
        {0},
    },
};

static bool is_confirmed(const struct matter *matter)
{
    vec_each(finding, &matter->judgement->live) {
        if (rules_ids_include(&matter->failure->rule->confirmed_by, finding_cause(*finding)->id))
            return true;
    }
    return false;
}

const struct question question_of_proof = {
    "Is the cause certain, though its message alone does not prove it?",
    (const struct entry[]){
        {"confirmed", YES, is_confirmed,
         "The log also has a second message that confirms this cause."},
        {0},
    },
};

static bool no_end_is_shown(const struct matter *matter)
{
    bool ended = matter->failure->uncaught || matter->failure->sighted;
    vec_each(finding, &matter->judgement->live)
        ended |= finding_proves_failure(*finding) ||
                 ((*finding)->uncaught && finding_may_be_cause(*finding));
    return !ended;
}

static bool order_would_decide(const struct matter *matter)
{
    vec_each(finding, &matter->judgement->contenders) {
        if (may_have_come_first(matter, *finding))
            return true;
    }
    return false;
}

static bool has_a_rival(const struct matter *matter)
{
    vec_each(other, &matter->judgement->also) {
        if (!(*other)->restarted && (*other)->role != ROLE_RULING)
            return true;
    }
    return false;
}

static bool was_inferred(const struct matter *matter)
{
    const struct finding *cause = matter->failure;
    return cause->outlived || (cause->role == ROLE_WARNING && !cause->sighted);
}

const struct question question_of_doubt = {
    "Is there a reason to lower the confidence from certain to likely?",
    (const struct entry[]){
        {"no-end-shown", YES, no_end_is_shown,
         "The log does not show that the job ended, so the error may have been caught."},
        {"order-unknown", YES, order_would_decide,
         "Another log has a finding that would be the cause if it had come first. The logs do not "
         "show which came first."},
        {"rival", YES, has_a_rival, "The log also shows another, unrelated problem."},
        {"inferred", YES, was_inferred,
         "It was only a warning, or the job seemed to go on after it. The log does not prove that "
         "it led to the failure."},
        {0},
    },
};

static bool ruling_knows_whether_to_retry(const struct matter *matter)
{
    const struct rule *own = matter->failure->rule;
    const struct rule *ruling = matter->finding->rule;
    vec_each(other, &matter->judgement->live) {
        const struct rule *rule = (*other)->rule;
        if (rule->role == ROLE_RULING && rule->cause == own->cause && rule->detail > ruling->detail)
            return false;
    }
    return own->role != ROLE_RULING && own->retry == RETRY_UNSET && ruling->role == ROLE_RULING &&
           ruling->cause == own->cause && ruling->retry != RETRY_UNSET;
}

const struct question question_of_advice = {
    "Does another finding of the same cause give the advice?",
    (const struct entry[]){
        {"ruling-advises", YES, ruling_knows_whether_to_retry,
         "The job sees only that its GPU failed. The kernel's most serious message says whether "
         "the card "
         "can still be used."},
        {0},
    },
};

static bool may_be_another_jobs(const struct matter *matter)
{
    return matter->finding->unclaimed;
}

static bool is_old_news(const struct matter *matter)
{
    const struct finding *finding = matter->finding;
    bool ended = matter->evidence->saw_done || matter->evidence->saw_epilogue;
    return finding->lines_after > OLD_NEWS_LINES || finding->after_done ||
           finding_was_handled(finding) || (ended && finding->rule->role >= ROLE_SYMPTOM);
}

static bool was_ignored(const struct matter *matter)
{
    return matter->finding->ignored && !finding_cause(matter->finding)->derails;
}

static bool belongs_to_the_failure(const struct matter *matter)
{
    const struct finding *finding = matter->finding;
    const struct finding *failure = matter->failure;
    if (!failure)
        return false;
    bool told = finding_cause(finding) == finding_cause(failure);
    vec_each(other, &matter->judgement->contenders)
        told |= finding_cause(finding) == finding_cause(*other);
    return told || finding->rule->role >= ROLE_SYMPTOM || finding_is_general(finding) ||
           finding_explains(failure, finding);
}

static bool names_a_problem(const struct matter *matter)
{
    return !matter->finding->secondary && matter->finding->rule->role != ROLE_EXIT;
}

const struct question question_of_warning = {
    "Is a finding that could not be the failure shown as a warning?",
    (const struct entry[]){
        {"may-be-another-jobs", NO, may_be_another_jobs,
         "It is a fault on a GPU that may belong to another job. It is mentioned in a note, or not "
         "at all."},
        {"old-news", NO, is_old_news,
         "The job made progress or printed much more after it, or it is a harmless message from a "
         "job that was finishing."},
        {"ignored-by-python", NO, was_ignored,
         "Python ignored the exception, as it does in a destructor at exit."},
        {"part-of-the-failure", NO, belongs_to_the_failure,
         "The verdict already covers it, or it is a side effect of the failure."},
        {"not-outlived", YES, names_a_problem,
         "The log shows this problem, and does not show that the job got past it."},
        {0},
    },
};
