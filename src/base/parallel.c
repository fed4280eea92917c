#include "base/parallel.h"

#include <jansson.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/mem.h"

enum { KEPT_BYTES = 16 * 1024 * 1024 };

struct work {
    parallel_task *task;
    void *context;
    size_t count;
    atomic_size_t next_task, next_worker;
};

size_t parallel_workers(void)
{
    cpu_set_t cores;
    /* This fails where the machine has more cores than the set can hold. */
    if (sched_getaffinity(0, sizeof cores, &cores))
        return PARALLEL_WORKERS_MAX;
    return MIN((size_t)CPU_COUNT(&cores), PARALLEL_WORKERS_MAX);
}

static void take_tasks(struct work *work, size_t worker)
{
    for (size_t index; (index = work->next_task++) < work->count;)
        work->task(work->context, index, worker);
}

static void *help(void *context)
{
    struct work *work = context;
    take_tasks(work, ++work->next_worker);
    return NULL;
}

void parallel_run(size_t count, size_t workers, parallel_task *task, void *context)
{
    struct work work = {task, context, .count = count};
    pthread_t threads[PARALLEL_WORKERS_MAX];
    size_t started = 0;
    /* Jansson's first object would set this, and two threads must not do so at once. */
    json_object_seed(0);
#ifdef M_TRIM_THRESHOLD
    /* Giving memory back to the kernel after each task would stop the other threads each time. */
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 4);
#endif
    while (started + 1 < MIN(count, workers) &&
           pthread_create(&threads[started], NULL, help, &work) == 0)
        started++;
    take_tasks(&work, 0);
    while (started)
        pthread_join(threads[--started], NULL);
}
