/* Shares tasks that do not depend on each other among the processor's cores. */
#pragma once

#include <stddef.h>

enum { PARALLEL_WORKERS_MAX = 8 };

/* `worker` is below the number asked for, and no two calls at one time have the same. */
typedef void parallel_task(void *context, size_t index, size_t worker);

/* One for each core that this process may use, up to the most. */
size_t parallel_workers(void);
/* Begins the tasks in order, and returns when all are done. The caller is worker 0. */
void parallel_run(size_t count, size_t workers, parallel_task *task, void *context);
