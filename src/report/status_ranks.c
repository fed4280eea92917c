#include <math.h>
#include <string.h>

#include "base/text.h"
#include "diagnose/stacks.h"
#include "findings/rank_set.h"
#include "report/fold.h"
#include "report/status.h"
#include "report/style.h"
#include "report/wrap.h"

enum column { RANKS, HOST, STEP, LOADING, COMPUTING, WAITING, MEMORY, GPU, COLUMNS };
enum { ROWS_MAX = 6, PLACES_MAX = 4, STACKS_MAX = 8, CALLS_MAX = 8, CELL_WIDTH_MAX = 15 };
enum { NUMBERS_WIDTH = 40 };
/* Memory that differs by less than this tells nothing. */
#define MEMORY_SLACK (512.0 * MIB)

static bool same(const json_t *a, const json_t *b, const char *key)
{
    return text_equal(json_get_text(a, key), json_get_text(b, key));
}

static bool sizes_agree(const json_t *a, const json_t *b, const char *key, double slack)
{
    double first = json_get_number(a, key), second = json_get_number(b, key);
    return fabs(first - second) <= MAX(2 * slack * MAX(first, second), MEMORY_SLACK);
}

/* Nodes answer at different moments, so the counts of a job that is moving never agree. */
static bool agree_in_motion(const json_t *a, const json_t *b, double slack)
{
    return same(a, b, "state") && fold_splits_agree(a, b, slack) &&
           !json_get_count(a, "steps") == !json_get_count(b, "steps") &&
           sizes_agree(a, b, "memory_bytes", slack) && sizes_agree(a, b, "gpu_bytes", slack);
}

static bool agree_at_rest(const json_t *a, const json_t *b, double slack)
{
    return json_get_count(a, "steps") == json_get_count(b, "steps") && agree_in_motion(a, b, slack);
}

static bool agree_on_place(const json_t *a, const json_t *b, double slack)
{
    (void)slack;
    return same(a, b, "place");
}

/* The table. */

static int64_t most_of(const struct fold_group *group, const char *key)
{
    int64_t most = -1;
    vec_each(rank, &group->ranks)
        most = MAX(most, json_get_count(*rank, key));
    return most;
}

static char *steps_cell(const struct fold_group *group)
{
    const char *state = json_get_text(group->ranks.items[0], "state");
    long long steps = most_of(group, "steps");
    return text_equal(state, "stopped")   ? text_format("%lld stopped", steps)
           : text_equal(state, "unknown") ? text_format("%lld?", steps)
                                          : text_format("%lld", steps);
}

static void add_cells(struct strings *cells, const struct fold_group *group)
{
    static const char *const parts[] = {"loading", "computing", "waiting"};
    static const char *const sizes[] = {"memory_bytes", "gpu_bytes"};
    strings_adopt(cells, fold_numbers(group, CELL_WIDTH_MAX));
    strings_adopt(cells, fold_hosts(group));
    strings_adopt(cells, steps_cell(group));
    double step = fold_mean_split(group, "seconds");
    for (size_t i = 0; i < countof(parts); i++) {
        double part = fold_mean_split(group, parts[i]);
        strings_adopt(cells, part >= 0 && step > 0 ? text_format("%.0f%%", 100 * part / step)
                                                   : text_copy("-"));
    }
    for (size_t i = 0; i < countof(sizes); i++) {
        int64_t bytes = most_of(group, sizes[i]);
        strings_adopt(cells, bytes < 0 ? text_copy("-")
                                       : text_format("%.1fG", (double)bytes / (double)GIB));
    }
}

/* A column that is empty in every row is left out. */
static void add_table(struct buf *out, const struct strings *cells, bool colour)
{
    size_t widths[COLUMNS] = {0};
    bool used[COLUMNS] = {0};
    for (size_t i = 0; i < cells->count; i++) {
        size_t width = MIN(text_width(cells->items[i], strlen(cells->items[i])), CELL_WIDTH_MAX);
        widths[i % COLUMNS] = MAX(widths[i % COLUMNS], width);
        used[i % COLUMNS] |= i >= COLUMNS && !text_equal(cells->items[i], "-");
    }
    for (size_t row = 0; row < cells->count; row += COLUMNS) {
        buf_add_text(out, style(colour && !row, STYLE_STRONG));
        for (size_t column = 0; column < COLUMNS; column++) {
            if (!used[column])
                continue;
            AUTO_BUF cell = {0};
            wrap_clip_middle(&cell, cells->items[row + column], widths[column]);
            size_t gap =
                widths[column] - MIN(text_width(buf_text(&cell), cell.length), widths[column]);
            buf_repeat(out, ' ', 2 + (column >= STEP ? gap : 0));
            buf_add_text(out, buf_text(&cell));
            buf_repeat(out, ' ', column < STEP ? gap : 0);
        }
        buf_printf(out, "%s\n", style(colour && !row, STYLE_PLAIN));
    }
}

static void add_rows(struct buf *out, const json_t *ranks, bool at_rest, bool colour)
{
    AUTO_FOLD fold = fold_ranks(ranks, at_rest ? agree_at_rest : agree_in_motion, ROWS_MAX);
    AUTO_STRINGS cells = {0};
    strings_split(&cells, "RANKS HOST STEP LOADING COMPUTING WAITING MEMORY GPU", " ");
    vec_each(group, &fold)
        add_cells(&cells, group);
    buf_add_char(out, '\n');
    add_table(out, &cells, colour);
    if (fold.left_out)
        buf_printf(out, "  and %zu more ranks, which --format json lists\n", fold.left_out);
    const json_t *split = json_object_get(json_array_get(ranks, 0), "split");
    if (json_is_true(json_object_get(split, "gpu")))
        buf_add_text(out, "  A GPU may still be computing while its rank is loading data.\n");
}

/* "Rank 2", "Ranks 0-1, 3", "4000 ranks" or "The job". */
static char *who(const struct fold_group *group)
{
    AUTO_FREE char *numbers = fold_numbers(group, NUMBERS_WIDTH);
    if (text_equal(numbers, "-"))
        return text_copy("The job");
    return text_ends(numbers, "s")
               ? steal(numbers)
               : text_format("Rank%s %s", text_plural((int64_t)group->ranks.count), numbers);
}

/* Where the ranks are on other machines, with no record in common, only some can be seen. */
static void add_absent(struct buf *out, const json_t *status)
{
    AUTO_RANKS present = {0};
    size_t index;
    const json_t *rank;
    json_array_foreach(json_object_get(status, "ranks"), index, rank)
        rank_set_add(&present, json_get_count(rank, "rank"));
    json_auto_t *absent = json_array();
    struct fold_group group = {0};
    int64_t size = present.count ? MIN(json_get_count(status, "world_size"), RANK_SET_MAX) : 0;
    for (json_int_t number = 0; number < size; number++) {
        if (rank_set_has(&present, number))
            continue;
        json_array_append_new(absent, json_pack("{sI}", "rank", number));
        vec_push(&group.ranks, json_array_get(absent, group.ranks.count));
    }
    AUTO_FREE char *names = group.ranks.count ? who(&group) : NULL;
    AUTO_FREE char *text = names ? text_format("%s: ended, not started yet, or on a machine that "
                                               "does not write to this run's folder.",
                                               names)
                                 : NULL;
    if (text)
        wrap_text(out, "  ", 4, text);
    vec_free(&group.ranks);
}

/* Places. */

/* Its file's name, with that of the folder which holds it. */
static const char *with_folder(const json_t *frame)
{
    const char *path = json_get_text(frame, "file") ? json_get_text(frame, "file") : "";
    const char *name = text_basename(path);
    const char *slash = name > path ? memrchr(path, '/', (size_t)(name - 1 - path)) : NULL;
    return slash ? slash + 1 : path;
}

/* The user's own calls, and the innermost one. */
static void add_calls(struct buf *out, const json_t *frames)
{
    VEC(const json_t *) shown = {0};
    size_t index;
    const json_t *frame;
    json_array_foreach(frames, index, frame) {
        if (stacks_is_users(frame) || index + 1 == json_array_size(frames))
            vec_push(&shown, frame);
    }
    for (size_t i = shown.count - MIN(shown.count, CALLS_MAX); i < shown.count; i++) {
        AUTO_FREE char *call = text_format("%s:%lld in %s", with_folder(shown.items[i]),
                                           (long long)json_get_count(shown.items[i], "line"),
                                           json_get_text(shown.items[i], "function"));
        buf_add_text(out, "      ");
        wrap_clip_middle(out, call, WRAP_WIDTH - 6);
        buf_add_char(out, '\n');
    }
    vec_free(&shown);
}

static void add_places(struct buf *out, const json_t *ranks, bool with_calls)
{
    json_auto_t *placed = json_array();
    size_t index;
    json_t *rank;
    json_array_foreach(ranks, index, rank) {
        if (json_get_text(rank, "place"))
            json_array_append(placed, rank);
    }
    AUTO_FOLD fold = fold_ranks(placed, agree_on_place, with_calls ? STACKS_MAX : PLACES_MAX);
    if (fold.count || with_calls)
        buf_add_text(out, fold.count ? "\n" : "\n  No stack could be read from any Python.\n");
    vec_each(group, &fold) {
        const json_t *first = group->ranks.items[0];
        AUTO_FREE char *names = who(group);
        AUTO_FREE char *text = text_format("%s: %s.", names, json_get_text(first, "place"));
        wrap_text(out, "  ", 4, text);
        if (with_calls)
            add_calls(out, json_object_get(first, "frames"));
        if (json_get_text(first, "loader_place"))
            wrap_text(out, "    Its loader worker: ", 6, json_get_text(first, "loader_place"));
    }
    if (fold.left_out)
        buf_printf(out, "  %zu more ranks are at other places, which --format json lists.\n",
                   fold.left_out);
}

void status_report_ranks(struct buf *out, const json_t *status, bool stacks, bool colour)
{
    const json_t *ranks = json_object_get(status, "ranks");
    if (json_array_size(ranks)) {
        add_rows(out, ranks, json_is_true(json_object_get(status, "overdue")), colour);
        add_absent(out, status);
    }
    add_places(out, ranks, stacks);
}
