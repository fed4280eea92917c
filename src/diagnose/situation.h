/* What the evidence shows around one problem, by which its advice is chosen. */
#pragma once

#include "diagnose/judgement.h"

struct rule_list {
    const struct rule **items;
    size_t count, capacity;
};

struct situation {
    const struct evidence *evidence;
    const struct finding *finding;
    const struct rule *rule; /* the finding's, unless the table of releases chose another */
    /* From the finding, or else from another report of the same failure. Each may be NULL. */
    const char *message, *stack;
    const struct rule *incident; /* or a ruling with its own advice */
    struct strings tags;         /* the log's, and those of the `situation` signs that fit */
    VEC(struct rule *) signs;    /* that gave them */
    struct rule_list inside;     /* the signs for what the hook saw */
    json_t *facts;               /* borrowed */
};

#define AUTO_SITUATION CLEANUP(situation_free) struct situation

struct situation situation_read(const struct evidence *evidence, const struct judgement *judgement,
                                const struct finding *finding, json_t *facts);
void situation_free(struct situation *situation);

/* Whether one of `when` holds, if it has any, and none of `unless`, which may be NULL. */
bool situation_allows(const struct situation *situation, const struct texts *when,
                      const struct texts *unless);
/* Whether a sign says that this advice cannot apply, as nvidia-smi does not on an AMD card. */
bool situation_rules_out(const struct situation *situation, const char *advice);
