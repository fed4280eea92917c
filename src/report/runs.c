#include "report/runs.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "report/style.h"
#include "report/wrap.h"

enum column { RUN, OUTCOME, TIME, STEPS, ATTEMPTS, JOB, COLUMNS };
enum { CELL_WIDTH_MAX = 26, JOB_WIDTH_MIN = 24 };

static char *job_of(const json_t *run)
{
    const char *name = json_get_text(run, "name");
    AUTO_STRINGS words = {0};
    json_get_texts(run, "command", &words);
    /* An interpreter's long path would crowd out the script. */
    if (words.count && *words.items[0] == '/')
        memmove(words.items[0], text_basename(words.items[0]),
                strlen(text_basename(words.items[0])) + 1);
    AUTO_FREE char *command = text_command_line(words.items);
    return name ? text_format("%s: %s", name, command) : steal(command);
}

static void add_cells(struct strings *cells, const json_t *run)
{
    const char *cause = json_get_text(run, "cause_id");
    int64_t steps = json_get_count(run, "steps");
    strings_add(cells, json_get_text(run, "id"));
    strings_add(cells, cause ? cause : json_get_text(run, "outcome"));
    strings_add(cells, units_duration(round(json_get_number(run, "seconds"))).text);
    strings_adopt(cells, steps < 0 ? text_copy("-") : text_format("%lld", (long long)steps));
    strings_adopt(cells, text_format("%lld", (long long)json_get_count(run, "attempt")));
    strings_adopt(cells, job_of(run));
}

static void add_row(struct buf *out, char *const *cells, const size_t *widths)
{
    for (size_t column = 0; column < COLUMNS; column++) {
        AUTO_BUF cell = {0};
        wrap_clip(&cell, cells[column], widths[column]);
        size_t gap = widths[column] - MIN(text_width(buf_text(&cell), cell.length), widths[column]);
        bool is_number = column >= TIME && column < JOB;
        buf_repeat(out, ' ', (column ? 2 : 0) + (is_number ? gap : 0));
        buf_add_text(out, buf_text(&cell));
        buf_repeat(out, ' ', column < TIME ? gap : 0);
    }
}

void runs_report_text(struct buf *out, const json_t *runs, size_t width, bool colour)
{
    AUTO_STRINGS cells = {0};
    strings_split(&cells, "RUN OUTCOME TIME STEPS ATTEMPTS JOB", " ");
    size_t index;
    const json_t *run;
    json_array_foreach(runs, index, run)
        add_cells(&cells, run);
    size_t widths[COLUMNS] = {0};
    for (size_t i = 0; i < cells.count; i++)
        widths[i % COLUMNS] = MAX(widths[i % COLUMNS], MIN(strlen(cells.items[i]), CELL_WIDTH_MAX));
    size_t used = 0;
    for (size_t column = 0; column < JOB; column++)
        used += widths[column] + 2;
    widths[JOB] = MAX(width, used + JOB_WIDTH_MIN) - used;
    for (size_t i = 0; i < cells.count; i += COLUMNS) {
        buf_add_text(out, style(colour && !i, STYLE_STRONG));
        add_row(out, cells.items + i, widths);
        buf_printf(out, "%s\n", style(colour && !i, STYLE_PLAIN));
    }
}
