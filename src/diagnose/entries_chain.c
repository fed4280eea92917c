/* Entries on one chain of exceptions. `later` was raised after `earlier`, as `link` says. */
#include "diagnose/precedence.h"

static bool says_what_failed(const struct finding *finding)
{
    return role_bears_on_failure(finding->role) && finding->role != ROLE_EXIT;
}

static bool wraps_something_harmless(const struct matter *matter)
{
    return matter->later->role == ROLE_EXIT && matter->earlier->role == ROLE_BENIGN;
}

static bool earlier_is_a_wrapper(const struct matter *matter)
{
    return !says_what_failed(matter->earlier) && says_what_failed(matter->later);
}

static bool both_say_what_failed(const struct matter *matter)
{
    return says_what_failed(matter->later) && says_what_failed(matter->earlier);
}

static bool earlier_explains_later(const struct matter *matter)
{
    return both_say_what_failed(matter) && finding_explains(matter->earlier, matter->later);
}

static bool later_explains_earlier(const struct matter *matter)
{
    return both_say_what_failed(matter) && finding_explains(matter->later, matter->earlier);
}

static bool only_earlier_is_known(const struct matter *matter)
{
    return finding_is_general(matter->later) && !finding_is_general(matter->earlier);
}

static bool only_later_is_known(const struct matter *matter)
{
    return both_say_what_failed(matter) && finding_is_general(matter->earlier) &&
           !finding_is_general(matter->later) &&
           (matter->later->role <= ROLE_VAGUE || matter->link == LINK_CAUSED);
}

static bool later_is_more_specific(const struct matter *matter)
{
    return both_say_what_failed(matter) && matter->later->role < matter->earlier->role;
}

static bool later_has_the_details(const struct matter *matter)
{
    const struct rule *later = matter->later->rule;
    const struct rule *earlier = matter->earlier->rule;
    return both_say_what_failed(matter) && later->cause == earlier->cause &&
           matter->later->role == matter->earlier->role && !finding_is_general(matter->earlier) &&
           later->detail > earlier->detail;
}

static bool earlier_was_being_handled(const struct matter *matter)
{
    const struct finding *earlier = matter->earlier;
    if (!both_say_what_failed(matter))
        return false;
    bool same_again =
        finding_cause(earlier) == finding_cause(matter->later) && !finding_is_general(earlier);
    return matter->link != LINK_CAUSED && matter->later->role == earlier->role && !same_again &&
           !finding_cause(earlier)->derails;
}

const struct question question_of_chain = {
    "In a chain of exceptions, is the earlier one the real error?",
    (const struct entry[]){
        {"harmless-then-exit", NO, wraps_something_harmless,
         "The earlier exception is harmless, so the later report of a failure is used."},
        {"wrapped-error", NO, earlier_is_a_wrapper,
         "The earlier exception only wraps another, as \"Caught ValueError in DataLoader worker\" "
         "does. The error inside it is used."},
        {"explained-in-chain", YES, earlier_explains_later,
         "The rules say that the earlier exception leads to the later one."},
        {"explains-in-chain", NO, later_explains_earlier,
         "The rules say that the later exception is the reason for the earlier one."},
        {"known-then-unknown", YES, only_earlier_is_known,
         "A rule knows the earlier exception and none knows the later one, so the earlier one is "
         "used."},
        {"unknown-then-known", NO, only_later_is_known,
         "A rule knows the later exception and none knows the earlier one, so the later one is "
         "used."},
        {"more-specific-in-chain", NO, later_is_more_specific,
         "The earlier exception is only a symptom or a vague error, so the later, more specific "
         "one is used."},
        {"details-in-chain", NO, later_has_the_details,
         "Both exceptions have the same cause, so the one with more details is used."},
        {"raised-while-handling", NO, earlier_was_being_handled,
         "The code had caught the earlier exception, so the new one is the failure. This does not "
         "apply if the earlier error also breaks the code that handles it, as running out of "
         "memory does."},
        {"first-of-chain", YES, NULL,
         "If no other reason applies, the first exception of a chain is used."},
        {0},
    },
};
