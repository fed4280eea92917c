/* Finds the rule that wins a text. */
#pragma once

#include "base/json.h"
#include "log/prefix.h"
#include "rules/rules.h"

/* What the log has shown of the job so far. */
struct context {
    struct strings tags;
    json_t *facts;
    VEC(const struct rule *) satisfied; /* signs with nothing more to tell */
    uint16_t *wins; /* borrowed: how often each rule, by its index, won in the open log; or NULL */
};

enum subject_kind {
    SUBJECT_LINE,
    SUBJECT_EXCEPTION,
    SUBJECT_IN_MESSAGE, /* a line that is also matched as part of an exception */
    SUBJECT_IN_STACK,   /* only context is taken from it */
};

struct subject {
    enum subject_kind kind;
    const char *text;
    size_t length;
    size_t first_line; /* the length of an exception's first line */
    const char *stack; /* or NULL */
};

struct match {
    struct rule *rule; /* NULL when none matched; its `regex` holds the groups */
    size_t start, end; /* of the literal */
    /* The part of a long text around the literal, which is all that patterns see. */
    const char *window;
    size_t window_length;
    /* A context sign on the same text whose `regex` says who a process is; or NULL. */
    const struct rule *introduction;
    /* A known incident of the rule's cause that matches too, or the rule itself; or NULL. */
    const struct rule *incident;
};

struct match match_text(struct rules *rules, const struct subject *subject,
                        struct context *context);
/* What the winner captured, and what its cause's own patterns find. */
json_t *match_facts(const struct match *match);
/* Overrules `origin` with what the same patterns say of where it happened. */
void match_origin(const struct match *match, struct origin *origin);
/* The collective's number; -1 where there is none, or it counts within a group of some ranks. */
int64_t match_sequence(const struct match *match, const struct origin *origin);
/* One more than the number of the process group that the text names, or 0. */
uint64_t match_group(const struct match *match);
/* The first progress rule that matches, or NULL. */
struct rule *match_progress(struct rules *rules, const char *text, size_t length);

/* Takes a context sign's tag, and the groups of its last match. */
void context_add(struct context *context, const struct rule *rule);
/* Replaces `context` with what another worker knows, in terms of its own `rules`. */
void context_copy(struct context *context, const struct context *other, const struct rules *rules);
void context_free(struct context *context);
