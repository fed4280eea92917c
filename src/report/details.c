#include "report/details.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "report/phrase.h"

enum { RANGES_SHOWN = 12, ATTEMPTS_SHOWN = 10 };

const char *const details_rank_states[] = {
    [RANK_SILENT] = "no error seen",
    [RANK_FALLOUT] = "failed as a result",
    [RANK_FAILED] = "same failure",
    [RANK_FIRST] = "first to fail",
};

/* Takes over `value`, and adds nothing where it is NULL. */
static void add(struct details *details, const char *label, char *value, bool literal)
{
    if (value)
        vec_push(details, (struct detail){label, value, literal});
}

struct details details_of_cause(const struct verdict *verdict, struct masker *masker)
{
    /* Masked before it is shortened, which could leave a home folder's owner and not its root. */
    const struct problem *subject = verdict_subject(verdict);
    struct frame frame = subject->frame;
    AUTO_FREE char *file = masker_apply(masker, frame.file);
    text_store(frame.file, sizeof frame.file, file, strlen(file));

    struct details details = {0};
    add(&details, "Log", phrase_line(subject), true);
    add(&details, "Process", phrase_who(subject), false);
    add(&details, "Code", phrase_frame(&frame), true);
    add(&details, "When", phrase_step(subject), false);
    if (verdict->outcome == OUTCOME_FAILED)
        add(&details, "Retry", text_copy(phrase_retry[verdict->retry]), false);
    return details;
}

static char *scalar_text(const json_t *value)
{
    if (json_is_integer(value))
        return text_format("%lld", (long long)json_integer_value(value));
    if (json_is_real(value))
        return text_format("%g", json_real_value(value));
    return text_copy(json_string_value(value));
}

static void add_run(struct details *details, const json_t *run)
{
    AUTO_STRINGS words = {0};
    AUTO_STRINGS masked = {0};
    json_get_texts(run, "command", &words);
    mask_arguments(words.items, &masked);
    int64_t signal_number = json_get_count(run, "signal");
    add(details, "Run", text_copy(json_get_text(run, "id")), true);
    add(details, "Name", text_copy(json_get_text(run, "name")), false);
    add(details, "Command", masked.count ? text_command_line(masked.items) : NULL, true);
    add(details, "Started", text_copy(json_get_text(run, "started")), false);
    add(details, "Attempt", scalar_text(json_object_get(run, "attempt")), false);
    add(details, "Exit status", scalar_text(json_object_get(run, "exit_status")), false);
    if (!json_equal(json_object_get(run, "rerail_exit_status"),
                    json_object_get(run, "exit_status")))
        add(details, "Exit status of rerail",
            scalar_text(json_object_get(run, "rerail_exit_status")), false);
    add(details, "Signal",
        text_copy(signal_number > 0 ? units_signal((int)signal_number).text
                                    : json_get_text(run, "signal")),
        false);
    const json_t *attempts = json_object_get(run, "earlier_attempts");
    size_t count = json_array_size(attempts);
    for (size_t i = count - MIN(count, ATTEMPTS_SHOWN); i < count; i++)
        add(details, "Earlier", phrase_attempt(json_array_get(attempts, i)), false);
}

static const char *version_label(const char *name)
{
    static const char *const labels[] = {"Python", "CUDA",         "NCCL",      "GPU",
                                         "Driver", "Transformers", "DeepSpeed", "Lightning",
                                         "Torch",  "Accelerate"};
    for (size_t i = 0; i < countof(labels); i++) {
        if (!strcasecmp(name, labels[i]))
            return labels[i];
    }
    return name;
}

struct details details_of_job(const struct verdict *verdict)
{
    struct details details = {0};
    add_run(&details, verdict->run);
    const char *name;
    json_t *version;
    json_object_foreach(verdict->versions, name, version)
        add(&details, version_label(name), scalar_text(version), false);
    return details;
}

void details_free(struct details *details)
{
    vec_each(detail, details)
        free(detail->value);
    vec_free(details);
}

json_t *details_marks(const json_t *history)
{
    json_t *sorted = json_array();
    size_t index;
    json_t *mark;
    json_array_foreach(json_object_get(history, "marks"), index, mark) {
        size_t place = index;
        while (place && json_get_number(json_array_get(sorted, place - 1), "at") >
                            json_get_number(mark, "at"))
            place--;
        json_array_insert(sorted, place, mark);
    }
    return sorted;
}

struct label details_when(const json_t *mark)
{
    return units_duration(round(json_get_number(mark, "at")));
}

int64_t details_free_memory(const struct memory_bar *bar)
{
    int64_t left = bar->total;
    vec_each(share, &bar->shares)
        left -= MIN(share->bytes, left);
    return left;
}

size_t details_ranks(const struct verdict *verdict, enum rank_state state, struct buf *ranges)
{
    size_t count = 0;
    size_t range_count = 0;
    for (size_t rank = 0; rank < verdict->ranks.count; rank++) {
        if (verdict->ranks.items[rank] != state)
            continue;
        size_t first = rank;
        while (rank + 1 < verdict->ranks.count && verdict->ranks.items[rank + 1] == state)
            rank++;
        count += rank - first + 1;
        if (++range_count <= RANGES_SHOWN)
            buf_printf(ranges, rank > first ? "%s%zu-%zu" : "%s%zu", range_count > 1 ? ", " : "",
                       first, rank);
    }
    if (range_count > RANGES_SHOWN)
        buf_add_text(ranges, " and more");
    return count;
}
