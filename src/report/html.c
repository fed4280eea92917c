#include "report/html.h"

#include "base/text.h"
#include "base/units.h"
#include "report/details.h"
#include "report/excerpt.h"
#include "report/format.h"
#include "report/page_css.h"
#include "report/phrase.h"
#include "report/tensors.h"
#include "report/wrap.h"

enum { QUOTE_WIDTH = 240, CHANGES_SHOWN = 20 };

void html_begin(struct markup *page, const char *kind, const char *title)
{
    markup_write(page,
                 "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
                 "<meta http-equiv=Content-Security-Policy "
                 "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                 "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
                 "<title>%s - rerail</title>\n",
                 title);
    buf_printf(page->out, "<style>\n%s</style>\n", PAGE_CSS);
    markup_write(page,
                 "<header><svg viewBox=\"0 0 24 24\" aria-hidden=true>"
                 "<path d=\"M9 3 5 21M15 3l4 18M6 7h12M4.5 12h15M3 17.5h18\"/></svg>"
                 "<b>rerail</b><span>%s</span></header>\n<main>\n",
                 kind);
}

void html_end(struct markup *page)
{
    markup_write(page, "</main>\n<footer>From rerail " RERAIL_VERSION ". Tokens, keys and home "
                       "folders are masked where recognised.</footer>\n</html>\n");
}

static void add_details(struct markup *page, const struct details *details)
{
    markup_write(page, "<dl>");
    vec_each(detail, details)
        markup_write(page,
                     detail->literal ? "<div><dt>%s<dd><code>%s</code></div>"
                                     : "<div><dt>%s<dd>%s</div>",
                     detail->label, detail->value);
    markup_write(page, "</dl>\n");
}

static void add_place(struct markup *page, const struct verdict *verdict)
{
    AUTO_DETAILS place = details_of_cause(verdict, page->masker);
    add_details(page, &place);
}

static void add_heading(struct markup *page, const struct verdict *verdict)
{
    const struct problem *cause = &verdict->cause;
    const char *outcome = outcome_names[verdict->outcome];
    markup_write(page, "<div class=\"lead %s\"><p>", outcome);
    if (verdict->outcome != OUTCOME_FAILED) {
        markup_write(page, "<span class=\"badge solid\">%s</span></p><h1>%s</h1>", outcome,
                     phrase_outcome(verdict));
        if (verdict->warnings.count) {
            markup_write(page, "<p><code class=badge>%s</code> %s</p>\n",
                         verdict->warnings.items->id, verdict->warnings.items->title);
            add_place(page, verdict);
        }
        markup_write(page, "</div>\n");
        return;
    }
    markup_write(page, "<code class=\"badge solid\">%s</code> <span class=badge>", cause->id);
    for (int level = 0; level < CONFIDENCE_COUNT; level++)
        markup_write(page, level <= (int)cause->confidence ? "<i class=on></i>" : "<i></i>");
    markup_write(page, "%s</span></p><h1>%s</h1>\n", confidence_names[cause->confidence],
                 cause->title);
    add_place(page, verdict);
    markup_write(page, "</div>\n");
}

static void add_excerpt(struct markup *page, const struct problem *cause, bool brief)
{
    static const char *const rows[] = {
        [LINE_PLAIN] = "<div><span>%s</span><code>%s</code></div>\n",
        [LINE_OWN_CODE] = "<div class=own><span>%s</span><code>%s</code></div>\n",
        [LINE_CAUSE] = "<div class=cause><span>%s</span><code><mark>%s</mark></code></div>\n",
        [LINE_GAP] = "<div><span>&vellip;</span><code></code></div>\n",
    };
    AUTO_EXCERPT excerpt = excerpt_of(cause, page->masker, brief);
    if (!excerpt.count)
        return;
    markup_write(page, "<div class=log>\n");
    vec_each(line, &excerpt) {
        AUTO_FREE char *number = line->number ? text_format("%lld", (long long)line->number) : NULL;
        markup_write(page, rows[line->mark], number, line->text);
    }
    markup_write(page, "</div>\n");
}

static void add_memory(struct markup *page, const struct memory_bar *bar)
{
    static const char *const kinds[] = {[SHARE_OTHER] = "other",
                                        [SHARE_WEIGHTS] = "weights",
                                        [SHARE_GRADIENTS] = "gradients",
                                        [SHARE_OPTIMIZER] = "optimizer",
                                        [SHARE_JOB] = "job"};
    markup_write(page,
                 bar->gpu >= 0 ? "<figure><figcaption><b>GPU %zu</b>"
                               : "<figure><figcaption><b>GPU</b>",
                 (size_t)bar->gpu);
    markup_write(page, "<span>%s</span></figcaption><div class=\"bar memory\">",
                 units_size(bar->total).text);
    vec_each(share, &bar->shares) {
        double percent = html_percent((double)share->bytes, (double)bar->total);
        buf_printf(page->out, "<i class=%s style=\"width:%.2f%%\">", kinds[share->kind], percent);
        buf_printf(page->out, percent >= 12 ? "%.0f%%</i>" : "</i>", percent);
    }
    markup_write(page, "</div><ul class=legend>");
    vec_each(share, &bar->shares)
        markup_write(page, "<li><i class=%s></i><b>%s</b><span>%s</span>", kinds[share->kind],
                     units_size(share->bytes).text, share->label);
    /* Less than this is rounding, and would contradict the log's own figure. */
    if (details_free_memory(bar) > bar->total / 100)
        markup_write(page, "<li><i></i><b>%s</b><span>free</span>",
                     units_size(details_free_memory(bar)).text);
    markup_write(page, "</ul></figure>\n");
}

static void add_tensors(struct markup *page, const struct problem *cause)
{
    struct tensor_row row;
    if (!tensors_row(cause, 0, &row))
        return;
    markup_write(page, "<table class=tensors>\n");
    for (size_t i = 0; tensors_row(cause, i, &row); i++) {
        if (row.heading)
            markup_write(page, "<tr><th colspan=4>%s\n", row.heading);
        markup_write(page, "<tr><td><code>%s</code><td><code>%s</code><td>%s<td>%s\n", row.name,
                     row.shape, row.dtype, row.device);
    }
    markup_write(page, "</table>\n");
}

static void add_rescue(struct markup *page, const struct rescue *rescue)
{
    if (!rescue->sentence)
        return;
    AUTO_FREE char *code = phrase_rescue_code(rescue);
    markup_write(page,
                 *code ? "<section><h2>Saved work</h2><p>%s</p><pre>%s</pre></section>\n"
                       : "<section><h2>Saved work</h2><p>%s</p></section>\n",
                 rescue->sentence, code);
}

/* A problem other than the cause, with the line that shows it. */
static void add_other(struct markup *page, const struct problem *problem, const char *sentence)
{
    markup_write(page, "<li><p>%s <code class=id>%s</code></p>", sentence, problem->id);
    AUTO_FREE char *line = phrase_line(problem);
    AUTO_FREE char *masked = masker_apply(page->masker, problem->text);
    if (!masked)
        return;
    AUTO_BUF quote = {0};
    wrap_clip(&quote, masked, QUOTE_WIDTH);
    markup_write(page, "<blockquote><cite>%s</cite><code>%s</code></blockquote>\n", line,
                 quote.data);
}

static void add_others(struct markup *page, const struct verdict *verdict)
{
    if (verdict->symptoms.count) {
        markup_write(page, "<section><h2>What it led to</h2><ul class=chain>\n");
        vec_each(symptom, &verdict->symptoms) {
            AUTO_FREE char *sentence = phrase_symptom(verdict, symptom);
            add_other(page, symptom, sentence);
        }
        markup_write(page, "</ul></section>\n");
    }
    if (verdict->also.count) {
        markup_write(page, "<section><h2>Also found</h2><ul class=chain>\n");
        vec_each(problem, &verdict->also) {
            AUTO_FREE char *sentence = text_format(
                "%s%s", problem->earlier_attempt ? "in an earlier attempt: " : "", problem->title);
            add_other(page, problem, sentence);
        }
        markup_write(page, "</ul></section>\n");
    }
    size_t first = verdict->outcome != OUTCOME_FAILED;
    if (verdict->warnings.count > first) {
        markup_write(page, "<section><h2>Warnings</h2><ul class=chain>\n");
        for (size_t i = first; i < verdict->warnings.count; i++)
            add_other(page, &verdict->warnings.items[i], verdict->warnings.items[i].title);
        markup_write(page, "</ul></section>\n");
    }
}

static void add_why(struct markup *page, const struct verdict *verdict)
{
    markup_write(page, "<section><h2>Why</h2><ul class=chain>\n");
    vec_each(why, &verdict->why) {
        AUTO_FREE char *place = phrase_why_place(why);
        markup_write(page, "<li><p><code class=id>%s</code> %s (%s)</p>", why->id,
                     fate_names[why->fate], place);
        vec_each(step, &why->steps) {
            AUTO_FREE char *sentence = phrase_why_step(step);
            markup_write(page, "<p class=aside>%s</p>\n", sentence);
        }
    }
    markup_write(page, "</ul></section>\n");
}

static void add_evidence(struct markup *page, const struct verdict *verdict, bool brief)
{
    if (verdict->memory.total)
        add_memory(page, &verdict->memory);
    vec_each(note, &verdict->notes)
        markup_write(page, "<p>%s</p>\n", *note);
    add_tensors(page, &verdict->cause);
    if (verdict_subject(verdict))
        add_excerpt(page, verdict_subject(verdict), brief);
}

static void add_changes(struct markup *page, const struct verdict *verdict)
{
    size_t count = json_array_size(verdict->changes);
    if (!count)
        return;
    markup_write(page, "<section><h2>Changed since the last success</h2><ul class=chain>\n");
    for (size_t i = 0; i < MIN(count, CHANGES_SHOWN); i++) {
        AUTO_FREE char *sentence = phrase_change(json_array_get(verdict->changes, i), page->masker);
        markup_write(page, "<li><p><code>%s</code></p>\n", sentence);
    }
    if (count > CHANGES_SHOWN)
        markup_write(page, "<li><p>and %zu more</p>\n", count - CHANGES_SHOWN);
    markup_write(page, "</ul><p class=aside>That was the run <code>%s</code>.</p></section>\n",
                 verdict->changed_since);
}

static void add_fixes(struct markup *page, const struct verdict *verdict)
{
    markup_write(page, "<ol class=fixes>\n");
    vec_each(fix, &verdict->fixes)
        markup_write(page, fix->command ? "<li><p>%s</p><pre>%s</pre>\n" : "<li><p>%s</p>\n",
                     fix->text, fix->command);
    markup_write(page, "</ol>\n");
    vec_each(link, &verdict->links)
        markup_write(page, "<p class=aside>See <code>%s</code></p>\n", *link);
}

static void add_advice(struct markup *page, const struct verdict *verdict)
{
    if (verdict->candidates.count) {
        markup_write(page, "<section><h2>It could also be</h2><dl class=rows>\n");
        vec_each(candidate, &verdict->candidates)
            markup_write(page, "<div><dt><code>%s</code><dd>%s</div>\n", candidate->id,
                         candidate->check);
        markup_write(page, "</dl></section>\n");
    }
    if (verdict->fixes.count) {
        markup_write(page, "<section><h2>Fix</h2>");
        add_fixes(page, verdict);
        markup_write(page, "<p class=aside>More: <code>rerail causes %s</code></p></section>\n",
                     verdict_subject(verdict)->id);
    }
    vec_each(footnote, &verdict->footnotes)
        markup_write(page, "<p class=footnote>%s</p>\n", *footnote);
}

void html_brief(struct markup *page, const struct verdict *verdict)
{
    add_place(page, verdict);
    add_evidence(page, verdict, true);
    add_fixes(page, verdict);
}

void html_report_verdict(struct buf *out, const struct verdict *verdict)
{
    AUTO_MARKUP page = markup_new(out, DIALECT_HTML);
    bool failed = verdict->outcome == OUTCOME_FAILED;
    html_begin(&page, "Verdict", failed ? verdict->cause.title : phrase_outcome(verdict));
    add_heading(&page, verdict);
    const struct problem *subject = verdict_subject(verdict);
    if (verdict->memory.total || verdict->notes.count || (subject && subject->text)) {
        markup_write(&page, "<section><h2>What happened</h2>\n");
        add_evidence(&page, verdict, false);
        markup_write(&page, "</section>\n");
    }
    add_changes(&page, verdict);
    add_advice(&page, verdict);
    add_rescue(&page, &verdict->rescue);
    if (verdict->ranks.count)
        html_ranks(&page, verdict);
    add_others(&page, verdict);
    if (verdict->why.count)
        add_why(&page, verdict);
    html_history(&page, verdict->history);
    AUTO_DETAILS job = details_of_job(verdict);
    if (job.count) {
        markup_write(&page, "<section><h2>The job</h2>");
        add_details(&page, &job);
        markup_write(&page, "</section>\n");
    }
    html_end(&page);
}
