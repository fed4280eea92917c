#include "run/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "log/scanner.h"
#include "probe/child.h"
#include "record/format.h"
#include "record/store.h"
#include "record/writer.h"

enum { PIPE_BYTES = 1 << 20, OUTPUT_BACKLOG_MAX = 4 << 20, BACKLOG_MAX = 8 << 20 };
#define STUCK_SECONDS 0.25

enum order_kind {
    ORDER_EVENT,
    ORDER_ATTEMPT,
    ORDER_OUTPUT,
    ORDER_SKIP,
    ORDER_PIN,
    ORDER_SNAPSHOT,
    ORDER_ANSWER
};

/* `length` bytes follow it. */
struct order {
    int64_t kind, length, first, second;
};

struct reply {
    int64_t answers;
    bool open;
    char path[PATH_MAX], stem[PATH_MAX];
    struct question question;
    struct error failure;
};

/* The recorder's own side. */

static void reply(struct writer *writer, int fd, int64_t answers)
{
    struct reply reply = {.answers = answers,
                          .open = writer->open,
                          .question = writer->question,
                          .failure = writer->failure};
    if (writer->open) {
        text_store(reply.path, sizeof reply.path, writer->path, strlen(writer->path));
        text_store(reply.stem, sizeof reply.stem, writer->output.stem, strlen(writer->output.stem));
    }
    writer->failure.message[0] = '\0';
    file_write_all(fd, &reply, sizeof reply);
}

static void obey(struct writer *writer, const struct order *order, const char *bytes)
{
    if (!writer->open)
        return;
    switch (order->kind) {
    case ORDER_EVENT:
        writer_event(writer, bytes, (size_t)order->length, order->first);
        break;
    case ORDER_ATTEMPT:
        output_begin_attempt(&writer->output, order->first);
        break;
    case ORDER_OUTPUT:
        writer_output(writer, bytes, (size_t)order->length);
        break;
    case ORDER_SKIP:
        output_skip(&writer->output, order->first, order->second);
        break;
    case ORDER_PIN:
        output_pin(&writer->output);
        break;
    case ORDER_SNAPSHOT:
        writer_snapshot(writer, bytes, (size_t)order->length, (double)order->first / 1000);
        break;
    default:
        /* So that an answer also shows that the file system works. */
        writer_heartbeat(writer);
    }
}

static void obey_all(struct writer *writer, struct buf *orders, int replies)
{
    size_t at = 0;
    for (struct order order; orders->length - at >= sizeof order;) {
        memcpy(&order, orders->data + at, sizeof order);
        if (orders->length - at - sizeof order < (size_t)order.length)
            break;
        obey(writer, &order, orders->data + at + sizeof order);
        at += sizeof order + (size_t)order.length;
        if (order.kind == ORDER_ANSWER || writer->failure.message[0])
            reply(writer, replies, order.kind == ORDER_ANSWER ? order.first : 0);
    }
    buf_drop_front(orders, at);
}

static _Noreturn void serve(struct recorder_place place, int fd, int replies)
{
    /* If the supervisor is killed, what it had sent is still wanted. */
    prctl(PR_SET_PDEATHSIG, 0);
    struct writer writer = {0};
    if (!place.run)
        writer_create(&writer, place.store);
    else if (store_is_run(place.run))
        writer_join(&writer, place.run, place.node);
    struct buf orders = {0};
    for (double next_heartbeat = 0;;) {
        if (clock_steady() >= next_heartbeat) {
            next_heartbeat = clock_steady() + RECORD_HEARTBEAT_SECONDS;
            writer_heartbeat(&writer);
        }
        if (writer_has_new_question(&writer))
            reply(&writer, replies, 0);
        double rest = writer.look_seconds > 0 ? MAX(writer.next_look - clock_steady(), 0)
                                              : RECORD_HEARTBEAT_SECONDS;
        if (poll(&(struct pollfd){fd, POLLIN, 0}, 1, (int)(rest * 1000) + 1) <= 0)
            continue;
        ssize_t got = read(fd, buf_reserve(&orders, PIPE_BYTES), PIPE_BYTES);
        if (got <= 0)
            _exit(0);
        buf_set_length(&orders, orders.length + (size_t)got);
        obey_all(&writer, &orders, replies);
    }
}

/* The supervisor's side. */

void recorder_start(struct recorder *recorder, struct recorder_place place)
{
    int ends[2] = {-1, -1};
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? child_fork_keeping(&recorder->replies, ends, 1) : -1;
    if (pid == 0)
        serve(place, ends[0], recorder->replies);
    file_close(&ends[0]);
    if (pid < 0) {
        error_from_errno(&recorder->failure, "cannot record this run");
        file_close(&ends[1]);
        return;
    }
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETPIPE_SZ, PIPE_BYTES);
    recorder->pid = pid;
    recorder->orders = ends[1];
    recorder->started = true;
}

static void stop(struct recorder *recorder)
{
    if (recorder->started) {
        file_close(&recorder->orders);
        file_close(&recorder->replies);
    }
    recorder->started = recorder->open = false;
    buf_free(&recorder->backlog);
    buf_free(&recorder->reply);
}

static void send_backlog(struct recorder *recorder)
{
    ssize_t sent = write(recorder->orders, recorder->backlog.data, recorder->backlog.length);
    if (sent > 0) {
        buf_drop_front(&recorder->backlog, (size_t)sent);
        recorder->last_heard = clock_steady();
    }
}

static void give(struct recorder *recorder, struct order order, const char *bytes)
{
    if (!recorder->started || (order.length && recorder->backlog.length > BACKLOG_MAX))
        return;
    bool was_empty = !recorder->backlog.length;
    buf_add(&recorder->backlog, &order, sizeof order);
    buf_add(&recorder->backlog, bytes ? bytes : "", (size_t)order.length);
    if (was_empty)
        send_backlog(recorder);
}

void recorder_event(struct recorder *recorder, const json_t *event, bool essential)
{
    AUTO_BUF line = {0};
    json_add_dump(&line, event, JSON_COMPACT);
    give(recorder, (struct order){ORDER_EVENT, (int64_t)line.length, .first = essential},
         line.data);
}

void recorder_begin_attempt(struct recorder *recorder, int64_t attempt)
{
    recorder->skipped_bytes = recorder->skipped_newlines = 0;
    give(recorder, (struct order){ORDER_ATTEMPT, .first = attempt}, NULL);
}

void recorder_output(struct recorder *recorder, const char *bytes, size_t length)
{
    if (recorder->backlog.length > OUTPUT_BACKLOG_MAX) {
        recorder->skipped_bytes += (int64_t)length;
        recorder->skipped_newlines += scanner_count_newlines(bytes, length);
        return;
    }
    if (recorder->skipped_bytes)
        give(recorder,
             (struct order){ORDER_SKIP, 0, recorder->skipped_bytes, recorder->skipped_newlines},
             NULL);
    recorder->skipped_bytes = recorder->skipped_newlines = 0;
    give(recorder, (struct order){ORDER_OUTPUT, .length = (int64_t)length}, bytes);
}

void recorder_pin(struct recorder *recorder)
{
    give(recorder, (struct order){.kind = ORDER_PIN}, NULL);
}

void recorder_snapshot(struct recorder *recorder, const json_t *snapshot, double look_seconds)
{
    /* Where the folder does not answer, the room in the backlog is for events. */
    if (recorder->backlog.length > OUTPUT_BACKLOG_MAX)
        return;
    AUTO_BUF line = {0};
    json_add_dump(&line, snapshot, JSON_COMPACT);
    give(recorder,
         (struct order){ORDER_SNAPSHOT, (int64_t)line.length,
                        .first = (int64_t)(look_seconds * 1000)},
         line.data);
}

void recorder_ask(struct recorder *recorder)
{
    give(recorder, (struct order){ORDER_ANSWER, .first = ++recorder->asked}, NULL);
}

bool recorder_has_answered(const struct recorder *recorder)
{
    return !recorder->started || recorder->answered == recorder->asked;
}

bool recorder_is_behind(const struct recorder *recorder)
{
    return recorder->backlog.length && clock_steady() - recorder->last_heard < STUCK_SECONDS;
}

void recorder_prepare_poll(const struct recorder *recorder, struct pollfd fds[RECORDER_POLL_FDS])
{
    fds[0] = (struct pollfd){recorder->backlog.length ? recorder->orders : -1, POLLOUT, 0};
    fds[1] = (struct pollfd){recorder->started ? recorder->replies : -1, POLLIN, 0};
}

static void take_reply(struct recorder *recorder, const struct reply *reply)
{
    recorder->answered = MAX(recorder->answered, reply->answers);
    recorder->last_heard = clock_steady();
    recorder->question = reply->question;
    if (!reply->open) {
        recorder->failure = reply->failure;
        stop(recorder);
    } else if (!recorder->open) {
        recorder->open = true;
        recorder->path = text_copy(reply->path);
        recorder->stem = text_copy(reply->stem);
    }
}

void recorder_serve(struct recorder *recorder, const struct pollfd fds[RECORDER_POLL_FDS])
{
    if (fds[0].revents)
        send_backlog(recorder);
    if (!fds[1].revents)
        return;
    struct buf *received = &recorder->reply;
    size_t missing = sizeof(struct reply) - received->length;
    ssize_t got = read(recorder->replies, buf_reserve(received, missing), missing);
    if (got <= 0) {
        error_set(&recorder->failure, "the process that records this run has died");
        stop(recorder);
        return;
    }
    buf_set_length(received, received->length + (size_t)got);
    if ((size_t)got < missing)
        return;
    struct reply reply;
    memcpy(&reply, received->data, sizeof reply);
    buf_set_length(received, 0);
    take_reply(recorder, &reply);
}

void recorder_free(struct recorder *recorder)
{
    stop(recorder);
    free(steal(recorder->path));
    free(steal(recorder->stem));
}
