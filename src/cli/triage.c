#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/common.h"
#include "cli/job.h"
#include "log/folder.h"
#include "record/store.h"
#include "report/format.h"

/* A folder stands for its entries, each of them a job. */
static void list_jobs(char *const *operands, struct strings *jobs)
{
    for (; *operands; operands++) {
        AUTO_STRINGS entries = {0};
        if (store_is_run(*operands) || !file_list(*operands, &entries))
            strings_add(jobs, *operands);
        vec_each(entry, &entries) {
            if (folder_may_be_log(*entry))
                strings_add(jobs, *entry);
        }
    }
}

/* Slurm's NAME.err and NAME.out are one job. Takes the partner out of the list. */
static char *take_partner(struct strings *jobs, size_t index)
{
    const char *path = jobs->items[index];
    if (!text_ends(path, ".err") && !text_ends(path, ".out"))
        return NULL;
    AUTO_FREE char *wanted =
        text_format("%.*s%s", (int)strlen(path) - 3, path, text_ends(path, ".err") ? "out" : "err");
    for (size_t i = index + 1; i < jobs->count; i++) {
        if (text_equal(jobs->items[i], wanted))
            return steal(jobs->items[i]);
    }
    return NULL;
}

static void read_jobs(struct rules *rules, struct strings *jobs, struct triage *triage)
{
    struct meter meter = meter_start();
    meter.jobs = jobs->count;
    for (size_t i = 0; i < jobs->count; meter.jobs_done = ++i) {
        if (!jobs->items[i])
            continue;
        AUTO_FREE char *partner = take_partner(jobs, i);
        struct verdict verdict;
        struct error error;
        if (job_explain(rules, (char *[]){jobs->items[i], partner, NULL}, &meter, &verdict,
                        &error)) {
            triage_add(triage, jobs->items[i], verdict);
            continue;
        }
        meter_clear(&meter);
        command_fail("%s", error.message);
        strings_add(&triage->unreadable, error.message);
    }
    meter_clear(&meter);
    triage_finish(triage);
}

static int triage_jobs(const struct arguments *arguments)
{
    AUTO_STRINGS jobs = {0};
    list_jobs(arguments->operands, &jobs);
    AUTO_FREE char *store = store_folder(command_value(arguments, "dir"));
    struct error error;
    if (!arguments->operand_count && !store_list(store, &jobs, &error))
        return command_fail("%s", error.message);
    if (!jobs.count)
        return command_fail("%s; give logs, recorded runs, or folders of them",
                            arguments->operand_count ? "no job to triage"
                                                     : "no run has been recorded");
    AUTO_RULES rules = {0};
    if (!common_load_rules(arguments, &rules))
        return STATUS_TROUBLE;
    CLEANUP(triage_free) struct triage triage = {0};
    read_jobs(&rules, &jobs, &triage);

    AUTO_BUF out = {0};
    if (common_format_is(arguments, "json"))
        common_add_json(&out, json_report_triage(&triage));
    else if (common_format_is(arguments, "markdown"))
        markdown_report_triage(&out, &triage);
    else if (common_format_is(arguments, "html"))
        html_report_triage(&out, &triage);
    else
        text_report_triage(&out, &triage, command_colour(STDOUT_FILENO));
    return command_print(&out, triage.by_cause.count     ? STATUS_FOUND
                               : triage.unreadable.count ? STATUS_TROUBLE
                                                         : STATUS_FINE);
}

const struct command triage_command = {
    .name = "triage",
    .operands = "[PATH...]",
    .completion = COMPLETE_FILE,
    .summary = "Group many failed jobs by cause and by host",
    .description =
        "Finds out why each of many jobs failed, and counts the failures by cause and by host. "
        "This shows a host that keeps failing.\n\nEach file or recorded run is one job, and so is "
        "each entry of a folder. NAME.out and NAME.err count as one job. With no PATH, rerail "
        "reads all recorded runs. If a file cannot be read, rerail says so and reads the others.",
    .statuses = "0: no job failed.\n1: at least one job failed.\n2: no failure was found, but some "
                "files could not be read.",
    .flags =
        (const struct flag[]){FLAG_FORMAT("text json markdown html"), FLAG_RULES, FLAG_DIR, {0}},
    .examples =
        (const struct example[]){
            {"Read all recorded runs", "rerail triage"},
            {"Read the logs of Slurm jobs", "rerail triage logs/slurm-*.out"},
            {"Write a web page for your cluster's administrator",
             "rerail triage --format html logs > triage.html"},
            {0},
        },
    .usage_status = STATUS_TROUBLE,
    .run = triage_jobs,
};
