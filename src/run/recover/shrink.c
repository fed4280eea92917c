#include "run/recover/shrink.h"

#include <string.h>

#include "base/text.h"
#include "run/recover/batch_arguments.h"

static void free_list(argument_list *list)
{
    vec_free(list);
}

static void set_value(struct strings *command, const struct argument *argument, const char *value,
                      struct buf *change)
{
    AUTO_FREE char *name = batch_arguments_name(command, argument);
    buf_printf(change, "%s%s%s %s -> %s", change->length ? ", " : "",
               argument->word < arguments_of_script(command) ? "the launcher's " : "", name,
               arguments_value(command, argument), value);
    arguments_set_value(command, argument, value);
}

static void set_half(struct strings *command, const struct argument *argument, int64_t size,
                     struct buf *change)
{
    AUTO_FREE char *half = text_format("%lld", (long long)size / 2);
    set_value(command, argument, half, change);
}

bool shrink_can_halve(const char *name, int64_t size, struct error *error)
{
    if (size < 2)
        return error_set(error, "%s is already %lld", name, (long long)size);
    return size % 2 == 0 ||
           error_set(
               error,
               "%s is %lld, which is odd, so halving it would change the effective batch size",
               name, (long long)size);
}

static bool halve_batches(struct strings *command, const struct training_batch *batch,
                          struct buf *change, struct error *error)
{
    for (size_t i = 0; i < batch->count; i++) {
        const char *value = arguments_value(command, &batch->arguments[i]);
        AUTO_FREE char *name = batch_arguments_name(command, &batch->arguments[i]);
        int64_t size;
        if (!text_to_count(value, &size))
            return error_set(error, "%s is '%s', which is not a whole number", name, value);
        if (!shrink_can_halve(name, size, error))
            return false;
        set_half(command, &batch->arguments[i], size, change);
    }
    return true;
}

/* A number, or fairseq's list of them for successive epochs: "4", "4,8" or "[4]". */
static char *doubled(const char *value)
{
    AUTO_BUF out = {0};
    if (value[strspn(value, "0123456789,[]")] || !strpbrk(value, "123456789") || strlen(value) > 15)
        return NULL;
    while (*value) {
        char *end;
        long long number = strtoll(value, &end, 10);
        if (end > value)
            buf_printf(&out, "%lld", 2 * number);
        else
            buf_add_char(&out, *end++);
        value = end;
    }
    return buf_steal(&out);
}

static bool double_accumulation(struct strings *command, const struct training_batch *batch,
                                const char *chosen, struct shrunk *shrunk, struct buf *change,
                                struct error *error)
{
    CLEANUP(free_list) argument_list given = {0};
    if (!batch_arguments_find_accumulation(command, chosen, &given, error))
        return false;
    vec_each(argument, &given) {
        AUTO_FREE char *name = batch_arguments_name(command, argument);
        AUTO_FREE char *twice = doubled(arguments_value(command, argument));
        if (!twice)
            return error_set(error, "%s is '%s', which cannot be doubled", name,
                             arguments_value(command, argument));
        /* Where the launcher and the script differ, which of them wins is not known. */
        int64_t value = MAX(text_count_or_unknown(twice), 0);
        shrunk->accumulation = argument == given.items || value == shrunk->accumulation ? value : 0;
        set_value(command, argument, twice, change);
    }
    if (given.count || (!chosen && batch->accumulation_follows))
        return true;
    if (chosen || !batch->implied_accumulation)
        return error_set(error,
                         "%s is not on the command line, so the effective batch cannot be kept; "
                         "pass it with its present value%s",
                         chosen ? chosen : "the accumulation",
                         chosen ? "" : ", or name it with --accumulation-arg");
    strings_add(command, batch->implied_accumulation);
    strings_add(command, "2");
    shrunk->accumulation = 2;
    buf_printf(change, ", %s 1 (its default) -> 2", batch->implied_accumulation);
    return true;
}

static bool can_be_reached(const struct strings *command, struct error *error)
{
    return !arguments_are_in_shell_string(command) ||
           error_set(error, "the arguments are inside a shell's -c string");
}

bool shrink_command(struct strings *command, const char *batch_name, const char *accumulation_name,
                    struct shrunk *shrunk, char **change, struct error *error)
{
    AUTO_STRINGS smaller = {0};
    AUTO_BUF description = {0};
    struct training_batch batch = {0};
    strings_add_all(&smaller, command->items);
    *shrunk = (struct shrunk){0};
    if (!can_be_reached(command, error) ||
        !batch_arguments_find_training(&smaller, batch_name, &batch, error) ||
        !halve_batches(&smaller, &batch, &description, error) ||
        !double_accumulation(&smaller, &batch, accumulation_name, shrunk, &description, error))
        return false;
    shrunk->batch = text_count_or_unknown(arguments_value(&smaller, &batch.arguments[0]));
    strings_free(command);
    strings_add_all(command, smaller.items);
    *change = buf_steal(&description);
    return true;
}

bool shrink_evaluation(struct strings *command, char **change, struct error *error)
{
    if (!can_be_reached(command, error))
        return false;
    CLEANUP(free_list) argument_list given = {0};
    batch_arguments_find_evaluation(command, &given);
    AUTO_BUF description = {0};
    vec_each(argument, &given) {
        int64_t size = text_count_or_unknown(arguments_value(command, argument));
        if (size > 1)
            set_half(command, argument, size, &description);
    }
    if (!description.length)
        return error_set(error, "memory ran out in evaluation, and %s",
                         given.count ? "the evaluation's batch is already 1"
                                     : "rerail cannot tell which argument sets the evaluation's "
                                       "batch size; make that smaller yourself");
    *change = buf_steal(&description);
    return true;
}
