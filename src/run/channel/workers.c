#include "run/channel/workers.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/units.h"
#include "run/channel/flight_query.h"
#include "run/channel/messages.h"
#include "run/channel/pace_log.h"
#include "run/channel/packet.h"
#include "run/channel/printed.h"

enum { WORKERS_MAX = 2048, PACKETS_A_TURN = 1024, RANK_ENDS_MAX = 64 };

bool workers_listen(struct workers *workers)
{
    workers->noted = json_object();
    workers->imports = json_object();
    workers->report_counts = json_object();
    workers->rank_ends = json_array();
    workers->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(workers->address, sizeof workers->address, "rerail-%d-%llx", getpid(),
                          (long long)(clock_wall() * 1e6));
    memcpy(address.sun_path + 1, workers->address, (size_t)length);
    if (bind(workers->listener, (struct sockaddr *)&address,
             offsetof(struct sockaddr_un, sun_path) + 1 + length) == 0 &&
        listen(workers->listener, SOMAXCONN) == 0)
        return true;
    file_close(&workers->listener);
    return false;
}

static void free_worker(struct worker *worker)
{
    file_close(&worker->fd);
    file_close(&worker->python.memory);
    file_close(&worker->dump_pipe);
    json_decref(worker->threads);
    json_decref(worker->pace);
    printed_close(worker);
}

void workers_begin_attempt(struct workers *workers)
{
    vec_each(worker, &workers->all)
        free_worker(worker);
    workers->all.count = 0;
    workers->steps = workers->all_steps = workers->pace_windows = 0;
    workers->any_hooked = workers->any_ended = workers->steps_dropped = false;
    buf_free(&workers->unwritten);
    workers->fresh_start = workers->flight_rounds = 0;
    json_object_clear(workers->imports);
    json_object_clear(workers->report_counts);
    json_array_clear(workers->rank_ends);
}

size_t workers_poll_count(const struct workers *workers)
{
    return 1 + workers->all.count;
}

void workers_prepare_poll(const struct workers *workers, struct pollfd *fds)
{
    *fds++ = (struct pollfd){workers->listener, POLLIN, 0};
    vec_each(worker, &workers->all)
        *fds++ = (struct pollfd){worker->fd, POLLIN, 0};
}

void workers_put_identity(json_t *object, const struct workers *workers,
                          const struct worker *worker)
{
    json_put_count(object, "pid", worker->pid);
    json_put_count(object, "rank", worker->rank);
    json_put_count(object, "local_rank", worker->local_rank);
    json_put_text(object, "host", workers->journal->host);
}

/* The connection closes as the process exits, and until its parent reaps it /proc shows how. */
static void note_end(struct workers *workers, const struct worker *worker)
{
    struct process process;
    bool listed = process_read(worker->pid, &process);
    bool known = listed && process.exiting && process.wait_status >= 0;
    bool failed = known && process.wait_status != 0;
    /* One that lives on has only closed its descriptors, and will write the rest itself. */
    if (failed || !listed)
        printed_keep_unwritten(workers, worker);
    if (!worker->hooked || (worker->forked && !failed))
        return;
    workers->any_ended = true;
    json_t *event = journal_event(workers->journal, "process-end");
    workers_put_identity(event, workers, worker);
    json_put_count(event, "steps", worker->steps);
    json_object_set_new(event, "split", pace_log_split(worker->pace, false));
    int status = known ? (int)process.wait_status : 0;
    if (known)
        json_put_count(event, WIFSIGNALED(status) ? "signal" : "status",
                       WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    bool is_rank =
        worker->steps > 0 || (!worker->forked && (worker->rank >= 0 || worker->local_rank >= 0));
    if (failed && is_rank && json_array_size(workers->rank_ends) < RANK_ENDS_MAX)
        json_array_append(workers->rank_ends, event);
    journal_add(workers->journal, event);
}

/* Returns false once the connection is over. */
static bool receive(struct workers *workers, struct worker *worker)
{
    enum packet_result result = PACKET_READ;
    for (int turn = 0; turn < PACKETS_A_TURN && result == PACKET_READ; turn++) {
        json_auto_t *message = NULL;
        AUTO_CLOSE int lent = -1;
        result = packet_receive(worker->fd, &message, &lent);
        if (message)
            messages_take(workers, worker, message, &lent);
    }
    return result != PACKET_OVER;
}

static void accept_all(struct workers *workers)
{
    for (int fd; (fd = accept4(workers->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        struct ucred peer;
        socklen_t size = sizeof peer;
        struct process process = {0};
        if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid() ||
            workers->all.count == WORKERS_MAX) {
            close(fd);
            continue;
        }
        process_read(peer.pid, &process);
        vec_push(&workers->all, (struct worker){.fd = fd,
                                                .pid = peer.pid,
                                                .parent = process.parent,
                                                .rank = -1,
                                                .local_rank = -1,
                                                .python.memory = -1,
                                                .dump_pipe = -1});
    }
    /* Out of descriptors, the listener would poll as ready for ever. */
    if (errno == EMFILE || errno == ENFILE)
        file_close(&workers->listener);
}

void workers_serve(struct workers *workers, const struct pollfd *fds)
{
    size_t kept = 0;
    bool rank_vanished = false;
    for (size_t i = 0; i < workers->all.count; i++) {
        struct worker *worker = &workers->all.items[i];
        if (!fds[1 + i].revents || receive(workers, worker)) {
            workers->all.items[kept++] = *worker;
        } else {
            rank_vanished |= worker->in_group && !worker->flight_is_final;
            note_end(workers, worker);
            free_worker(worker);
        }
    }
    workers->all.count = kept;
    if (rank_vanished || workers->rank_raised)
        flight_query_after_failure(workers);
    if (fds[0].revents)
        accept_all(workers);
}

struct worker *workers_find(const struct workers *workers, pid_t pid)
{
    vec_each(worker, &workers->all) {
        if (worker->pid == pid && worker->hooked)
            return worker;
    }
    return NULL;
}

void workers_free(struct workers *workers)
{
    workers_begin_attempt(workers);
    vec_free(&workers->all);
    file_close(&workers->listener);
    json_decref(steal(workers->noted));
    json_decref(steal(workers->imports));
    json_decref(steal(workers->report_counts));
    json_decref(steal(workers->rank_ends));
}
