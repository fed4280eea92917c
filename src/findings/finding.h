/* What a rule found, with its repeats folded in. */
#pragma once

#include "base/json.h"
#include "findings/rank_set.h"
#include "log/chain.h"
#include "rules/rules.h"

/* Past this many, errors of one rule are no longer told apart. */
enum { FINDINGS_DISTINCT_MAX = 2048 };

struct entry; /* of the table of precedence */

struct finding {
    const struct rule *rule;
    enum role role;    /* the rule's, unless the line's level or kind changed it */
    bool traced;       /* it has a traceback */
    bool uncaught;     /* it was not caught, and so ended its process */
    bool is_exception; /* it is an exception or an abort, not only a line */
    bool cut;          /* a traceback whose exception is missing */
    bool ignored;      /* Python printed it and went on, as in a destructor */
    bool secondary;    /* another exception of its chain speaks for it */
    bool sighted;      /* seen by the supervisor, not read in a log */
    bool unclaimed;    /* a fault of a GPU that may be another job's */
    bool lasting;      /* the losses show that it held to the end, whatever else followed */
    uint64_t variety;  /* tells apart process groups, lines that wait, and errors with no rule */

    /* Of the first occurrence. */
    size_t source;
    struct place place;
    char *text, *excerpt;
    char *message, *stack; /* whole, for choosing advice; `stack` is as a rule's `frames` sees it */
    size_t own_stack_length; /* the rest of `stack` is of later exceptions in the chain */
    const struct rule *incident;
    struct frame *frame;
    json_t *facts;
    uint64_t script; /* a hash of the file in which an uncaught exception's stack starts, or 0 */
    const struct entry *chain_entry; /* by which it speaks for its chain or does not; or NULL */

    /* Of all of them. */
    int64_t count, last_end, last_line;
    int64_t lines_after; /* from the last to the end of the log */
    struct rank_set ranks;
    int64_t lowest_sequence, highest_sequence; /* -1 where there is none */
    struct rank_set laggards;                  /* the ranks at the lowest */

    bool after_progress;    /* the job had been seen at work before it */
    bool habitual;          /* the job had outlived the same error before */
    bool went_on;           /* some work followed it, if only output that was flushed late */
    bool outlived;          /* enough followed to show that it did not end the job */
    bool long_ago;          /* the job worked on for a long time */
    bool restarted;         /* it belongs to an earlier attempt */
    bool after_done;        /* the job had already finished */
    bool peer_failed_first; /* the job had failed on another node before it did on this one */
    bool logs_in_order;     /* the job's logs were read in the order in which they failed */
    size_t index;           /* among the job's findings, once all are known */
};

struct findings {
    VEC(struct finding *) all;
    bool capped;
};

static inline const struct cause *finding_cause(const struct finding *finding)
{
    return finding->rule->cause;
}

/* Of the first occurrence, or -1. */
static inline int64_t finding_rank(const struct finding *finding)
{
    return origin_rank(&finding->place.origin);
}

/* Whether it is more than a warning, and speaks for itself. */
bool finding_may_be_cause(const struct finding *finding);
/* The rules' own word that the cause of `a` leads to that of `b`. */
bool finding_explains(const struct finding *a, const struct finding *b);
/* An exception that no rule knows. */
bool finding_is_general(const struct finding *finding);
/* A root cause or a ruling. */
bool finding_is_specific(const struct finding *finding);
/* Whether it shows that a process ended, and not only that something went wrong in it. */
bool finding_is_fatal(const struct finding *finding);
/* A symptom of a cause that derails: nearly always a signal to stop, with no word of why. */
bool finding_is_stop(const struct finding *finding);
/* A launcher's own line about one of its processes, which the launcher did not itself end. */
bool finding_names_failed_process(const struct finding *finding);
/* A caught exception that the job seems to have worked past. */
bool finding_was_handled(const struct finding *finding);

/* Whether two findings would fold into one. */
bool finding_is_like(const struct finding *a, const struct finding *b);
/* Counts one occurrence. */
void finding_count(struct finding *finding, const struct place *place, int64_t sequence);
/* Folds `other` into `finding`, which keeps the details of the earlier. Frees `other`. */
void finding_merge(struct finding *finding, struct finding *other);
/* Frees the first occurrence's details. */
void finding_forget_details(struct finding *finding);
/* The same, and forgets the repeats. */
void finding_clear(struct finding *finding);
void findings_free(struct findings *findings);
