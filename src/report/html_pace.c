/* How training went: the loss, and what each rank does with a step. */
#include <math.h>

#include "base/text.h"
#include "report/details.h"
#include "report/fold.h"
#include "report/html.h"
#include "report/status.h"

enum { ROWS_MAX = 16, NUMBERS_WIDTH = 40, LABEL_PERCENT = 9 };
/* A loss that spans more than this factor would be a flat line with one spike. */
#define LOG_SCALE_FROM 15.0

struct scale {
    double first, last, low, high;
    bool logarithmic;
};

static struct scale scale_of(const json_t *points, const json_t *nan_from)
{
    size_t count = json_array_size(points);
    struct scale scale = {details_coordinate(points, 0, 0),
                          details_coordinate(points, count - 1, 0), INFINITY, -INFINITY, false};
    for (size_t i = 0; i < count; i++) {
        scale.low = MIN(scale.low, details_coordinate(points, i, 1));
        scale.high = MAX(scale.high, details_coordinate(points, i, 1));
    }
    scale.last = MAX(scale.last, json_number_value(nan_from));
    scale.logarithmic = scale.low > 0 && scale.high > LOG_SCALE_FROM * scale.low;
    return scale;
}

static double across(const struct scale *scale, double place)
{
    return html_percent(place - scale->first, scale->last - scale->first);
}

static double down(const struct scale *scale, double loss)
{
    return 100 - (scale->logarithmic
                      ? html_percent(log(loss / scale->low), log(scale->high / scale->low))
                      : html_percent(loss - scale->low, scale->high - scale->low));
}

void html_loss(struct markup *page, const json_t *curve)
{
    const json_t *points = json_object_get(curve, "points");
    const json_t *nan_from = json_object_get(curve, "nan_from");
    size_t count = json_array_size(points);
    if (count < 2)
        return;
    struct scale scale = scale_of(points, nan_from);
    const char *unit = json_get_text(curve, "unit");
    markup_write(page, "<section id=loss><h2>The loss</h2><figure><figcaption>");
    buf_printf(page->out, "<b>From %.4g to %.4g", details_coordinate(points, 0, 1),
               details_coordinate(points, count - 1, 1));
    AUTO_FREE char *onset = text_format("%.10g", json_number_value(nan_from));
    if (nan_from)
        markup_write(page, ", and not finite from %s %s", unit, onset);
    buf_printf(page->out, "</b><span>lowest %.4g, highest %.4g%s</span></figcaption>", scale.low,
               scale.high, scale.logarithmic ? ", on a log scale" : "");
    markup_write(page, "<div class=\"plot loss\"><svg viewBox=\"0 0 100 100\" "
                       "preserveAspectRatio=none role=img aria-label=\"The loss over training\">"
                       "<path class=grid d=\"M0 0h100M0 50h100M0 100h100\"/><path class=line d=\"");
    for (size_t i = 0; i < count; i++)
        buf_printf(page->out, "%c%.2f %.1f", i ? 'L' : 'M',
                   across(&scale, details_coordinate(points, i, 0)),
                   down(&scale, details_coordinate(points, i, 1)));
    markup_write(page, "\"/>");
    if (nan_from)
        buf_printf(page->out, "<path class=limit d=\"M%.2f 0v100\"/>",
                   across(&scale, json_number_value(nan_from)));
    markup_write(page, "</svg></div><div class=axis><span>%s ", unit);
    buf_printf(page->out, "%.10g</span><span></span><span>%.10g</span></div></figure></section>\n",
               scale.first, scale.last);
}

static const struct {
    const char *key, *label;
} parts[] = {{"loading", "waiting for the loader"},
             {"computing", "computing"},
             {"waiting", "waiting for other ranks"}};

static void add_split(struct markup *page, const struct fold_group *group)
{
    AUTO_FREE char *numbers = fold_numbers(group, NUMBERS_WIDTH);
    AUTO_FREE char *hosts = fold_hosts(group);
    const char *noun = text_ends(numbers, "s") ? "" : group->ranks.count > 1 ? "ranks " : "rank ";
    if (text_equal(numbers, "-"))
        markup_write(page, "<span><b>the job</b> <small>%s</small></span>", hosts);
    else
        markup_write(page, "<span><b>%s%s</b> <small>%s</small></span>", noun, numbers, hosts);
    markup_write(page, "<div class=bar>");
    double step = fold_mean_split(group, "seconds");
    for (size_t i = 0; i < countof(parts); i++) {
        double percent = html_percent(fold_mean_split(group, parts[i].key), step);
        if (percent < 0.5)
            continue;
        buf_printf(page->out, "<i class=%s style=\"width:%.2f%%\" title=\"%.0f%% %s\">",
                   parts[i].key, percent, percent, parts[i].label);
        buf_printf(page->out, percent >= LABEL_PERCENT ? "%.0f%%</i>" : "</i>", percent);
    }
    markup_write(page, "</div><small>%s</small>\n", status_step_time(MAX(step, 0)).text);
}

void html_splits(struct markup *page, const json_t *ranks)
{
    if (!json_array_size(ranks))
        return;
    AUTO_FOLD fold = fold_ranks(ranks, fold_splits_agree, ROWS_MAX);
    markup_write(
        page,
        "<section id=splits><h2>Where the time of a step goes</h2><ul class=\"legend inline\">");
    for (size_t i = 0; i < countof(parts); i++)
        markup_write(page, "<li><i class=%s></i><span>%s</span>", parts[i].key, parts[i].label);
    markup_write(page, "</ul><div class=splits>\n");
    vec_each(group, &fold)
        add_split(page, group);
    markup_write(page, "</div>");
    if (fold.left_out)
        markup_write(page, "<p class=aside>%zu more ranks are left out.</p>", fold.left_out);
    if (json_is_true(json_object_get(json_object_get(json_array_get(ranks, 0), "split"), "gpu")))
        markup_write(page,
                     "<p class=aside>A GPU may still be computing while its rank waits for the "
                     "loader. The wait for other ranks is known only under DDP.</p>");
    markup_write(page, "</section>\n");
}
