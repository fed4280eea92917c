#include "run/snapshot.h"

#include "base/text.h"
#include "base/units.h"
#include "findings/losses.h"
#include "record/status_files.h"
#include "report/format.h"
#include "run/channel/stack_query.h"
#include "run/warnings.h"
#include "run/watch/pace.h"
#include "run/watch/rank_list.h"
#include "run/watch/step_rate.h"

/* The nodes of a job of any size look for a question some 50 times a second, all together. */
#define RANKS_A_LOOK 400.0
#define LOOK_SECONDS_MIN 1.0
#define LOOK_SECONDS_MAX 10.0
#define UNASKED_SECONDS 30.0
/* Where a job spans nodes, their paces are written and read this many times in its age. */
#define SHARES_IN_AGE 20.0
#define GATHER_SECONDS 5.0
#define JUDGE_SECONDS 0.1
#define READ_SECONDS 10.0
#define ANSWER_SECONDS 1.5
/* Before any step, a job that has been quiet for this long is shown with its stacks. */
#define SLOW_START_SECONDS 30.0

struct snapshot {
    struct question answered;
    /* Of this attempt. */
    int64_t attempt;
    struct step_rate rate;
    struct gpu_busy busy;
    int64_t progress, judged_windows;
    double progress_time, next_write, next_judging, next_gathering;
    json_t *warnings;
    size_t warnings_raised;
};

static double within(double value, double least, double most)
{
    return MIN(MAX(value, least), most);
}

static int64_t world_size(const struct supervisor *supervisor)
{
    return json_get_count(supervisor->workers.noted, "world_size");
}

static double look_seconds(const struct supervisor *supervisor)
{
    return within((double)world_size(supervisor) / RANKS_A_LOOK, LOOK_SECONDS_MIN,
                  LOOK_SECONDS_MAX);
}

/* Then the outer run judges the pace, since only it can see all the ranks. */
static bool is_one_of_several_nodes(const struct supervisor *supervisor)
{
    int64_t training = 0;
    vec_each(worker, &supervisor->workers.all)
        training += worker->steps > 0;
    return supervisor->joined && supervisor->journal.recorder.open &&
           training < world_size(supervisor);
}

static double quiet_seconds(const struct supervisor *supervisor, double now)
{
    return MAX(now - MAX(supervisor->watchdog.last_life, supervisor->snapshot->progress_time), 0);
}

static bool is_overdue(const struct supervisor *supervisor, double now)
{
    const struct step_rate *rate = &supervisor->snapshot->rate;
    return rate->count ? step_rate_is_overdue(rate, now)
                       : quiet_seconds(supervisor, now) > SLOW_START_SECONDS;
}

/* Stacks. */

static void read_stacks(void *workers, int fd)
{
    stack_query_read(workers, fd);
}

void snapshot_take_stacks(struct supervisor *supervisor)
{
    struct workers *workers = &supervisor->workers;
    VEC(int) memories = {0};
    vec_each(worker, &workers->all) {
        stack_query_ask(workers, worker);
        if (worker->python.memory >= 0)
            vec_push(&memories, worker->python.memory);
    }
    AUTO_BUF text = {0};
    struct errand errand = {read_stacks, workers, READ_SECONDS, memories.items, memories.count};
    enum errand_result result =
        memories.count ? supervisor_run_errand(supervisor, errand, &text) : ERRAND_DONE;
    stack_query_take_read(workers, result == ERRAND_HUNG ? NULL : &text);
    vec_free(&memories);
}

static bool all_answered(struct supervisor *supervisor)
{
    return stack_query_all_answered(&supervisor->workers);
}

void snapshot_wait_for_stacks(struct supervisor *supervisor)
{
    supervisor_wait(supervisor, ANSWER_SECONDS, all_answered);
}

/* What a snapshot holds. */

static json_t *memory_json(const struct supervisor *supervisor, int64_t bytes, int64_t limit,
                           const struct trend *trend)
{
    struct climb climb;
    bool climbs = trend_climbs(trend, &climb) && climb.seconds > 0;
    if (bytes <= 0)
        return json_null();
    return json_pack("{so sI so sf}", "host", json_text(supervisor->journal.host), "bytes",
                     (json_int_t)bytes, "limit_bytes", json_count(limit), "bytes_per_second",
                     climbs ? (double)(climb.to - climb.from) / climb.seconds : 0);
}

static void put_memory(json_t *node, const struct supervisor *supervisor)
{
    const struct sampler *sampler = &supervisor->sampler;
    int64_t limit = sampler->memory.cgroup_limit;
    json_object_set_new(node, "memory",
                        memory_json(supervisor, sampler->job_bytes,
                                    limit >= 0 ? limit : sampler->memory.total,
                                    &sampler->host_trend));
    int64_t used = 0, total = -1;
    struct gpu_view view = gpu_watch_view(&sampler->gpus);
    for (size_t i = 0; i < view.count; i++) {
        const struct gpu *card = view.items[i];
        if (card->free_bytes >= 0 && card->total_bytes - card->free_bytes > used &&
            gpu_watch_may_be_the_jobs(&sampler->gpus, i)) {
            used = card->total_bytes - card->free_bytes;
            total = card->total_bytes;
        }
    }
    json_object_set_new(node, "gpu_memory",
                        memory_json(supervisor, used, total, &sampler->gpu_trend));
}

static void put_progress(json_t *node, const struct supervisor *supervisor, double now)
{
    const struct step_rate *rate = &supervisor->snapshot->rate;
    json_object_set_new(node, "quiet_seconds", json_real(quiet_seconds(supervisor, now)));
    json_object_set_new(node, "overdue", json_boolean(is_overdue(supervisor, now)));
    if (rate->count) {
        json_put_count(node, "steps", rate->latest.steps);
        json_object_set_new(node, "since_step_seconds", json_real(now - rate->latest.time));
    }
    if (step_rate_seconds(rate) > 0)
        json_object_set_new(node, "step_seconds", json_real(step_rate_seconds(rate)));
    /* Jansson makes no number of a loss that is not finite. */
    struct figure loss = losses_latest(&supervisor->evidence).loss;
    json_object_set_new(node, "loss", loss.known ? json_real(loss.value) : NULL);
    json_object_set_new(node, "loss_curve", losses_curve(&supervisor->evidence));
}

/* The reasoner words the warnings, so it is asked only when there is a new one. */
static void put_events(json_t *node, struct supervisor *supervisor)
{
    struct snapshot *snapshot = supervisor->snapshot;
    json_t *saves = json_array();
    size_t index, raised = 0;
    json_t *event;
    json_array_foreach(supervisor->journal.events, index, event) {
        const char *kind = record_event_is(event, "report") ? json_get_text(event, "kind") : NULL;
        raised += json_is_true(json_object_get(event, "warning"));
        if (kind && text_starts(kind, "checkpoint"))
            json_array_append(saves, event);
    }
    json_object_set_new(node, "saves", saves);
    if (raised != snapshot->warnings_raised) {
        AUTO_VERDICT verdict = supervisor_interim_verdict(supervisor);
        json_auto_t *report = json_report_verdict(&verdict);
        json_decref(snapshot->warnings);
        snapshot->warnings = json_incref(json_object_get(report, "warnings"));
        snapshot->warnings_raised = raised;
    }
    json_object_set(node, "warnings", snapshot->warnings);
}

static json_t *begin_node(const struct supervisor *supervisor)
{
    const struct snapshot *snapshot = supervisor->snapshot;
    return json_pack("{sf sI so sb sI sI sf}", "time", clock_wall(), "attempt",
                     (json_int_t)snapshot->attempt, "host", json_text(supervisor->journal.host),
                     "lead", !supervisor->joined, "answers", (json_int_t)snapshot->answered.status,
                     "answers_stacks", (json_int_t)snapshot->answered.stacks, "look_seconds",
                     look_seconds(supervisor));
}

static void publish(struct supervisor *supervisor, struct question question)
{
    struct snapshot *snapshot = supervisor->snapshot;
    struct workers *workers = &supervisor->workers;
    bool asked = question.status != snapshot->answered.status;
    bool with_stacks = question.stacks != snapshot->answered.stacks ||
                       (asked && is_overdue(supervisor, clock_steady()));
    if (with_stacks || (asked && rank_list_needs_stacks(workers))) {
        snapshot_take_stacks(supervisor);
        snapshot_wait_for_stacks(supervisor);
    }
    snapshot->answered = question;

    double now = clock_steady();
    json_auto_t *node = begin_node(supervisor);
    put_progress(node, supervisor, now);
    put_memory(node, supervisor);
    put_events(node, supervisor);
    json_put_count(node, "world_size", world_size(supervisor));
    if (supervisor->options->checkpoints)
        json_put_text(node, "checkpoints", supervisor->options->checkpoints);
    json_object_set_new(node, "ranks", rank_list(workers, &supervisor->sampler.gpus, with_stacks));
    bool shares = is_one_of_several_nodes(supervisor);
    if (shares)
        json_object_set_new(node, "paces",
                            rank_list_paces(workers, &supervisor->sampler.gpus, &snapshot->busy));
    recorder_snapshot(&supervisor->journal.recorder, node, look_seconds(supervisor));
    double age = now - snapshot->rate.first_time;
    snapshot->next_write =
        now + (shares ? within(age / SHARES_IN_AGE, look_seconds(supervisor), UNASKED_SECONDS)
                      : UNASKED_SECONDS);
}

/* The pace. */

static json_t *find_troubles(const struct supervisor *supervisor, const json_t *ranks)
{
    json_t *straggler = pace_find_straggler(ranks);
    bool has_straggler = straggler || warnings_were_raised(supervisor, "straggler-loading");
    return json_pack("[o* o*]", straggler, pace_find_starving(ranks, has_straggler));
}

static void raise_all(struct supervisor *supervisor, const json_t *sightings)
{
    size_t index;
    json_t *sighting;
    json_array_foreach(sightings, index, sighting)
        warnings_raise(supervisor, json_incref(sighting));
}

static void judge_own_ranks(struct supervisor *supervisor, double now)
{
    struct snapshot *snapshot = supervisor->snapshot;
    if (now < snapshot->next_judging ||
        supervisor->workers.pace_windows == snapshot->judged_windows)
        return;
    snapshot->next_judging = now + JUDGE_SECONDS;
    snapshot->judged_windows = supervisor->workers.pace_windows;
    if (is_one_of_several_nodes(supervisor))
        return;
    json_auto_t *ranks =
        rank_list_paces(&supervisor->workers, &supervisor->sampler.gpus, &snapshot->busy);
    json_auto_t *found = find_troubles(supervisor, ranks);
    raise_all(supervisor, found);
}

/* In a child. Writes the number of "nodes", and what was "found" if they had every rank. */
static void gather(void *context, int fd)
{
    const struct supervisor *supervisor = context;
    const struct journal *journal = &supervisor->journal;
    json_auto_t *nodes = status_files_read_all(journal->recorder.path, journal->attempt);
    json_auto_t *ranks = json_array();
    int64_t size = 0;
    double look = LOOK_SECONDS_MIN;
    size_t index;
    const json_t *node;
    json_array_foreach(nodes, index, node) {
        if (json_array_extend(ranks, json_object_get(node, "paces")) == 0)
            size = MAX(size, json_get_count(node, "world_size"));
        look = MAX(look, json_get_number(node, "look_seconds"));
    }
    bool whole = size > 0 && (int64_t)json_array_size(ranks) == size;
    json_auto_t *result = json_pack("{sf so*}", "look_seconds", look, "found",
                                    whole ? find_troubles(supervisor, ranks) : NULL);
    json_dumpfd(result, fd, JSON_COMPACT);
}

static bool may_have_nodes(const struct supervisor *supervisor)
{
    bool found = supervisor->sampler.reaches_other_machines;
    vec_each(process, &supervisor->tree.members)
        found |= text_equal(process->name, "rerail");
    return found && !supervisor->joined && supervisor->journal.recorder.open &&
           !supervisor->workers.steps;
}

static void judge_nodes(struct supervisor *supervisor, double now)
{
    struct snapshot *snapshot = supervisor->snapshot;
    if (now < snapshot->next_gathering)
        return;
    double age = now - supervisor->sampler.started;
    snapshot->next_gathering = now + within(age / SHARES_IN_AGE, 1, 2 * UNASKED_SECONDS);
    if (!may_have_nodes(supervisor))
        return;
    AUTO_BUF text = {0};
    struct errand errand = {gather, supervisor, .seconds = GATHER_SECONDS};
    bool done = supervisor_run_errand(supervisor, errand, &text) == ERRAND_DONE;
    json_auto_t *result = done ? json_loads(buf_text(&text), 0, NULL) : NULL;
    /* A folder that does not answer would keep one more child each time. */
    double rest = done ? json_get_number(result, "look_seconds") : MAX(age, 2 * UNASKED_SECONDS);
    snapshot->next_gathering = MAX(snapshot->next_gathering, clock_steady() + rest);
    raise_all(supervisor, json_object_get(result, "found"));
}

/* The loop's side. */

static void follow_progress(struct supervisor *supervisor, double now)
{
    struct snapshot *snapshot = supervisor->snapshot;
    int64_t counted = supervisor->workers.steps;
    bool had_steps = snapshot->rate.count;
    step_rate_note(&snapshot->rate, counted ? counted : losses_latest(&supervisor->evidence).steps,
                   now);
    if (!had_steps && snapshot->rate.count)
        snapshot->next_write = now;
    gpu_busy_note(&snapshot->busy, &supervisor->sampler.gpus,
                  step_rate_is_on_time(&snapshot->rate, now));
    int64_t progress = progress_training(&supervisor->progress, &supervisor->workers);
    if (progress != snapshot->progress || snapshot->rate.latest.time == now)
        snapshot->progress_time = now;
    snapshot->progress = progress;
}

void snapshot_tick(struct supervisor *supervisor, double now)
{
    if (!supervisor->snapshot)
        supervisor->snapshot = mem_alloc(sizeof *supervisor->snapshot);
    struct snapshot *snapshot = supervisor->snapshot;
    if (snapshot->attempt != supervisor->journal.attempt) {
        json_decref(snapshot->warnings);
        *snapshot = (struct snapshot){snapshot->answered, .attempt = supervisor->journal.attempt};
    }
    follow_progress(supervisor, now);
    judge_own_ranks(supervisor, now);
    judge_nodes(supervisor, now);
    struct question question = supervisor->journal.recorder.question;
    bool asked = question.status != snapshot->answered.status ||
                 question.stacks != snapshot->answered.stacks;
    if (supervisor->tree.root && supervisor->journal.recorder.open &&
        (asked || now >= snapshot->next_write))
        publish(supervisor, question);
}

void snapshot_free(struct supervisor *supervisor)
{
    if (!supervisor->snapshot)
        return;
    /* So that nobody waits for this node to answer, while the run goes on without it. */
    json_auto_t *node = begin_node(supervisor);
    json_object_set_new(node, "ended", json_true());
    json_object_set(node, "warnings", supervisor->snapshot->warnings);
    recorder_snapshot(&supervisor->journal.recorder, node, 0);
    json_decref(supervisor->snapshot->warnings);
    free(steal(supervisor->snapshot));
}
