#include "cli/job.h"

#include "base/file.h"
#include "base/text.h"
#include "diagnose/collectives.h"
#include "diagnose/diagnose.h"
#include "log/folder.h"
#include "probe/flight_file.h"
#include "record/history.h"
#include "record/replay.h"
#include "record/store.h"
#include "record/summary.h"

/* What has been read of one job's files. */
struct reading {
    struct evidence *evidence;
    struct strings dumps; /* of the flight recorder, which are read last */
    struct strings skipped;
};

static void reading_free(struct reading *reading)
{
    strings_free(&reading->dumps);
    strings_free(&reading->skipped);
}

static bool read_file(struct reading *reading, const char *path, const struct origin *origin,
                      struct error *error)
{
    if (!flight_file_is_dump(path))
        return evidence_read(reading->evidence, path, origin, error) == SOURCE_READ;
    strings_add(&reading->dumps, path);
    return true;
}

static bool is_log_or_dump(const char *path)
{
    return folder_may_be_log(path) || flight_file_is_dump(path);
}

static bool read_folder(struct reading *reading, const char *folder, struct error *error)
{
    AUTO_STRINGS files = {0};
    if (!folder_find(folder, is_log_or_dump, &files, error))
        return false;
    size_t read = 0;
    vec_each(file, &files) {
        struct origin origin = folder_origin(*file);
        if (read_file(reading, *file, &origin, error))
            read++;
        else
            strings_add(&reading->skipped, error->message);
    }
    return read || (!files.count && error_set(error, "no log in the folder '%s'", folder));
}

static struct verdict conclude(struct reading *reading)
{
    evidence_close(reading->evidence);
    AUTO_FLIGHTS flights = {0};
    flight_file_read_all(&flights, &reading->dumps, &reading->skipped);
    size_t stale = flight_file_drop_stale(&flights);
    size_t dumps = flights.count;
    bool told = !dumps || collectives_add_from_dumps(reading->evidence, &flights);
    struct verdict verdict = diagnose(reading->evidence);
    if (!told)
        strings_adopt(&verdict.footnotes,
                      text_format("The flight recorder%s of %zu rank%s did not show what the job "
                                  "was waiting for.",
                                  text_plural((int64_t)dumps), dumps, text_plural((int64_t)dumps)));
    if (stale)
        strings_adopt(&verdict.footnotes, text_format("Passed over %zu dump%s of an earlier job.",
                                                      stale, text_plural((int64_t)stale)));
    return verdict;
}

static bool explain_run(struct rules *rules, const char *path, struct verdict *verdict,
                        struct error *error)
{
    /* Asked first, so that a run that ends meanwhile is not taken for one that was killed. */
    bool running = record_is_running(path);
    AUTO_RECORD record = {0};
    if (!record_open(&record, path, true, error))
        return false;
    json_auto_t *history = history_read(&record);
    json_t *run = summary_with_attempts(rules, &record, running);
    *verdict = replay_run(rules, &record, running);
    json_object_update(verdict->history, history);
    json_decref(verdict->run);
    verdict->run = run;
    return true;
}

bool job_explain(struct rules *rules, char *const *paths, struct meter *meter,
                 struct verdict *verdict, struct error *error)
{
    for (char *const *path = paths; *path; path++) {
        if (store_is_run(*path))
            return paths[1] ? error_set(error,
                                        "the recorded run '%s' is a whole job; explain it alone, "
                                        "or use triage",
                                        *path)
                            : explain_run(rules, *path, verdict, error);
    }
    AUTO_EVIDENCE evidence = diagnose_begin(rules);
    CLEANUP(reading_free) struct reading reading = {.evidence = &evidence};
    evidence.on_bytes = meter_advance;
    evidence.observer_context = meter;
    /* What one log shows of the job can change how the next is read. */
    AUTO_STRINGS sorted = {0};
    strings_add_all(&sorted, paths);
    strings_sort(&sorted);
    vec_each(path, &sorted) {
        struct origin origin = paths[1] ? folder_origin(*path) : ORIGIN_UNKNOWN;
        if (file_is_folder(*path) ? !read_folder(&reading, *path, error)
                                  : !read_file(&reading, *path, &origin, error))
            return false;
    }
    *verdict = conclude(&reading);
    struct strings skipped = reading.skipped;
    /* The failure may be in what could not be read. */
    if (skipped.count && verdict->outcome != OUTCOME_FAILED) {
        verdict_free(verdict);
        return error_set(error, "%s", skipped.items[0]);
    }
    if (skipped.count)
        strings_adopt(&verdict->footnotes,
                      text_format("Passed over %zu file%s; %s", skipped.count,
                                  text_plural((int64_t)skipped.count), skipped.items[0]));
    return true;
}
