#include "run/stall.h"

#include "base/text.h"
#include "base/units.h"
#include "run/channel/flight_query.h"
#include "run/channel/stack_query.h"
#include "run/process/say.h"
#include "run/registration.h"
#include "run/snapshot.h"
#include "run/watch/roles.h"

#define DEFAULT_PATIENCE 600.0
#define DUMP_SECONDS 0.5
#define FLIGHT_SECONDS 3.0

static double patience(void)
{
    double seconds;
    const char *chosen = getenv("RERAIL_STALL_AFTER");
    return chosen && units_parse_duration(chosen, &seconds) && seconds > 0 ? seconds
                                                                           : DEFAULT_PATIENCE;
}

void stall_begin_attempt(struct supervisor *supervisor)
{
    double longest_pause = supervisor->watchdog.longest_pause;
    supervisor->watchdog =
        watchdog_start(supervisor->options->hang_timeout, patience(), clock_steady());
    supervisor->watchdog.longest_pause = longest_pause;
    progress_free(&supervisor->progress);
    progress_tick(&supervisor->progress, supervisor->rules, &supervisor->workers);
}

static void note_life(struct supervisor *supervisor)
{
    bool reported = supervisor->watchdog.reported;
    if (!watchdog_alive(&supervisor->watchdog, clock_steady()))
        return;
    journal_add(&supervisor->journal, journal_event(&supervisor->journal, "resumed"));
    if (reported)
        say(&supervisor->relay, "the job is making progress again");
}

static bool tick(struct supervisor *supervisor)
{
    return progress_tick(&supervisor->progress, supervisor->rules, &supervisor->workers);
}

/* Returns whether the job is at work. */
static bool look(struct supervisor *supervisor)
{
    snapshot_take_stacks(supervisor);
    job_tree_scan(&supervisor->tree);
    /* What has been written must be seen as output, or it would count as a file that grows. */
    if (!relay_is_held_up(&supervisor->relay))
        relay_drain(&supervisor->relay);
    relay_flush_sink(&supervisor->relay);
    return tick(supervisor) ||
           progress_look(&supervisor->progress, &supervisor->workers, &supervisor->tree);
}

static bool flights_are_in(struct supervisor *supervisor)
{
    return flight_query_all_answered(&supervisor->workers, FLIGHT_SECONDS);
}

static bool job_is_over(struct supervisor *supervisor)
{
    return !supervisor->tree.root;
}

static void note_stacks(struct supervisor *supervisor, bool ending)
{
    json_t *event = journal_event(&supervisor->journal, "stacks");
    json_object_set_new(event, "processes", roles_stacks(&supervisor->workers));
    json_object_set_new(event, "ended", json_boolean(ending));
    journal_add(&supervisor->journal, event);
}

static void report(struct supervisor *supervisor, double quiet, bool ending)
{
    note_stacks(supervisor, ending);
    json_t *event = journal_event(&supervisor->journal, "stall");
    json_object_set_new(event, "talking", json_boolean(supervisor->progress.talked));
    json_object_set_new(event, "restless", json_boolean(supervisor->progress.restless));
    json_object_set_new(event, "quiet_seconds", json_real(quiet));
    json_object_set_new(event, "ended", json_boolean(ending));
    journal_add(&supervisor->journal, event);

    AUTO_VERDICT verdict = supervisor_interim_verdict(supervisor);
    say(&supervisor->relay, "no progress for %s on %s; %s", units_duration(quiet).text,
        supervisor->journal.host, ending ? "ending the job as hung" : "the job is left running");
    AUTO_STRINGS lines = {0};
    vec_each(note, &verdict.notes)
        strings_split(&lines, *note, "\n");
    vec_each(line, &lines) {
        if (!ending || supervisor->joined)
            say(&supervisor->relay, "  %s", *line);
    }
    if (ending)
        return;
    /* Whoever is told may ask `rerail explain` at once. */
    supervisor_flush_record(supervisor, SUPERVISOR_RECORD_START_SECONDS);
    notifier_send(&supervisor->notifier, &verdict, "stall");
}

bool stall_check(struct supervisor *supervisor)
{
    struct watchdog *watchdog = &supervisor->watchdog;
    if (tick(supervisor))
        note_life(supervisor);
    if (relay_is_held_up(&supervisor->relay))
        watchdog_excuse(watchdog, clock_steady());
    double last_life = watchdog->last_life;
    enum watchdog_order order = watchdog_check(watchdog, clock_steady());
    if (order == WATCHDOG_REST)
        return false;
    if (look(supervisor) ||
        (order > WATCHDOG_LOOK && registration_nodes_are_watching(supervisor))) {
        note_life(supervisor);
        return false;
    }
    if (order == WATCHDOG_LOOK)
        return false;
    flight_query_ask_all(&supervisor->workers);
    snapshot_wait_for_stacks(supervisor);
    supervisor_wait(supervisor, FLIGHT_SECONDS, flights_are_in);
    /* All of that took time, in which the job may have stepped, ended or been suspended. */
    if (supervisor->workers.all_steps > supervisor->progress.steps || job_is_over(supervisor) ||
        watchdog->last_life > last_life)
        return false;
    if (order == WATCHDOG_END && stack_query_force_dumps(&supervisor->workers, &supervisor->tree)) {
        supervisor_wait(supervisor, DUMP_SECONDS, job_is_over);
        stack_query_take_dumps(&supervisor->workers);
    }
    if (order == WATCHDOG_NOTE)
        note_stacks(supervisor, false);
    else
        report(supervisor, clock_steady() - last_life, order == WATCHDOG_END);
    return order == WATCHDOG_END;
}
