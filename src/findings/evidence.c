#include "findings/evidence.h"

#include <string.h>

#include "base/text.h"
#include "findings/intake.h"
#include "findings/loss_reader.h"
#include "rules/facts.h"

enum { PROCESSES_MAX = 16384 };

struct evidence evidence_new(struct rules *rules, chain_judge *takes_over)
{
    return (struct evidence){
        .rules = rules, .takes_over = takes_over, .context.facts = json_object()};
}

void evidence_close(struct evidence *evidence)
{
    if (evidence->intake)
        intake_finish(steal(evidence->intake));
}

void evidence_free(struct evidence *evidence)
{
    evidence_close(evidence);
    loss_reader_free(evidence->losses);
    context_free(&evidence->context);
    findings_free(&evidence->findings);
    vec_each(settlement, &evidence->settlements)
        json_decref(settlement->facts);
    vec_free(&evidence->settlements);
    strings_free(&evidence->sources);
    vec_free(&evidence->processes);
    roster_free(&evidence->roster);
    json_decref(evidence->setup);
    json_decref(evidence->last_success);
    json_decref(evidence->reports);
    json_decref(evidence->process_ends);
    strings_free(&evidence->unlisted_versions);
    *evidence = (struct evidence){0};
}

void evidence_open(struct evidence *evidence, const char *name, const struct origin *origin)
{
    evidence_close(evidence);
    strings_add(&evidence->sources, name);
    roster_open(&evidence->roster);
    if (origin)
        roster_add(&evidence->roster, origin);
    evidence->intake = intake_new(evidence, origin ? origin : &ORIGIN_UNKNOWN);
}

void evidence_feed(struct evidence *evidence, const char *bytes, size_t length)
{
    intake_feed(evidence->intake, bytes, length);
    if (evidence->on_bytes)
        evidence->on_bytes(evidence->observer_context, length);
}

static void feed_block(void *evidence, const char *bytes, size_t length)
{
    evidence_feed(evidence, bytes, length);
}

enum source_result evidence_read(struct evidence *evidence, const char *path,
                                 const struct origin *origin, struct error *error)
{
    evidence_open(evidence, path, origin);
    return source_read(path, feed_block, evidence, error);
}

void evidence_note_process(struct evidence *evidence, const struct origin *origin)
{
    bool told_apart = origin->host[0] || (origin->pid > 0 && origin->rank >= 0);
    if (origin_rank(origin) < 0 || !told_apart || evidence->processes.count == PROCESSES_MAX)
        return;
    const struct origin *last = evidence->processes.count
                                    ? &evidence->processes.items[evidence->processes.count - 1]
                                    : NULL;
    if (!last || origin_rank(last) != origin_rank(origin) || last->pid != origin->pid)
        vec_push(&evidence->processes, *origin);
}

static struct frame *frame_from_json(const json_t *object)
{
    const char *file = json_get_text(object, "file");
    const char *function = json_get_text(object, "function");
    if (!file || !function)
        return NULL;
    struct frame *frame = mem_alloc(sizeof *frame);
    text_store(frame->file, sizeof frame->file, file, strlen(file));
    text_store(frame->function, sizeof frame->function, function, strlen(function));
    frame->line = json_get_count(object, "line");
    return frame;
}

void evidence_supersede(struct evidence *evidence, int64_t offset, const char *name)
{
    vec_each(slot, &evidence->findings.all) {
        struct finding *finding = *slot;
        if (!finding->sighted && finding->last_end < offset &&
            (name ? text_equal(evidence->sources.items[finding->source], name) : !finding->source))
            finding->restarted = true;
    }
}

void evidence_note_first_failure(struct evidence *evidence, const char *name)
{
    vec_each(slot, &evidence->findings.all) {
        struct finding *finding = *slot;
        if (!finding->sighted && !text_equal(evidence->sources.items[finding->source], name))
            finding->peer_failed_first = true;
    }
}

void evidence_add_command(struct evidence *evidence, json_t *command)
{
    AUTO_STRINGS words = {0};
    json_object_set(evidence->context.facts, "command", command);
    json_get_texts(evidence->context.facts, "command", &words);
    if (!words.count)
        return;
    AUTO_FREE char *line = text_command_line(words.items);
    struct subject subject = {SUBJECT_IN_STACK, line, strlen(line), strlen(line), NULL};
    match_text(evidence->rules, &subject, &evidence->context);
}

void evidence_observe(const struct evidence *evidence, const struct rule *rule)
{
    if (rule && evidence->on_rule)
        evidence->on_rule(evidence->observer_context, rule);
}

struct origin evidence_origin_of(const json_t *sighting)
{
    struct origin origin = ORIGIN_UNKNOWN;
    origin.rank = json_get_count(sighting, "rank");
    origin.local_rank = json_get_count(sighting, "local_rank");
    origin.pid = json_get_count(sighting, "pid");
    const char *host = json_get_text(sighting, "host");
    if (host)
        text_store(origin.host, sizeof origin.host, host, strlen(host));
    return origin;
}

struct finding *evidence_add_sighting(struct evidence *evidence, const json_t *sighting)
{
    const char *event = json_get_text(sighting, "what");
    const struct rule *rule = event ? rules_event(evidence->rules, event) : NULL;
    json_t *facts = json_object_get(sighting, "facts");
    if (!rule)
        return NULL;
    if (!role_bears_on_failure(rule->role)) {
        context_add(&evidence->context, rule);
        json_object_update(evidence->context.facts, facts);
        return NULL;
    }
    if (rule->settles) {
        vec_push(&evidence->settlements, (struct settlement){rule, json_incref(facts)});
        return NULL;
    }
    struct place place = {evidence_origin_of(sighting),
                          .offset = (int64_t)evidence->findings.all.count};
    struct finding *finding = mem_alloc(sizeof *finding);
    *finding = (struct finding){.rule = rule, .role = rule->role, .sighted = true, .place = place};
    finding->facts = json_is_object(facts) ? json_deep_copy(facts) : json_object();
    finding->frame = frame_from_json(json_object_get(sighting, "frame"));
    finding_count(finding, &place, -1);
    evidence_note_process(evidence, &place.origin);
    vec_push(&evidence->findings.all, finding);
    return finding;
}

bool evidence_may_be_from(const json_t *event, const struct origin *origin)
{
    struct origin own = evidence_origin_of(event);
    if (own.rank >= 0 && origin->rank >= 0)
        return own.rank == origin->rank;
    return (own.local_rank < 0 || origin->local_rank < 0 || own.local_rank == origin->local_rank) &&
           (!*own.host || !*origin->host || text_equal(own.host, origin->host));
}

const json_t *evidence_last_report(const struct evidence *evidence, const char *kind,
                                   const struct origin *origin)
{
    for (size_t i = json_array_size(evidence->reports); i-- > 0;) {
        const json_t *report = json_array_get(evidence->reports, i);
        if (text_equal(json_get_text(report, "kind"), kind) &&
            (!origin || evidence_may_be_from(report, origin)))
            return report;
    }
    return NULL;
}
