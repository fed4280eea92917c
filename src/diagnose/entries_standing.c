/* Entries on whether one `finding` still counts, before any is weighed against another. */
#include "base/text.h"
#include "diagnose/precedence.h"
#include "findings/losses.h"

/* A problem that was reported this often is no passing event. */
enum { PERSISTENT_COUNT = 3 };
/* More often, and over more lines, than the ranks of a node take to die of one error. */
enum { ROUTINE_COUNT = 20, ROUTINE_LINES = 100 };

static bool is_vague_death(const struct finding *finding)
{
    return finding->rule->death && finding->role == ROLE_VAGUE;
}

static bool guesses_at_what_was_seen(const struct matter *matter)
{
    const struct finding *death = matter->finding;
    /* What one node saw for certain outweighs what another did not see. */
    return is_vague_death(death) &&
           (death->rule->settles ? matter->seen->role < death->role
                                 : text_equal(finding_cause(death)->id, matter->seen->settles));
}

const struct question question_of_death = {
    "Does what `rerail run` saw replace a report that a process was killed?",
    (const struct entry[]){
        {"kill-was-seen", YES, guesses_at_what_was_seen,
         "A line such as \"Killed\" only suggests that memory ran out. The kernel's count of "
         "out-of-memory kills shows whether it did."},
        {0},
    },
};

static bool is_of_an_earlier_attempt(const struct matter *matter)
{
    return matter->finding->restarted;
}

static bool lasted_to_the_end(const struct matter *matter)
{
    const struct finding *finding = matter->finding;
    return finding->rule->role == ROLE_WARNING && finding->role == ROLE_WARNING &&
           (finding->count >= PERSISTENT_COUNT || losses_made(finding)) && !finding->went_on &&
           (finding->outlived || matter->evidence->ending == ENDING_SUCCESS);
}

static bool was_warned_of_live(const struct matter *matter)
{
    return matter->finding->sighted && matter->finding->lasting;
}

static bool job_exited_with_0(const struct matter *matter)
{
    return matter->evidence->ending == ENDING_SUCCESS;
}

static bool was_outlived(const struct matter *matter)
{
    return matter->finding->outlived;
}

static bool is_a_stop_that_was_survived(const struct matter *matter)
{
    return matter->finding->sighted && matter->finding->went_on;
}

/* What a supervisor saw of how one rank ended. */
static bool is_a_ranks_end(const struct finding *finding)
{
    return finding->sighted && finding->place.origin.pid > 0 &&
           (json_object_get(finding->facts, "signal") ||
            json_object_get(finding->facts, "exit_status"));
}

static bool obeyed_a_stop(const struct finding *end)
{
    const char *signal = json_get_text(end->facts, "signal");
    return text_equal(signal, "SIGTERM") || text_equal(signal, "SIGINT");
}

static bool is_a_rank_that_obeyed(const struct matter *matter)
{
    return is_a_ranks_end(matter->finding) && obeyed_a_stop(matter->finding);
}

static bool ended_after_another_rank(const struct matter *matter)
{
    const struct finding *end = matter->finding;
    if (!is_a_ranks_end(end))
        return false;
    vec_each(earlier, &matter->judgement->live) {
        if (is_a_ranks_end(*earlier) &&
            text_equal((*earlier)->place.origin.host, end->place.origin.host))
            return true;
    }
    return false;
}

const struct question question_of_past = {
    "Can the finding be dropped, because it did not end the job?",
    (const struct entry[]){
        {"earlier-attempt", YES, is_of_an_earlier_attempt,
         "The job started again after it. Only the last run in a log is judged."},
        {"lasted-to-the-end", NO, lasted_to_the_end,
         "A warning that kept coming until the job finished, such as a NaN loss, still counts."},
        {"warned-while-running", NO, was_warned_of_live,
         "rerail warned of it while the job ran, and the warning stays, however the job ended."},
        {"exited-with-0", YES, job_exited_with_0,
         "rerail saw the job exit with status 0, so nothing that it printed was a failure."},
        {"outlived", YES, was_outlived, "The job went on working after it."},
        {"signal-survived", YES, is_a_stop_that_was_survived,
         "The job was sent a signal to stop, but handled it and went on."},
        {"rank-obeyed", YES, is_a_rank_that_obeyed,
         "The rank ended on SIGTERM or SIGINT, so it was told to stop. It is not the rank that "
         "failed."},
        {"ended-after-another-rank", YES, ended_after_another_rank,
         "Once a rank has failed, the others on its node abort or are killed. Only the first rank "
         "to end counts."},
        {0},
    },
};

static bool crashed_at_exit(const struct matter *matter)
{
    return finding_crashed_at_exit(matter->finding);
}

static bool was_handled(const struct matter *matter)
{
    return finding_was_handled(matter->finding) && !matter->judgement->troubled;
}

static bool came_while_shutting_down(const struct matter *matter)
{
    const struct finding *finding = matter->finding;
    return matter->evidence->saw_done && finding->after_done && !finding->rule->death &&
           !(finding_is_specific(finding) && finding->traced);
}

static bool job_finished_in_another_log(const struct matter *matter)
{
    const struct finding *finding = matter->finding;
    return matter->evidence->saw_done && matter->evidence->sources.count > 1 &&
           !finding->after_done && !finding->uncaught && !lasted_to_the_end(matter);
}

const struct question question_of_noise = {
    "If nothing proves that the job failed, is the finding harmless?",
    (const struct entry[]){
        {"crash-at-exit", YES, crashed_at_exit,
         "Native code crashed after the job said that it had finished, and none of your code was "
         "on the stack. So the crash happened while the process was exiting."},
        {"caught-and-went-on", YES, was_handled,
         "The exception was caught, some work followed, and nothing else went wrong."},
        {"after-the-finish", YES, came_while_shutting_down,
         "It came after the job said that it had finished. After that, only a kill or a known "
         "error with a traceback counts. Those count because saving the results can still fail."},
        {"finished-in-another-log", YES, job_finished_in_another_log,
         "Another of the job's logs says that it finished, and this error ended no process."},
        {0},
    },
};

static bool is_only_a_warning(const struct matter *matter)
{
    return matter->finding->role == ROLE_WARNING;
}

static bool is_spoken_for(const struct matter *matter)
{
    return matter->finding->secondary;
}

static bool job_is_still_running(const struct matter *matter)
{
    return matter->evidence->ending == ENDING_RUNNING && !matter->judgement->proved;
}

static bool is_caught_and_unknown(const struct finding *finding)
{
    return finding_is_general(finding) && !finding->uncaught;
}

static bool job_catches_such_errors(const struct matter *matter)
{
    if (matter->judgement->proved || !is_caught_and_unknown(matter->finding))
        return false;
    int64_t count = 0;
    vec_each(slot, &matter->evidence->findings.all) {
        const struct finding *other = *slot;
        if (is_caught_and_unknown(other) && other->source == matter->finding->source &&
            other->ranks.count <= 1 && other->last_line - other->place.line >= ROUTINE_LINES)
            count += other->count;
    }
    return count >= ROUTINE_COUNT;
}

static bool is_stop_after_a_peer_failed(const struct matter *matter)
{
    return matter->finding->peer_failed_first && finding_is_stop(matter->finding);
}

/* A rank's own word of a stop signal, as opposed to its launcher's. */
static bool is_rank_being_stopped(const struct finding *finding)
{
    return finding_is_stop(finding) && !finding->rule->death && !finding->sighted &&
           finding_rank(finding) >= 0;
}

static bool reports_an_end(const struct finding *finding)
{
    return is_rank_being_stopped(finding) || (finding->rule->death && !finding->is_exception);
}

static bool rank_had_said_why(const struct matter *matter)
{
    if (!reports_an_end(matter->finding))
        return false;
    for (const struct finding **slot = matter->judgement->live.items; *slot != matter->finding;
         slot++) {
        const struct finding *earlier = *slot;
        bool last_words = finding_may_be_cause(earlier) && earlier->role != ROLE_EXIT &&
                          (earlier->role == ROLE_SYMPTOM || finding_is_fatal(earlier));
        if (last_words && rank_set_has(&earlier->ranks, finding_rank(matter->finding)))
            return true;
    }
    return false;
}

static bool launcher_was_ending_it(const struct matter *matter)
{
    const struct finding *end = matter->finding;
    if (!reports_an_end(end))
        return false;
    for (const struct finding **slot = matter->judgement->live.items; *slot != end; slot++) {
        if (((*slot)->rule->teardown && (*slot)->source == end->source) ||
            (is_rank_being_stopped(end) && json_object_get((*slot)->facts, "signalled_pid")))
            return true;
    }
    return false;
}

const struct question question_of_contenders = {
    "Can the finding be the failure?",
    (const struct entry[]){
        {"only-a-warning", NO, is_only_a_warning,
         "It is a warning, or was logged as one, or ended only a thread."},
        {"spoken-for", NO, is_spoken_for, "Another exception in the same chain is used instead."},
        {"still-running", NO, job_is_still_running,
         "The job is still running, so it has survived this so far."},
        {"routine-errors", NO, job_catches_such_errors,
         "The job catches and logs errors of its own again and again, and nothing shows that this "
         "one ended it."},
        {"peer-failed-first", NO, is_stop_after_a_peer_failed,
         "This node was told to stop after another node had failed. The launcher was cleaning up, "
         "and nobody cancelled the job."},
        {"had-said-why", NO, rank_had_said_why,
         "The report that a rank died adds nothing, since that rank had given its own error."},
        {"ended-by-launcher", NO, launcher_was_ending_it,
         "The launcher had said that it was ending the remaining processes."},
        {"contends", YES, NULL, "It can be the cause. If no other finding can be, it wins."},
        {0},
    },
};
