#include <assert.h>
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

struct job {
    char *paths[3]; /* borrowed, and NULL-terminated */
    struct verdict verdict;
    char *trouble; /* why there is no verdict, or NULL */
};

struct work {
    struct rules *rules;
    struct meter meter;
    VEC(struct job) jobs;
};

/* Slurm's NAME.err and NAME.out are one job. */
static void pair_files(const struct strings *paths, struct work *work)
{
    json_auto_t *awaited = json_object();
    vec_each(path, paths) {
        const json_t *partner = json_object_get(awaited, *path);
        if (partner) {
            assert(work->jobs.items); /* Only a job that was added awaits a partner. */
            work->jobs.items[json_integer_value(partner)].paths[1] = *path;
            json_object_del(awaited, *path);
            continue;
        }
        if (text_ends(*path, ".err") || text_ends(*path, ".out")) {
            AUTO_FREE char *other = text_format("%.*s%s", (int)strlen(*path) - 3, *path,
                                                text_ends(*path, ".err") ? "out" : "err");
            json_object_set_new_nocheck(awaited, other, json_integer((json_int_t)work->jobs.count));
        }
        vec_push(&work->jobs, (struct job){.paths = {*path}});
    }
}

static void read_job(void *context, size_t index, size_t worker)
{
    struct work *work = context;
    struct job *job = &work->jobs.items[index];
    struct error error;
    if (job_explain_on_one_core(rules_of_worker(work->rules, worker), job->paths, &work->meter,
                                &job->verdict, &error))
        verdict_forget_why(&job->verdict);
    else
        job->trouble = text_copy(error.message);
    meter_count_job(&work->meter);
}

static void read_jobs(struct rules *rules, const struct strings *paths, struct triage *triage)
{
    struct work work = {rules, .meter = meter_start()};
    pair_files(paths, &work);
    work.meter.jobs = work.jobs.count;
    /* Standard input may be given twice, and two threads must not share it. */
    size_t workers = strings_contain(paths, "-") ? 1 : parallel_workers();
    parallel_run(work.jobs.count, workers, read_job, &work);
    meter_clear(&work.meter);
    vec_each(job, &work.jobs) {
        if (job->trouble) {
            command_fail("%s", job->trouble);
            strings_adopt(&triage->unreadable, job->trouble);
        } else {
            triage_add(triage, job->paths[0], job->verdict);
        }
    }
    vec_free(&work.jobs);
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
