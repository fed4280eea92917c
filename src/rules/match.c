#include "rules/match.h"

#include <string.h>

#include "base/text.h"
#include "rules/facts.h"

enum { HITS_MAX = 64, WINDOW_BEFORE = 1024, WINDOW_AFTER = 3072, PROGRESS_WINDOW = 400 };
/* A literal this long was written for one message, and is no catch-all. */
enum { DISTINCTIVE_BYTES = 16 };

/* A message that has come this often tells nothing more about the job, so no context is sought. */
enum { FAMILIAR_WINS = 1024 };

/* The first occurrence of each rule's literals. */
struct hits {
    const struct lookup *lookup;
    const struct subject *subject;
    struct match items[HITS_MAX];
    size_t count;
};

static bool collect(void *context, size_t literal, const char *start)
{
    struct hits *hits = context;
    struct rule *rule = hits->lookup->owners.items[literal];
    size_t at = (size_t)(start - hits->subject->text);
    size_t end = at + hits->lookup->lengths.items[literal];
    struct match *hit = hits->items;
    while (hit < hits->items + hits->count && hit->rule != rule)
        hit++;
    if (hit == hits->items + hits->count)
        hits->count++;
    else if (hit->start != at ? hit->start < at : hit->end >= end)
        return false;
    size_t from = at > WINDOW_BEFORE ? at - WINDOW_BEFORE : 0;
    size_t until = MIN(hits->subject->length, at + WINDOW_AFTER);
    *hit = (struct match){rule, at, end, hits->subject->text + from, .window_length = until - from};
    return hits->count == HITS_MAX;
}

/* The order in which the prefilter finds literals that overlap depends on what it read before. */
static void sort_hits(struct hits *hits)
{
    for (struct match *next = hits->items + 1; next < hits->items + hits->count; next++) {
        for (struct match *hit = next; hit > hits->items; hit--) {
            struct match before = hit[-1];
            if (before.start != hit->start ? before.start < hit->start
                                           : before.rule->index < hit->rule->index)
                break;
            hit[-1] = *hit;
            *hit = before;
        }
    }
}

/* Whether a rule is about what an exception says, as opposed to what a launcher or shell says. */
static bool reads_messages(const struct rule *rule)
{
    return rule->role >= ROLE_CAUSE && rule->role <= ROLE_SYMPTOM && !rule->severe;
}

static bool applies(const struct match *hit, const struct subject *subject)
{
    const struct rule *rule = hit->rule;
    switch (subject->kind) {
    case SUBJECT_EXCEPTION:
        return hit->start < subject->first_line
                   ? rule->role <= ROLE_EXIT
                   : reads_messages(rule) && rule->role != ROLE_WARNING;
    case SUBJECT_IN_MESSAGE:
        return !rule->only_exception && (!reads_messages(rule) || rule->role == ROLE_WARNING);
    case SUBJECT_LINE:
        return !rule->only_exception;
    default:
        return false;
    }
}

static bool context_has_any(const struct context *context, const struct texts *tags)
{
    vec_each(tag, tags) {
        if (strings_contain(&context->tags, *tag))
            return true;
    }
    return false;
}

static bool holds(const struct match *hit, const struct subject *subject,
                  const struct context *context)
{
    struct rule *rule = hit->rule;
    if (rule->when.count && !context_has_any(context, &rule->when))
        return false;
    if (rule->frames.pattern && !(subject->stack && regex_matches(&rule->frames, subject->stack)))
        return false;
    if (rule->regex.pattern && !regex_search(&rule->regex, hit->window, hit->window_length, 0))
        return false;
    return !rule->unless.pattern ||
           !regex_search(&rule->unless, hit->window, hit->window_length, 0);
}

static bool is_conditional(const struct rule *rule)
{
    return rule->frames.pattern || rule->when.count;
}

/* Each release adds built-in rules, and none may take a message from a site that wrote for it. */
static bool is_sites_own(const struct match *site, const struct match *other)
{
    return site->rule->from_site && !other->rule->from_site && site->rule->specificity >= 0 &&
           (site->rule->cause == other->rule->cause ||
            site->end - site->start >= DISTINCTIVE_BYTES);
}

static bool outranks(const struct match *a, const struct match *b, const struct subject *subject)
{
    if (a->rule->role != b->rule->role)
        return a->rule->role < b->rule->role;
    if (is_sites_own(a, b) || is_sites_own(b, a))
        return a->rule->from_site;
    if (a->rule->specificity != b->rule->specificity)
        return a->rule->specificity > b->rule->specificity;
    /* What follows an exception's first line is often general advice, or another's output. */
    if ((a->start < subject->first_line) != (b->start < subject->first_line))
        return a->start < subject->first_line;
    if (is_conditional(a->rule) != is_conditional(b->rule))
        return is_conditional(a->rule);
    if (a->rule->from_site != b->rule->from_site)
        return a->rule->from_site;
    if (a->start != b->start)
        return a->start < b->start;
    return a->end != b->end ? a->end > b->end : a->rule->line < b->rule->line;
}

static bool is_satisfied(const struct context *context, const struct rule *rule)
{
    vec_each(known, &context->satisfied) {
        if (*known == rule)
            return true;
    }
    return false;
}

static struct match find_best(const struct hits *hits, const struct context *context, bool incident)
{
    struct match best = {0};
    for (const struct match *hit = hits->items; hit < hits->items + hits->count; hit++) {
        if (hit->rule->role != ROLE_CONTEXT && hit->rule->is_incident == incident &&
            applies(hit, hits->subject) && (!best.rule || outranks(hit, &best, hits->subject)) &&
            holds(hit, hits->subject, context))
            best = *hit;
    }
    return best;
}

static bool is_familiar(const struct hits *hits, const struct context *context)
{
    for (size_t i = 0; context->wins && i < hits->count; i++) {
        if (context->wins[hits->items[i].rule->index] == FAMILIAR_WINS)
            return true;
    }
    return false;
}

/* Returns the last sign among them that says who a process is, or NULL. */
static const struct rule *take_context(const struct hits *hits, struct context *context)
{
    const struct rule *introduction = NULL;
    for (const struct match *hit = hits->items; hit < hits->items + hits->count; hit++) {
        const struct rule *sign = hit->rule;
        if (sign->role == ROLE_CONTEXT && (sign->introduces || !is_satisfied(context, sign)) &&
            holds(hit, hits->subject, context)) {
            context_add(context, sign);
            introduction = sign->introduces ? sign : introduction;
        }
    }
    return introduction;
}

struct match match_text(struct rules *rules, const struct subject *subject, struct context *context)
{
    struct hits hits;
    hits.lookup = subject->kind == SUBJECT_EXCEPTION ? &rules->of_exceptions : &rules->of_lines;
    hits.subject = subject;
    hits.count = 0;
    prefilter_scan(hits.lookup->prefilter, subject->text, subject->length, collect, &hits);
    sort_hits(&hits);
    const struct rule *introduction =
        is_familiar(&hits, context) ? NULL : take_context(&hits, context);
    struct match general = find_best(&hits, context, false);
    struct match incident = find_best(&hits, context, true);
    if (general.rule && context->wins && general.end - general.start >= DISTINCTIVE_BYTES)
        context->wins[general.rule->index] += context->wins[general.rule->index] < FAMILIAR_WINS;
    general.introduction = incident.introduction = introduction;
    if (!incident.rule || (general.rule && general.rule->role <= ROLE_RULING))
        return general;
    /* What a site wrote for this message stands against a built-in incident. */
    if (general.rule && general.rule->from_site && !incident.rule->from_site &&
        general.rule->role <= incident.rule->role)
        return general;
    /* Where both name one cause, the incident adds its advice and changes no reasoning. */
    struct match best =
        general.rule && general.rule->cause == incident.rule->cause ? general : incident;
    best.incident = incident.rule;
    return best;
}

json_t *match_facts(const struct match *match)
{
    json_t *facts = json_object();
    if (match->incident && match->incident != match->rule && match->incident->regex.pattern)
        facts_add_groups(facts, &match->incident->regex);
    if (match->rule->regex.pattern)
        facts_add_groups(facts, &match->rule->regex);
    if (match->rule->cause)
        facts_add_patterns(facts, &match->rule->cause->facts, match->window, match->window_length);
    return facts;
}

void match_origin(const struct match *match, struct origin *origin)
{
    if (match->rule->cause) {
        vec_each(pattern, &match->rule->cause->facts) {
            if (facts_name_origin(pattern) &&
                regex_search(pattern, match->window, match->window_length, 0))
                facts_read_origin(pattern, origin);
        }
    }
    if (match->rule->regex.pattern)
        facts_read_origin(&match->rule->regex, origin);
}

int64_t match_sequence(const struct match *match, const struct origin *origin)
{
    const struct regex *groups = &match->rule->regex;
    if (!groups->pattern)
        return -1;
    int64_t group_rank = facts_read_number(groups, "group_rank");
    bool in_subgroup = group_rank >= 0 && group_rank != origin->rank;
    return in_subgroup && !match_group(match) ? -1 : facts_read_number(groups, "sequence");
}

uint64_t match_group(const struct match *match)
{
    const struct regex *groups = &match->rule->regex;
    return groups->pattern ? (uint64_t)(facts_read_number(groups, "group") + 1) : 0;
}

struct rule *match_progress(struct rules *rules, const char *text, size_t length)
{
    length = MIN(length, PROGRESS_WINDOW);
    /* Backwards, so that a site's own come first. */
    for (size_t i = rules->progress.count; i-- > 0;) {
        struct rule *rule = rules->progress.items[i];
        if (regex_search(&rule->regex, text, length, 0) &&
            !(rule->unless.pattern && regex_search(&rule->unless, text, length, 0)))
            return rule;
    }
    return NULL;
}

void context_add(struct context *context, const struct rule *rule)
{
    if (!is_satisfied(context, rule))
        vec_push(&context->satisfied, rule);
    if (rule->tag && !strings_contain(&context->tags, rule->tag))
        strings_add(&context->tags, rule->tag);
    if (!rule->regex.pattern || rule->introduces)
        return;
    /* A smaller size is that of some group, or a setting that the launcher replaced. */
    if (facts_read_number(&rule->regex, "world_size") >
        json_get_count(context->facts, "world_size"))
        json_object_del(context->facts, "world_size");
    facts_add_groups(context->facts, &rule->regex);
}

void context_copy(struct context *context, const struct context *other, const struct rules *rules)
{
    context_free(context);
    *context = (struct context){.facts = json_deep_copy(other->facts)};
    vec_each(tag, &other->tags)
        strings_add(&context->tags, *tag);
    vec_each(sign, &other->satisfied)
        vec_push(&context->satisfied, rules_same(rules, *sign));
}

void context_free(struct context *context)
{
    strings_free(&context->tags);
    json_decref(context->facts);
    vec_free(&context->satisfied);
}
