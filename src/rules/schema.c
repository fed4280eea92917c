#include "rules/schema.h"

#include <stddef.h>
#include <string.h>

#include "base/text.h"

struct reading {
    struct rules *rules;
    const struct tree *tree;
    bool from_site;
    struct error *error;
};

struct field;
typedef bool field_reader(struct reading *reading, const struct field *field,
                          const struct node *node, void *target);

struct field {
    const char *key;
    field_reader *read; /* NULL where the caller reads it */
    size_t offset;
    const char *const *names; /* for a choice */
    size_t name_count;
};

#define FIELD(type, key, member, reader)                                                           \
    {                                                                                              \
        key, reader, offsetof(struct type, member), NULL, 0                                        \
    }
#define CHOICE(type, key, member, names)                                                           \
    {                                                                                              \
        key, read_choice, offsetof(struct type, member), names, countof(names)                     \
    }
#define SWITCH(type, member)                                                                       \
    {                                                                                              \
#member, read_switch, offsetof(struct type, member), booleans, countof(booleans)           \
    }

static bool PRINTF(3)
    refuse(struct reading *reading, const struct node *node, const char *format, ...)
{
    AUTO_BUF reason = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&reason, format, arguments);
    va_end(arguments);
    return error_set(reading->error, "%s:%u: %s", reading->tree->path, node->line, reason.data);
}

/* Thousands of small pieces are freed together, so they are cut from a few blocks. */
static void *allocate(struct reading *reading, size_t count, size_t size)
{
    enum { BLOCK = 64 * 1024, ALIGN = _Alignof(max_align_t) };
    struct rules *rules = reading->rules;
    size_t wanted = (count * size / ALIGN + (count * size % ALIGN || !count)) * ALIGN;
    if (wanted > rules->room) {
        rules->room = MAX(wanted, BLOCK);
        vec_push(&rules->blocks, mem_alloc(rules->room));
    }
    rules->room -= wanted;
    return rules->blocks.items[rules->blocks.count - 1] + rules->room;
}

static const char *scalar(const struct reading *reading, const struct node *node)
{
    return node->kind == NODE_SCALAR ? reading->tree->text + node->text : NULL;
}

/* A single value stands for a list of one. */
static const struct node *first_item(const struct node *node)
{
    return node->kind == NODE_LIST ? node + 1 : node;
}

#define each_item(item, list)                                                                      \
    for (const struct node *(item) = first_item(list); (item) < (list) + (list)->size;             \
         (item) += (item)->size)

static bool read_text(struct reading *reading, const struct field *field, const struct node *node,
                      void *target)
{
    const char *text = scalar(reading, node);
    if (!text || !*text)
        return refuse(reading, node, "'%s' needs text%s", field->key,
                      text ? "" : "; quote it if it has \": \" or starts with [ or {");
    *(const char **)target = text;
    return true;
}

static bool read_text_or_empty(struct reading *reading, const struct field *field,
                               const struct node *node, void *target)
{
    const char *text = scalar(reading, node);
    *(const char **)target = text;
    return text || read_text(reading, field, node, target);
}

static bool read_texts(struct reading *reading, const struct field *field, const struct node *node,
                       void *target)
{
    struct texts *texts = target;
    *texts = (struct texts){allocate(reading, node->size, sizeof *texts->items), 0};
    each_item(item, node) {
        if (!read_text(reading, field, item, &texts->items[texts->count++]))
            return false;
    }
    return true;
}

static bool read_pattern(struct reading *reading, const struct field *field,
                         const struct node *node, void *target)
{
    struct regex *regex = target;
    struct error reason;
    if (!read_text(reading, field, node, &regex->pattern))
        return false;
    return !reading->from_site || regex_compile(regex, &reason) ||
           refuse(reading, node, "bad '%s': %s", field->key, reason.message);
}

static bool read_patterns(struct reading *reading, const struct field *field,
                          const struct node *node, void *target)
{
    struct patterns *patterns = target;
    vec_each(old, patterns)
        regex_free(old);
    *patterns = (struct patterns){allocate(reading, node->size, sizeof *patterns->items), 0};
    each_item(item, node) {
        if (!read_pattern(reading, field, item, &patterns->items[patterns->count++]))
            return false;
    }
    return true;
}

static bool read_choice(struct reading *reading, const struct field *field, const struct node *node,
                        void *target)
{
    const char *text = NULL;
    if (!read_text(reading, field, node, &text))
        return false;
    int index = text_index(text, field->names, field->name_count);
    if (index < 0)
        return refuse(reading, node, "'%s' cannot be '%s'; did you mean '%s'?", field->key, text,
                      text_nearest(text, field->names, field->name_count));
    *(int *)target = index;
    return true;
}

/* A choice of two, kept as a bool. */
static bool read_switch(struct reading *reading, const struct field *field, const struct node *node,
                        void *target)
{
    int index = 0;
    bool chosen = read_choice(reading, field, node, &index);
    *(bool *)target = index;
    return chosen;
}

static bool read_number(struct reading *reading, const struct field *field, const struct node *node,
                        void *target)
{
    const char *text = scalar(reading, node);
    int64_t size;
    if (!text || !text_to_count(text + (*text == '-'), &size) || size > 1000000)
        return refuse(reading, node, "'%s' needs a whole number", field->key);
    *(int *)target = (int)(*text == '-' ? -size : size);
    return true;
}

static const struct node *value_of(const struct reading *reading, const struct node *map,
                                   const char *name)
{
    for (const struct node *key = map + 1; map->kind == NODE_MAP && key < map + map->size;) {
        const struct node *value = key + key->size;
        if (text_equal(scalar(reading, key), name))
            return value;
        key = value + value->size;
    }
    return NULL;
}

/* `fields` ends with a zeroed one. `required` is a key, or NULL. */
static bool read_record(struct reading *reading, const struct field *fields, const char *required,
                        const struct node *map, void *record)
{
    if (map->kind != NODE_MAP)
        return refuse(reading, map, "expected keys and values, such as '%s: ...'", fields->key);
    const char *names[64];
    size_t count = 0;
    for (; fields[count].key; count++)
        names[count] = fields[count].key;
    uint64_t seen = 0;
    for (const struct node *key = map + 1; key < map + map->size;) {
        const struct node *value = key + key->size;
        const char *name = scalar(reading, key) ? scalar(reading, key) : "";
        int index = text_index(name, names, count);
        if (index < 0)
            return refuse(reading, key, "no key '%s' belongs here; did you mean '%s'?", name,
                          text_nearest(name, names, count));
        if (seen & (uint64_t)1 << index)
            return refuse(reading, key, "'%s' is given twice", name);
        seen |= (uint64_t)1 << index;
        const struct field *field = &fields[index];
        if (field->read && !field->read(reading, field, value, (char *)record + field->offset))
            return false;
        key = value + value->size;
    }
    return !required || value_of(reading, map, required) ||
           refuse(reading, map, "'%s' is missing", required);
}

/* New fixes go before any that are there. */
static bool read_fixes(struct reading *reading, const struct field *field, const struct node *node,
                       void *target)
{
    static const struct field fields[] = {
        FIELD(fix, "text", text, read_text),
        FIELD(fix, "command", command, read_text),
        FIELD(fix, "rerail_options", rerail_options, read_text_or_empty),
        FIELD(fix, "when", when, read_texts),
        FIELD(fix, "unless", unless, read_texts),
        {0},
    };
    (void)field;
    struct fixes *old = target;
    struct fixes fixes = {allocate(reading, node->size / 3 + 1 + old->count, sizeof *fixes.items),
                          0};
    each_item(item, node) {
        if (!read_record(reading, fields, "text", item, &fixes.items[fixes.count++]))
            return false;
    }
    vec_each(fix, old)
        fixes.items[fixes.count++] = *fix;
    *old = fixes;
    return true;
}

static bool read_candidates(struct reading *reading, const struct field *field,
                            const struct node *node, void *target)
{
    static const struct field fields[] = {
        FIELD(candidate, "id", id, read_text),
        FIELD(candidate, "check", check, read_text),
        FIELD(candidate, "when", when, read_texts),
        {0},
    };
    (void)field;
    struct candidates *candidates = target;
    candidates->items = allocate(reading, node->size / 3 + 1, sizeof *candidates->items);
    each_item(item, node) {
        if (!read_record(reading, fields, "id", item, &candidates->items[candidates->count++]))
            return false;
    }
    return true;
}

static const char *const booleans[] = {"false", "true"};
static const char *const places[] = {"anywhere", "exception"};
static const char *const arithmetics[ARITHMETIC_COUNT] = {"none", "gpu-memory", "ranks"};
static const char *const remedies[REMEDY_COUNT] = {"none", "expand-segments", "wait-for-port"};

static bool check_rule(struct reading *reading, const struct node *node, const struct rule *rule)
{
    if (!rule->cause && role_bears_on_failure(rule->role))
        return refuse(reading, node, "a rule of role '%s' belongs under a cause",
                      role_names[rule->role]);
    if (rule->role >= ROLE_SITUATION && rule->literals.count)
        return refuse(reading, node, "a sign of role '%s' takes a 'regex', and no 'text'",
                      role_names[rule->role]);
    if (rule->role == ROLE_PROGRESS || rule->role == ROLE_HINT)
        return rule->regex.pattern || refuse(reading, node, "'regex' is missing");
    if (rule->role == ROLE_SITUATION)
        return true;
    if (rule->is_incident && !rule->fixes.count)
        return refuse(reading, node, "'fixes' is missing");
    if (!rule->literals.count && !rule->event)
        return refuse(reading, node, "'text' is missing");
    vec_each(literal, &rule->literals) {
        if (strlen(*literal) < PREFILTER_SHORTEST || strpbrk(*literal, "\r\n"))
            return refuse(reading, node, "'%s' must be 4 bytes or more, on one line", *literal);
    }
    return true;
}

/* `priority` is a short form of four keys, each of which may also be given by itself. */
static bool fill_defaults(struct reading *reading, const struct node *node, struct rule *rule)
{
    bool has_priority = value_of(reading, node, "priority");
    if (has_priority && value_of(reading, node, "specificity"))
        return refuse(reading, node, "give 'specificity' or 'priority', and not both");
    bool negative = has_priority && rule->specificity < 0;
    if (!value_of(reading, node, "detail"))
        rule->detail = rule->specificity;
    if (!value_of(reading, node, "last_resort"))
        rule->last_resort = negative && !rule->death;
    if (!value_of(reading, node, "names_rank"))
        rule->names_rank = !negative;
    /* A rule with its own advice on retrying is a case apart, which the usual fixes do not fit. */
    if (!value_of(reading, node, "keep_general"))
        rule->keep_general = rule->from_site && !rule->is_incident && rule->retry == RETRY_UNSET;
    return true;
}

/* Only an incident names its cause. Any other rule stands under it. */
static bool read_cause_id(struct reading *reading, const struct field *field,
                          const struct node *node, void *target)
{
    struct cause **cause = target;
    const char *id = NULL;
    if (!read_text(reading, field, node, &id))
        return false;
    if (*cause)
        return refuse(reading, node, "only an incident has the key 'cause'");
    *cause = rules_cause(reading->rules, id);
    return *cause || refuse(reading, node, "no cause '%s'; did you mean '%s'?", id,
                            rules_nearest_id(reading->rules, id));
}

static bool read_rules(struct reading *reading, const struct node *list, struct cause *cause,
                       bool incidents)
{
    static const struct field fields[] = {
        FIELD(rule, "text", literals, read_texts),
        FIELD(rule, "match", match, read_texts),
        FIELD(rule, "no_match", no_match, read_texts),
        FIELD(rule, "regex", regex, read_pattern),
        FIELD(rule, "unless", unless, read_pattern),
        FIELD(rule, "frames", frames, read_pattern),
        FIELD(rule, "rules_out", rules_out, read_pattern),
        FIELD(rule, "cause", cause, read_cause_id),
        FIELD(rule, "links", links, read_texts),
        FIELD(rule, "when", when, read_texts),
        FIELD(rule, "event", event, read_text),
        FIELD(rule, "settles", settles, read_text),
        FIELD(rule, "tag", tag, read_text),
        FIELD(rule, "title", title, read_text),
        FIELD(rule, "note", note, read_text),
        FIELD(rule, "specificity", specificity, read_number),
        FIELD(rule, "priority", specificity, read_number),
        FIELD(rule, "detail", detail, read_number),
        FIELD(rule, "confirmed_by", confirmed_by, read_texts),
        FIELD(rule, "fixes", fixes, read_fixes),
        FIELD(rule, "candidates", candidates, read_candidates),
        CHOICE(rule, "role", role, role_names),
        CHOICE(rule, "confidence", confidence, confidence_names),
        CHOICE(rule, "retry", retry, retry_names),
        {"only", read_switch, offsetof(struct rule, only_exception), places, countof(places)},
        SWITCH(rule, any_case),
        SWITCH(rule, severe),
        SWITCH(rule, death),
        SWITCH(rule, teardown),
        SWITCH(rule, last_resort),
        SWITCH(rule, names_rank),
        SWITCH(rule, keep_general),
        SWITCH(rule, misleads),
        {0},
    };
    if (!list)
        return true;
    each_item(item, list) {
        struct rule *rule = allocate(reading, 1, sizeof *rule);
        *rule = (struct rule){.cause = cause,
                              .role = ROLE_CAUSE,
                              .confidence = CONFIDENCE_LIKELY,
                              .retry = RETRY_UNSET,
                              .path = reading->tree->path,
                              .line = item->line,
                              .only_exception = incidents,
                              .from_site = reading->from_site,
                              .is_incident = incidents};
        vec_push(&reading->rules->all, rule);
        if (!read_record(reading, fields, incidents ? "cause" : NULL, item, rule) ||
            !fill_defaults(reading, item, rule) || !check_rule(reading, item, rule))
            return false;
    }
    return true;
}

static bool read_cause(struct reading *reading, const struct node *node)
{
    static const struct field fields[] = {
        FIELD(cause, "id", id, read_text),
        FIELD(cause, "title", title, read_text),
        FIELD(cause, "what", what, read_text),
        FIELD(cause, "why", why, read_text),
        FIELD(cause, "check", check, read_text),
        FIELD(cause, "fallout", fallout, read_text),
        FIELD(cause, "fixes", fixes, read_fixes),
        FIELD(cause, "links", links, read_texts),
        FIELD(cause, "explains", explains, read_texts),
        FIELD(cause, "facts", facts, read_patterns),
        CHOICE(cause, "retry", retry, retry_names),
        CHOICE(cause, "arithmetic", arithmetic, arithmetics),
        CHOICE(cause, "remedy", remedy, remedies),
        SWITCH(cause, derails),
        SWITCH(cause, asked_to_stop),
        SWITCH(cause, harmless_at_exit),
        SWITCH(cause, blames_host),
        {.key = "rules"},
        {0},
    };
    const struct node *id_node = value_of(reading, node, "id");
    const char *id = id_node ? scalar(reading, id_node) : NULL;
    struct cause *cause = id ? rules_cause(reading->rules, id) : NULL;
    if (!cause) {
        cause = allocate(reading, 1, sizeof *cause);
        *cause = (struct cause){.id = "", .retry = RETRY_UNSET};
        vec_push(&reading->rules->causes, cause);
    }
    if (!read_record(reading, fields, "id", node, cause))
        return false;
    if (cause->id[strspn(cause->id, "abcdefghijklmnopqrstuvwxyz0123456789.-_")])
        return refuse(reading, node, "an id has only lower-case letters, digits, '.', '-' and '_'");
    if (reading->from_site && (!cause->title || cause->retry == RETRY_UNSET)) {
        const char *typed = cause->id;
        cause->id = "";
        return refuse(reading, node,
                      "the new cause '%s' needs a title and retry; or did you mean '%s'?", typed,
                      rules_nearest_id(reading->rules, typed));
    }
    return read_rules(reading, value_of(reading, node, "rules"), cause, false);
}

bool schema_read(struct rules *rules, const struct tree *tree, bool from_site, struct error *error)
{
    static const struct field fields[] = {
        {.key = "causes"}, {.key = "signs"}, {.key = "incidents"}, {0}};
    struct reading reading = {rules, tree, from_site, error};
    if (!tree->node_count)
        return true;
    if (!read_record(&reading, fields, NULL, tree->nodes, NULL))
        return false;
    const struct node *causes = value_of(&reading, tree->nodes, "causes");
    if (causes) {
        each_item(item, causes) {
            if (!read_cause(&reading, item))
                return false;
        }
    }
    return read_rules(&reading, value_of(&reading, tree->nodes, "signs"), NULL, false) &&
           read_rules(&reading, value_of(&reading, tree->nodes, "incidents"), NULL, true);
}
