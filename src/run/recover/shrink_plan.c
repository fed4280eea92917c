#include "run/recover/shrink_plan.h"

#include "base/text.h"
#include "run/recover/shrink.h"

enum way { BY_ARGUMENTS, BY_EVAL_ARGUMENTS, IN_TRAINER, IN_TRAINER_EVAL, WAY_COUNT };

static const char *const way_names[WAY_COUNT] = {"arguments", "eval-arguments", "trainer",
                                                 "trainer-eval"};

/* The first is also that of records from before there were plans. */
static enum way way_of(const json_t *plan)
{
    return (enum way)MAX(text_index(json_get_text(plan, "way"), way_names, WAY_COUNT), 0);
}

static bool is_of_evaluation(enum way way)
{
    return way == BY_EVAL_ARGUMENTS || way == IN_TRAINER_EVAL;
}

static bool has_size(const json_t *sizes, int64_t size)
{
    size_t index;
    const json_t *each;
    json_array_foreach(sizes, index, each) {
        if (json_integer_value(each) == size)
            return true;
    }
    return false;
}

/* What the hook saw of the batches in an attempt. Each key may be missing. */
static json_t *batches_seen(const struct last_attempt *last)
{
    json_t *seen = json_pack("{s[]}", "loaders");
    json_t *loaders = json_object_get(seen, "loaders");
    size_t index;
    const json_t *event;
    json_array_foreach(last->events, index, event) {
        int64_t size = json_get_count(event, "size");
        if (text_equal(json_get_text(event, "kind"), "loader") && !has_size(loaders, size))
            json_array_append_new(loaders, json_integer(size));
    }
    const json_t *trainer = last_attempt_find(last, "trainer");
    const json_t *step = last_attempt_find(last, "step-batches");
    int64_t size = step ? json_get_count(step, "size") : json_get_count(trainer, "real");
    int64_t count = step ? json_get_count(step, "count") : json_get_count(trainer, "accumulation");
    if (size > 0 && size <= INT32_MAX && count > 0 && count <= INT32_MAX) {
        json_put_count(seen, "size", size);
        json_put_count(seen, "count", count);
    }
    const json_t *facts = last->verdict->cause.facts;
    json_put_count(seen, "at_error", json_get_count(facts, "batch_size"));
    json_put_count(seen, "at_eval_error", json_get_count(facts, "evaluation_batch_size"));
    return seen;
}

enum effect { EFFECT_UNKNOWN, EFFECT_NONE, EFFECT_SMALLER };

static enum effect compare_counts(int64_t before, int64_t after)
{
    return before <= 0 || after <= 0 ? EFFECT_UNKNOWN
           : after < before          ? EFFECT_SMALLER
                                     : EFFECT_NONE;
}

/* The new size of a loader that has been halved, or 0. */
static int64_t halved_loader(const json_t *before, const json_t *after)
{
    size_t index;
    const json_t *each;
    json_array_foreach(after, index, each) {
        int64_t size = json_integer_value(each);
        if (size > 0 && size <= INT32_MAX &&
            (has_size(before, 2 * size) || has_size(before, 2 * size + 1)) &&
            (!has_size(before, size) || !has_size(after, 2 * size)))
            return size;
    }
    return 0;
}

/*
 * One sign of a smaller batch is enough. A script may split what its loader gives, and a packed
 * batch always reaches the model as one row.
 */
static enum effect find_effect(const json_t *plan, const json_t *after)
{
    const json_t *before = json_object_get(plan, "seen");
    const json_t *old = json_object_get(before, "loaders");
    const json_t *new = json_object_get(after, "loaders");
    const char *key = is_of_evaluation(way_of(plan)) ? "at_eval_error" : "at_error";
    int64_t at_error = json_get_count(before, key);
    enum effect of_error =
        at_error > 1 ? compare_counts(at_error, json_get_count(after, key)) : EFFECT_UNKNOWN;
    enum effect of_steps =
        is_of_evaluation(way_of(plan))
            ? EFFECT_UNKNOWN
            : compare_counts(json_get_count(before, "size"), json_get_count(after, "size"));
    enum effect of_loaders = halved_loader(old, new)                        ? EFFECT_SMALLER
                             : json_array_size(old) && json_equal(old, new) ? EFFECT_NONE
                                                                            : EFFECT_UNKNOWN;
    return MAX(of_error, of_steps != EFFECT_UNKNOWN ? of_steps : of_loaders);
}

char *shrink_plan_check(const json_t *plan, const struct last_attempt *last)
{
    json_auto_t *after = batches_seen(last);
    const json_t *before = json_object_get(plan, "seen");
    enum effect effect = find_effect(plan, after);
    long long size = json_get_count(after, "size");
    long long count = json_get_count(after, "count");
    bool as_asked =
        size == json_get_count(plan, "batch") && count == json_get_count(plan, "accumulation");
    if (is_of_evaluation(way_of(plan)))
        return text_copy(effect == EFFECT_SMALLER
                             ? "the shrink took effect: the evaluation had a smaller batch"
                             : "could not see whether the evaluation had a smaller batch");
    if (size > 0 && (as_asked || (effect == EFFECT_SMALLER &&
                                  size * count == json_get_count(plan, "effective"))))
        return text_format("the shrink took effect: each step took %lld batch%s of %lld", count,
                           count == 1 ? "" : "es", size);
    if (effect == EFFECT_SMALLER)
        return text_copy("the shrink made the batch smaller, but the effective batch could not be "
                         "checked");
    if (effect == EFFECT_NONE && json_array_size(json_object_get(before, "loaders")))
        return text_copy("the job's loaders kept their batch size, so the shrink may have had no "
                         "effect");
    return text_copy("could not check that the shrink took effect, because the job's batches were "
                     "not seen to come from a PyTorch DataLoader");
}

static bool shrink_trainer_evaluation(json_t *plan, const json_t *trainer, char **change,
                                      struct error *error)
{
    long long size = json_get_count(trainer, "eval_batch");
    if (size < 2)
        return error_set(error, "memory ran out in evaluation, and per_device_eval_batch_size is "
                                "already 1");
    if (!json_object_get(plan, "from_eval_batch"))
        json_put_count(plan, "from_eval_batch", size);
    json_put_count(plan, "eval_batch", size / 2);
    *change = text_format("Trainer's per_device_eval_batch_size %lld -> %lld", size, size / 2);
    return true;
}

/* The setting that overrules Trainer's two arguments in any Trainer of the job, as a clause. */
static const char *trainer_obstacle(const struct last_attempt *last)
{
    size_t index;
    const json_t *event;
    json_array_foreach(last->events, index, event) {
        const char *setting = json_get_text(event, "fixed_by");
        if (text_equal(setting, "accelerator_config"))
            return "num_steps in accelerator_config sets the accumulation; use "
                   "gradient_accumulation_steps in its place";
        if (text_equal(setting, "launcher"))
            return "the launcher's DeepSpeed settings may set the accumulation; halve the batch "
                   "and "
                   "double the accumulation yourself";
        if (text_equal(setting, "auto_find_batch_size"))
            return "auto_find_batch_size has already tried smaller batches";
    }
    return NULL;
}

static bool shrink_trainer(json_t *plan, const struct last_attempt *last, const json_t *trainer,
                           char **change, struct error *error)
{
    long long size = json_get_count(trainer, "batch");
    long long count = MIN(json_get_count(trainer, "accumulation"), INT32_MAX);
    const char *obstacle = trainer_obstacle(last);
    bool shrunk_before = json_object_get(plan, "from_batch");
    if (obstacle)
        return error_set(error, "%s", obstacle);
    if (shrunk_before &&
        (size != json_get_count(plan, "batch") || count != json_get_count(plan, "accumulation")))
        return error_set(error,
                         "the Trainer that ran out of memory did not have the smaller batch");
    if (!shrink_can_halve("per_device_train_batch_size", size, error))
        return false;
    if (!shrunk_before) {
        json_put_count(plan, "from_batch", size);
        json_put_count(plan, "from_accumulation", count);
    }
    json_put_count(plan, "batch", size / 2);
    json_put_count(plan, "accumulation", 2 * count);
    *change = text_format("Trainer's per_device_train_batch_size %lld -> %lld, "
                          "gradient_accumulation_steps %lld -> %lld",
                          size, size / 2, count, 2 * count);
    return true;
}

static bool shrink_arguments(json_t *plan, struct strings *command,
                             const struct run_options *options, char **change, struct error *error)
{
    struct shrunk shrunk;
    if (json_object_get(plan, "from_batch"))
        return error_set(error, "this time memory ran out before Trainer began, so a smaller batch "
                                "would not help");
    if (getenv("ACCELERATE_GRADIENT_ACCUMULATION_STEPS"))
        return error_set(error,
                         "ACCELERATE_GRADIENT_ACCUMULATION_STEPS overrules the command line, "
                         "so the effective batch cannot be kept");
    if (!shrink_command(command, options->batch_argument, options->accumulation_argument, &shrunk,
                        change, error))
        return false;
    json_put_count(plan, "batch", shrunk.batch);
    json_put_count(plan, "accumulation", shrunk.accumulation);
    return true;
}

bool shrink_plan_next(json_t *plan, struct strings *command, const struct run_options *options,
                      const struct last_attempt *last, char **change, struct error *error)
{
    const json_t *trainer = last_attempt_find(last, "trainer");
    bool evaluating = last_attempt_was_evaluating(last);
    enum way way = evaluating ? (trainer ? IN_TRAINER_EVAL : BY_EVAL_ARGUMENTS)
                   : trainer && !options->batch_argument ? IN_TRAINER
                                                         : BY_ARGUMENTS;
    json_auto_t *seen = batches_seen(last);
    if (evaluating == is_of_evaluation(way_of(plan)) && find_effect(plan, seen) == EFFECT_NONE)
        return error_set(error, "the last shrink did not change the real batch size; it is set "
                                "somewhere else, such as in a file or in the code");
    bool shrunk = way == IN_TRAINER        ? shrink_trainer(plan, last, trainer, change, error)
                  : way == IN_TRAINER_EVAL ? shrink_trainer_evaluation(plan, trainer, change, error)
                  : way == BY_ARGUMENTS    ? shrink_arguments(plan, command, options, change, error)
                                           : shrink_evaluation(command, change, error);
    if (!shrunk)
        return false;
    json_put_text(plan, "way", way_names[way]);
    json_object_set(plan, "seen", seen);
    if (!evaluating)
        json_object_set(plan, "loader", json_object_get(seen, "loaders"));
    if (json_object_get(seen, "size"))
        json_put_count(plan, "effective",
                       json_get_count(seen, "size") * json_get_count(seen, "count"));
    return true;
}

bool shrink_plan_replay(const json_t *plan, struct strings *command,
                        const struct run_options *options, char **change)
{
    struct shrunk shrunk;
    struct error ignored;
    return way_of(plan) == BY_ARGUMENTS
               ? shrink_command(command, options->batch_argument, options->accumulation_argument,
                                &shrunk, change, &ignored)
               : way_of(plan) == BY_EVAL_ARGUMENTS && shrink_evaluation(command, change, &ignored);
}

char *shrink_plan_variable(const json_t *plan)
{
    AUTO_BUF text = {0};
    const char *name;
    const json_t *value;
    json_object_foreach((json_t *)plan, name, value) {
        for (size_t i = 0; i < MAX(json_array_size(value), 1); i++) {
            const json_t *number = json_is_array(value) ? json_array_get(value, i) : value;
            if (json_is_integer(number))
                buf_printf(&text, "%s%s=%lld", text.length ? " " : "", name,
                           (long long)json_integer_value(number));
        }
    }
    return text_copy(buf_text(&text));
}
