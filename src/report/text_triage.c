#include <string.h>

#include "base/text.h"
#include "report/format.h"
#include "report/style.h"
#include "report/wrap.h"

enum { HOSTS_SHOWN = 15, NAME_WIDTH = 26, COUNT_WIDTH = 6 };

static void add_row(struct buf *out, const char *name, size_t count, const char *detail)
{
    size_t start = out->length;
    wrap_clip(out, name, NAME_WIDTH);
    buf_repeat(out, ' ', NAME_WIDTH - text_width(out->data + start, out->length - start));
    buf_printf(out, "%*zu  ", COUNT_WIDTH, count);
    wrap_clip(out, detail, WRAP_WIDTH - NAME_WIDTH - COUNT_WIDTH - 2);
    buf_add_char(out, '\n');
}

static void add_header(struct buf *out, const char *name, const char *detail, bool colour)
{
    buf_printf(out, "\n%s%-*s%*s  %s%s\n", style(colour, STYLE_STRONG), NAME_WIDTH, name,
               COUNT_WIDTH, "JOBS", detail, style(colour, STYLE_PLAIN));
}

/* The length of the folder that every job is in, which need not be shown. */
static size_t shared_folder(const struct triage *triage)
{
    if (!triage->jobs.count)
        return 0;
    const char *first = triage->jobs.items->path;
    size_t length = (size_t)(text_basename(first) - first);
    vec_each(job, &triage->jobs) {
        while (length && (first[length - 1] != '/' || strncmp(job->path, first, length) != 0 ||
                          !job->path[length]))
            length--;
    }
    return length;
}

static char *join(const struct strings *names)
{
    struct buf out = {0};
    for (size_t i = 0; i < names->count && out.length < WRAP_WIDTH; i++)
        buf_printf(&out, "%s%s", i ? ", " : "", names->items[i]);
    return buf_steal(&out);
}

/* A run that has a name goes by that, and once only. */
static char *list_jobs(const struct triage_group *group, size_t skipped)
{
    AUTO_STRINGS shown = {0};
    for (size_t i = 0; i < group->paths.count && shown.count < WRAP_WIDTH; i++) {
        const char *name =
            *group->names.items[i] ? group->names.items[i] : group->paths.items[i] + skipped;
        if (!strings_contain(&shown, name))
            strings_add(&shown, name);
    }
    return join(&shown);
}

void text_report_triage(struct buf *out, const struct triage *triage, bool colour)
{
    const size_t *counts = triage->by_outcome;
    buf_printf(out, "%zu job%s:", triage->jobs.count, text_plural((int64_t)triage->jobs.count));
    for (int outcome = OUTCOME_FAILED; outcome >= 0; outcome--) {
        if (counts[outcome] || outcome == OUTCOME_FAILED)
            buf_printf(out, "%s %zu %s", outcome == OUTCOME_FAILED ? "" : ",", counts[outcome],
                       outcome_names[outcome]);
    }
    if (triage->unreadable.count)
        buf_printf(out, "; %zu could not be read", triage->unreadable.count);
    buf_add_char(out, '\n');

    if (triage->by_cause.count)
        add_header(out, "CAUSE", "IN", colour);
    vec_each(group, &triage->by_cause) {
        AUTO_FREE char *paths = list_jobs(group, shared_folder(triage));
        add_row(out, group->name, group->paths.count, paths);
    }
    if (triage->by_host.count)
        add_header(out, "HOST", "CAUSES", colour);
    for (size_t i = 0; i < MIN(triage->by_host.count, HOSTS_SHOWN); i++) {
        const struct triage_group *group = &triage->by_host.items[i];
        AUTO_FREE char *causes = join(&group->causes);
        add_row(out, group->name, group->paths.count, causes);
    }
    if (triage->by_host.count > HOSTS_SHOWN)
        buf_printf(out, "and %zu more; --format json lists them all\n",
                   triage->by_host.count - HOSTS_SHOWN);
    vec_each(group, &triage->by_host) {
        if (!group->suspect)
            continue;
        AUTO_FREE char *sentence = text_format(
            "%s keeps failing: %zu jobs failed there with errors that a faulty machine can cause. "
            "Check it with rerail doctor.",
            group->name, group->machine_faults);
        buf_printf(out, "\n%s", style(colour, STYLE_WARNING));
        wrap_text(out, "", 2, sentence);
        buf_add_text(out, style(colour, STYLE_PLAIN));
    }
}
