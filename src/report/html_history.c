/* A chart is a stretched SVG with its labels outside it, so that they keep their size. */
#include "base/text.h"
#include "base/units.h"
#include "report/details.h"
#include "report/html.h"

enum { CHARTS_WIDE = 3, CHARTS_OPEN = 6, MARKS_SHOWN = 60 };

struct axis {
    double seconds;
    const json_t *marks;
    size_t first_mark; /* earlier ones are left out */
};

static bool counts_steps(const json_t *series)
{
    return text_equal(json_get_text(series, "unit"), "steps");
}

static char *amount(const json_t *series, double value)
{
    value = MIN(value, 1e18);
    return counts_steps(series) ? text_format("%.0f", value)
                                : text_copy(units_size((int64_t)value).text);
}

/* One of a fixed few, since it becomes a class. */
static const char *mark_kind(const json_t *mark)
{
    static const char *const kinds[] = {"attempt", "stall", "spill"};
    const char *kind = json_get_text(mark, "kind");
    int index = kind ? text_index(kind, kinds, countof(kinds)) : -1;
    return index < 0 ? "event" : kinds[index];
}

static bool restarts_between(const struct axis *axis, double from, double to)
{
    size_t index;
    const json_t *mark;
    json_array_foreach(axis->marks, index, mark) {
        double at = json_get_number(mark, "at");
        if (from < at && at <= to && text_equal(mark_kind(mark), "attempt"))
            return true;
    }
    return false;
}

/* In one piece an attempt: a line across a restart would show steps being undone. */
static void add_curve(struct buf *out, const json_t *points, const struct axis *axis, double top)
{
    AUTO_BUF path = {0};
    double left = 0;
    size_t count = json_array_size(points);
    for (size_t i = 0; i < count; i++) {
        double at = details_coordinate(points, i, 0);
        double x = html_percent(at, axis->seconds);
        left = path.length ? left : x;
        buf_printf(&path, "%c%.2f %.1f", path.length ? 'L' : 'M', x,
                   100 - html_percent(details_coordinate(points, i, 1), top));
        if (i + 1 < count && !restarts_between(axis, at, details_coordinate(points, i + 1, 0)))
            continue;
        buf_printf(out, "<path class=area d=\"%sV100H%.2fZ\"/><path class=line d=\"%sh0\"/>",
                   path.data, left, path.data);
        buf_set_length(&path, 0);
    }
}

static void add_plot(struct markup *page, const json_t *series, const struct axis *axis, double top)
{
    markup_write(page,
                 "<div class=plot><svg viewBox=\"0 0 100 100\" preserveAspectRatio=none role=img "
                 "aria-label=\"%s over time\"><path class=grid d=\"M0 0h100M0 50h100M0 100h100\"/>",
                 json_get_text(series, "name"));
    add_curve(page->out, json_object_get(series, "points"), axis, top);
    double limit = json_get_number(series, "limit");
    if (limit > 0 && limit <= top)
        buf_printf(page->out, "<path class=limit d=\"M0 %.1fh100\"/>",
                   100 - html_percent(limit, top));
    markup_write(page, "</svg>");
    for (size_t i = axis->first_mark; i < json_array_size(axis->marks); i++) {
        const json_t *mark = json_array_get(axis->marks, i);
        buf_printf(page->out, "<i class=%s style=\"left:%.2f%%\"", mark_kind(mark),
                   html_percent(json_get_number(mark, "at"), axis->seconds));
        markup_write(page, "><b title=\"%s\">%zu</b></i>", json_get_text(mark, "text"), i + 1);
    }
    markup_write(page, "</div>");
}

static void add_chart(struct markup *page, const json_t *series, const struct axis *axis)
{
    double peak = 0;
    const json_t *points = json_object_get(series, "points");
    for (size_t i = 0; i < json_array_size(points); i++)
        peak = MAX(peak, details_coordinate(points, i, 1));
    double limit = json_get_number(series, "limit");
    AUTO_FREE char *peak_text = amount(series, peak);
    AUTO_FREE char *limit_text = amount(series, limit);
    markup_write(page, "<figure class=%s><figcaption><b>%s</b>",
                 counts_steps(series) ? "steps" : "bytes", json_get_text(series, "name"));
    markup_write(page, limit > 0 ? "<span>peak %s of %s</span>" : "<span>up to %s</span>",
                 peak_text, limit_text);
    markup_write(page, "</figcaption>");
    /* A far limit would flatten the curve. */
    add_plot(page, series, axis, limit > 4 * peak ? peak : MAX(peak, limit));
    markup_write(page,
                 "<div class=axis><span>0</span><span>%s</span><span>%s</span></div></figure>\n",
                 units_duration(axis->seconds / 2).text, units_duration(axis->seconds).text);
}

/* Steps come first, since they show where the job stood still. */
static void add_charts(struct markup *page, const json_t *all, const struct axis *axis)
{
    VEC(const json_t *) order = {0};
    for (int steps = 1; steps >= 0; steps--) {
        size_t index;
        const json_t *series;
        json_array_foreach(all, index, series) {
            if (counts_steps(series) == steps && json_array_size(json_object_get(series, "points")))
                vec_push(&order, series);
        }
    }
    bool folded = order.count > CHARTS_OPEN + 1;
    markup_write(page, "<div class=\"charts%s\">\n", order.count > CHARTS_WIDE ? " many" : "");
    for (size_t i = 0; i < order.count; i++) {
        if (folded && i == CHARTS_OPEN)
            markup_write(page,
                         "</div><details class=more><summary>%zu more charts</summary>"
                         "<div class=\"charts many\">\n",
                         order.count - i);
        add_chart(page, order.items[i], axis);
    }
    markup_write(page, folded ? "</div></details>\n" : "</div>\n");
    vec_free(&order);
}

static void add_marks(struct markup *page, const struct axis *axis)
{
    if (axis->first_mark)
        markup_write(page, "<p class=aside>%zu earlier events are left out.</p>", axis->first_mark);
    markup_write(page, "<ul class=events>\n");
    for (size_t i = axis->first_mark; i < json_array_size(axis->marks); i++) {
        const json_t *mark = json_array_get(axis->marks, i);
        markup_write(page, "<li class=%s><b>%zu</b><time>%s</time><em>%s</em><span>%s</span>\n",
                     mark_kind(mark), i + 1, details_when(mark).text, mark_kind(mark),
                     json_get_text(mark, "text"));
    }
    markup_write(page, "</ul>");
}

void html_history(struct markup *page, const json_t *history)
{
    html_loss(page, json_object_get(history, "loss"));
    html_splits(page, json_object_get(history, "ranks"));
    const json_t *series = json_object_get(history, "series");
    json_auto_t *sorted = details_marks(history);
    struct axis axis = {json_get_number(history, "seconds"), sorted, 0};
    size_t marks = json_array_size(axis.marks);
    if (!json_array_size(series) && !marks)
        return;
    axis.first_mark = marks - MIN(marks, MARKS_SHOWN);
    markup_write(page, "<section id=history><h2>The run over %s</h2>\n",
                 units_duration(axis.seconds).text);
    add_charts(page, series, &axis);
    if (marks)
        add_marks(page, &axis);
    markup_write(page, "</section>\n");
}
