#include "rules/rules.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "log/figures.h"
#include "log/saving.h"
#include "log/summary.h"
#include "log/syntax.h"
#include "rules/facts.h"
#include "rules/schema.h"

const char *const role_names[ROLE_COUNT] = {
    "benign", "ruling",   "cause", "vague",    "warning", "symptom",   "exit",
    "done",   "epilogue", "start", "progress", "context", "situation", "hint"};
const char *const confidence_names[CONFIDENCE_COUNT] = {"possible", "likely", "certain"};
const char *const retry_names[RETRY_COUNT] = {"no",        "same",    "smaller",
                                              "when-free", "requeue", "elsewhere"};

static bool load_folder(struct rules *rules, const char *folder, struct error *error)
{
    AUTO_STRINGS paths = {0};
    if (!file_list(folder, &paths))
        return error_from_errno(error, "cannot read the rule folder '%s'", folder);
    size_t before = rules->site_trees.count;
    vec_each(path, &paths) {
        struct tree tree;
        if (!text_ends(*path, ".yaml") && !text_ends(*path, ".yml"))
            continue;
        if (!tree_parse(&tree, *path, error))
            return false;
        vec_push(&rules->site_trees, tree);
        if (!schema_read(rules, &tree, true, error))
            return false;
    }
    return rules->site_trees.count > before ||
           error_set(error, "no .yaml file in the rule folder '%s'", folder);
}

static bool holds_trigger(const char *literal)
{
    for (const char *const *trigger = syntax_triggers; *trigger; trigger++) {
        if (strstr(literal, *trigger))
            return true;
    }
    return false;
}

static struct prefilter *make_scan(const struct rules *rules)
{
    VEC(const char *) literals = {0};
    VEC(size_t) in_any_case = {0};
    const char *const *lists[] = {syntax_triggers, summary_triggers, figures_triggers,
                                  saving_triggers};
    for (size_t i = 0; i < countof(lists); i++) {
        for (const char *const *trigger = lists[i]; *trigger; trigger++)
            vec_push(&literals, *trigger);
    }
    vec_each(slot, &rules->all) {
        const struct rule *rule = *slot;
        /* These matter only on a line that something else has already made interesting. */
        if (rule->only_exception || rule->role == ROLE_CONTEXT || rule->role == ROLE_BENIGN)
            continue;
        vec_each(literal, &rule->literals) {
            if (rule->any_case)
                vec_push(&in_any_case, literals.count);
            if (rule->any_case || !holds_trigger(*literal))
                vec_push(&literals, *literal);
        }
    }
    struct prefilter *scan = prefilter_new(literals.items, literals.count, sieve_at(0));
    vec_each(index, &in_any_case)
        prefilter_ignore_case(scan, *index);
    vec_free(&in_any_case);
    vec_free(&literals);
    return scan;
}

static struct lookup make_lookup(const struct rules *rules, bool for_exceptions)
{
    struct lookup lookup = {0};
    VEC(const char *) literals = {0};
    vec_each(slot, &rules->all) {
        struct rule *rule = *slot;
        if (rule->only_exception && rule->role != ROLE_CONTEXT && !for_exceptions)
            continue;
        vec_each(literal, &rule->literals) {
            vec_push(&literals, *literal);
            vec_push(&lookup.owners, rule);
            vec_push(&lookup.lengths, strlen(*literal));
        }
    }
    lookup.prefilter = prefilter_new(literals.items, literals.count, sieve_at(0));
    for (size_t i = 0; i < literals.count; i++) {
        if (lookup.owners.items[i]->any_case)
            prefilter_ignore_case(lookup.prefilter, i);
    }
    vec_free(&literals);
    return lookup;
}

static void lookup_free(struct lookup *lookup)
{
    prefilter_free(lookup->prefilter);
    vec_free(&lookup->owners);
    vec_free(&lookup->lengths);
}

static bool load_built_in(struct rules *rules, struct error *error)
{
    for (const struct tree *tree = builtin_trees; tree->path; tree++) {
        if (!schema_read(rules, tree, false, error))
            return false;
    }
    return true;
}

static void finish_loading(struct rules *rules)
{
    vec_each(slot, &rules->all) {
        struct rule *rule = *slot;
        rule->index = (size_t)(slot - rules->all.items);
        rule->introduces =
            rule->role == ROLE_CONTEXT && rule->regex.pattern && facts_name_origin(&rule->regex);
        if (rule->role == ROLE_PROGRESS)
            vec_push(&rules->progress, rule);
        if (rule->event)
            vec_push(&rules->events, rule);
    }
    rules->any_exception = rules_event(rules, "any-exception");
    rules->cut_traceback = rules_event(rules, "cut-traceback");
    rules->scan = make_scan(rules);
    rules->of_exceptions = make_lookup(rules, true);
    rules->of_lines = make_lookup(rules, false);
}

bool rules_load(struct rules *rules, char *const *folders, struct error *error)
{
    if (!load_built_in(rules, error))
        return false;
    for (; folders && *folders; folders++) {
        if (!load_folder(rules, *folders, error))
            return false;
    }
    finish_loading(rules);
    return true;
}

struct rules *rules_of_worker(struct rules *rules, size_t worker)
{
    if (!worker || rules->copies[worker])
        return worker ? rules->copies[worker] : rules;
    /* The same trees have been read once, so nothing can be wrong with them. */
    struct rules *copy = mem_alloc(sizeof *copy);
    struct error none;
    load_built_in(copy, &none);
    vec_each(tree, &rules->site_trees)
        schema_read(copy, tree, true, &none);
    finish_loading(copy);
    copy->entry_left_out = rules->entry_left_out;
    return rules->copies[worker] = copy;
}

const struct rule *rules_same(const struct rules *rules, const struct rule *rule)
{
    return rule ? rules->all.items[rule->index] : NULL;
}

static void free_one(struct rules *rules)
{
    vec_each(rule, &rules->all) {
        regex_free(&(*rule)->regex);
        regex_free(&(*rule)->unless);
        regex_free(&(*rule)->frames);
        regex_free(&(*rule)->rules_out);
    }
    vec_each(cause, &rules->causes) {
        vec_each(pattern, &(*cause)->facts)
            regex_free(pattern);
    }
    vec_each(tree, &rules->site_trees)
        tree_free(tree);
    vec_each(memory, &rules->blocks)
        free(*memory);
    prefilter_free(rules->scan);
    lookup_free(&rules->of_exceptions);
    lookup_free(&rules->of_lines);
    vec_free(&rules->causes);
    vec_free(&rules->all);
    vec_free(&rules->progress);
    vec_free(&rules->events);
    vec_free(&rules->site_trees);
    vec_free(&rules->blocks);
}

void rules_free(struct rules *rules)
{
    for (size_t i = 0; i < countof(rules->copies); i++) {
        if (rules->copies[i])
            free_one(rules->copies[i]);
        free(rules->copies[i]);
    }
    free_one(rules);
    *rules = (struct rules){0};
}

struct cause *rules_cause(const struct rules *rules, const char *id)
{
    vec_each(cause, &rules->causes) {
        if (text_equal((*cause)->id, id))
            return *cause;
    }
    return NULL;
}

const char *rules_nearest_id(const struct rules *rules, const char *typed)
{
    AUTO_FREE const char **ids = mem_alloc(rules->causes.count * sizeof *ids);
    for (size_t i = 0; i < rules->causes.count; i++)
        ids[i] = rules->causes.items[i]->id;
    return text_nearest(typed, ids, rules->causes.count);
}

struct rule *rules_event(const struct rules *rules, const char *event)
{
    for (size_t i = rules->events.count; i-- > 0;) {
        if (text_equal(rules->events.items[i]->event, event))
            return rules->events.items[i];
    }
    return NULL;
}

bool rules_ids_include(const struct texts *ids, const char *id)
{
    vec_each(item, ids) {
        size_t fixed = strcspn(*item, "*");
        if ((*item)[fixed] ? strncmp(*item, id, fixed) == 0 : text_equal(*item, id))
            return true;
    }
    return false;
}
