#include "run/recover/srun.h"

#include <unistd.h>

#include "base/text.h"

#define SCANCEL_SECONDS 10.0

/* The steps are those in which the attempt's inner runs are, so no other work is signalled. */
static void become_scancel(void *context, int fd)
{
    (void)fd;
    const struct journal *journal = context;
    AUTO_RECORD record = {0};
    struct error ignored;
    AUTO_STRINGS words = {0};
    strings_add_all(&words, (char *[]){"scancel", "--signal=TERM", NULL});
    record_open(&record, journal->recorder.path, true, &ignored);
    for (size_t i = 1; i < record.nodes.count; i++) {
        const json_t *events = record.nodes.items[i].events;
        const json_t *start = record_last(events, "start", 0);
        int64_t job = text_count_or_unknown(json_get_text(start, "slurm_job"));
        int64_t step = text_count_or_unknown(json_get_text(start, "slurm_step"));
        AUTO_FREE char *id = text_format("%lld.%lld", (long long)job, (long long)step);
        if (job >= 0 && step >= 0 && record_last(events, "attempt", journal->attempt) &&
            !record_last(events, "end", 0) && !strings_contain(&words, id))
            strings_add(&words, id);
    }
    if (words.count > 2)
        execvp(words.items[0], words.items);
    _exit(1);
}

static bool srun_has_ended(struct supervisor *supervisor)
{
    return !supervisor->tree.root;
}

void srun_pass_on_term(struct supervisor *supervisor)
{
    if (!supervisor->term_held)
        return;
    AUTO_BUF output = {0};
    struct errand errand = {become_scancel, &supervisor->journal, .seconds = SCANCEL_SECONDS};
    if (supervisor->journal.recorder.open &&
        supervisor_run_errand(supervisor, errand, &output) == ERRAND_DONE)
        supervisor_wait(supervisor, supervisor->options->grace, srun_has_ended);
    supervisor->term_held = false;
    if (supervisor->tree.root)
        kill(supervisor->tree.root, SIGTERM);
}
