#include "report/format.h"
#include "report/tensors.h"

static json_t *problem_json(const struct problem *problem)
{
    const struct frame *frame = &problem->frame;
    json_t *place = frame->line <= 0 ? json_null()
                                     : json_pack("{so sI so}", "file", json_text(frame->file),
                                                 "line", (json_int_t)frame->line, "function",
                                                 json_text(frame->function));
    return json_pack("{ss so ss so so so so so so so sO so}", "id", problem->id, "title",
                     json_text(problem->title), "confidence", confidence_names[problem->confidence],
                     "file", json_text(problem->file), "line",
                     json_count(problem->line ? problem->line : -1), "text",
                     json_text(problem->text), "rank", json_count(origin_rank(&problem->origin)),
                     "rank_kind", json_text(origin_rank_kind(&problem->origin)), "host",
                     json_text(problem->origin.host[0] ? problem->origin.host : NULL), "frame",
                     place, "facts", problem->facts, "tensors", tensors_json(problem));
}

static json_t *why_json(const struct why *why)
{
    json_t *entries = json_array();
    vec_each(step, &why->steps)
        json_array_append_new(entries,
                              json_pack("{ss ss so}", "name", step->name, "text", step->sentence,
                                        "against", json_text(step->other)));
    return json_pack("{ss so so ss so so}", "id", why->id, "file", json_text(why->file), "line",
                     json_count(why->line ? why->line : -1), "fate", fate_names[why->fate],
                     "reason", json_text(why->reason), "entries", entries);
}

json_t *json_report_why(const struct verdict *verdict)
{
    json_t *rows = json_array();
    vec_each(why, &verdict->why)
        json_array_append_new(rows, why_json(why));
    return rows;
}

json_t *json_report_verdict(const struct verdict *verdict)
{
    json_t *candidates = json_array();
    vec_each(candidate, &verdict->candidates)
        json_array_append_new(candidates, json_pack("{ss so}", "id", candidate->id, "check",
                                                    json_text(candidate->check)));
    json_t *symptoms = json_array();
    vec_each(symptom, &verdict->symptoms) {
        json_array_append_new(symptoms, json_pack("{ss so so so sI}", "id", symptom->id, "file",
                                                  json_text(symptom->file), "line",
                                                  json_count(symptom->line ? symptom->line : -1),
                                                  "text", json_text(symptom->text), "count",
                                                  (json_int_t)symptom->count));
    }
    json_t *also = json_array();
    vec_each(problem, &verdict->also)
        json_array_append_new(also, problem_json(problem));
    json_t *warnings = json_array();
    vec_each(warning, &verdict->warnings)
        json_array_append_new(warnings, problem_json(warning));
    json_t *fixes = json_array();
    vec_each(fix, &verdict->fixes)
        json_array_append_new(fixes, json_pack("{so so}", "text", json_text(fix->text), "command",
                                               json_text(fix->command)));
    json_t *notes = json_texts(verdict->notes.items);
    json_auto_t *footnotes = json_texts(verdict->footnotes.items);
    json_array_extend(notes, footnotes);

    json_t *rescue = !verdict->rescue.path
                         ? json_null()
                         : json_pack("{so sI}", "path", json_text(verdict->rescue.path), "step",
                                     (json_int_t)verdict->rescue.step);

    bool failed = verdict->outcome == OUTCOME_FAILED;
    return json_pack("{si ss so so so so so so so so so so so sO?}", "schema", 1, "outcome",
                     outcome_names[verdict->outcome], "cause",
                     failed ? problem_json(&verdict->cause) : json_null(), "candidates", candidates,
                     "symptoms", symptoms, "also", also, "warnings", warnings, "fixes", fixes,
                     "links", json_texts(verdict->links.items), "retry",
                     json_text(retry_names[verdict->retry]), "notes", notes, "changes",
                     verdict->changes ? json_incref(verdict->changes) : json_array(), "rescue",
                     rescue, "run", verdict->run);
}

json_t *json_report_triage(const struct triage *triage)
{
    json_t *jobs = json_array();
    vec_each(job, &triage->jobs) {
        json_t *verdict = json_report_verdict(&job->verdict);
        json_put_text(verdict, "path", job->path);
        json_array_append_new(jobs, verdict);
    }
    json_t *by_cause = json_array();
    vec_each(group, &triage->by_cause)
        json_array_append_new(by_cause, json_pack("{ss sI so}", "id", group->name, "count",
                                                  (json_int_t)group->paths.count, "paths",
                                                  json_texts(group->paths.items)));
    json_t *by_host = json_array();
    vec_each(group, &triage->by_host) {
        json_array_append_new(by_host,
                              json_pack("{so sI so sb so}", "host", json_text(group->name), "count",
                                        (json_int_t)group->paths.count, "causes",
                                        json_texts(group->causes.items), "suspect", group->suspect,
                                        "paths", json_texts(group->paths.items)));
    }
    return json_pack("{si so so so so}", "schema", 1, "jobs", jobs, "by_cause", by_cause, "by_host",
                     by_host, "unreadable", json_texts(triage->unreadable.items));
}
