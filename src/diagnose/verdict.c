#include "diagnose/verdict.h"

const char *const outcome_names[OUTCOME_COUNT] = {"undetermined", "running", "succeeded", "failed"};
const char *const fate_names[FATE_COUNT] = {"dropped", "lost", "won"};

const struct problem *verdict_subject(const struct verdict *verdict)
{
    if (verdict->outcome == OUTCOME_FAILED)
        return &verdict->cause;
    return verdict->warnings.count ? verdict->warnings.items : NULL;
}

void verdict_forget_why(struct verdict *verdict)
{
    vec_each(why, &verdict->why) {
        free(why->file);
        vec_free(&why->steps);
    }
    vec_free(&verdict->why);
}

static void problem_free(struct problem *problem)
{
    free(problem->title);
    free(problem->file);
    free(problem->text);
    free(problem->excerpt);
    json_decref(problem->facts);
    json_decref(problem->tensors);
}

void verdict_free(struct verdict *verdict)
{
    problem_free(&verdict->cause);
    vec_each(candidate, &verdict->candidates)
        free(candidate->check);
    vec_each(symptom, &verdict->symptoms)
        problem_free(symptom);
    vec_each(problem, &verdict->also)
        problem_free(problem);
    vec_each(warning, &verdict->warnings)
        problem_free(warning);
    verdict_forget_why(verdict);
    vec_each(fix, &verdict->fixes) {
        free(fix->text);
        free(fix->command);
    }
    vec_each(share, &verdict->memory.shares)
        free(share->label);
    vec_free(&verdict->candidates);
    vec_free(&verdict->symptoms);
    vec_free(&verdict->also);
    vec_free(&verdict->warnings);
    vec_free(&verdict->fixes);
    vec_free(&verdict->memory.shares);
    vec_free(&verdict->ranks);
    free(verdict->rescue.sentence);
    free(verdict->rescue.path);
    strings_free(&verdict->rescue.lines);
    strings_free(&verdict->links);
    strings_free(&verdict->notes);
    strings_free(&verdict->footnotes);
    strings_free(&verdict->tags);
    json_decref(verdict->versions);
    json_decref(verdict->changes);
    free(verdict->changed_since);
    json_decref(verdict->run);
    json_decref(verdict->history);
    *verdict = (struct verdict){0};
}
