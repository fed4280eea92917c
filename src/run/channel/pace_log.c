#include "run/channel/pace_log.h"

enum { RECENT_WINDOWS = 4 };

static const char *const parts[] = {"step", "loader", "peers"};

static void add_window(json_t *sum, const json_t *window)
{
    double steps = json_get_number(window, "last") - json_get_number(window, "first");
    json_object_set_new(sum, "steps", json_real(json_get_number(sum, "steps") + steps));
    for (size_t i = 0; i < countof(parts); i++)
        json_object_set_new(sum, parts[i],
                            json_real(json_get_number(sum, parts[i]) +
                                      steps * json_get_number(window, parts[i]) / 1e6));
}

bool pace_log_take(json_t **log, const json_t *message)
{
    static const char *const kept[] = {"gpu", "pipeline", "ddp_waits", "loader_workers", "cpus"};
    json_t *window = json_object_get(message, "window");
    int64_t first = json_get_count(window, "first");
    if (first < 0 || json_get_count(window, "last") <= first || json_get_count(window, "step") <= 0)
        return false;
    if (!*log)
        *log = json_pack("{s[] s{}}", "windows", "total");
    for (size_t i = 0; i < countof(kept); i++)
        json_object_set(*log, kept[i], json_object_get(message, kept[i]));
    json_t *windows = json_object_get(*log, "windows");
    if (json_array_size(windows) == PACE_WINDOWS)
        json_array_remove(windows, 0);
    json_array_append(windows, window);
    add_window(json_object_get(*log, "total"), window);
    return true;
}

/* In seconds, or -1. */
static double mean_ddp_wait(const json_t *log)
{
    const json_t *waits = json_object_get(log, "ddp_waits");
    double sum = 0;
    size_t index;
    const json_t *wait;
    json_array_foreach(waits, index, wait)
        sum += json_number_value(json_array_get(wait, 1)) / 1e6;
    return json_array_size(waits) ? sum / (double)json_array_size(waits) : -1;
}

json_t *pace_log_split(const json_t *log, bool of_late)
{
    const json_t *windows = json_object_get(log, "windows");
    size_t count = json_array_size(windows);
    if (!count)
        return NULL;
    json_auto_t *sum = of_late ? json_object() : json_incref(json_object_get(log, "total"));
    for (size_t i = count - MIN(count, RECENT_WINDOWS); of_late && i < count; i++)
        add_window(sum, json_array_get(windows, i));
    double steps = json_get_number(sum, "steps");
    bool gpu = json_is_true(json_object_get(log, "gpu"));
    double step = json_get_number(sum, "step") / steps;
    double loading = MIN(json_get_number(sum, "loader") / steps, step);
    double waiting = gpu ? mean_ddp_wait(log) : json_get_number(sum, "peers") / steps;
    waiting = MIN(waiting, step - loading);
    return json_pack("{sf sf sf so sb}", "seconds", step, "loading", loading, "computing",
                     step - loading - MAX(waiting, 0), "waiting",
                     waiting < 0 ? json_null() : json_real(waiting), "gpu", gpu);
}
