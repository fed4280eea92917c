#include <unistd.h>

#include "base/text.h"
#include "cli/common.h"
#include "cli/job.h"
#include "record/store.h"
#include "report/format.h"

/* The recorded run that is meant, where there is no path or one word that is no file. */
static char *find_run(const struct arguments *arguments)
{
    const char *word = arguments->operands[0];
    if (arguments->operand_count > 1 ||
        (word && (text_equal(word, "-") || access(word, F_OK) == 0)))
        return NULL;
    AUTO_FREE char *store = store_folder(command_value(arguments, "dir"));
    return store_find(store, word);
}

static void report(struct buf *out, const struct arguments *arguments, struct verdict *verdict)
{
    bool why = command_value(arguments, "why");
    if (!why)
        verdict_forget_why(verdict);
    if (common_format_is(arguments, "json")) {
        json_t *json = json_report_verdict(verdict);
        if (why)
            json_object_set_new(json, "why", json_report_why(verdict));
        common_add_json(out, json);
    } else if (common_format_is(arguments, "markdown")) {
        markdown_report_verdict(out, verdict);
    } else if (common_format_is(arguments, "html")) {
        html_report_verdict(out, verdict);
    } else {
        text_report_verdict(out, verdict, command_colour(STDOUT_FILENO));
        if (why)
            text_report_why(out, verdict, command_colour(STDOUT_FILENO));
    }
}

static int explain(const struct arguments *arguments)
{
    AUTO_RULES rules = {0};
    if (!common_load_rules(arguments, &rules))
        return STATUS_TROUBLE;
    AUTO_FREE char *run = find_run(arguments);
    if (!run && !arguments->operand_count)
        return command_fail("no run has been recorded from this directory; give a log's path, or - "
                            "for standard input");
    AUTO_VERDICT verdict = {0};
    struct error error;
    struct meter meter = meter_start();
    bool explained = job_explain(&rules, run ? (char *[]){run, NULL} : arguments->operands, &meter,
                                 &verdict, &error);
    meter_clear(&meter);
    if (!explained)
        return command_fail("%s", error.message);

    AUTO_BUF out = {0};
    report(&out, arguments, &verdict);
    return command_print(&out, verdict.outcome == OUTCOME_FAILED ? STATUS_FOUND : STATUS_FINE);
}

const struct command explain_command = {
    .name = "explain",
    .operands = "[PATH...]",
    .completion = COMPLETE_FILE,
    .summary = "Find out why one job failed",
    .description = "Reads the logs of one job, and prints the root cause of its failure and the "
                   "fixes.\n\nPATH is a log file, a folder with a log for each rank, a folder of "
                   "PyTorch's flight-recorder dumps, or - for standard input. It can also be the "
                   "id, the name or the folder of a recorded run. With no PATH, rerail explains "
                   "the latest run that was started in this directory.",
    .statuses = "0: no failure was found.\n1: a failure was found.\n2: a log could not be read, or "
                "an option is wrong.",
    .flags = (const struct flag[]){FLAG_FORMAT("text json markdown html"),
                                   {.name = "why",
                                    .help = "Also list each problem found in the log, and why it "
                                            "was or was not chosen as the cause."},
                                   FLAG_RULES,
                                   FLAG_DIR,
                                   {0}},
    .examples =
        (const struct example[]){
            {"Read both files of a Slurm job", "rerail explain slurm-1234.out slurm-1234.err"},
            {"Read the log of a Kubernetes pod", "kubectl logs trainer-0 | rerail explain -"},
            {"Write a bug report about the latest run", "rerail explain --format markdown"},
            {0},
        },
    .usage_status = STATUS_TROUBLE,
    .run = explain,
};
