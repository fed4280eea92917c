/* Entries on two contenders. `earlier` is the cause so far, and `later` challenges it. */
#include "base/text.h"
#include "diagnose/collectives.h"
#include "diagnose/culprit.h"
#include "diagnose/precedence.h"

/* An error this few lines after another comes from the same dying process. */
enum { DYING_LINES = 12 };

static bool derails(const struct finding *finding)
{
    return finding_cause(finding)->derails;
}

static bool same_log(const struct finding *a, const struct finding *b)
{
    return a->source == b->source && !a->sighted && !b->sighted;
}

static bool is_other_rank(const struct finding *later, const struct finding *earlier)
{
    int64_t rank = finding_rank(later);
    return rank >= 0 && earlier->ranks.count && !rank_set_has(&earlier->ranks, rank);
}

static bool seems_survived(const struct finding *finding)
{
    return finding->went_on || finding->habitual;
}

static bool follows_closely(const struct finding *later, const struct finding *earlier)
{
    return same_log(later, earlier) && later->place.line - earlier->last_line <= DYING_LINES;
}

/* A known failure that another may lie behind. */
static bool is_vague(const struct finding *finding)
{
    return finding->role == ROLE_VAGUE && !finding_is_general(finding);
}

static bool is_line_of_death(const struct finding *finding)
{
    return finding->rule->death && !finding->is_exception;
}

static bool earlier_explains(const struct matter *pair)
{
    const struct finding *earlier = pair->earlier;
    bool too_loose = earlier->rule->last_resort && earlier->role == pair->later->role;
    return finding_explains(earlier, pair->later) && earlier->role <= pair->later->role &&
           !too_loose;
}

static bool left_by_an_abort(const struct matter *pair)
{
    return pair->earlier->role == ROLE_SYMPTOM && pair->earlier->rule->severe &&
           same_log(pair->later, pair->earlier) &&
           pair->later->rule->confidence == CONFIDENCE_POSSIBLE;
}

static bool peer_was_lost_before_the_wait(const struct matter *pair)
{
    const struct finding *lost = pair->earlier;
    /* A rank that times out closes its sockets, and one peer may be quicker to print than it is. */
    return lost->role == ROLE_SYMPTOM && pair->later->role == ROLE_SYMPTOM && lost->uncaught &&
           lost->count > 1 && finding_explains(pair->later, lost) && same_log(pair->later, lost) &&
           lost->last_end <= pair->later->place.offset;
}

static bool later_explains(const struct matter *pair)
{
    bool died_first = pair->earlier->rule->death && pair->later->role == ROLE_SYMPTOM;
    return finding_explains(pair->later, pair->earlier) &&
           pair->later->role <= MAX(pair->earlier->role, ROLE_CAUSE) && !died_first;
}

static bool tell_of_one_failure(const struct finding *later, const struct finding *earlier)
{
    if (finding_cause(later) != finding_cause(earlier) || later->role != earlier->role ||
        finding_is_general(later) || finding_is_general(earlier))
        return false;
    /* The first rank to fail is the one to name, but any rank may describe a wait. */
    if (later->role < ROLE_SYMPTOM && is_other_rank(later, earlier))
        return false;
    /* A process's own last words say more than its launcher's report. */
    return !(earlier->uncaught && later->rule->death);
}

static bool has_more_detail(const struct matter *pair)
{
    return tell_of_one_failure(pair->later, pair->earlier) &&
           pair->later->rule->detail > pair->earlier->rule->detail;
}

static bool has_the_traceback(const struct matter *pair)
{
    return tell_of_one_failure(pair->later, pair->earlier) && pair->later->role < ROLE_SYMPTOM &&
           pair->later->rule->detail == pair->earlier->rule->detail && pair->later->traced &&
           !pair->earlier->traced;
}

static bool recorders_say_where(const struct matter *pair)
{
    return collectives_made(pair->later) && pair->later->role <= ROLE_CAUSE &&
           finding_cause(pair->later) == finding_cause(pair->earlier);
}

static bool had_parted_before_the_ruling(const struct matter *pair)
{
    return pair->earlier->role == ROLE_RULING && collectives_made(pair->later) &&
           pair->later->role <= ROLE_CAUSE && text_starts(finding_cause(pair->earlier)->id, "job.");
}

static bool earlier_is_a_ruling(const struct matter *pair)
{
    return pair->earlier->role == ROLE_RULING;
}

static bool gives_the_reason_for_a_stop(const struct matter *pair)
{
    return pair->later->role == ROLE_RULING &&
           (pair->earlier->role >= ROLE_SYMPTOM || finding_cause(pair->earlier)->asked_to_stop);
}

static bool ruling_follows_a_caught_error(const struct matter *pair)
{
    const struct finding *error = pair->earlier;
    /* With none of the user's code on its stack, a library caught its own error and went on. */
    bool reached_the_job = error->traced && error->frame;
    return pair->later->role == ROLE_RULING && !error->uncaught &&
           (error->role == ROLE_VAGUE || finding_was_handled(error) ||
            !(reached_the_job || derails(error)));
}

static bool ruling_is_reported_late(const struct matter *pair)
{
    return pair->later->role == ROLE_RULING && !derails(pair->later) && !pair->later->sighted &&
           pair->earlier->role == ROLE_VAGUE && !derails(pair->earlier);
}

static bool ruling_was_seen(const struct matter *pair)
{
    return pair->later->role == ROLE_RULING && pair->later->sighted && is_vague(pair->earlier);
}

static bool later_is_a_ruling(const struct matter *pair)
{
    return pair->later->role == ROLE_RULING;
}

static bool provoked_by_a_stop(const struct matter *pair)
{
    return pair->earlier->role >= ROLE_SYMPTOM && derails(pair->earlier) &&
           same_log(pair->later, pair->earlier) && !finding_is_specific(pair->later);
}

static bool stopped_after_an_exit(const struct matter *pair)
{
    return pair->earlier->role == ROLE_EXIT && !pair->earlier->is_exception &&
           finding_rank(pair->earlier) >= 0 && finding_is_stop(pair->later) &&
           same_log(pair->later, pair->earlier);
}

static bool killed_after_a_wait(const struct matter *pair)
{
    return pair->earlier->role == ROLE_SYMPTOM && is_line_of_death(pair->later) &&
           finding_explains(pair->earlier, pair->later) && same_log(pair->later, pair->earlier);
}

static bool says_more_than_a_symptom(const struct matter *pair)
{
    return pair->earlier->role >= ROLE_SYMPTOM && pair->later->role < pair->earlier->role;
}

static bool another_rank_died(const struct matter *pair)
{
    const struct finding *death = pair->later;
    if (pair->earlier->role != ROLE_SYMPTOM || death->role != ROLE_SYMPTOM ||
        !is_line_of_death(death))
        return false;
    AUTO_STRINGS notes = {0};
    /* A shell's report has no rank, but one rank alone may have made no complaint. */
    return is_other_rank(death, pair->earlier) ||
           (finding_rank(death) < 0 && death->count == 1 && !finding_is_stop(death) &&
            culprit_of_death(pair->evidence, pair->judgement, &notes) >= 0);
}

static bool beats_a_last_resort(const struct matter *pair)
{
    const struct finding *loose = pair->earlier;
    if (!loose->rule->last_resort || !(is_vague(loose) || loose->role >= ROLE_SYMPTOM))
        return false;
    if (finding_is_specific(pair->later))
        return !derails(loose);
    bool only_an_end = is_vague(loose) ? pair->later->rule->death : is_line_of_death(pair->later);
    return pair->later->role == loose->role && pair->later->rule->detail > loose->rule->detail &&
           !finding_is_general(pair->later) && !only_an_end;
}

static bool later_is_a_symptom(const struct matter *pair)
{
    return pair->later->role >= ROLE_SYMPTOM;
}

static bool lies_behind_a_vague_error(const struct matter *pair)
{
    return is_vague(pair->earlier) && finding_is_specific(pair->later) &&
           (!pair->earlier->uncaught || derails(pair->later));
}

static bool earlier_derails(const struct matter *pair)
{
    return derails(pair->earlier);
}

static bool fault_is_on_another_rank(const struct matter *pair)
{
    bool ended =
        pair->later->rule->death || (finding_is_general(pair->later) && pair->later->uncaught);
    return is_vague(pair->earlier) && is_other_rank(pair->later, pair->earlier) &&
           (finding_is_specific(pair->later) || (pair->earlier->rule->last_resort && ended));
}

static bool earlier_is_a_stray_line(const struct matter *pair)
{
    return is_vague(pair->earlier) && !pair->earlier->is_exception &&
           !pair->earlier->rule->severe && finding_rank(pair->earlier) < 0 && pair->later->uncaught;
}

/* A cause or an unknown exception, with no proof that it ended its process. */
static bool may_have_been_caught(const struct finding *finding)
{
    return !finding->uncaught && !is_vague(finding) && finding->role < ROLE_SYMPTOM;
}

static bool died_of_something_else(const struct matter *pair)
{
    return may_have_been_caught(pair->earlier) && pair->later->rule->death &&
           (seems_survived(pair->earlier) || is_other_rank(pair->later, pair->earlier) ||
            (pair->earlier->traced && !follows_closely(pair->later, pair->earlier)));
}

static bool has_better_evidence(const struct matter *pair)
{
    const struct finding *later = pair->later;
    const struct finding *earlier = pair->earlier;
    return may_have_been_caught(earlier) && finding_is_specific(later) && !later->rule->death &&
           (later->uncaught || (later->traced && !earlier->traced) ||
            (finding_is_general(earlier) && (later->is_exception || !earlier->traced)));
}

static bool is_known_and_not_survived(const struct finding *finding)
{
    return !finding_is_general(finding) && !seems_survived(finding);
}

static bool aborted_while_dying(const struct matter *pair)
{
    return may_have_been_caught(pair->earlier) && is_known_and_not_survived(pair->earlier) &&
           pair->later->uncaught && !pair->later->traced &&
           follows_closely(pair->later, pair->earlier);
}

static bool parent_only_passes_it_on(const struct matter *pair)
{
    return may_have_been_caught(pair->earlier) && is_known_and_not_survived(pair->earlier) &&
           pair->earlier->is_exception && finding_is_general(pair->later) && pair->later->uncaught;
}

static bool later_ended_the_process(const struct matter *pair)
{
    return may_have_been_caught(pair->earlier) && pair->later->uncaught &&
           !pair->later->rule->death;
}

const struct question question_of_contest = {
    "Is the best cause so far still the cause, compared with the next finding?",
    (const struct entry[]){
        {"explained", YES, earlier_explains,
         "The rules say that the earlier problem leads to the later one."},
        {"left-by-an-abort", YES, left_by_an_abort,
         "An aborted collective leaves broken connections, so an unspecific error after it is not "
         "a new cause."},
        {"lost-before-the-wait", YES, peer_was_lost_before_the_wait,
         "Several ranks had lost a peer before any rank timed out, so the time-out did not cause "
         "that."},
        {"explains", NO, later_explains,
         "The rules say that the later problem is the reason for the earlier one."},
        {"recorders-say-where", NO, recorders_say_where,
         "One rank's message shows only that the ranks differ. PyTorch's flight recorder shows at "
         "which call, and which rank differs from the others."},
        {"more-detail", NO, has_more_detail,
         "Of two messages about one failure, the one with more details is used."},
        {"has-the-traceback", NO, has_the_traceback,
         "Of two messages about one failure, the one with a traceback is used."},
        {"parted-before-the-ruling", NO, had_parted_before_the_ruling,
         "The ranks had called different collectives, and the job then hung until the scheduler "
         "ended it."},
        {"ruling-stands", YES, earlier_is_a_ruling,
         "The scheduler or the kernel had said why it ended the job. Later errors are results of "
         "that."},
        {"reason-for-the-stop", NO, gives_the_reason_for_a_stop,
         "The scheduler or the kernel said why it ended the job. That explains more than a stop "
         "signal, a symptom or an exit status."},
        {"ruling-over-caught", NO, ruling_follows_a_caught_error,
         "The scheduler or the kernel ended the job, and the earlier error had not ended it."},
        {"reported-late", NO, ruling_is_reported_late,
         "Slurm reports an out-of-memory kill only when the job step ends, so the report comes "
         "after the errors that the kill caused."},
        {"ruling-was-seen", NO, ruling_was_seen,
         "rerail saw why the job ended, and the error in the log is only vague."},
        {"failed-before-the-ruling", YES, later_is_a_ruling,
         "The job had already failed, and then stayed idle until the scheduler ended it."},
        {"provoked-by-a-stop", YES, provoked_by_a_stop,
         "A stop signal causes errors while the job shuts down. After it, only an error with a "
         "specific cause counts."},
        {"stopped-after-an-exit", YES, stopped_after_an_exit,
         "When one process fails, its launcher stops the others. That does not mean that someone "
         "cancelled the job."},
        {"killed-after-a-wait", YES, killed_after_a_wait,
         "A launcher reports a dead process at once. This report came after the time-out, so the "
         "death did not cause the time-out."},
        {"more-than-a-symptom", NO, says_more_than_a_symptom,
         "An error explains more than a symptom, such as a lost connection to another rank. A "
         "symptom explains more than an exit status."},
        {"another-rank-died", NO, another_rank_died,
         "One rank only reported a symptom, and a different rank died. The death is the better "
         "cause."},
        {"last-resort", NO, beats_a_last_resort,
         "The earlier message has many possible causes, so it is used only if the log has nothing "
         "better."},
        {"only-a-symptom", YES, later_is_a_symptom,
         "A symptom or an exit status does not replace an earlier finding."},
        {"specific-over-vague", NO, lies_behind_a_vague_error,
         "The earlier error is vague, as those from cuBLAS are. The later, specific error explains "
         "it."},
        {"wrecks-the-job", YES, earlier_derails,
         "The earlier problem, such as running out of memory, breaks whatever runs after it, even "
         "if the job caught it."},
        {"fault-on-another-rank", NO, fault_is_on_another_rank,
         "One rank's vague error came from another rank, whose own error was printed later."},
        {"stray-line", NO, earlier_is_a_stray_line,
         "The earlier line is vague and names no rank, so it may come from a helper process. The "
         "later, uncaught error ended the job."},
        {"died-of-something-else", NO, died_of_something_else,
         "An uncaught exception ends a process with an exit status, not with a signal. So the "
         "earlier error was "
         "caught, and the kill or crash ended the job."},
        {"better-evidence", NO, has_better_evidence,
         "The earlier error may have been caught. The later one is a known cause, with better "
         "evidence."},
        {"aborted-while-dying", YES, aborted_while_dying,
         "An abort just after a known error comes from the same process as it dies."},
        {"passed-on-by-parent", YES, parent_only_passes_it_on,
         "The worker's own traceback explains more than the exception that its parent process "
         "raised because of it."},
        {"ended-the-process", NO, later_ended_the_process,
         "The earlier error may have been caught, and the later one ended the process."},
        {"first-stands", YES, NULL,
         "If no other reason applies, the earlier finding remains the cause."},
        {0},
    },
};
