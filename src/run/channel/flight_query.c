#include "run/channel/flight_query.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/protocol.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/flight_dump.h"
#include "run/channel/packet.h"

/* The first failure sets off those of the other ranks, which tell nothing new. */
enum { ROUNDS_MAX = 2 };

void flight_query_note_group(struct workers *workers, struct worker *worker)
{
    worker->in_group = true;
    worker->flight_is_final = false;
    workers->flight_rounds = 0;
    journal_add(workers->journal, journal_event(workers->journal, "group"));
}

void flight_query_ask_all(struct workers *workers)
{
    vec_each(worker, &workers->all) {
        if (!worker->in_group || worker->flight_is_final || worker->flight_asked)
            continue;
        worker->flight_asked = clock_wall();
        packet_send(worker->fd, PROTOCOL_FLIGHT, "id", ++workers->requests, -1);
    }
}

void flight_query_after_failure(struct workers *workers)
{
    workers->rank_raised = false;
    if (workers->flight_rounds < ROUNDS_MAX) {
        workers->flight_rounds++;
        flight_query_ask_all(workers);
    }
}

static json_t *summarize(int memory)
{
    struct stat status;
    /* Only a file in memory has seals, and to read one never waits. */
    if (fcntl(memory, F_GET_SEALS) < 0 || fstat(memory, &status) != 0 ||
        status.st_size > FLIGHT_DUMP_MAX)
        return NULL;
    AUTO_FREE char *bytes = mem_alloc((size_t)status.st_size + 1);
    ssize_t got = pread(memory, bytes, (size_t)status.st_size, 0);
    struct error ignored;
    return got > 0 ? flight_dump_summarize(bytes, (size_t)got, &ignored) : NULL;
}

void flight_query_take(struct workers *workers, struct worker *worker, const json_t *message,
                       int memory)
{
    const char *when = json_get_text(message, "when");
    bool asked = text_equal(when, "asked");
    double asked_at = worker->flight_asked;
    if (!worker->in_group || !when || (asked && !asked_at))
        return;
    worker->flight_asked = 0;
    worker->flight_seconds += json_get_number(message, "cpu_seconds");
    worker->flight_is_final = !asked;
    workers->rank_raised |= text_equal(when, "error");
    json_auto_t *summary = summarize(memory);
    if (!summary)
        return;
    json_t *event = journal_event(workers->journal, "collectives");
    /* So that an answer that comes after the job has resumed is seen to be out of date. */
    if (asked)
        json_object_set_new(event, "time", json_real(asked_at));
    workers_put_identity(event, workers, worker);
    json_put_text(event, "when", when);
    json_put_count(event, "world_size", json_get_count(message, "world_size"));
    json_object_set(event, "handling", json_object_get(message, "handling"));
    json_object_update(event, summary);
    journal_add(workers->journal, event);
}

bool flight_query_all_answered(const struct workers *workers, double seconds)
{
    vec_each(worker, &workers->all) {
        if (worker->flight_asked && clock_wall() - worker->flight_asked < seconds)
            return false;
    }
    return true;
}
