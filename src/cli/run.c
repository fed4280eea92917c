#include <string.h>
#include <unistd.h>

#include "base/arguments.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/common.h"
#include "record/stop_on.h"
#include "run/process/signals.h"
#include "run/run.h"

#define DEFAULT_GRACE 30.0
#define DEFAULT_RESCUE "rerail-rescue"

/* Each reader leaves the value alone where its flag is absent, and says what is wrong with it. */

static bool read_duration(const struct arguments *arguments, const char *name, double *seconds)
{
    const char *text = command_value(arguments, name);
    return !text || units_parse_duration(text, seconds) ||
           !command_fail("--%s needs a duration with a unit, such as 90s or 10m, not '%s'", name,
                         text);
}

static bool read_size(const struct arguments *arguments, const char *name, int64_t *bytes)
{
    const char *text = command_value(arguments, name);
    if (!text || (!*text && text_equal(name, "spill")))
        return true;
    /* "60" is surely a slip for "60G". */
    return (units_parse_size(text, bytes) && *bytes >= KIB) ||
           !command_fail("--%s needs a size with a unit, such as 60G, not '%s'", name, text);
}

static bool read_override(const char *text, const struct rules *rules, struct run_options *options)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return !command_fail("--retry needs CAUSE=ADVICE, such as model.nan=same, not '%s'", text);
    AUTO_FREE char *id = text_copy_n(text, (size_t)(equals - text));
    bool known = false;
    vec_each(cause, &rules->causes)
        known |= rules_ids_include(&(struct texts){(const char *[]){id}, 1}, (*cause)->id);
    if (!known)
        return !command_fail("--retry does not know the cause '%s'; did you mean '%s'?", id,
                             rules_nearest_id(rules, id));
    int retry = text_index(equals + 1, retry_names, RETRY_COUNT);
    if (retry < 0)
        return !command_fail("--retry has no advice '%s'; did you mean '%s'?", equals + 1,
                             text_nearest(equals + 1, retry_names, RETRY_COUNT));
    vec_push(&options->overrides, (struct retry_override){steal(id), retry});
    return true;
}

static bool read_stop_on(const char *id, const struct rules *rules, struct run_options *options)
{
    AUTO_BUF known = {0};
    vec_each(cause, &rules->causes) {
        if (!stop_on_rule(rules, (*cause)->id))
            continue;
        if (text_equal((*cause)->id, id)) {
            strings_add(&options->stop_on, id);
            return true;
        }
        buf_printf(&known, "%s%s", known.length ? ", " : "", (*cause)->id);
    }
    return !command_fail("--stop-on needs the id of a warning, not '%s'; they are %s", id,
                         buf_text(&known));
}

static bool read_values(const struct arguments *arguments, const struct rules *rules,
                        struct run_options *options)
{
    const char *restarts = command_value(arguments, "restarts");
    if (restarts && (!text_to_count(restarts, &options->restarts) || options->restarts > 100000))
        return !command_fail("--restarts needs a whole number up to 100000, not '%s'", restarts);
    vec_each(setting, &arguments->settings) {
        if (text_equal(setting->name, "retry") && !read_override(setting->value, rules, options))
            return false;
        if (text_equal(setting->name, "stop-on") && !read_stop_on(setting->value, rules, options))
            return false;
    }
    if (!read_duration(arguments, "hang-timeout", &options->hang_timeout) ||
        !read_duration(arguments, "grace", &options->grace) ||
        !read_size(arguments, "wait-for-memory", &options->wait_for_memory) ||
        !read_size(arguments, "spill", &options->spill_cap))
        return false;
    return !command_value(arguments, "hang-timeout") || options->hang_timeout > 0 ||
           !command_fail("--hang-timeout must be more than 0s");
}

/* Returns what is wrong with the options taken together, or NULL. */
static const char *find_conflict(const struct run_options *options)
{
    bool retries = options->restarts > 0 || (options->requeue && options->restarts < 0);
    AUTO_STRINGS command = {0};
    AUTO_STRINGS words = {0};
    struct error ignored;
    strings_add_all(&command, options->command);
    if (!command.count)
        return "run needs a command, as in: rerail run -- python train.py";
    if (options->resume && !options->checkpoints)
        return "--resume needs --checkpoints, which says where the checkpoints are";
    if (options->checkpoints && !options->resume)
        return "--checkpoints needs --resume, which says how to pass a checkpoint to the job";
    if (options->resume && !strstr(options->resume, "{}"))
        return "--resume needs {} where the checkpoint's path goes, as in '--ckpt_path {}'";
    if (options->resume && !arguments_split(options->resume, &words, &ignored))
        return "--resume has a quote that is never closed";
    if (options->resume && !retries && !options->continues)
        return "--resume needs --restarts, --requeue or --continue, since it does nothing alone";
    if (options->resume && arguments_are_in_shell_string(&command))
        return "--resume cannot reach the arguments inside a shell's -c string; pass them on with "
               "\"$@\"";
    if ((options->batch_argument || options->accumulation_argument) && !options->shrink)
        return "--batch-arg and --accumulation-arg need --shrink";
    if (options->shrink && options->restarts <= 0)
        return "--shrink needs --restarts, since it only acts on a restart";
    if (options->overrides.count && !retries && !options->exit_by_cause)
        return "--retry needs --restarts, --requeue or --exit-by-cause";
    if (options->requeue && !retries)
        return "--requeue contradicts --restarts 0";
    if (options->requeue && options->no_record)
        return "--requeue contradicts --no-record: rerail needs the record to continue the run in "
               "the next allocation";
    if (options->rescue && options->no_hook)
        return "--rescue contradicts --no-hook: rerail needs its hook inside the job to save a "
               "step";
    if (options->continues && options->no_hook)
        return "--continue contradicts --no-hook: rerail needs its hook inside the job to load a "
               "rescue";
    if (options->continues && options->no_record)
        return "--continue contradicts --no-record: rerail needs the records to find what earlier "
               "runs saved";
    if (options->wait_for_memory && options->no_gpu_watch)
        return "--wait-for-memory contradicts --no-gpu-watch";
    if (options->dir && options->no_record)
        return "--dir contradicts --no-record";
    if (options->dir && !*options->dir)
        return "--dir needs a folder";
    return NULL;
}

static int run(const struct arguments *arguments)
{
    AUTO_STRINGS given = {0};
    vec_each(setting, &arguments->settings)
        strings_adopt(&given, text_format("--%s", setting->name));
    const char *rescue = command_value(arguments, "rescue");
    struct run_options options = {
        .command = arguments->operands,
        .given = given.items,
        .name = command_value(arguments, "name"),
        .dir = command_value(arguments, "dir"),
        .notify = command_value(arguments, "notify"),
        .no_hook = command_value(arguments, "no-hook"),
        .no_record = command_value(arguments, "no-record"),
        .no_gpu_watch = command_value(arguments, "no-gpu-watch"),
        .colour = command_colour(STDERR_FILENO),
        .grace = DEFAULT_GRACE,
        .restarts = -1,
        .shrink = command_value(arguments, "shrink"),
        .requeue = command_value(arguments, "requeue"),
        .exit_by_cause = command_value(arguments, "exit-by-cause"),
        .batch_argument = command_value(arguments, "batch-arg"),
        .accumulation_argument = command_value(arguments, "accumulation-arg"),
        .checkpoints = command_value(arguments, "checkpoints"),
        .resume = command_value(arguments, "resume"),
        .rescue = rescue && !*rescue ? DEFAULT_RESCUE : rescue,
        .continues = command_value(arguments, "continue"),
        .spill = command_value(arguments, "spill"),
        .spill_cap = -1,
    };
    AUTO_RULES rules = {0};
    struct run_end end = {RUN_CANNOT_START, 0};
    if (common_load_rules(arguments, &rules) && read_values(arguments, &rules, &options)) {
        const char *conflict = find_conflict(&options);
        if (conflict)
            command_fail("%s", conflict);
        else
            end = run_job(&options, &rules);
    }
    vec_each(override, &options.overrides)
        free(override->cause);
    vec_free(&options.overrides);
    strings_free(&options.stop_on);
    return end.signal ? signals_die_of(end.signal) : end.status;
}

static const struct flag flags[] = {
    {.group = "Restarting after a failure",
     .name = "restarts",
     .value = "N",
     .help = "Restart the job up to N times. rerail restarts only where that can help, so not "
             "after a bug in the code."},
    {.name = "retry",
     .value = "CAUSE=ADVICE",
     .help = "Decide yourself how one cause is retried, as in model.nan=same. ADVICE is no, same, "
             "smaller, when-free, requeue or elsewhere. May be repeated."},
    {.name = "requeue",
     .help = "Ask Slurm to requeue the job when it needs a new allocation or another node."},
    {.name = "exit-by-cause",
     .help = "Exit with 93 when a retry cannot help, and write the verdict to the Kubernetes "
             "termination log."},

    {.group = "Keeping the work that is done",
     .name = "rescue",
     .value = "DIR",
     .help = "Save the last completed step when the job fails or is told to stop. It is saved in "
             "DIR, or by default in " DEFAULT_RESCUE ". Experimental on GPUs.",
     .value_optional = true},
    {.name = "continue",
     .help = "Resume from where an earlier run of this command stopped. rerail takes the newest "
             "checkpoint or rescue that is not damaged."},
    {.name = "checkpoints",
     .value = "GLOB",
     .help = "A pattern that matches the job's checkpoints. Put it in quotes, and use it with "
             "--resume."},
    {.name = "resume",
     .value = "ARGS",
     .help = "The arguments that make the job resume. rerail replaces {} with the newest "
             "checkpoint that is not damaged."},

    {.group = "Ending a job that has gone wrong",
     .name = "hang-timeout",
     .value = "DURATION",
     .help = "End the job if it makes no progress for this long, and show where it was stuck. "
             "Without this option, rerail only reports the stall."},
    {.name = "stop-on",
     .value = "CAUSE",
     .help = "End the job when rerail gives this warning, such as model.nan. The run then counts "
             "as failed with that cause. May be repeated."},
    {.name = "grace",
     .value = "DURATION",
     .help = "How long to wait between TERM and KILL when rerail ends a job. A rescue may take "
             "this long too. The default is 30s."},

    {.group = "When GPU memory is short",
     .name = "shrink",
     .help = "After an out-of-memory error, restart with half the batch size and twice the "
             "gradient accumulation. If the error came in evaluation, halve the evaluation batch. "
             "Use it with --restarts."},
    {.name = "batch-arg",
     .value = "NAME",
     .help = "The job's argument for its batch size, if --shrink does not find it."},
    {.name = "accumulation-arg",
     .value = "NAME",
     .help = "The job's argument for gradient accumulation, if --shrink does not find it."},
    {.name = "wait-for-memory",
     .value = "SIZE",
     .help = "Wait to start until each of the job's GPUs has this much free memory, such as 60G."},
    {.name = "spill",
     .value = "SIZE",
     .help = "Use up to SIZE of the host's memory when the GPU is full. Experimental: it has never "
             "been run on a real GPU.",
     .value_optional = true},

    {.group = "Records and notifications",
     .name = "name",
     .value = "NAME",
     .help = "Give the run a name, which status, explain and runs accept."},
    {.name = "notify",
     .value = "COMMAND",
     .help = "Run this shell command at each warning, stall and failure, and at the end. It gets "
             "the verdict as JSON on its standard input."},
    FLAG_DIR,
    {.name = "no-record", .help = "Do not record the run on disk."},

    {.group = "Other options",
     .name = "no-hook",
     .help = "Load nothing into the job's processes. rerail then cannot guard forked workers, "
             "count steps or show stacks."},
    {.name = "no-gpu-watch", .help = "Do not ask the GPU driver about memory or processes."},
    FLAG_RULES,
    {0},
};

const struct command run_command = {
    .name = "run",
    .operands = "-- COMMAND...",
    .completion = COMPLETE_COMMAND,
    .summary = "Run a job, explain it if it fails, and restart it if you ask",
    .description = "Runs a job and watches it. The job's input, output, signals and exit status "
                   "stay the same. If the job fails, rerail prints the cause and the fixes."
                   "\n\nWith no options, rerail records the run, warns of a NaN loss, a memory "
                   "leak or a stall, and prevents one kind of CUDA crash in DataLoader workers.",
    .statuses = "The same as the job's. If a signal killed the job, rerail ends with that signal "
                "too. rerail's own statuses are:"
                "\n93: a retry cannot help (only with --exit-by-cause)."
                "\n124: rerail ended the job, for --hang-timeout or --stop-on."
                "\n125: an option is wrong, or rerail could not start the job."
                "\n126: the job's command is not executable."
                "\n127: the job's command was not found.",
    .flags = flags,
    .examples =
        (const struct example[]){
            {"Run a job, and learn the cause if it fails", "rerail run -- python train.py"},
            {"A long job that should survive crashes and hangs",
             "rerail run --name a1 --restarts 3 --hang-timeout 8m --continue -- ./train.sh"},
            {"After you fix a bug, resume from the step that was saved",
             "rerail run --rescue --continue -- python train.py"},
            {"Restart from the job's own checkpoints",
             "rerail run --restarts 3 --checkpoints 'out/checkpoint-*' \\\n    --resume "
             "'--resume_from_checkpoint {}' -- python train.py"},
            {0},
        },
    .usage_status = RUN_CANNOT_START,
    .run = run,
};
