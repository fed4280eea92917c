#include "diagnose/triage.h"

#include <string.h>

#include "base/text.h"

static void add_to_group(struct triage_groups *groups, const char *name, const char *path,
                         const struct verdict *verdict)
{
    struct triage_group *group = NULL;
    vec_each(known, groups) {
        if (text_equal(known->name, name))
            group = known;
    }
    if (!group) {
        vec_push(groups, (struct triage_group){.name = text_copy(name)});
        group = &groups->items[groups->count - 1];
    }
    const char *run_name = json_get_text(verdict->run, "name");
    strings_add(&group->paths, path);
    strings_add(&group->names, run_name ? run_name : "");
    if (!strings_contain(&group->causes, verdict->cause.id))
        strings_add(&group->causes, verdict->cause.id);
    group->machine_faults += verdict->blames_host;
}

const char *triage_label(const struct triage_job *job)
{
    const char *name = json_get_text(job->verdict.run, "name");
    return name ? name : job->path;
}

static void note_host(struct triage *triage, const char *host)
{
    if (host && *host && !strings_contain(&triage->hosts, host))
        strings_add(&triage->hosts, host);
}

void triage_add(struct triage *triage, const char *path, struct verdict verdict)
{
    verdict_forget_why(&verdict);
    vec_push(&triage->jobs, (struct triage_job){text_copy(path), verdict});
    triage->by_outcome[verdict.outcome]++;
    note_host(triage, *verdict.cause.origin.host ? verdict.cause.origin.host
                                                 : json_get_text(verdict.run, "host"));
    if (verdict.outcome != OUTCOME_FAILED)
        return;
    add_to_group(&triage->by_cause, verdict.cause.id, path, &verdict);
    if (verdict.cause.origin.host[0])
        add_to_group(&triage->by_host, verdict.cause.origin.host, path, &verdict);
}

static int compare_groups(const void *a, const void *b)
{
    const struct triage_group *first = a;
    const struct triage_group *second = b;
    if (first->paths.count != second->paths.count)
        return first->paths.count < second->paths.count ? 1 : -1;
    return strverscmp(first->name, second->name);
}

static void sort_groups(struct triage_groups *groups)
{
    if (groups->count)
        qsort(groups->items, groups->count, sizeof *groups->items, compare_groups);
}

void triage_finish(struct triage *triage)
{
    sort_groups(&triage->by_cause);
    sort_groups(&triage->by_host);
    size_t faults = 0;
    vec_each(host, &triage->by_host)
        faults += host->machine_faults;
    /* At least twice, and at least twice the mean of the others. One host alone shows nothing. */
    vec_each(host, &triage->by_host)
        host->suspect =
            triage->hosts.count > 1 && host->machine_faults >= 2 &&
            host->machine_faults * (triage->hosts.count - 1) >= 2 * (faults - host->machine_faults);
}

static void free_groups(struct triage_groups *groups)
{
    vec_each(group, groups) {
        free(group->name);
        strings_free(&group->paths);
        strings_free(&group->names);
        strings_free(&group->causes);
    }
    vec_free(groups);
}

void triage_free(struct triage *triage)
{
    vec_each(job, &triage->jobs) {
        free(job->path);
        verdict_free(&job->verdict);
    }
    vec_free(&triage->jobs);
    free_groups(&triage->by_cause);
    free_groups(&triage->by_host);
    strings_free(&triage->hosts);
    strings_free(&triage->unreadable);
}
