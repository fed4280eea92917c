#include "run/channel/messages.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/protocol.h"
#include "base/text.h"
#include "base/units.h"
#include "run/channel/flight_query.h"
#include "run/channel/imports.h"
#include "run/channel/pace_log.h"
#include "run/channel/packet.h"
#include "run/channel/printed.h"
#include "run/channel/stack_query.h"
#include "run/process/say.h"

enum { NOTED_MAX = 32, REPORT_KINDS_MAX = 32, REPORTS_OF_A_KIND_MAX = 128 };
/* Training that goes on this long after a process's end shows that the end was not the job's. */
#define OUTLIVED_SECONDS 5.0

struct message {
    struct workers *workers;
    struct worker *worker;
    json_t *fields;
    int *lent;
};

static void take_hello(const struct message *message)
{
    struct workers *workers = message->workers;
    struct worker *worker = message->worker;
    int64_t rank = json_get_count(message->fields, "rank");
    int64_t local_rank = json_get_count(message->fields, "local_rank");
    bool known = worker->hooked && rank == worker->rank && local_rank == worker->local_rank;
    if (!worker->hooked && workers->any_ended)
        worker->after_output = workers->journal->output_bytes;
    workers->any_hooked = worker->hooked = true;
    worker->rank = rank;
    worker->local_rank = local_rank;
    worker->forked = json_is_true(json_object_get(message->fields, "forked"));
    json_put_count(workers->noted, "world_size", json_get_count(message->fields, "world_size"));
    if (worker->forked || known)
        return;
    json_t *event = journal_event(workers->journal, "process");
    workers_put_identity(event, workers, worker);
    journal_add(workers->journal, event);
}

static void take_interpreter(const struct message *message)
{
    struct worker *worker = message->worker;
    message->workers->any_hooked = true;
    file_close(&worker->python.memory);
    worker->main_thread = json_get_count(message->fields, "main_thread");
    worker->python = (struct python_process){
        .minor = (int)json_get_count(message->fields, "minor"),
        .thread_state = (uint64_t)MAX(json_get_count(message->fields, "thread_state"), 0),
        .runtime = (uint64_t)json_get_count(message->fields, "runtime")};
    python_stacks_open(&worker->python, worker->pid);
    /* The hook starts a thread to answer only where a request is waiting. */
    stack_query_ask(message->workers, worker);
}

static void take_dump_pipe(const struct message *message)
{
    file_close(&message->worker->dump_pipe);
    message->worker->dump_pipe = *message->lent;
    message->worker->dump_signal = (int)json_get_count(message->fields, "signal");
    *message->lent = -1;
}

static void take_output_copy(const struct message *message)
{
    ino_t destination = (ino_t)MAX(json_get_count(message->fields, "destination"), 0);
    printed_open(message->worker, *message->lent,
                 relay_find_lane(message->workers->relay, destination));
}

/* A process that began after an error and now trains shows that the job outlived it. */
static void note_fresh_start(struct workers *workers, const struct worker *worker)
{
    if (worker->after_output <= workers->fresh_start)
        return;
    json_t *event = journal_event(workers->journal, "fresh-start");
    workers->fresh_start = worker->after_output;
    json_put_count(event, "offset", worker->after_output);
    journal_add(workers->journal, event);
}

static void take_steps(const struct message *message)
{
    struct workers *workers = message->workers;
    struct worker *worker = message->worker;
    int64_t steps = json_get_count(message->fields, "count");
    if (steps <= worker->steps || steps > INT64_MAX / 4096)
        return;
    if (!worker->steps)
        note_fresh_start(workers, worker);
    if (json_get_count(message->fields, "thread") > 0) {
        worker->training_thread = json_get_count(message->fields, "thread");
        worker->training_task = (pid_t)json_get_count(message->fields, "task");
    }
    workers->all_steps += steps - worker->steps;
    worker->steps = steps;
    workers->steps = MAX(workers->steps, steps);
    while (json_array_size(workers->rank_ends) &&
           clock_wall() - json_get_number(json_array_get(workers->rank_ends, 0), "time") >
               OUTLIVED_SECONDS)
        json_array_remove(workers->rank_ends, 0);
    if (clock_steady() - workers->unwritten_time > OUTLIVED_SECONDS)
        buf_free(&workers->unwritten);
}

static void take_pace(const struct message *message)
{
    message->workers->pace_windows += pace_log_take(&message->worker->pace, message->fields);
}

static void take_loss(const struct message *message)
{
    struct workers *workers = message->workers;
    bar_losses_take(&workers->bar_losses, workers->journal, json_get_text(message->fields, "text"));
}

static void take_package(const struct message *message)
{
    json_t *noted = message->workers->noted;
    const char *package = json_get_text(message->fields, "package");
    const char *version = json_get_text(message->fields, "version");
    if (!package || !version || json_object_size(noted) >= NOTED_MAX)
        return;
    AUTO_FREE char *name = text_format("version_%s", package);
    json_put_text(noted, name, version);
}

static void take_import(const struct message *message)
{
    imports_take(message->workers->imports, message->fields);
}

static void take_dropped(const struct message *message)
{
    struct journal *journal = message->workers->journal;
    const char *probe = json_get_text(message->fields, "probe");
    message->workers->steps_dropped |= text_equal(probe, "steps");
    json_t *event = journal_event(journal, "probe-dropped");
    json_put_count(event, "pid", message->worker->pid);
    json_put_text(event, "probe", probe);
    json_put_text(event, "error", json_get_text(message->fields, "error"));
    journal_add(journal, event);
}

static void take_report(const struct message *message)
{
    struct workers *workers = message->workers;
    const char *kind = json_get_text(message->fields, "kind");
    if (!kind || json_object_size(workers->report_counts) >= REPORT_KINDS_MAX)
        return;
    int64_t count = MAX(json_get_count(workers->report_counts, kind), 0);
    if (count == REPORTS_OF_A_KIND_MAX)
        return;
    json_put_count(workers->report_counts, kind, count + 1);
    json_t *event = journal_event(workers->journal, "report");
    workers_put_identity(event, workers, message->worker);
    json_object_del(message->fields, "protocol");
    json_object_del(message->fields, "message");
    json_object_update_missing(event, message->fields);
    journal_add(workers->journal, event);
}

static void take_stacks(const struct message *message)
{
    struct worker *worker = message->worker;
    if (!worker->request || json_get_count(message->fields, "answers") != worker->request)
        return;
    worker->request = 0;
    stack_query_take(worker, json_object_get(message->fields, "threads"));
}

static void take_group(const struct message *message)
{
    flight_query_note_group(message->workers, message->worker);
}

static void take_flight(const struct message *message)
{
    flight_query_take(message->workers, message->worker, message->fields, *message->lent);
}

static void take_sync(const struct message *message)
{
    struct relay *relay = message->workers->relay;
    struct worker *worker = message->worker;
    struct stat pipe;
    int lane = fstat(*message->lent, &pipe) == 0 && S_ISFIFO(pipe.st_mode)
                   ? relay_find_lane(relay, pipe.st_ino)
                   : -1;
    worker->sync.id = json_get_count(message->fields, "id");
    if (lane < 0 || relay->outlets[lane].kind != OUTLET_FILE) {
        packet_send(worker->fd, PROTOCOL_SYNC, "answers", worker->sync.id, -1);
        return;
    }
    relay_drain(relay);
    worker->sync.outlet = &relay->outlets[lane];
    worker->sync.until = relay->outlets[lane].accepted;
}

static void take_spill(const struct message *message)
{
    struct workers *workers = message->workers;
    AUTO_FREE char *news = spill_take(workers->spill, message->worker->pid, message->fields);
    if (!news)
        return;
    say(workers->relay, "%s", news);
    json_t *event = journal_event(workers->journal, "spill");
    json_put_text(event, "text", news);
    journal_add(workers->journal, event);
}

static const struct {
    const char *name;
    void (*take)(const struct message *message);
} table[] = {
    {PROTOCOL_STEPS, take_steps},         {PROTOCOL_PACE, take_pace},
    {PROTOCOL_HELLO, take_hello},         {PROTOCOL_INTERPRETER, take_interpreter},
    {PROTOCOL_DUMP_PIPE, take_dump_pipe}, {PROTOCOL_OUTPUT_COPY, take_output_copy},
    {PROTOCOL_PACKAGE, take_package},     {PROTOCOL_IMPORT, take_import},
    {PROTOCOL_REPORT, take_report},       {PROTOCOL_DROPPED, take_dropped},
    {PROTOCOL_STACKS, take_stacks},       {PROTOCOL_GROUP, take_group},
    {PROTOCOL_FLIGHT, take_flight},       {PROTOCOL_SYNC, take_sync},
    {PROTOCOL_SPILL_READY, take_spill},   {PROTOCOL_SPILL, take_spill},
    {PROTOCOL_SPILL_STEPS, take_spill},   {PROTOCOL_SPILL_REFUSED, take_spill},
    {PROTOCOL_SPILL_OFF, take_spill},     {PROTOCOL_LOSS, take_loss},
};

void messages_take(struct workers *workers, struct worker *worker, json_t *message, int *lent)
{
    const char *name = json_get_text(message, "message");
    for (size_t i = 0; i < countof(table); i++) {
        if (text_equal(name, table[i].name)) {
            table[i].take(&(struct message){workers, worker, message, lent});
            return;
        }
    }
}

void messages_answer_waiting(struct workers *workers)
{
    vec_each(worker, &workers->all) {
        const struct outlet *outlet = worker->sync.outlet;
        if (!outlet || outlet->done < worker->sync.until)
            continue;
        /* With no file the job's call fails, as it should once some of its output is lost. */
        packet_send(worker->fd, PROTOCOL_SYNC, "answers", worker->sync.id,
                    outlet->error ? -1 : outlet->fd);
        worker->sync.outlet = NULL;
    }
}
