#include "probe/flight_file.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/parallel.h"
#include "base/text.h"
#include "log/cursor.h"
#include "probe/flight_dump.h"

enum { SAMPLE_BYTES = 16 * 1024, BATCH_FILES = 128 };
/* How far the clocks of a job's nodes may be apart. */
#define SKEW_NS INT64_C(60000000000)

static int64_t rank_in_name(const char *path)
{
    static const char *const endings[] = {".json", ".pkl", ".pickle"};
    const char *name = text_basename(path), *end = name + strlen(name);
    for (size_t i = 0; i < countof(endings); i++)
        end -= text_ends(name, endings[i]) ? strlen(endings[i]) : 0;
    while (end > name && is_digit(end[-1]))
        end--;
    int64_t rank;
    return take_number(&end, &rank) ? rank : -1;
}

bool flight_file_is_dump(const char *path)
{
    struct stat status;
    AUTO_BUF start = {0};
    return rank_in_name(path) >= 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           file_read(path, SAMPLE_BYTES, &start) &&
           flight_dump_detect(buf_text(&start), start.length);
}

static bool has_stacks(const struct flights *flights, const struct flight *flight)
{
    return flight->count && flights_site(flights, flight->calls)->path;
}

struct file {
    const char *path;
    json_t *summary; /* or NULL, with the reason */
    struct error reason;
};

static void summarize(void *files, size_t index, size_t worker)
{
    (void)worker;
    struct file *file = (struct file *)files + index;
    AUTO_BUF bytes = {0};
    if (file_read(file->path, FLIGHT_DUMP_MAX + 1, &bytes))
        file->summary = flight_dump_summarize(buf_text(&bytes), bytes.length, &file->reason);
    else
        error_from_errno(&file->reason, "it cannot be read");
}

static bool add_file(struct flights *flights, struct file *file)
{
    json_auto_t *summary = steal(file->summary);
    if (!summary)
        return false;
    int64_t rank = rank_in_name(file->path), time = json_get_count(summary, "last_ns");
    const struct flight *known = flights_of(flights, rank);
    if (known && (known->last_ns > time || (known->last_ns == time && has_stacks(flights, known))))
        return true;
    return flights_add(flights, rank, summary) ||
           error_set(&file->reason, "its rank is too high, or the dumps hold too many calls");
}

void flight_file_read_all(struct flights *flights, const struct strings *paths,
                          struct strings *refusals)
{
    AUTO_FREE struct file *files = mem_alloc(BATCH_FILES * sizeof *files);
    for (size_t done = 0; done < paths->count; done += BATCH_FILES) {
        size_t count = MIN(paths->count - done, BATCH_FILES);
        for (size_t i = 0; i < count; i++)
            files[i].path = paths->items[done + i];
        parallel_run(count, parallel_workers(), summarize, files);
        for (struct file *file = files; file < files + count; file++) {
            if (!add_file(flights, file))
                strings_adopt(refusals,
                              text_format("cannot use the flight recorder's dump '%s': %s",
                                          file->path, file->reason.message));
        }
    }
}

size_t flight_file_drop_stale(struct flights *flights)
{
    const struct flight *newest = NULL;
    vec_each(flight, &flights->ranks) {
        if (*flight && (!newest || (*flight)->last_ns > newest->last_ns))
            newest = *flight;
    }
    if (!newest || newest->first_ns <= 0)
        return 0;
    size_t before = flights->count;
    int64_t began = newest->first_ns - SKEW_NS;
    for (size_t rank = 0; rank < flights->ranks.count; rank++) {
        const struct flight *flight = flights->ranks.items[rank];
        if (flight && flight != newest && flight->last_ns > 0 && flight->last_ns < began)
            flights_drop(flights, (int64_t)rank);
    }
    while (!flights->ranks.items[flights->ranks.count - 1])
        flights->ranks.count--;
    return before - flights->count;
}
