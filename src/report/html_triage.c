/* Each bar opens onto its jobs. A job's verdict stands under its cause, and hosts link to it. */
#include "base/text.h"
#include "report/format.h"
#include "report/html.h"

/* page.css has a colour for each of the commonest causes, and one for the rest. */
enum { COLOURS = 8, HOSTS_OPEN = 15 };

static bool failed_of(const struct triage_job *job, const char *id)
{
    return job->verdict.outcome == OUTCOME_FAILED && (!id || text_equal(job->verdict.cause.id, id));
}

static bool failed_on(const struct triage_job *job, const char *host)
{
    return failed_of(job, NULL) && text_equal(job->verdict.cause.origin.host, host);
}

static void add_segment(struct markup *page, const struct triage *triage, size_t cause,
                        size_t count, size_t largest)
{
    buf_printf(page->out, "<i class=c%zu style=\"width:%.2f%%\"", MIN(cause, COLOURS),
               html_percent((double)count, (double)largest));
    markup_write(page, " title=\"%s: %zu\"></i>", triage->by_cause.items[cause].name, count);
}

static void add_heading(struct markup *page, const struct triage *triage)
{
    const size_t *counts = triage->by_outcome;
    AUTO_FREE char *title =
        text_format("%zu of %zu job%s failed", counts[OUTCOME_FAILED], triage->jobs.count,
                    text_plural((int64_t)triage->jobs.count));
    html_begin(page, "Triage", title);
    markup_write(page, "<div class=lead><h1>%s</h1><div class=\"bar outcomes\">", title);
    for (int outcome = OUTCOME_FAILED; outcome >= 0; outcome--) {
        if (counts[outcome])
            buf_printf(page->out, "<i class=%s style=\"width:%.2f%%\"></i>", outcome_names[outcome],
                       html_percent((double)counts[outcome], (double)triage->jobs.count));
    }
    markup_write(page, "</div><ul class=\"legend inline\">");
    for (int outcome = OUTCOME_FAILED; outcome >= 0; outcome--) {
        if (counts[outcome])
            markup_write(page, "<li><i class=%s></i><b>%zu</b><span>%s</span>",
                         outcome_names[outcome], counts[outcome], outcome_names[outcome]);
    }
    if (triage->unreadable.count)
        markup_write(page, "<li><i></i><b>%zu</b><span>could not be read</span>",
                     triage->unreadable.count);
    markup_write(page, "</ul></div>\n");
    vec_each(host, &triage->by_host) {
        if (host->suspect)
            markup_write(
                page,
                "<p class=warning><b>%s keeps failing.</b> %zu jobs failed there with errors that "
                "a faulty machine can cause. Check it with <code>rerail doctor</code>.</p>\n",
                host->name, host->machine_faults);
    }
}

static void add_cause(struct markup *page, const struct triage *triage, size_t index)
{
    const struct triage_group *cause = &triage->by_cause.items[index];
    markup_write(page, "<details class=group><summary><code>%s</code><span class=bar>",
                 cause->name);
    add_segment(page, triage, index, cause->paths.count, triage->by_cause.items[0].paths.count);
    markup_write(page, "</span><b>%zu</b></summary>\n", cause->paths.count);
    vec_each(job, &triage->jobs) {
        if (!failed_of(job, cause->name))
            continue;
        const struct problem *problem = &job->verdict.cause;
        markup_write(page,
                     "<details class=entry><summary><code>%s</code><span>%s (%s)</span></summary>"
                     "<div id=job%zu>",
                     triage_label(job), problem->title, confidence_names[problem->confidence],
                     (size_t)(job - triage->jobs.items));
        html_brief(page, &job->verdict);
        markup_write(page, "</div></details>\n");
    }
    markup_write(page, "</details>\n");
}

static void add_host(struct markup *page, const struct triage *triage,
                     const struct triage_group *host)
{
    markup_write(page,
                 host->suspect ? "<details class=\"group suspect\">" : "<details class=group>");
    markup_write(page, "<summary><code>%s</code><span class=bar>", host->name);
    for (size_t cause = 0; cause < triage->by_cause.count; cause++) {
        const char *id = triage->by_cause.items[cause].name;
        if (!strings_contain(&host->causes, id))
            continue;
        size_t count = 0;
        vec_each(job, &triage->jobs)
            count += failed_on(job, host->name) && failed_of(job, id);
        add_segment(page, triage, cause, count, triage->by_host.items[0].paths.count);
    }
    markup_write(page, "</span><b>%zu</b></summary><ul class=jobs>\n", host->paths.count);
    vec_each(job, &triage->jobs) {
        if (failed_on(job, host->name))
            markup_write(page, "<li><a href=#job%zu><code>%s</code></a><span>%s</span>\n",
                         (size_t)(job - triage->jobs.items), triage_label(job),
                         job->verdict.cause.id);
    }
    markup_write(page, "</ul></details>\n");
}

static void add_hosts(struct markup *page, const struct triage *triage)
{
    size_t count = triage->by_host.count;
    markup_write(page, "<section id=hosts><h2>By host</h2>\n");
    for (size_t i = 0; i < count; i++) {
        if (i == HOSTS_OPEN)
            markup_write(page, "<details class=more><summary>%zu more</summary>\n", count - i);
        add_host(page, triage, &triage->by_host.items[i]);
    }
    markup_write(page, count > HOSTS_OPEN ? "</details></section>\n" : "</section>\n");
}

static void add_rest(struct markup *page, const struct triage *triage)
{
    size_t count = 0;
    vec_each(job, &triage->jobs)
        count += !failed_of(job, NULL);
    if (count) {
        markup_write(page,
                     "<section><h2>No failure found</h2><details class=more><summary>%zu job%s"
                     "</summary><ul class=jobs>\n",
                     count, text_plural((int64_t)count));
        vec_each(job, &triage->jobs) {
            if (!failed_of(job, NULL))
                markup_write(page, "<li><code>%s</code><span>%s</span>\n", triage_label(job),
                             outcome_names[job->verdict.outcome]);
        }
        markup_write(page, "</ul></details></section>\n");
    }
    if (triage->unreadable.count) {
        markup_write(page, "<section><h2>Could not be read</h2>\n");
        vec_each(message, &triage->unreadable)
            markup_write(page, "<p>%s</p>\n", *message);
        markup_write(page, "</section>\n");
    }
}

void html_report_triage(struct buf *out, const struct triage *triage)
{
    AUTO_MARKUP page = markup_new(out, DIALECT_HTML);
    add_heading(&page, triage);
    if (triage->by_cause.count) {
        markup_write(&page, "<section id=causes><h2>By cause</h2>\n");
        for (size_t i = 0; i < triage->by_cause.count; i++)
            add_cause(&page, triage, i);
        markup_write(&page, "</section>\n");
    }
    if (triage->by_host.count)
        add_hosts(&page, triage);
    add_rest(&page, triage);
    html_end(&page);
}
