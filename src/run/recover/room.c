#include "run/recover/room.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include "base/arguments.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "run/process/say.h"

#define RELEASE_SECONDS 60.0
#define BLIND_WAIT_SECONDS 30.0
#define REMINDER_SECONDS 600.0
/* Memory that no process is shown to hold may be a dead process's, which only a reset frees. */
#define NO_HOLDER_SECONDS 1800.0

static bool told_to_stop(struct supervisor *supervisor)
{
    return supervisor->stop_signal;
}

bool room_wait(struct supervisor *supervisor, double seconds)
{
    supervisor_pump(supervisor, 0);
    return !supervisor_wait(supervisor, seconds, told_to_stop);
}

/* Soon at first, since most waits are short; a long one should cost the machine little. */
static bool pause_since(struct supervisor *supervisor, double began)
{
    return room_wait(supervisor, MIN(MAX((clock_steady() - began) / 10, 0.1), 5.0));
}

static bool port_is_taken(int64_t port)
{
    AUTO_CLOSE int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    return port > 0 && port <= UINT16_MAX &&
           bind(fd, (struct sockaddr *)&address, sizeof address) != 0 && errno == EADDRINUSE;
}

static int64_t job_port(const struct supervisor *supervisor, const struct verdict *verdict)
{
    int64_t port = rules_cause(supervisor->rules, verdict->cause.id)->remedy == REMEDY_WAIT_FOR_PORT
                       ? json_get_count(verdict->cause.facts, "port")
                       : -1;
    for (size_t i = 1; port < 0 && i < supervisor->command.count; i++) {
        struct argument argument;
        if (arguments_read(&supervisor->command, i, &argument) &&
            (arguments_is_named(&supervisor->command, &argument, "master_port") ||
             arguments_is_named(&supervisor->command, &argument, "main_process_port")))
            text_to_count(arguments_value(&supervisor->command, &argument), &port);
    }
    /* As a rank of a larger job, the port is held by the launcher above us. */
    if (port < 0 && !getenv("RANK"))
        text_to_count(getenv("MASTER_PORT"), &port);
    return port;
}

static bool old_process_holds_gpu(struct supervisor *supervisor)
{
    if (!supervisor_read_gpus(supervisor, SUPERVISOR_GLANCE_SECONDS))
        return false;
    struct gpu_view view = gpu_watch_view(&supervisor->sampler.gpus);
    for (size_t i = 0; i < view.count; i++) {
        for (int p = 0; p < view.items[i]->process_count; p++) {
            if (sampler_has_seen(&supervisor->sampler, (pid_t)view.items[i]->processes[p].pid))
                return true;
        }
    }
    return false;
}

bool room_wait_for_release(struct supervisor *supervisor, const struct verdict *verdict)
{
    int64_t port = job_port(supervisor, verdict);
    if (port_is_taken(port))
        say(&supervisor->relay, "waiting up to %s for port %lld to be free",
            units_duration(RELEASE_SECONDS).text, (long long)port);
    double began = clock_steady();
    while (clock_steady() < began + RELEASE_SECONDS &&
           (port_is_taken(port) || old_process_holds_gpu(supervisor))) {
        if (!pause_since(supervisor, began))
            return false;
    }
    return true;
}

/* The first card, of all or of only one, with less than `bytes` free; or -1. */
static int find_crowded(const struct gpu_view *view, int64_t only, int64_t bytes)
{
    for (size_t i = 0; i < view->count; i++) {
        if ((only < 0 || only == (int64_t)i) && view->items[i]->free_bytes >= 0 &&
            view->items[i]->free_bytes < bytes)
            return (int)i;
    }
    return -1;
}

/* Outlasts a cold driver and a passing error. False once the cards cannot be read, or on a stop. */
static bool read_patiently(struct supervisor *supervisor)
{
    while (!supervisor_read_gpus(supervisor, SUPERVISOR_GLANCE_SECONDS)) {
        if (supervisor->sampler.gpus.given_up || !room_wait(supervisor, 0.5))
            return false;
    }
    return true;
}

static double no_holder_seconds(void)
{
    const char *chosen = getenv("RERAIL_GPU_WAIT");
    double seconds;
    return chosen && units_parse_duration(chosen, &seconds) ? seconds : NO_HOLDER_SECONDS;
}

enum wait_result { WAIT_OVER, WAIT_GAVE_UP, WAIT_STOPPED };

/* A card with no process listed on it is as free as it will ever be, where lists can be seen. */
static enum wait_result wait_for_cards(struct supervisor *supervisor, int64_t only, int64_t bytes,
                                       int64_t neighbor)
{
    double began = clock_steady();
    double holder_seen = began;
    double next_reminder = 0;
    bool neighbor_seen = false;
    do {
        struct gpu_view view = gpu_watch_view(&supervisor->sampler.gpus);
        int crowded = find_crowded(&view, only, bytes);
        const struct gpu *gpu = crowded < 0 ? NULL : view.items[crowded];
        if (!gpu || (neighbor_seen && !gpu->process_count))
            return WAIT_OVER;
        neighbor_seen |= gpu_watch_lists(gpu, neighbor);
        if (gpu->process_count > 0)
            holder_seen = clock_steady();
        if (clock_steady() >= next_reminder) {
            AUTO_FREE char *holders = gpu_watch_holders(gpu);
            say(&supervisor->relay, "waiting for %s on GPU %d, which has %s free: %s",
                units_size(bytes).text, crowded, units_size(gpu->free_bytes).text, holders);
            next_reminder = clock_steady() + REMINDER_SECONDS;
        }
        if (gpu->process_count <= 0 && clock_steady() > holder_seen + no_holder_seconds()) {
            say(&supervisor->relay,
                "GPU %d has shown no process for %s and still has only %s free, so the wait ends; "
                "to wait longer, set RERAIL_GPU_WAIT",
                crowded, units_duration(no_holder_seconds()).text,
                units_size(gpu->free_bytes).text);
            return WAIT_GAVE_UP;
        }
        if (!pause_since(supervisor, began))
            return WAIT_STOPPED;
    } while (read_patiently(supervisor));
    if (!supervisor->stop_signal)
        say(&supervisor->relay, "the GPUs' free memory can no longer be read, so the wait ends");
    return supervisor->stop_signal ? WAIT_STOPPED : WAIT_OVER;
}

static bool can_see_memory(struct supervisor *supervisor)
{
    if (!read_patiently(supervisor))
        return false;
    struct gpu_view view = gpu_watch_view(&supervisor->sampler.gpus);
    return view.count && view.certain && view.items[0]->free_bytes >= 0;
}

bool room_wait_for_neighbor(struct supervisor *supervisor, const struct verdict *verdict)
{
    const json_t *facts = verdict->cause.facts;
    const char *host = verdict->cause.origin.host;
    int64_t neighbor = json_get_count(facts, "other_pid");
    int64_t needed = json_get_count(facts, "needed_bytes");
    bool here =
        !supervisor->sampler.reaches_other_machines || text_equal(host, supervisor->journal.host);
    if (here && needed > 0 && can_see_memory(supervisor))
        return wait_for_cards(supervisor, json_get_count(facts, "gpu"), needed, neighbor) !=
               WAIT_STOPPED;
    say(&supervisor->relay, "the GPU's memory cannot be watched from here, so rerail waits %s",
        units_duration(BLIND_WAIT_SECONDS).text);
    return room_wait(supervisor, BLIND_WAIT_SECONDS);
}

bool room_wait_for_memory(struct supervisor *supervisor, int64_t bytes)
{
    bool visible = can_see_memory(supervisor);
    if (supervisor->stop_signal)
        return false;
    if (!visible) {
        say(&supervisor->relay,
            "cannot read the GPUs' free memory, so the job starts without waiting");
        return true;
    }
    struct gpu_view view = gpu_watch_view(&supervisor->sampler.gpus);
    for (size_t i = 0; i < view.count; i++) {
        if (view.items[i]->total_bytes >= 0 && view.items[i]->total_bytes < bytes) {
            say(&supervisor->relay, "GPU %zu can never have %s free: it has %s in all", i,
                units_size(bytes).text, units_size(view.items[i]->total_bytes).text);
            return false;
        }
    }
    return wait_for_cards(supervisor, -1, bytes, -1) == WAIT_OVER;
}
