#include "run/watch/progress.h"

#include "base/text.h"
#include "base/units.h"
#include "run/channel/printed.h"
#include "run/watch/roles.h"

enum {
    LINES_A_TICK = 200,
    MOVES_OF_LAST_8 = 4,
    /* A second's worth. Loggers and trackers stay well below each of these. */
    BULK_BYTES = 1 << 20,
    STEADY_WRITTEN_BYTES = 16 * 1024,
    PAGE_FAULTS = 200,
    /* Output is written once by the job, and read and written again by the likes of tee. */
    OUTPUT_COPIES = 5,
    /* A wait that only times out wakes once, and again for the interpreter's lock. */
    WAKEUPS_A_TIMEOUT = 3,
};
#define BUSY_SHARE 0.1
#define PLAINLY_BUSY_SHARE 0.25
/* The kernel counts CPU time in hundredths, so less than this may be one short wake-up. */
#define BUSY_SECONDS_LEAST 0.025

void progress_take_output(struct progress *progress, struct rules *rules, const char *bytes,
                          size_t length)
{
    progress->relayed += (int64_t)length;
    output_news_take(&progress->news, rules, bytes, length, &progress->lines_left);
}

static struct watched *find_watched(const struct progress *progress, pid_t pid)
{
    vec_each(watched, &progress->watched) {
        if (watched->pid == pid)
            return watched;
    }
    return NULL;
}

static struct said said_so_far(const struct progress *progress)
{
    const struct output_news *news = &progress->news;
    return (struct said){progress->relayed, news->bytes, news->new_lines, news->advances};
}

static void note_life(struct progress *progress)
{
    vec_each(watched, &progress->watched)
        watched->last_life = watched->last_look;
    progress->at_last_life = said_so_far(progress);
    progress->life_time = clock_steady();
    progress->talked = progress->restless = false;
}

static void take_printed(struct progress *progress, struct rules *rules, struct workers *workers,
                         size_t lines)
{
    progress->lines_left = lines;
    vec_each(worker, &workers->all) {
        AUTO_BUF text = {0};
        size_t lines_left = lines;
        printed_take_new(worker, &text);
        uint64_t figures =
            output_news_take(&progress->news, rules, text.data, text.length, &lines_left);
        struct watched *watched = find_watched(progress, worker->pid);
        if (watched && figures && figures != watched->figures) {
            watched->advanced |= watched->figures != 0;
            watched->figures = figures;
        }
    }
}

void progress_take_printed(struct progress *progress, struct rules *rules, struct workers *workers)
{
    take_printed(progress, rules, workers, LINES_A_TICK);
}

bool progress_tick(struct progress *progress, struct rules *rules, struct workers *workers)
{
    bool stepped = workers->all_steps > progress->steps;
    progress->steps = workers->all_steps;
    /* While there are steps, the output need not be read. */
    take_printed(progress, rules, workers, stepped ? 0 : LINES_A_TICK);
    if (stepped) {
        progress->watched.count = 0;
        note_life(progress);
    }
    return stepped;
}

int64_t progress_training(const struct progress *progress, const struct workers *workers)
{
    return workers->all_steps ? workers->all_steps : progress->news.advances;
}

/* One process at one look. */
struct look {
    const struct process *process;
    const struct worker *worker; /* NULL without the hook */
    const struct watched *before;
    struct watched now;
    double seconds, quiet_seconds; /* since the last look, and since the job was last alive */
    bool works;                    /* the job's progress is this process's, for now */
    bool under_python;             /* it descends from a Python that is no launcher */
    bool polled;                   /* a process that works, above it, keeps sleeping and looking */
};

static bool only_passes_text_on(const struct process *process)
{
    static const char *const filters[] = {"tee",  "cat",  "ts",   "sed", "awk",
                                          "gawk", "mawk", "grep", "tail"};
    return text_index(process->name, filters, countof(filters)) >= 0;
}

static bool is_awaited_by(const struct look *parent, const struct look *child)
{
    if (!parent->works || !parent->worker)
        return parent->works;
    if (roles_waits_for_loader(parent->worker))
        return child->worker && roles_is_fetching(child->worker);
    return roles_waits_for_children(parent->worker) || parent->now.last_look.wait == WAIT_CHILD;
}

/* Such a thread may wake, or spin, for ever and get nowhere. */
static bool waits_for_others(const struct look *look)
{
    return look->worker &&
           (roles_waits_for_peers(look->worker) || roles_waits_for_loader(look->worker));
}

/* It sleeps and looks, perhaps at a child or a thread that does the work. */
static bool polls(const struct look *look)
{
    const struct activity *now = &look->now.last_look;
    return look->works && now->wait == WAIT_SLEEP && now->wakeups > look->now.last_life.wakeups &&
           !waits_for_others(look);
}

/* While some process trains, only the ranks work. Before that, and with no PyTorch, all do. */
static bool works(const struct workers *workers, bool training, const struct look *parent,
                  const struct look *look)
{
    const struct worker *worker = look->worker;
    if (worker ? roles_is_launcher(worker) : only_passes_text_on(look->process))
        return false;
    if (parent && is_awaited_by(parent, look))
        return true;
    if (!training)
        return worker || !look->under_python || look->polled;
    return worker && (worker->steps || ((worker->rank >= 0 || worker->local_rank >= 0) &&
                                        roles_is_main(workers, worker)));
}

static uint64_t hash_frames(uint64_t hash, const json_t *thread)
{
    size_t index;
    const json_t *frame;
    size_t depth = roles_depth_outside_wait(thread);
    json_array_foreach(json_object_get(thread, "frames"), index, frame) {
        if (index < depth)
            hash = text_hash(hash + (uint64_t)json_get_count(frame, "line"),
                             json_get_text(frame, "file"));
    }
    return hash;
}

static int64_t working_thread_id(const struct look *look)
{
    return look->now.task == look->now.pid ? look->worker->main_thread
                                           : look->worker->training_thread;
}

static bool measure(struct look *look)
{
    struct watched *now = &look->now;
    const struct worker *worker = look->worker;
    now->task = worker && worker->training_task ? worker->training_task : now->pid;
    if (!activity_read(now->pid, now->task, &now->last_look) &&
        !activity_read(now->pid, now->task = now->pid, &now->last_look))
        return false;
    /* What the hook did at our request is not the job's work. */
    now->last_look.process_seconds -= worker ? worker->flight_seconds : 0;
    if (look->before && look->before->task != now->task)
        look->before = NULL;
    if (!look->before)
        now->last_life = now->last_look;
    now->advanced = false;
    if (!worker)
        return true;
    now->prints = printed_count(worker, working_thread_id(look));
    now->place = hash_frames(0, roles_working_thread(worker));
    uint64_t all_places = 0;
    size_t index;
    const json_t *thread;
    json_array_foreach(worker->threads, index, thread)
        all_places += hash_frames(1, thread);
    now->moves = (uint8_t)(now->moves << 1 | (all_places != now->all_places));
    now->all_places = all_places;
    return true;
}

#define RISE(look, member) ((look)->now.last_look.member - (look)->before->last_look.member)

/* On an overloaded machine, the time in which it could not get a CPU is not held against it. */
/* Time spent waiting for a CPU is not held against a process. */
static bool is_busy(const struct look *look, double cpu_seconds, double share)
{
    double could_run = look->seconds - MAX(RISE(look, queued_seconds), 0);
    return cpu_seconds >= MAX(BUSY_SECONDS_LEAST, share * could_run);
}

static bool ran(const struct look *look)
{
    return !waits_for_others(look) && (RISE(look, wakeups) || RISE(look, thread_seconds) > 0);
}

static bool works_as_a_whole(const struct look *look)
{
    return !look->worker || roles_waits_for_threads(look->worker);
}

static int64_t written(const struct look *look)
{
    return MAX(works_as_a_whole(look) ? RISE(look, process_written) : RISE(look, thread_written),
               0);
}

static bool spoke(const struct look *look)
{
    bool cannot_tell = look->now.last_look.thread_written < 0;
    return cannot_tell || written(look) || look->now.prints != look->before->prints ||
           (look->worker && roles_waits_for_threads(look->worker));
}

/* Something that it waited for has happened: a JAX step ended, or data arrived. */
static bool sign_wait_ended(const struct look *look)
{
    const struct activity *before = &look->before->last_look, *now = &look->now.last_look;
    if (!look->worker || !RISE(look, wakeups))
        return false;
    if (before->wait == WAIT_POLL && now->wait == WAIT_POLL && !waits_for_others(look)) {
        double timeouts = look->quiet_seconds / MAX(MIN(before->timeout, now->timeout), 0.001);
        return (double)(now->wakeups - look->now.last_life.wakeups) >
               WAKEUPS_A_TIMEOUT * (timeouts + 1);
    }
    return before->wait == WAIT_EVENT || before->wait == WAIT_CHILD;
}

/* A loop that only polls is now and then caught between two sleeps, but at the same few lines. */
static bool sign_stack_moved(const struct look *look)
{
    bool new_place = look->now.places.count > look->before->places.count;
    return look->now.place && look->now.place != look->before->place &&
           (new_place ||
            (is_busy(look, RISE(look, thread_seconds), BUSY_SHARE) && !waits_for_others(look)));
}

static bool some_thread_holds_gil(const struct worker *worker)
{
    size_t index;
    const json_t *thread;
    json_array_foreach(worker->threads, index, thread) {
        if (json_is_true(json_object_get(thread, "holds_gil")))
            return true;
    }
    return false;
}

/* Native code is at work. But a wait for a GPU spins too, and so does `while True: pass`. */
static bool sign_computing(const struct look *look)
{
    if (!is_busy(look, RISE(look, process_seconds), BUSY_SHARE) || waits_for_others(look) ||
        (look->worker && look->now.last_look.wait == WAIT_SLEEP))
        return false;
    if ((double)RISE(look, page_faults) >= PAGE_FAULTS * MAX(look->seconds, 0.1))
        return true;
    pid_t pid = look->process->pid;
    return !(look->worker && some_thread_holds_gil(look->worker)) &&
           !process_has_open(pid, "nvidiactl") && !process_has_open(pid, "kfd");
}

static bool sign_debugger(const struct look *look)
{
    return look->worker && roles_is_in_debugger(look->worker);
}

static bool (*const signs_of_work[])(const struct look *look) = {sign_wait_ended, sign_stack_moved,
                                                                 sign_computing, sign_debugger};

/* These count from any process: no logger is busy, and none has a step of its own to print. */
static bool is_plainly_working(const struct look *look)
{
    if (!look->worker)
        return is_busy(look, RISE(look, process_seconds), PLAINLY_BUSY_SHARE) &&
               sign_computing(look);
    bool busy_in_python = is_busy(look, RISE(look, process_seconds), BUSY_SHARE) &&
                          __builtin_popcount(look->now.moves) >= MOVES_OF_LAST_8;
    return busy_in_python || (look->before->advanced && !look->worker->steps);
}

/* What all the processes together have done. */
struct totals {
    bool any_works, sign, spoke, ran;
    int64_t written;        /* since the last look, by those that work */
    int64_t traffic;        /* since the last look, by all */
    int64_t steady_written; /* since the job was last alive, by all */
};

static void add_up(struct totals *totals, const struct look *look, bool training)
{
    totals->any_works |= look->works;
    if (!look->before)
        return;
    totals->sign |= is_plainly_working(look);
    totals->traffic += MAX(RISE(look, process_read) + RISE(look, process_written), 0);
    totals->steady_written +=
        MAX(look->now.last_look.process_written - look->now.last_life.process_written, 0);
    totals->spoke |= look->polled && !only_passes_text_on(look->process) && spoke(look);
    if (!look->works)
        return;
    for (size_t i = 0; i < countof(signs_of_work); i++)
        totals->sign = totals->sign || signs_of_work[i](look);
    totals->spoke |= spoke(look) || (polls(look) && !training);
    totals->ran |= ran(look);
    totals->written += written(look);
}

static struct totals look_at_all(struct progress *progress, const struct workers *workers,
                                 const struct job_tree *tree, bool training)
{
    struct totals totals = {0};
    double now = clock_steady();
    VEC(struct look) looks = {0};
    vec_each(process, &tree->members) {
        struct look look = {.process = process,
                            .worker = workers_find(workers, process->pid),
                            .before = find_watched(progress, process->pid),
                            .seconds = now - progress->look_time,
                            .quiet_seconds = now - progress->life_time};
        look.now = look.before ? *look.before : (struct watched){.pid = process->pid};
        if (!measure(&look))
            continue;
        recent_hashes_add(&look.now.places, look.now.place);
        const struct look *parent = NULL;
        vec_each(other, &looks)
            parent = other->process->pid == process->parent ? other : parent;
        look.under_python = parent && (parent->under_python ||
                                       (parent->worker && !roles_is_launcher(parent->worker)));
        look.polled = parent && (parent->polled || polls(parent));
        look.works = works(workers, training, parent, &look);
        add_up(&totals, &look, training);
        vec_push(&looks, look);
    }
    progress->watched.count = 0;
    vec_each(look, &looks)
        vec_push(&progress->watched, look->now);
    vec_free(&looks);
    return totals;
}

static bool output_shows_work(const struct progress *progress, const struct totals *totals,
                              bool training)
{
    struct said now = said_so_far(progress), before = progress->at_last_look;
    bool said_something = training ? now.new_lines > before.new_lines : now.bytes > before.bytes;
    /* A worker's lines may be written by another thread, as through logging's QueueListener. */
    return (said_something && (totals->spoke || !totals->any_works)) ||
           (now.advances > before.advances && (totals->ran || !training));
}

static bool files_show_work(struct progress *progress, const struct totals *totals)
{
    int64_t output = progress->relayed - progress->at_last_look.relayed;
    int64_t all_output = progress->relayed - progress->at_last_life.relayed;
    bool file_grew = totals->written > output + progress->spare_output;
    progress->spare_output = MAX(output - totals->written, 0);
    double now = clock_steady();
    return file_grew ||
           (double)(totals->traffic - OUTPUT_COPIES * output) >
               BULK_BYTES * MAX(now - progress->look_time, 1) ||
           (double)(totals->steady_written - OUTPUT_COPIES * all_output) >
               STEADY_WRITTEN_BYTES * MAX(now - progress->life_time, 2);
}

bool progress_look(struct progress *progress, const struct workers *workers,
                   const struct job_tree *tree)
{
    bool training = false;
    vec_each(worker, &workers->all)
        training |= worker->steps > 0;
    bool is_first = !progress->watched.count;
    struct totals totals = look_at_all(progress, workers, tree, training);
    bool alive = files_show_work(progress, &totals) || totals.sign ||
                 output_shows_work(progress, &totals, training);
    progress->talked |= !is_first && progress->news.bytes > progress->at_last_look.bytes;
    progress->restless |= !is_first && totals.ran;
    progress->at_last_look = said_so_far(progress);
    progress->look_time = clock_steady();
    if (alive || !progress->life_time)
        note_life(progress);
    return alive;
}

void progress_free(struct progress *progress)
{
    output_news_free(&progress->news);
    vec_free(&progress->watched);
    *progress = (struct progress){0};
}
