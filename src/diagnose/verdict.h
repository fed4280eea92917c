/* The answer for one job. It owns its strings, but borrows ids from the rules. */
#pragma once

#include "base/json.h"
#include "log/prefix.h"
#include "log/syntax.h"
#include "rules/rules.h"

enum outcome {
    OUTCOME_UNDETERMINED,
    OUTCOME_RUNNING,
    OUTCOME_SUCCEEDED,
    OUTCOME_FAILED,
    OUTCOME_COUNT
};

extern const char *const outcome_names[OUTCOME_COUNT];

/* A cause, a symptom or a warning. Any of its strings but the id and title may be NULL. */
struct problem {
    const char *id;
    char *title;
    enum confidence confidence;
    char *file;
    int64_t line; /* 0 where it was seen and not read */
    char *text;
    char *excerpt; /* the lines around it, each as "NUMBER\tTEXT\n" */
    struct origin origin;
    struct frame frame;
    json_t *facts;
    /* Or NULL. Each has "name", "shape", "dtype", "device", and the "heading" that it goes under.
     */
    json_t *tensors;
    int64_t count; /* of occurrences */
    size_t ranks;  /* that reported it */
    bool earlier_attempt;
    bool followed; /* it is known to have come after the cause */
    bool waited;   /* it is what waiting for another rank comes to */
};

struct alternative {
    const char *id;
    char *check;
};

struct advice {
    char *text, *command;
};

/* SHARE_JOB is all of the job's part, or what the three before it leave of that. */
enum share_kind { SHARE_OTHER, SHARE_WEIGHTS, SHARE_GRADIENTS, SHARE_OPTIMIZER, SHARE_JOB };

/* One holder's part of a GPU's memory. What the shares leave is free. */
struct share {
    enum share_kind kind;
    int64_t bytes;
    char *label;
};

struct memory_bar {
    int64_t gpu;   /* or -1 */
    int64_t total; /* 0 where there is no bar */
    VEC(struct share) shares;
};

enum rank_state { RANK_SILENT, RANK_FALLOUT, RANK_FAILED, RANK_FIRST };

enum fate { FATE_DROPPED, FATE_LOST, FATE_WON, FATE_COUNT };

extern const char *const fate_names[FATE_COUNT];

/* An entry of the table of precedence that spoke of a finding. */
struct why_step {
    const char *name, *sentence;
    const char *other; /* the id of the finding that it was weighed against, or NULL */
};

/* What became of one finding. */
struct why {
    const char *id;
    char *file; /* NULL where it was seen and not read */
    int64_t line, rank;
    enum fate fate;
    const char *reason; /* the name of the step that decided it */
    VEC(struct why_step) steps;
};

/* What --rescue did, or would have done. */
struct rescue {
    char *sentence; /* NULL where there is nothing to say */
    char *path;     /* NULL where nothing was saved */
    int64_t step;
    struct strings lines; /* of Python, that load it, where rerail cannot */
};

struct verdict {
    enum outcome outcome;
    struct problem cause; /* where the outcome is failed */
    enum retry retry;
    bool blames_host; /* the cause is one that a machine can be at fault for */
    VEC(struct alternative) candidates;
    VEC(struct problem) symptoms, also, warnings;
    VEC(struct advice) fixes; /* of the cause; with none, of the first warning */
    struct strings links;     /* where those fixes were reported */
    VEC(struct why) why;
    struct strings notes;     /* the figures and the reasoning, a sentence each */
    struct strings footnotes; /* limits that were reached, and advice not to follow */
    struct memory_bar memory;
    struct rescue rescue;
    VEC(unsigned char) ranks; /* an enum rank_state for each, where there are several */
    struct strings tags;      /* the frameworks and platforms in the log */
    json_t *versions;         /* of software and hardware, by name */
    json_t *changes;          /* since the last success, as the JSON gives them; or NULL */
    char *changed_since;      /* the id of that run */
    json_t *run;              /* for a recorded run, as the JSON gives it; else NULL */
    json_t *history;          /* record/history.h has its form; a log has only a "loss" */
};

#define AUTO_VERDICT CLEANUP(verdict_free) struct verdict

/* The cause; with none, the first warning; or NULL. */
const struct problem *verdict_subject(const struct verdict *verdict);
void verdict_forget_why(struct verdict *verdict);
void verdict_free(struct verdict *verdict);
