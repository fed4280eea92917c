#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "report/format.h"
#include "report/phrase.h"
#include "report/style.h"
#include "report/tensors.h"
#include "report/wrap.h"

enum {
    BAR_WIDTH = 48,
    MESSAGE_LINES = 6,
    CHANGES_SHOWN = 6,
    ATTEMPTS_SHOWN = 10,
    TENSOR_NAME_WIDTH = 40
};

static void add_heading(struct buf *out, const struct problem *cause, bool failure, bool colour)
{
    AUTO_FREE char *lead = text_format("%s[%s]: ", failure ? "error" : "warning", cause->id);
    AUTO_FREE char *title =
        text_format("%s (%s)", cause->title, confidence_names[cause->confidence]);
    AUTO_BUF heading = {0};
    wrap_text(&heading, lead, 2, title);
    buf_printf(out, "%s%.*s%s%s%.*s%s\n", style(colour, failure ? STYLE_ERROR : STYLE_WARNING),
               (int)strlen(lead) - 2, lead, style(colour, STYLE_PLAIN), style(colour, STYLE_STRONG),
               (int)(heading.length - strlen(lead) + 1), heading.data + strlen(lead) - 2,
               style(colour, STYLE_PLAIN));
}

static void add_place(struct buf *out, const struct problem *cause, bool recorded)
{
    AUTO_FREE char *path = phrase_line(cause);
    /* A recorded run's folder is given once, at the end. */
    const char *line = path && recorded ? text_basename(path) : path;
    AUTO_FREE char *who = phrase_who(cause);
    AUTO_FREE char *frame = phrase_frame(&cause->frame);
    AUTO_FREE char *step = phrase_step(cause);
    AUTO_BUF place = {0};
    buf_add_text(&place, line ? line : "");
    if (who)
        buf_printf(&place, "%s%s", place.length ? ", " : "", who);
    if (frame)
        buf_printf(&place, "%sat %s", place.length ? ", " : "", frame);
    if (step)
        buf_printf(&place, "%s%s", place.length ? ", " : "", step);
    if (place.length)
        wrap_text(out, "  --> ", 6, place.data);
}

static void add_message(struct buf *out, const char *message, bool colour)
{
    AUTO_BUF clipped = {0};
    wrap_clip_middle(&clipped, message, MESSAGE_LINES * (WRAP_WIDTH - 12));
    buf_printf(out, "\n%s", style(colour, STYLE_QUOTED));
    wrap_text(out, "    ", 4, clipped.data);
    buf_add_text(out, style(colour, STYLE_PLAIN));
}

static void add_bar(struct buf *out, const struct memory_bar *bar, bool colour)
{
    static const char marks[] = {[SHARE_OTHER] = '#',
                                 [SHARE_WEIGHTS] = 'w',
                                 [SHARE_GRADIENTS] = 'g',
                                 [SHARE_OPTIMIZER] = 'o',
                                 [SHARE_JOB] = '='};
    buf_add_text(out, "  GPU");
    if (bar->gpu >= 0)
        buf_printf(out, " %lld", (long long)bar->gpu);
    buf_printf(out, ", %s  [", units_size(bar->total).text);
    int64_t held = 0;
    size_t drawn = 0;
    vec_each(share, &bar->shares) {
        held = MIN(held + share->bytes, bar->total);
        size_t edge = (size_t)((2 * held * BAR_WIDTH / bar->total + 1) / 2);
        buf_add_text(out, style(colour, share->kind == SHARE_OTHER ? STYLE_WARNING : STYLE_QUOTED));
        buf_repeat(out, marks[share->kind], edge - drawn);
        buf_add_text(out, style(colour, STYLE_PLAIN));
        drawn = edge;
    }
    buf_repeat(out, '.', BAR_WIDTH - drawn);
    buf_add_text(out, "]\n");
    vec_each(share, &bar->shares) {
        AUTO_FREE char *lead =
            text_format("    %c %s  ", marks[share->kind], units_size(share->bytes).text);
        wrap_text(out, lead, 6, share->label);
    }
}

static void add_tensors(struct buf *out, const struct problem *cause, bool colour)
{
    int name_width = 0, shape_width = 0, dtype_width = 0;
    struct tensor_row row;
    for (size_t i = 0; tensors_row(cause, i, &row); i++) {
        name_width = MAX(name_width, (int)MIN(strlen(row.name), TENSOR_NAME_WIDTH));
        shape_width = MAX(shape_width, (int)strlen(row.shape));
        dtype_width = MAX(dtype_width, (int)strlen(row.dtype));
    }
    for (size_t i = 0; tensors_row(cause, i, &row); i++) {
        if (row.heading) {
            buf_printf(out, "%s%s", i ? "" : "\n", style(colour, STYLE_STRONG));
            wrap_text(out, "  ", 4, row.heading);
            buf_add_text(out, style(colour, STYLE_PLAIN));
        }
        AUTO_BUF name = {0};
        wrap_clip_middle(&name, row.name, TENSOR_NAME_WIDTH);
        AUTO_FREE char *line =
            text_format("%-*s  %-*s  %-*s  %s", name_width, buf_text(&name), shape_width, row.shape,
                        dtype_width, row.dtype, row.device);
        buf_add_text(out, "    ");
        wrap_clip(out, line, 2 * (size_t)WRAP_WIDTH);
        buf_add_char(out, '\n');
    }
}

static void add_rescue(struct buf *out, const struct rescue *rescue)
{
    if (!rescue->sentence)
        return;
    buf_add_char(out, '\n');
    wrap_text(out, "  ", 2, rescue->sentence);
    vec_each(line, &rescue->lines) {
        AUTO_FREE char *printable = text_printable(*line);
        buf_printf(out, "    %s\n", printable);
    }
}

static void add_other(struct buf *out, const char *label, const struct problem *problem)
{
    AUTO_BUF sentence = {0};
    buf_printf(&sentence, "%s: [%s] %s", label, problem->id, problem->title);
    if (problem->line)
        buf_printf(&sentence, " (line %lld)", (long long)problem->line);
    wrap_text(out, "  ", 4, sentence.data);
}

static void add_account(struct buf *out, const struct verdict *verdict, bool colour)
{
    bool same_elsewhere = verdict->cause.ranks > 1;
    if (verdict->memory.total || verdict->notes.count || verdict->symptoms.count ||
        verdict->also.count || verdict->warnings.count > (verdict->outcome != OUTCOME_FAILED) ||
        same_elsewhere)
        buf_add_char(out, '\n');
    if (verdict->memory.total)
        add_bar(out, &verdict->memory, colour);
    vec_each(note, &verdict->notes)
        wrap_text(out, "  ", 2, *note);
    if (same_elsewhere)
        buf_printf(out, "  The same happened on %zu other rank%s.\n", verdict->cause.ranks - 1,
                   text_plural((int64_t)verdict->cause.ranks - 1));
    vec_each(symptom, &verdict->symptoms) {
        AUTO_FREE char *sentence = phrase_symptom(verdict, symptom);
        wrap_text(out, "  ", 4, sentence);
    }
    /* With no failure, what is under `also` is a stall, which is a warning too. */
    for (size_t i = 0; verdict->outcome == OUTCOME_FAILED && i < verdict->also.count; i++) {
        const struct problem *problem = &verdict->also.items[i];
        add_other(out, problem->earlier_attempt ? "in an earlier attempt" : "also", problem);
    }
    vec_each(warning, &verdict->warnings) {
        if (warning != verdict_subject(verdict))
            add_other(out, "warning", warning);
    }
}

static void add_changes(struct buf *out, const struct verdict *verdict, bool colour)
{
    size_t count = json_array_size(verdict->changes);
    if (!count)
        return;
    AUTO_FREE char *run = text_printable(verdict->changed_since ? verdict->changed_since : "");
    buf_printf(out, "\n  %sChanged since the last success%s (run %s)\n",
               style(colour, STYLE_STRONG), style(colour, STYLE_PLAIN), run);
    for (size_t i = 0; i < MIN(count, CHANGES_SHOWN); i++) {
        AUTO_FREE char *sentence = phrase_change(json_array_get(verdict->changes, i), NULL);
        wrap_text(out, "    ", 6, sentence);
    }
    if (count > CHANGES_SHOWN)
        buf_printf(out, "    and %zu more, which `rerail explain --format json` lists\n",
                   count - CHANGES_SHOWN);
}

static void add_advice(struct buf *out, const struct verdict *verdict, bool colour)
{
    if (verdict->candidates.count)
        buf_printf(out, "\n  %sIt could also be%s\n", style(colour, STYLE_STRONG),
                   style(colour, STYLE_PLAIN));
    vec_each(candidate, &verdict->candidates) {
        AUTO_FREE char *lead = text_format("    %s: ", candidate->id);
        wrap_text(out, lead, 6, candidate->check);
    }
    if (verdict->fixes.count)
        buf_printf(out, "\n  %sFix%s\n", style(colour, STYLE_STRONG), style(colour, STYLE_PLAIN));
    vec_each(fix, &verdict->fixes)
        wrap_fix(out, (size_t)(fix - verdict->fixes.items) + 1, fix->text, fix->command);
}

static void add_attempts(struct buf *out, const json_t *run)
{
    const json_t *attempts = json_object_get(run, "earlier_attempts");
    size_t count = json_array_size(attempts);
    if (count)
        buf_add_char(out, '\n');
    if (count > ATTEMPTS_SHOWN)
        buf_printf(out, "  The first %zu attempts are in `rerail explain --format json`.\n",
                   count - ATTEMPTS_SHOWN);
    for (size_t i = count - MIN(count, ATTEMPTS_SHOWN); i < count; i++) {
        AUTO_FREE char *sentence = phrase_attempt(json_array_get(attempts, i));
        wrap_text(out, "  ", 4, sentence);
    }
}

static void add_run(struct buf *out, const json_t *run)
{
    const char *name = json_get_text(run, "name");
    int64_t attempt = json_get_count(run, "attempt");
    AUTO_BUF line = {0};
    const char *path = json_get_text(run, "path");
    const char *home = getenv("HOME");
    bool at_home =
        home && home[0] && home[1] && text_starts(path, home) && path[strlen(home)] == '/';
    buf_printf(&line, "%s%s", at_home ? "~" : "", at_home ? path + strlen(home) : path);
    if (name)
        buf_printf(&line, " (%s)", name);
    if (attempt > 1)
        buf_printf(&line, ", attempt %lld", (long long)attempt);
    int64_t status = json_get_count(run, "rerail_exit_status");
    int64_t signal_number = json_get_count(run, "signal");
    int64_t jobs =
        signal_number > 0 ? 128 + signal_number % 128 : json_get_count(run, "exit_status");
    if (status >= 0 && (attempt > 1 || status != jobs))
        buf_printf(&line, ", exit status %lld", (long long)status);
    wrap_text(out, "  Run: ", 4, line.data);
}

void text_report_verdict(struct buf *out, const struct verdict *verdict, bool colour)
{
    bool failed = verdict->outcome == OUTCOME_FAILED;
    const struct problem *subject = verdict_subject(verdict);
    if (!failed)
        buf_printf(out, "%s%s%s\n%s", style(colour, STYLE_STRONG), phrase_outcome(verdict),
                   style(colour, STYLE_PLAIN), subject ? "\n" : "");
    if (subject) {
        add_heading(out, subject, failed, colour);
        add_place(out, subject, verdict->run);
        if (subject->text && !verdict->memory.total)
            add_message(out, subject->text, colour);
        add_tensors(out, subject, colour);
    }
    add_account(out, verdict, colour);
    add_changes(out, verdict, colour);
    add_advice(out, verdict, colour);
    add_rescue(out, &verdict->rescue);
    add_attempts(out, verdict->run);
    if (subject || json_array_size(json_object_get(verdict->run, "earlier_attempts")))
        buf_add_char(out, '\n');
    vec_each(footnote, &verdict->footnotes)
        wrap_text(out, "  ", 2, *footnote);
    if (json_get_text(verdict->run, "path"))
        add_run(out, verdict->run);
    vec_each(link, &verdict->links) {
        AUTO_FREE char *printable = text_printable(*link);
        buf_printf(out, "  See: %s\n", printable);
    }
    if (subject)
        buf_printf(out, "  More: rerail causes %s\n", subject->id);
}

void text_report_why(struct buf *out, const struct verdict *verdict, bool colour)
{
    buf_printf(out, "\n  %sWhy%s\n", style(colour, STYLE_STRONG), style(colour, STYLE_PLAIN));
    if (!verdict->why.count)
        buf_add_text(out, "    No rule matched any line.\n");
    else
        wrap_text(
            out, "    ", 4,
            "These are the problems that rerail found. The one that won is the cause. One that "
            "lost was compared with another, and one that was dropped could not be the cause.");
    vec_each(why, &verdict->why) {
        AUTO_FREE char *place = phrase_why_place(why);
        AUTO_FREE char *heading = text_format("%s %s (%s)", why->id, fate_names[why->fate], place);
        wrap_text(out, "    ", 6, heading);
        vec_each(step, &why->steps) {
            AUTO_FREE char *sentence = phrase_why_step(step);
            wrap_text(out, "      ", 8, sentence);
        }
    }
}
