#include "run/recover/batch_arguments.h"

#include <string.h>

#include "base/text.h"

#define SEPARATORS "+-_."

/* The surest come first. */
static const struct spelling {
    const char *batch;
    const char *implied_accumulation;
    bool per_device; /* the name itself says that it is what one device takes at once */
    bool fairseq;    /* elsewhere it means something else, such as the length of a generation */
} spellings[] = {
    {"per_device_train_batch_size", "--gradient_accumulation_steps", .per_device = true},
    {"per_gpu_train_batch_size", "--gradient_accumulation_steps", .per_device = true},
    {"train_micro_batch_size_per_gpu", .per_device = true},
    {"micro_batch_size_per_gpu", .per_device = true},
    {"micro_train_batch_size", .per_device = true},
    {"micro_batch_size", .per_device = true},
    {"per_device_batch_size", .per_device = true},
    {"per_gpu_batch_size", .per_device = true},
    {"batch_size_per_device", .per_device = true},
    {"batch_size_per_gpu", .per_device = true},
    {"device_batch_size", .per_device = true},
    {"max_tokens", "--update-freq", .per_device = true, .fairseq = true},
    {"max_sentences", "--update-freq", .per_device = true, .fairseq = true},
    {.batch = "train_batch_size"},
    {.batch = "batch_size"},
};

static const char *const accumulation_names[] = {"gradient_accumulation_steps",
                                                 "accumulate_grad_batches",
                                                 "update_freq",
                                                 "grad_accum_steps",
                                                 "accum_iter",
                                                 "accumulation_steps",
                                                 "grad_accum"};

/* What may stand before a dot. Any other word, such as "reward_model", may be another model's. */
static const char *const training_groups[] = {
    "train",  "training",   "trainer", "fit",       "data",         "dataset",   "datamodule",
    "loader", "dataloader", "model",   "optim",     "optimization", "optimizer", "solver",
    "init",   "args",       "params",  "hparams",   "config",       "cfg",       "ds",
    "kwargs", "arguments",  "run",     "experiment"};

/* Where these are given, a value that is not on the command line may be in the file. */
static const char *const file_names[] = {"config",     "c",           "config_file", "config_name",
                                         "config_dir", "config_path", "cfg"};

#define each_argument(argument, command, from)                                                     \
    for (size_t word_ = (from); word_ < (command)->count; word_++)                                 \
        if (arguments_read(command, word_, &(argument)) && (argument).has_value)

char *batch_arguments_name(const struct strings *command, const struct argument *argument)
{
    return text_copy_n(command->items[argument->word],
                       argument->name_start + argument->name_length);
}

static bool has_part(const struct strings *command, const struct argument *argument,
                     const char *const *parts, size_t count)
{
    AUTO_FREE char *name = batch_arguments_name(command, argument);
    return text_has_part(name, SEPARATORS, parts, count);
}

/* Such as "--data.val_loader.batch_size". */
static bool is_for_evaluation(const struct strings *command, const struct argument *argument)
{
    static const char *const marks[] = {"val",        "valid", "validation", "eval",
                                        "evaluation", "test",  "predict"};
    return has_part(command, argument, marks, countof(marks));
}

static bool is_in_training_group(const struct strings *command, const struct argument *argument)
{
    AUTO_FREE char *name = batch_arguments_name(command, argument);
    char *dot = strrchr(name, '.');
    *(dot ? dot : name) = '\0';
    AUTO_STRINGS parts = {0};
    strings_split(&parts, name, SEPARATORS);
    vec_each(part, &parts) {
        if (text_index(*part, training_groups, countof(training_groups)) < 0)
            return false;
    }
    return true;
}

static bool looks_like_batch(const struct strings *command, const struct argument *argument)
{
    static const char *const short_names[] = {"bs", "bsz", "mbs", "batchsize", "microbatch"};
    AUTO_FREE char *name = batch_arguments_name(command, argument);
    int64_t ignored;
    return text_to_count(arguments_value(command, argument), &ignored) &&
           (strstr(name, "batch_size") || strstr(name, "batch-size") || text_ends(name, "batch") ||
            has_part(command, argument, short_names, countof(short_names)));
}

/* The last one given wins, as in argparse. `partly` matches only the end of a dotted name. */
static bool find(const struct strings *command, const char *name, bool partly,
                 struct argument *found)
{
    bool any = false;
    struct argument each;
    each_argument(each, command, arguments_of_script(command))
    {
        if (partly
                ? arguments_ends_named(command, &each, name) && is_in_training_group(command, &each)
                : arguments_is_named(command, &each, name)) {
            *found = each;
            any = true;
        }
    }
    return any;
}

static bool has(const struct strings *command, const char *name)
{
    struct argument ignored;
    return find(command, name, true, &ignored);
}

static bool is_fairseq(const struct strings *command)
{
    vec_each(word, command) {
        if (text_starts(text_basename(*word), "fairseq") || strstr(*word, "fairseq_cli"))
            return true;
    }
    return has(command, "update_freq") ||
           ((has(command, "arch") || has(command, "a")) && has(command, "max_tokens"));
}

static bool may_name_accumulation(const char *word)
{
    static const char *const short_names[] = {"acc", "gas", "ga", "gradacc"};
    AUTO_FREE char *name = text_copy_n(word, strcspn(word, "="));
    return (*word == '-' || strchr(word, '=')) && !strstr(name, "eval") &&
           (strcasestr(name, "accum") ||
            text_has_part(name, SEPARATORS, short_names, countof(short_names)));
}

/* Whether the accumulation could be set somewhere that the command line does not show. */
static bool may_hide_accumulation(const struct strings *command)
{
    static const char *const files[] = {".json", ".yaml", ".yml", ".toml"};
    bool runs_python = false;
    for (size_t i = 0; i < command->count; i++) {
        const char *word = command->items[i];
        runs_python |=
            text_ends(word, ".py") || text_equal(word, "-m") || text_ends(word, "fairseq-train");
        if (text_ends(word, ".sh") || *word == '@' || may_name_accumulation(word))
            return true;
        /* Data files, and DeepSpeed's settings, which Trainer checks against its own. */
        const char *flag = *word == '-' || !i ? word : command->items[i - 1];
        bool harmless = i >= arguments_of_script(command) &&
                        (strstr(flag, "deepspeed") || strstr(flag, "train_file") ||
                         strstr(flag, "validation_file") || strstr(flag, "data_path"));
        for (size_t kind = 0; kind < countof(files) && !harmless; kind++) {
            if (text_ends(word, files[kind]))
                return true;
        }
    }
    for (size_t i = 0; i < countof(file_names); i++) {
        if (has(command, file_names[i]))
            return true;
    }
    return !runs_python;
}

static const char *implied_accumulation(const struct strings *command, const struct argument *batch,
                                        const struct spelling *spelling)
{
    const char *word = command->items[batch->word];
    if (*word != '-' || may_hide_accumulation(command))
        return NULL;
    if (text_starts(word, "--data.") && strings_contain(command, "fit"))
        return "--trainer.accumulate_grad_batches";
    if (is_fairseq(command))
        return "--update-freq";
    return spelling ? spelling->implied_accumulation : NULL;
}

/* Another argument that could as well be the batch, such as that of a second loader; or NULL. */
static char *find_rival(const struct strings *command, const struct argument *batch,
                        const struct spelling *spelling)
{
    static const char *const wholes[] = {"global", "total", "effective"};
    AUTO_FREE char *own = batch_arguments_name(command, batch);
    struct argument other;
    each_argument(other, command, arguments_of_script(command))
    {
        bool alike = spelling->per_device
                         ? arguments_ends_named(command, &other, spelling->batch) &&
                               is_in_training_group(command, &other)
                         : looks_like_batch(command, &other);
        if (alike && !arguments_is_named(command, &other, own) &&
            !is_for_evaluation(command, &other) &&
            !has_part(command, &other, wholes, countof(wholes)))
            return batch_arguments_name(command, &other);
    }
    return NULL;
}

static bool refuse_unknown_batch(const struct strings *command, struct error *error)
{
    struct argument each;
    each_argument(each, command, arguments_of_script(command))
    {
        AUTO_FREE char *name = batch_arguments_name(command, &each);
        if (looks_like_batch(command, &each) && !is_for_evaluation(command, &each))
            return error_set(
                error,
                "%s may not be the training batch size; name the right argument with --batch-arg",
                name);
    }
    return error_set(
        error, "the batch size is not on the command line, so it may be set in a file "
               "or in the code; pass it as an argument, or name its argument with --batch-arg");
}

bool batch_arguments_find_training(const struct strings *command, const char *name,
                                   struct training_batch *batch, struct error *error)
{
    struct argument *first = &batch->arguments[0];
    const struct spelling *spelling = NULL;
    if (name && !find(command, name, false, first))
        return error_set(error, "%s is not on the command line", name);
    for (size_t i = 0; i < countof(spellings) && !name && !spelling; i++) {
        if ((!spellings[i].fairseq || is_fairseq(command)) &&
            find(command, spellings[i].batch, true, first))
            spelling = &spellings[i];
    }
    if (!name && !spelling)
        return refuse_unknown_batch(command, error);
    AUTO_FREE char *own = batch_arguments_name(command, first);
    AUTO_FREE char *rival = spelling ? find_rival(command, first, spelling) : NULL;
    if (rival)
        return error_set(error,
                         "several arguments could be the training batch, such as %s and %s; choose "
                         "with --batch-arg",
                         own, rival);
    batch->count = 1;
    if (spelling && text_equal(spelling->batch, "max_tokens"))
        batch->count += find(command, "max_sentences", true, &batch->arguments[1]) ||
                        find(command, "batch_size", true, &batch->arguments[1]);
    batch->implied_accumulation = implied_accumulation(command, first, spelling);
    batch->accumulation_follows = arguments_ends_named(command, first, "micro_batch_size") &&
                                  has(command, "global_batch_size");
    return true;
}

static bool is_accumulation(const struct strings *command, const struct argument *argument)
{
    for (size_t i = 0; i < countof(accumulation_names); i++) {
        if (arguments_ends_named(command, argument, accumulation_names[i]))
            return is_in_training_group(command, argument);
    }
    return false;
}

bool batch_arguments_find_accumulation(const struct strings *command, const char *name,
                                       argument_list *found, struct error *error)
{
    size_t script = arguments_of_script(command);
    AUTO_FREE char *first = NULL;
    struct argument each;
    each_argument(each, command, 1)
    {
        bool launchers = each.word < script;
        if (name && !launchers ? !arguments_is_named(command, &each, name)
                               : !is_accumulation(command, &each))
            continue;
        AUTO_FREE char *own = batch_arguments_name(command, &each);
        if (first && !arguments_is_named(command, &each, first))
            return error_set(error,
                             "both %s and %s could be the accumulation; choose with "
                             "--accumulation-arg",
                             first, own);
        if (!first && !launchers)
            first = steal(own);
        vec_push(found, each);
    }
    return true;
}

void batch_arguments_find_evaluation(const struct strings *command, argument_list *found)
{
    struct argument each;
    each_argument(each, command, arguments_of_script(command))
    {
        bool in_tokens = arguments_ends_named(command, &each, "max_tokens_valid");
        /* Such as --eval_every_n_batch. */
        AUTO_FREE char *name = batch_arguments_name(command, &each);
        if (is_for_evaluation(command, &each) && !strstr(name, "every") &&
            (in_tokens || looks_like_batch(command, &each)))
            vec_push(found, each);
    }
}
