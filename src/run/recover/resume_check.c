#include "run/recover/resume_check.h"

#include "base/text.h"
#include "base/units.h"
#include "run/process/environment.h"
#include "run/process/say.h"
#include "run/recover/saved_work.h"

/* A loader may take an empty step first, so that the optimizer has a state to load into. */
enum { STEPS_THAT_SHOW_TRAINING = 5 };
#define FIRST_LOOK_AT_NODES_SECONDS 5.0

struct resume_check resume_check_begin(struct supervisor *supervisor)
{
    struct resume_check check = {.supervisor = supervisor,
                                 .next_look_at_nodes = clock_steady() + FIRST_LOOK_AT_NODES_SECONDS,
                                 .interval = FIRST_LOOK_AT_NODES_SECONDS};
    const char *path = environment_get(&supervisor->environment, VARIABLE_CHECKPOINT);
    if (path)
        check.watch = open_watch_start(path);
    return check;
}

/* What the nodes' events say of one attempt, as an object, so that a child can hand it over. */
static json_t *read_outcome(const struct record *record, int64_t attempt)
{
    json_t *outcome = json_object();
    int64_t nodes = 0, nodes_not_opened = 0;
    vec_each(node, &record->nodes) {
        bool inner = node != record->nodes.items;
        nodes += inner && record_last(node->events, "attempt", attempt);
        size_t index;
        json_t *event;
        json_array_foreach(node->events, index, event) {
            if (json_get_count(event, "attempt") != attempt)
                continue;
            if (record_is_report(event, "resumed"))
                json_object_set(outcome, json_get_text(event, "reason") ? "refused" : "loaded",
                                event);
            if (!record_event_is(event, "checkpoint-read"))
                continue;
            if (json_is_true(json_object_get(event, "opened")))
                json_object_set_new(outcome, "opened", json_true());
            else
                nodes_not_opened += inner;
        }
    }
    json_put_count(outcome, "nodes", nodes);
    json_put_count(outcome, "nodes_not_opened", nodes_not_opened);
    return outcome;
}

/* Where the hook was handed something too, the arguments count only once it has declined. */
static void tell_if_taken(struct resume_check *check, const json_t *outcome, bool ended)
{
    struct supervisor *supervisor = check->supervisor;
    struct handover *handover = &supervisor->handover;
    const json_t *loaded = json_object_get(outcome, "loaded");
    const json_t *refused = json_object_get(outcome, "refused");
    /* A job may train several models in turn, and the saved work is of only one of them. */
    bool after_all = check->declined && loaded;
    if (after_all) {
        saved_work_accept(json_array_get(supervisor->trails, 0), check->declined);
        handover->to_hook = steal(check->declined);
    } else if (check->told) {
        return;
    }
    if (handover->to_hook && loaded) {
        const char *path = json_get_text(loaded, "path");
        int64_t step = json_get_count(loaded, "step");
        AUTO_FREE char *where = step >= 0 ? text_format(" at step %lld", (long long)step) : NULL;
        say(&supervisor->relay, "%sresumed from %s%s",
            after_all ? "a later training in the job " : "", path ? path : handover->to_hook,
            where ? where : "");
        check->told = handover->taken = true;
        return;
    }
    if (handover->to_hook && refused) {
        say(&supervisor->relay, "the job did not resume from %s: %s", handover->to_hook,
            json_get_text(refused, "reason"));
        saved_work_refuse(json_array_get(supervisor->trails, 0), handover->to_hook);
        check->declined = steal(handover->to_hook);
        check->told = !handover->in_arguments;
    }
    if (handover->in_arguments && (!handover->to_hook || ended) &&
        json_object_get(outcome, "opened")) {
        if (handover->to_hook)
            say(&supervisor->relay, "the job did not resume from %s", handover->to_hook);
        say(&supervisor->relay, "resuming from %s: the job has opened it", handover->in_arguments);
        check->told = handover->taken = true;
    }
}

static void record_answer(struct resume_check *check, bool opened)
{
    struct supervisor *supervisor = check->supervisor;
    json_t *event = journal_event(&supervisor->journal, "checkpoint-read");
    json_put_text(event, "path", environment_get(&supervisor->environment, VARIABLE_CHECKPOINT));
    json_object_set_new(event, "opened", json_boolean(opened));
    journal_add(&supervisor->journal, event);
    check->recorded = true;
}

static void read_nodes(void *context, int fd)
{
    const struct journal *journal = context;
    AUTO_RECORD record = {0};
    struct error ignored;
    if (!record_open(&record, journal->recorder.path, true, &ignored))
        return;
    json_auto_t *outcome = read_outcome(&record, journal->attempt);
    json_dumpfd(outcome, fd, JSON_COMPACT);
}

static void look_at_nodes(struct resume_check *check)
{
    struct supervisor *supervisor = check->supervisor;
    AUTO_BUF text = {0};
    struct errand errand = {read_nodes, &supervisor->journal, .seconds = SUPERVISOR_GLANCE_SECONDS};
    supervisor_run_errand(supervisor, errand, &text);
    json_auto_t *outcome = json_loads(buf_text(&text), 0, NULL);
    tell_if_taken(check, outcome, false);
    check->interval *= 1.5;
    check->next_look_at_nodes = clock_steady() + check->interval;
}

static void say_not_opened(struct resume_check *check, const char *what_it_did)
{
    say(&check->supervisor->relay,
        "the job %s without opening %s, so it did not resume from there; check that the arguments "
        "of --resume reach the script, and that the script uses them",
        what_it_did, check->supervisor->handover.in_arguments);
    check->warned = true;
}

void resume_check_tick(struct resume_check *check)
{
    struct supervisor *supervisor = check->supervisor;
    const struct handover *handover = &supervisor->handover;
    enum open_watch_answer answer = open_watch_look(&check->watch);
    if (answer == OPEN_WATCH_OPENED && !check->recorded)
        record_answer(check, true);
    if (!check->declined && (check->told || (!handover->to_hook && !handover->in_arguments)))
        return;
    AUTO_RECORD record = journal_as_record(&supervisor->journal);
    json_auto_t *outcome = read_outcome(&record, supervisor->journal.attempt);
    tell_if_taken(check, outcome, false);
    if (check->told)
        return;
    if (supervisor->sampler.reaches_other_machines) {
        if (supervisor->journal.recorder.open && !supervisor->stop_signal &&
            clock_steady() >= check->next_look_at_nodes)
            look_at_nodes(check);
    } else if (!handover->to_hook && !check->warned &&
               supervisor->workers.steps >= STEPS_THAT_SHOW_TRAINING &&
               open_watch_look(&check->watch) == OPEN_WATCH_NOT_OPENED) {
        say_not_opened(check, "is training");
    }
}

void resume_check_stop(struct resume_check *check)
{
    open_watch_look(&check->watch);
    enum open_watch_answer answer = open_watch_look(&check->watch);
    if (answer != OPEN_WATCH_UNKNOWN && !check->recorded)
        record_answer(check, answer == OPEN_WATCH_OPENED);
    open_watch_stop(&check->watch);
}

void resume_check_conclude(struct resume_check *check, const struct record *record,
                           const struct attempt *attempt)
{
    struct supervisor *supervisor = check->supervisor;
    struct handover *handover = &supervisor->handover;
    struct relay *relay = &supervisor->relay;
    json_auto_t *outcome = read_outcome(record, supervisor->journal.attempt);
    tell_if_taken(check, outcome, true);
    free(steal(check->declined));
    if (check->told || attempt->launch_error || (!handover->to_hook && !handover->in_arguments))
        return;
    const char *path = handover->to_hook ? handover->to_hook : handover->in_arguments;
    int64_t nodes = json_get_count(outcome, "nodes");
    bool trained = attempt->steps >= STEPS_THAT_SHOW_TRAINING;
    bool ran = trained || attempt->printed_progress || (!attempt->wait_status && !attempt->hung);
    bool watched = check->watch.answer == OPEN_WATCH_NOT_OPENED;
    if (!nodes && supervisor->sampler.reaches_other_machines) {
        say(relay,
            "could not check whether the job resumed from %s, since it runs on other machines; to "
            "check that, put a `rerail run` on each node",
            path);
    } else if (handover->to_hook) {
        say(relay,
            ran ? "the job did not resume from %s: rerail found no Transformers or Lightning "
                  "trainer to load it into"
                : "the job ended before it had resumed from %s",
            path);
    } else if (nodes ? json_get_count(outcome, "nodes_not_opened") < nodes : !watched) {
        say(relay, "could not check whether the job opened %s", path);
    } else if (!ran) {
        say(relay, "the job ended before it had opened %s", path);
    } else {
        handover->ignored = trained;
        if (!check->warned)
            say_not_opened(check, "ran");
    }
}
