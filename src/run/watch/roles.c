#include "run/watch/roles.h"

#include <string.h>

#include "diagnose/stacks.h"

/* The loader waits for its workers in _get_data() and _try_get_data(). */
#define LOADER_FILE "utils/data/dataloader.py"
#define LOADER_WAIT "_get_data"

static const json_t *find_thread(const struct worker *worker, int64_t id)
{
    size_t index;
    const json_t *thread;
    json_array_foreach(worker->threads, index, thread) {
        if (json_get_count(thread, "id") == id)
            return thread;
    }
    return NULL;
}

const json_t *roles_working_thread(const struct worker *worker)
{
    const json_t *training = find_thread(worker, worker->training_thread);
    return training ? training : find_thread(worker, worker->main_thread);
}

static json_t *frames_of(const json_t *thread)
{
    return json_object_get(thread, "frames");
}

/* The file and the function are each given by a part. */
static bool is_in(const struct worker *worker, const char *file, const char *function)
{
    size_t index;
    const json_t *frame;
    json_array_foreach(frames_of(roles_working_thread(worker)), index, frame) {
        if (strstr(json_get_text(frame, "file"), file) &&
            strstr(json_get_text(frame, "function"), function))
            return true;
    }
    return false;
}

bool roles_is_launcher(const struct worker *worker)
{
    return is_in(worker, "/elastic/agent/", "") || is_in(worker, "/launcher/launch.py", "") ||
           is_in(worker, "/resource_tracker.py", "main");
}

bool roles_is_main(const struct workers *workers, const struct worker *worker)
{
    if (!worker->hooked || worker->steps > 0)
        return worker->hooked;
    /* Under srun a launcher has a task's number too. */
    if (roles_is_launcher(worker))
        return false;
    /* Loader workers and other children inherit their rank's variables. */
    const struct worker *parent = workers_find(workers, worker->parent);
    if (!parent || roles_is_launcher(parent))
        return true;
    if (worker->rank >= 0 || worker->local_rank >= 0)
        return worker->rank != parent->rank || worker->local_rank != parent->local_rank;
    return !worker->forked && !parent->steps && !is_in(worker, "_utils/worker.py", "");
}

bool roles_is_fetching(const struct worker *worker)
{
    return is_in(worker, "_utils/fetch.py", "");
}

bool roles_is_in_debugger(const struct worker *worker)
{
    return is_in(worker, "/bdb.py", "dispatch_") || is_in(worker, "/pdb.py", "interaction");
}

bool roles_waits_for_peers(const struct worker *worker)
{
    const json_t *frames = frames_of(roles_working_thread(worker));
    return stacks_waits_for_peers(json_array_get(frames, json_array_size(frames) - 1));
}

bool roles_waits_for_loader(const struct worker *worker)
{
    return is_in(worker, LOADER_FILE, LOADER_WAIT);
}

size_t roles_depth_outside_wait(const json_t *thread)
{
    size_t index, count = json_array_size(frames_of(thread)), depth = count;
    const json_t *frame;
    json_array_foreach(frames_of(thread), index, frame) {
        const char *function = json_get_text(frame, "function");
        if (depth == count && strstr(json_get_text(frame, "file"), LOADER_FILE) &&
            strstr(function, LOADER_WAIT))
            depth = index;
        /* A batch is arriving. */
        if (depth < count && (strstr(function, "recv") || strstr(function, "rebuild")))
            return count;
    }
    return depth;
}

bool roles_waits_for_threads(const struct worker *worker)
{
    return is_in(worker, "/threading.py", "join") || is_in(worker, "/threading.py", "_shutdown") ||
           is_in(worker, "/concurrent/futures/_base.py", "") ||
           is_in(worker, "/queue.py", "join") ||
           (is_in(worker, "/asyncio/base_events.py", "") && is_in(worker, "/selectors.py", "")) ||
           is_in(worker, "/multiprocessing/pool.py", "wait") ||
           is_in(worker, "/multiprocessing/pool.py", "next");
}

bool roles_waits_for_children(const struct worker *worker)
{
    return !roles_waits_for_loader(worker) &&
           (roles_waits_for_threads(worker) || is_in(worker, "/subprocess.py", "") ||
            is_in(worker, "/multiprocessing/connection.py", "") ||
            is_in(worker, "/multiprocessing/process.py", "join") ||
            is_in(worker, "/joblib/parallel.py", ""));
}

static size_t count_users_frames(const json_t *thread)
{
    size_t index, count = 0;
    const json_t *frame;
    json_array_foreach(frames_of(thread), index, frame)
        count += stacks_is_users(frame);
    return count;
}

/*
 * Where no step has shown which thread trains, and the main one only waits or is not the user's, it
 * is the one that is deepest in the user's code. A logger's stack is shallow.
 */
static const json_t *thread_to_show(const struct worker *worker)
{
    const json_t *shown = roles_working_thread(worker);
    const json_t *working = shown;
    if (find_thread(worker, worker->training_thread) ||
        (count_users_frames(shown) && !roles_waits_for_threads(worker)))
        return shown;
    size_t index, most = 0;
    const json_t *thread;
    json_array_foreach(worker->threads, index, thread) {
        if (thread != working && count_users_frames(thread) > most) {
            most = count_users_frames(thread);
            shown = thread;
        }
    }
    return shown;
}

json_t *roles_stacks(const struct workers *workers)
{
    json_t *stacks = json_array();
    vec_each(worker, &workers->all) {
        struct process process;
        bool is_main = roles_is_main(workers, worker);
        if ((!is_main && !roles_is_fetching(worker)) || !process_read(worker->pid, &process))
            continue;
        json_t *entry =
            json_pack("{si sI sb ss#}", "parent", worker->parent, "steps",
                      (json_int_t)worker->steps, "helper", !is_main, "state", &process.state, 1);
        workers_put_identity(entry, workers, worker);
        json_object_set(entry, "frames", frames_of(thread_to_show(worker)));
        json_array_append_new(stacks, entry);
    }
    return stacks;
}
