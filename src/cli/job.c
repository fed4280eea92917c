#include "cli/job.h"

#include "base/file.h"
#include "base/text.h"
#include "diagnose/collectives.h"
#include "diagnose/diagnose.h"
#include "findings/many_logs.h"
#include "log/folder.h"
#include "probe/flight_file.h"
#include "record/history.h"
#include "record/replay.h"
#include "record/store.h"
#include "record/summary.h"

/* One of the paths that the user gave. */
struct operand {
    size_t first, end; /* of its logs */
    bool has_dump;
};

/* One job's files. */
struct reading {
    struct evidence *evidence;
    VEC(struct operand) operands;
    VEC(struct log_file) logs;
    struct strings names; /* of those */
    struct strings dumps; /* of the flight recorder, which are read last */
    struct strings skipped;
};

static void reading_free(struct reading *reading)
{
    vec_each(log, &reading->logs)
        free(log->trouble);
    vec_free(&reading->operands);
    vec_free(&reading->logs);
    strings_free(&reading->names);
    strings_free(&reading->dumps);
    strings_free(&reading->skipped);
}

static void list_file(struct reading *reading, const char *path, struct origin origin)
{
    if (flight_file_is_dump(path)) {
        strings_add(&reading->dumps, path);
        return;
    }
    strings_add(&reading->names, path);
    vec_push(&reading->logs,
             (struct log_file){reading->names.items[reading->names.count - 1], origin, NULL});
}

static bool is_log_or_dump(const char *path)
{
    return folder_may_be_log(path) || flight_file_is_dump(path);
}

static bool list_operand(struct reading *reading, const char *path, bool alone, struct error *error)
{
    struct operand operand = {.first = reading->logs.count};
    size_t dumps = reading->dumps.count;
    AUTO_STRINGS files = {0};
    if (!file_is_folder(path))
        list_file(reading, path, alone ? ORIGIN_UNKNOWN : folder_origin(path));
    else if (!folder_find(path, is_log_or_dump, &files, error))
        return false;
    else if (!files.count)
        return error_set(error, "no log in the folder '%s'", path);
    vec_each(file, &files)
        list_file(reading, *file, folder_origin(*file));
    operand.end = reading->logs.count;
    operand.has_dump = reading->dumps.count > dumps;
    vec_push(&reading->operands, operand);
    return true;
}

/* Each path must give something, but a folder may hold other files too. */
static bool check_operand(struct reading *reading, const struct operand *operand,
                          struct error *error)
{
    bool gave = operand->has_dump;
    for (size_t i = operand->first; i < operand->end; i++) {
        const char *trouble = reading->logs.items[i].trouble;
        if (trouble)
            strings_add(&reading->skipped, trouble);
        gave |= !trouble;
    }
    return gave || error_set(error, "%s", reading->logs.items[operand->end - 1].trouble);
}

static struct verdict conclude(struct reading *reading)
{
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

static bool explain_job(struct rules *rules, char *const *paths, size_t workers,
                        struct meter *meter, struct verdict *verdict, struct error *error)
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
        if (!list_operand(&reading, *path, !paths[1], error))
            return false;
    }
    many_logs_read(&evidence, reading.logs.items, reading.logs.count, workers);
    vec_each(operand, &reading.operands) {
        if (!check_operand(&reading, operand, error))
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

bool job_explain(struct rules *rules, char *const *paths, struct meter *meter,
                 struct verdict *verdict, struct error *error)
{
    return explain_job(rules, paths, parallel_workers(), meter, verdict, error);
}

bool job_explain_on_one_core(struct rules *rules, char *const *paths, struct meter *meter,
                             struct verdict *verdict, struct error *error)
{
    return explain_job(rules, paths, 1, meter, verdict, error);
}
