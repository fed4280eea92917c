/* What rerail knows: causes and the rules that find them. docs/rules.md describes each field. */
#pragma once

#include "base/parallel.h"
#include "base/regex.h"
#include "base/vec.h"
#include "log/prefilter.h"
#include "rules/tree.h"

/* In the order in which they win a text. Those from ruling to exit bear on a failure. */
enum role {
    ROLE_BENIGN,
    ROLE_RULING,
    ROLE_CAUSE,
    ROLE_VAGUE,
    ROLE_WARNING,
    ROLE_SYMPTOM,
    ROLE_EXIT,
    ROLE_DONE,
    ROLE_EPILOGUE,
    ROLE_START,
    ROLE_PROGRESS,
    ROLE_CONTEXT,
    /* These are tried only on the problem that a verdict is about. */
    ROLE_SITUATION,
    ROLE_HINT,
    ROLE_COUNT,
};

enum confidence { CONFIDENCE_POSSIBLE, CONFIDENCE_LIKELY, CONFIDENCE_CERTAIN, CONFIDENCE_COUNT };

enum retry {
    RETRY_UNSET = -1,
    RETRY_NO,
    RETRY_SAME,
    RETRY_SMALLER,
    RETRY_WHEN_FREE,
    RETRY_REQUEUE,
    RETRY_ELSEWHERE,
    RETRY_COUNT,
};

enum arithmetic { ARITHMETIC_NONE, ARITHMETIC_GPU_MEMORY, ARITHMETIC_RANKS, ARITHMETIC_COUNT };

/* What `rerail run` does before it starts the job again. */
enum remedy { REMEDY_NONE, REMEDY_EXPAND_SEGMENTS, REMEDY_WAIT_FOR_PORT, REMEDY_COUNT };

extern const char *const role_names[ROLE_COUNT];
extern const char *const confidence_names[CONFIDENCE_COUNT];
extern const char *const retry_names[RETRY_COUNT];

/* Strings borrowed from a rule file. */
struct texts {
    const char **items;
    size_t count;
};

struct patterns {
    struct regex *items;
    size_t count;
};

struct fix {
    const char *text, *command, *rerail_options;
    struct texts when, unless;
};

struct fixes {
    struct fix *items;
    size_t count;
};

struct candidate {
    const char *id, *check;
    struct texts when;
};

struct candidates {
    struct candidate *items;
    size_t count;
};

struct cause {
    const char *id, *title, *what, *why, *check, *fallout;
    enum retry retry;
    enum arithmetic arithmetic;
    enum remedy remedy;
    bool derails, asked_to_stop, harmless_at_exit, blames_host;
    struct fixes fixes;
    struct texts links, explains;
    struct patterns facts;
};

struct rule {
    struct cause *cause; /* NULL for a sign */
    struct texts literals;
    struct regex regex, unless, frames, rules_out; /* absent where the pattern is NULL */
    struct texts when;
    const char *event, *settles, *tag;
    enum role role;
    bool any_case, only_exception, severe, death, teardown, last_resort, names_rank;
    int specificity, detail;
    enum confidence confidence;
    struct texts confirmed_by;
    const char *title, *note;
    enum retry retry;
    struct fixes fixes;
    bool keep_general, misleads;
    struct texts links;
    struct candidates candidates;
    struct texts match, no_match;
    const char *path;
    size_t line;
    size_t index; /* in `all`, and the same in every load of the same files */
    bool from_site, is_incident;
    bool introduces; /* it is a context sign whose pattern says who a process is */
};

/* Finds the literals of some rules in a text. */
struct lookup {
    struct prefilter *prefilter;
    VEC(struct rule *) owners; /* of each literal */
    VEC(size_t) lengths;
};

struct rules {
    VEC(struct cause *) causes;
    VEC(struct rule *) all;
    VEC(struct rule *) progress, events;
    struct rule *any_exception, *cut_traceback; /* for what no other rule matches */
    /* Finds the lines worth reading. */
    struct prefilter *scan;
    /* Most rules are only for exceptions, so a plain line is searched for far fewer literals. */
    struct lookup of_exceptions, of_lines;
    VEC(struct tree) site_trees;
    VEC(char *) blocks; /* which hold the causes and rules */
    size_t room;        /* at the start of the last */
    struct rules *copies[PARALLEL_WORKERS_MAX];
    /* An entry of the table of precedence to pass over, by which a test shows that it matters. */
    const char *entry_left_out;
};

#define AUTO_RULES CLEANUP(rules_free) struct rules

/* Loads the built-in rules and those of `folders`, a NULL-terminated array or NULL. */
bool rules_load(struct rules *rules, char *const *folders, struct error *error);
void rules_free(struct rules *rules);
/* Matching changes rules, so each worker has its own. They last as long as `rules` do. */
struct rules *rules_of_worker(struct rules *rules, size_t worker);
/* The rule that is the same as this one of another worker's. NULL gives NULL. */
const struct rule *rules_same(const struct rules *rules, const struct rule *rule);

struct cause *rules_cause(const struct rules *rules, const char *id);
const char *rules_nearest_id(const struct rules *rules, const char *typed);
/* The rule for something that was seen and not read, or NULL. */
struct rule *rules_event(const struct rules *rules, const char *event);
/* Whether `id` is among ids and families such as "dist.*". */
bool rules_ids_include(const struct texts *ids, const char *id);

static inline bool role_bears_on_failure(enum role role)
{
    return role >= ROLE_RULING && role <= ROLE_EXIT;
}
