#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "report/details.h"
#include "report/excerpt.h"
#include "report/format.h"
#include "report/markup.h"
#include "report/phrase.h"
#include "report/tensors.h"
#include "report/wrap.h"

/* So that a report fits an issue tracker's comment. */
enum { LINE_WIDTH = 700, MARKS_SHOWN = 10, CHANGES_SHOWN = 20, ROWS_SHOWN = 200 };

static void add_details(struct markup *page, const struct details *details)
{
    vec_each(detail, details)
        markup_write(page, detail->literal ? "- **%s:** `%s`\n" : "- **%s:** %s\n", detail->label,
                     detail->value);
}

static void add_excerpt(struct markup *page, const struct problem *cause)
{
    AUTO_EXCERPT excerpt = excerpt_of(cause, page->masker, true);
    if (!excerpt.count)
        return;
    AUTO_FREE char *widest = text_format("%lld", (long long)cause->line + 9);
    int width = (int)strlen(widest);
    AUTO_BUF lines = {0};
    vec_each(line, &excerpt) {
        buf_add_text(&lines, line->mark == LINE_CAUSE ? "> " : "  ");
        if (line->number > 0)
            buf_printf(&lines, "%*lld  ", width, (long long)line->number);
        wrap_clip(&lines, line->text ? line->text : "...", LINE_WIDTH);
        buf_add_char(&lines, '\n');
    }
    markup_write(page, "\n");
    markup_fence(page, 0, "text", lines.data);
}

static void add_memory(struct markup *page, const struct memory_bar *bar)
{
    markup_write(page, bar->gpu >= 0 ? "\n| GPU %zu " : "\n| GPU ", (size_t)bar->gpu);
    markup_write(page, "| %s |\n|---|--:|\n", units_size(bar->total).text);
    vec_each(share, &bar->shares)
        markup_write(page, "| %s | %s |\n", share->label, units_size(share->bytes).text);
}

static void add_tensors(struct markup *page, const struct problem *cause)
{
    struct tensor_row row;
    for (size_t i = 0; tensors_row(cause, i, &row); i++) {
        if (row.heading)
            markup_write(page, "\n| %s | Shape | Type | Device |\n|---|---|---|---|\n",
                         row.heading);
        markup_write(page, "| `%s` | `%s` | %s | %s |\n", row.name, row.shape, row.dtype,
                     row.device);
    }
}

static void add_rescue(struct markup *page, const struct rescue *rescue)
{
    if (rescue->sentence)
        markup_write(page, "\n**Saved work**\n\n%s\n", rescue->sentence);
    if (!rescue->lines.count)
        return;
    AUTO_FREE char *code = phrase_rescue_code(rescue);
    markup_write(page, "\n");
    markup_fence(page, 0, "python", code);
}

static void add_ranks(struct markup *page, const struct verdict *verdict)
{
    markup_write(page, "- Of %zu ranks", verdict->ranks.count);
    const char *separator = ",";
    for (int state = RANK_FIRST; state >= 0; state--) {
        AUTO_BUF ranges = {0};
        if (!details_ranks(verdict, state, &ranges))
            continue;
        markup_write(page, "%s %s: %s", separator, details_rank_states[state], ranges.data);
        separator = ";";
    }
    markup_write(page, ".\n");
}

static void add_other(struct markup *page, const char *label, const struct problem *problem)
{
    AUTO_FREE char *line = phrase_line(problem);
    markup_write(page, line ? "- %s `%s`: %s (`%s`)\n" : "- %s `%s`: %s\n", label, problem->id,
                 problem->title, line);
}

static void add_account(struct markup *page, const struct verdict *verdict)
{
    if (verdict->notes.count || verdict->symptoms.count || verdict->also.count ||
        verdict->warnings.count > (verdict->outcome != OUTCOME_FAILED) || verdict->ranks.count)
        markup_write(page, "\n**What happened**\n\n");
    vec_each(note, &verdict->notes)
        markup_write(page, "- %s\n", *note);
    vec_each(symptom, &verdict->symptoms) {
        AUTO_FREE char *sentence = phrase_symptom(verdict, symptom);
        AUTO_FREE char *line = phrase_line(symptom);
        markup_write(page, line ? "- %s (`%s`)\n" : "- %s\n", sentence, line);
    }
    vec_each(problem, &verdict->also)
        add_other(page, problem->earlier_attempt ? "in an earlier attempt," : "also", problem);
    vec_each(warning, &verdict->warnings) {
        if (warning != verdict_subject(verdict))
            add_other(page, "warning", warning);
    }
    if (verdict->ranks.count)
        add_ranks(page, verdict);
}

static void add_changes(struct markup *page, const struct verdict *verdict)
{
    size_t count = json_array_size(verdict->changes);
    if (count)
        markup_write(page, "\n**Changed since the last success** (run `%s`)\n\n",
                     verdict->changed_since);
    for (size_t i = 0; i < MIN(count, CHANGES_SHOWN); i++) {
        AUTO_FREE char *sentence = phrase_change(json_array_get(verdict->changes, i), page->masker);
        markup_write(page, "- `%s`\n", sentence);
    }
    if (count > CHANGES_SHOWN)
        markup_write(page, "- and %zu more\n", count - CHANGES_SHOWN);
}

static void add_advice(struct markup *page, const struct verdict *verdict)
{
    if (verdict->candidates.count)
        markup_write(page, "\n**It could also be**\n\n");
    vec_each(candidate, &verdict->candidates)
        markup_write(page, "- `%s`: %s\n", candidate->id, candidate->check);
    if (verdict->fixes.count)
        markup_write(page, "\n**Fix**\n\n");
    vec_each(fix, &verdict->fixes) {
        markup_write(page, fix->command ? "%zu. %s:\n" : "%zu. %s\n",
                     (size_t)(fix - verdict->fixes.items) + 1, fix->text);
        if (fix->command)
            markup_fence(page, strlen("1. "), "sh", fix->command);
    }
    vec_each(link, &verdict->links)
        markup_write(page, "\nSee `%s`\n", *link);
    vec_each(footnote, &verdict->footnotes)
        markup_write(page, "\n%s\n", *footnote);
}

static void add_why(struct markup *page, const struct verdict *verdict)
{
    if (verdict->why.count)
        markup_write(page, "\n**Why**\n\n");
    vec_each(why, &verdict->why) {
        AUTO_FREE char *place = phrase_why_place(why);
        markup_write(page, "- `%s` %s (`%s`)\n", why->id, fate_names[why->fate], place);
        vec_each(step, &why->steps) {
            AUTO_FREE char *sentence = phrase_why_step(step);
            markup_write(page, "  - %s\n", sentence);
        }
    }
}

static void add_marks(struct markup *page, const json_t *history)
{
    json_auto_t *marks = details_marks(history);
    size_t count = json_array_size(marks);
    if (count)
        markup_write(page, "\n| After | Event | |\n|--:|---|---|\n");
    if (count > MARKS_SHOWN)
        markup_write(page, "| | | %zu earlier |\n", count - MARKS_SHOWN);
    for (size_t i = count - MIN(count, MARKS_SHOWN); i < count; i++) {
        const json_t *mark = json_array_get(marks, i);
        markup_write(page, "| %s | %s | %s |\n", details_when(mark).text,
                     json_get_text(mark, "kind"), json_get_text(mark, "text"));
    }
}

static void add_footer(struct markup *page)
{
    markup_write(page, "\n_From rerail " RERAIL_VERSION
                       ". Tokens, keys and home folders are masked where recognised._\n");
}

void markdown_report_verdict(struct buf *out, const struct verdict *verdict)
{
    AUTO_MARKUP page = markup_new(out, DIALECT_MARKDOWN);
    bool failed = verdict->outcome == OUTCOME_FAILED;
    const struct problem *subject = verdict_subject(verdict);
    if (!failed)
        markup_write(&page, "### %s\n", phrase_outcome(verdict));
    if (subject) {
        markup_write(&page, failed ? "### `%s`: %s (%s)\n\n" : "\n#### warning `%s`: %s (%s)\n\n",
                     subject->id, subject->title, confidence_names[subject->confidence]);
        AUTO_DETAILS place = details_of_cause(verdict, page.masker);
        add_details(&page, &place);
        add_excerpt(&page, subject);
        add_tensors(&page, subject);
    }
    if (verdict->memory.total)
        add_memory(&page, &verdict->memory);
    add_account(&page, verdict);
    add_changes(&page, verdict);
    add_advice(&page, verdict);
    add_rescue(&page, &verdict->rescue);
    add_why(&page, verdict);
    AUTO_DETAILS job = details_of_job(verdict);
    if (job.count)
        markup_write(&page, "\n**The job**\n\n");
    add_details(&page, &job);
    add_marks(&page, verdict->history);
    add_footer(&page);
}

static void add_rest(struct markup *page, size_t count)
{
    if (count > ROWS_SHOWN)
        markup_write(page, "\nAnd %zu more, which `--format html` lists.\n", count - ROWS_SHOWN);
}

static void add_hosts(struct markup *page, const struct triage_groups *hosts)
{
    markup_write(page, "\n| Host | Jobs | Causes |\n|---|--:|---|\n");
    for (size_t i = 0; i < MIN(hosts->count, ROWS_SHOWN); i++) {
        const struct triage_group *host = &hosts->items[i];
        markup_write(page, host->suspect ? "| `%s` **keeps failing** | %zu |" : "| `%s` | %zu |",
                     host->name, host->paths.count);
        vec_each(cause, &host->causes)
            markup_write(page, " `%s`", *cause);
        markup_write(page, " |\n");
    }
    add_rest(page, hosts->count);
}

static void add_failed_jobs(struct markup *page, const struct triage *triage)
{
    markup_write(page, "\n| Job | Cause | What happened | Process |\n|---|---|---|---|\n");
    size_t count = 0;
    vec_each(job, &triage->jobs) {
        const struct problem *cause = &job->verdict.cause;
        if (job->verdict.outcome != OUTCOME_FAILED || ++count > ROWS_SHOWN)
            continue;
        AUTO_FREE char *who = phrase_who(cause);
        markup_write(page, "| `%s` | `%s` | %s (%s) | %s |\n", triage_label(job), cause->id,
                     cause->title, confidence_names[cause->confidence], who);
    }
    add_rest(page, count);
}

void markdown_report_triage(struct buf *out, const struct triage *triage)
{
    AUTO_MARKUP page = markup_new(out, DIALECT_MARKDOWN);
    const size_t *counts = triage->by_outcome;
    markup_write(&page, "### %zu job%s: %zu failed", triage->jobs.count,
                 text_plural((int64_t)triage->jobs.count), counts[OUTCOME_FAILED]);
    for (int outcome = OUTCOME_SUCCEEDED; outcome >= 0; outcome--) {
        if (counts[outcome])
            markup_write(&page, ", %zu %s", counts[outcome], outcome_names[outcome]);
    }
    markup_write(&page, triage->by_cause.count ? "\n\n| Cause | Jobs |\n|---|--:|\n" : "\n");
    vec_each(group, &triage->by_cause)
        markup_write(&page, "| `%s` | %zu |\n", group->name, group->paths.count);
    if (triage->by_host.count)
        add_hosts(&page, &triage->by_host);
    if (triage->by_cause.count)
        add_failed_jobs(&page, triage);
    if (triage->unreadable.count)
        markup_write(&page, "\n**Could not be read**\n\n");
    for (size_t i = 0; i < MIN(triage->unreadable.count, ROWS_SHOWN); i++)
        markup_write(&page, "- %s\n", triage->unreadable.items[i]);
    add_rest(&page, triage->unreadable.count);
    add_footer(&page);
}
