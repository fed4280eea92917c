#include "run/warning_watch.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "base/units.h"
#include "findings/losses.h"
#include "run/claims.h"
#include "run/process/say.h"
#include "run/recover/after_nan.h"
#include "run/warnings.h"

#define CHECK_SECONDS 0.1
#define NODES_SECONDS 2.0
#define SEARCH_SECONDS 5.0
#define PAUSE_SAMPLE_SECONDS 5.0

struct warning_watch *warning_watch_new(struct supervisor *supervisor)
{
    struct warning_watch *watch = mem_alloc(sizeof *watch);
    watch->supervisor = supervisor;
    watch->samples = supervisor->sampler.samples;
    watch->disks = disk_watch_new(&supervisor->sampler, supervisor->command.items,
                                  supervisor->options->checkpoints);
    return watch;
}

/* NaN and divergence. */

/* With a node's warning, all that we know is that it came before now. */
static double onset_of(const struct warning_watch *watch)
{
    return watch->nan_onset > 0 ? watch->nan_onset : clock_wall();
}

/* In a child. */
static void find_sound_checkpoint(void *context, int fd)
{
    const struct warning_watch *watch = context;
    const struct supervisor *supervisor = watch->supervisor;
    AUTO_RECORD record = journal_as_record(&supervisor->journal);
    saved_work_follow(json_array_get(supervisor->trails, 0), &record);
    after_nan_disown(supervisor->trails, onset_of(watch));
    AUTO_SAVED_WORK known = saved_work_newest(supervisor->trails, SAVED_RESUMABLE, NULL);
    AUTO_FREE char *path = steal(known.path);
    AUTO_STRINGS folders = {0};
    if (!path) {
        disk_watch_list_folders(&watch->disks, &folders);
        path = saved_work_guess(&folders, watch->disks.since);
    }
    if (path)
        dprintf(fd, "%s", path);
}

static void raise_of_numbers(struct warning_watch *watch, json_t *sighting)
{
    struct supervisor *supervisor = watch->supervisor;
    const char *what = json_get_text(sighting, "what");
    const struct rule *rule = what ? rules_event(supervisor->rules, what) : NULL;
    AUTO_BUF path = {0};
    struct errand errand = {find_sound_checkpoint, watch, .seconds = SEARCH_SECONDS};
    json_t *facts = json_object_get(sighting, "facts");
    if (rule && text_equal(rule->cause->id, "model.nan") &&
        !warnings_were_raised(supervisor, what) &&
        supervisor_run_errand(supervisor, errand, &path) == ERRAND_DONE && path.length) {
        json_put_text(facts, "checkpoint", path.data);
        json_put_text(facts, "checkpoint_path", path.data);
        json_object_set_new(sighting, "checked", json_true());
    }
    warnings_raise(supervisor, sighting);
}

/* Returns whether the hook has reported a NaN. It is asked at every turn, so that must be cheap. */
static bool check_hook(struct warning_watch *watch)
{
    /* Each is a kind of report, and an event of rules/warnings.yaml. */
    static const char *const kinds[] = {"weights-nan", "scaler-died"};
    const struct journal *journal = &watch->supervisor->journal;
    const json_t *counts = watch->supervisor->workers.report_counts;
    if (watch->took_report ||
        !(json_object_get(counts, kinds[0]) || json_object_get(counts, kinds[1])))
        return false;
    watch->took_report = true;
    for (size_t i = 0; i < json_array_size(journal->events); i++) {
        const json_t *report = json_array_get(journal->events, i);
        const char *kind = json_get_text(report, "kind");
        if (!record_event_is(report, "report") || text_index(kind, kinds, countof(kinds)) < 0)
            continue;
        /* No rank is named: a NaN reaches them all at once, and any may be the first to tell. */
        json_t *sighting = journal_sighting(journal, kind);
        json_object_update(json_object_get(sighting, "facts"), json_object_get(report, "facts"));
        if (watch->nan_onset <= 0)
            watch->nan_onset = json_get_number(report, "time");
        raise_of_numbers(watch, sighting);
        break;
    }
    return true;
}

static void say_once(struct supervisor *supervisor, bool *said, const char *name, const char *line)
{
    json_auto_t *event = journal_event(&supervisor->journal, "notice");
    if (!*said && claims_take(supervisor, name, event))
        say(&supervisor->relay, "%s", line);
    *said = true;
}

/* Work on the GPU is announced, and so is a check that was asked for and cannot be made. */
static void tell_of_weights_check(struct warning_watch *watch)
{
    struct supervisor *supervisor = watch->supervisor;
    if (json_object_get(supervisor->workers.report_counts, "weights-on-gpu"))
        say_once(supervisor, &watch->told_of_gpu, "weights-on-gpu",
                 "--stop-on model.nan checks the weights on the GPU after each step");
    const json_t *events = supervisor->journal.events;
    for (; watch->events_read < json_array_size(events); watch->events_read++) {
        const json_t *event = json_array_get(events, watch->events_read);
        if (record_event_is(event, "probe-dropped") &&
            text_equal(json_get_text(event, "probe"), "weights"))
            say_once(supervisor, &watch->told_of_drop, "weights-dropped",
                     "the hook cannot check this job's weights, so --stop-on model.nan can only "
                     "use the loss that the job prints");
    }
}

/* The outer run reads the same lines, and with no shared record both would speak. */
static bool reads_losses(const struct supervisor *supervisor)
{
    return !supervisor->joined || supervisor->journal.recorder.open ||
           supervisor->workers.bar_losses.count || supervisor->notifier.command ||
           warnings_may_stop(supervisor);
}

static void check_output(struct warning_watch *watch)
{
    const struct supervisor *supervisor = watch->supervisor;
    struct figure loss = losses_latest(&supervisor->evidence).loss;
    bool is_nan = loss.known && !isfinite(loss.value);
    if (!is_nan && !warnings_stopping(supervisor))
        watch->nan_onset = 0;
    else if (is_nan && watch->nan_onset <= 0)
        watch->nan_onset = clock_wall();
    for (enum losses_warning each = 0; reads_losses(supervisor) && each < LOSSES_WARNING_COUNT;
         each++)
        raise_of_numbers(watch, losses_sighting(&supervisor->evidence, each));
}

/* The last few lines can show what was too little to say while more might come. */
static void check_whole_output(struct warning_watch *watch)
{
    const struct supervisor *supervisor = watch->supervisor;
    vec_each(slot, &supervisor->evidence.findings.all) {
        const struct finding *finding = *slot;
        if (reads_losses(supervisor) && finding->lasting && !finding->restarted)
            raise_of_numbers(watch, json_pack("{ss so}", "what", finding->rule->event, "facts",
                                              json_deep_copy(finding->facts)));
    }
}

/* Memory and disks. */

static void check_memory(struct warning_watch *watch, bool ended)
{
    struct supervisor *supervisor = watch->supervisor;
    warnings_raise(supervisor, memory_watch_host_leak(&watch->memory, &supervisor->sampler, ended));
    warnings_raise(supervisor, memory_watch_gpu_leak(&watch->memory, &supervisor->sampler, ended));
}

static void take_sample(struct warning_watch *watch, double now)
{
    struct supervisor *supervisor = watch->supervisor;
    watch->samples = supervisor->sampler.samples;
    memory_watch_sample(&watch->memory, &supervisor->sampler, now);
    check_memory(watch, false);
    if (!warnings_were_raised(supervisor, "disk-fills-with-saves"))
        disk_watch_sample(&watch->disks, now);
}

/* Other nodes. They say their warnings themselves, but only we can end the whole job. */

static bool follows_nodes(const struct supervisor *supervisor)
{
    return !supervisor->joined && supervisor->journal.recorder.open &&
           (supervisor->notifier.command || warnings_may_stop(supervisor));
}

static void read_claims(const void *context, json_t *claims)
{
    const struct journal *journal = context;
    claims_read(journal->recorder.path, journal->attempt, claims);
}

static void take_claims(struct warning_watch *watch)
{
    json_auto_t *claims = lookout_collect(&watch->nodes);
    size_t index;
    const json_t *claim;
    json_array_foreach(claims, index, claim) {
        const char *name = json_get_text(claim, "name");
        if (!name || strings_contain(&watch->claims, name))
            continue;
        strings_add(&watch->claims, name);
        warnings_take_claim(watch->supervisor, claim);
    }
}

static void check_nodes(struct warning_watch *watch, bool due)
{
    struct supervisor *supervisor = watch->supervisor;
    take_claims(watch);
    if (due && follows_nodes(supervisor) && lookout_is_idle(&watch->nodes, &supervisor->tree))
        lookout_start(&watch->nodes, &supervisor->tree, read_claims, &supervisor->journal);
}

static void check_nodes_once_more(struct warning_watch *watch)
{
    struct supervisor *supervisor = watch->supervisor;
    double ended = clock_steady();
    while (follows_nodes(supervisor) && clock_steady() < ended + SUPERVISOR_RECORD_START_SECONDS &&
           (watch->nodes.began < ended || !lookout_is_idle(&watch->nodes, &supervisor->tree))) {
        check_nodes(watch, watch->nodes.began < ended);
        supervisor_pump(supervisor, 0.005);
    }
}

/* For `rerail explain`. A long run takes few samples, so it takes more during an unusual pause. */
static void note_pause(struct supervisor *supervisor, double now)
{
    struct sampler *sampler = &supervisor->sampler;
    const struct watchdog *watchdog = &supervisor->watchdog;
    sampler->quiet_seconds = now - watchdog->last_life;
    if (sampler->quiet_seconds > 2 * watchdog->longest_pause && !watchdog->reported)
        sampler->next_sample = MIN(sampler->next_sample, now + PAUSE_SAMPLE_SECONDS);
}

bool warning_watch_tick(struct warning_watch *watch, double now)
{
    struct supervisor *supervisor = watch->supervisor;
    note_pause(supervisor, now);
    if (watch->samples != supervisor->sampler.samples)
        take_sample(watch, now);
    if (!check_hook(watch) && now < watch->next_check)
        return false;
    watch->next_check = now + CHECK_SECONDS;
    check_output(watch);
    warnings_raise(supervisor, disk_watch_collect(&watch->disks, now));
    check_nodes(watch, now > MAX(watch->nodes.began, supervisor->sampler.started) + NODES_SECONDS);
    tell_of_weights_check(watch);
    return warnings_may_stop(supervisor) && warnings_stopping(supervisor);
}

void warning_watch_finish(struct warning_watch *watch, bool failed)
{
    struct supervisor *supervisor = watch->supervisor;
    check_hook(watch);
    tell_of_weights_check(watch);
    /* The verdict on a failure tells of these. */
    if (!failed) {
        check_whole_output(watch);
        check_memory(watch, true);
    }
    check_nodes_once_more(watch);
    if (text_equal(warnings_stopping(supervisor), "model.nan") && supervisor->options->checkpoints)
        after_nan_disown(supervisor->trails, onset_of(watch));
    memory_watch_free(&watch->memory);
    disk_watch_free(&watch->disks);
    lookout_free(&watch->nodes, &supervisor->tree);
    strings_free(&watch->claims);
    free(watch);
}
