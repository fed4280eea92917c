#include "report/status.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "report/details.h"
#include "report/style.h"
#include "report/wrap.h"

enum { LABEL_WIDTH = 14, CURVE_WIDTH = 24, BAR_HEIGHTS = 8, SILENT_SHOWN = 3 };
/* The supervisor looks for other signs of work every 10 seconds, and needs two looks. */
#define STUCK_SECONDS 25.0

struct label status_step_time(double seconds)
{
    struct label label = units_duration(seconds);
    if (seconds < 0.9995)
        snprintf(label.text, sizeof label.text, seconds < 0.01 ? "%.2g ms" : "%.0f ms",
                 seconds * 1e3);
    return label;
}

static struct label ago(double seconds)
{
    return units_duration(round(seconds * 10) / 10);
}

static void add_field(struct buf *out, const char *label, const char *format, ...) PRINTF(3);

static void add_field(struct buf *out, const char *label, const char *format, ...)
{
    AUTO_BUF text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&text, format, arguments);
    va_end(arguments);
    AUTO_FREE char *lead = text_format("  %-*s", LABEL_WIDTH - 2, label);
    wrap_text(out, lead, LABEL_WIDTH, buf_text(&text));
}

static void add_heading(struct buf *out, const json_t *status, bool colour)
{
    const json_t *run = json_object_get(status, "run");
    const char *name = json_get_text(run, "name");
    AUTO_FREE char *heading = text_format(
        "run %s%s%s%s, attempt %lld, running for %s", json_get_text(run, "id"), name ? " (" : "",
        name ? name : "", name ? ")" : "", (long long)json_get_count(run, "attempt"),
        units_duration(round(json_get_number(status, "seconds"))).text);
    buf_add_text(out, style(colour, STYLE_STRONG));
    wrap_clip_middle(out, heading, WRAP_WIDTH);
    buf_printf(out, "%s\n  ", style(colour, STYLE_PLAIN));
    AUTO_STRINGS words = {0};
    json_get_texts(run, "command", &words);
    AUTO_FREE char *command = text_command_line(words.items);
    wrap_clip_middle(out, command, WRAP_WIDTH - 2);
    buf_add_text(out, "\n\n");
}

static void add_alarm(struct buf *out, const char *text, bool colour)
{
    buf_add_text(out, style(colour, STYLE_ERROR));
    wrap_text(out, "  ", 2, text);
    buf_printf(out, "%s\n", style(colour, STYLE_PLAIN));
}

static void add_alarms(struct buf *out, const json_t *status, bool colour)
{
    const json_t *run = json_object_get(status, "run");
    double quiet = json_get_number(status, "quiet_seconds");
    AUTO_BUF text = {0};
    if (json_get_count(run, "exit_status") >= 0 || json_get_count(run, "signal") >= 0)
        buf_add_text(&text, "This attempt has ended, and no other has begun yet. ");
    else if (json_is_true(json_object_get(status, "overdue")) && quiet >= STUCK_SECONDS)
        buf_printf(&text, "The job looks stuck: it has shown no sign of work for %s. ",
                   ago(quiet).text);
    const json_t *silent = json_object_get(status, "silent_hosts");
    for (size_t i = 0; i < MIN(json_array_size(silent), SILENT_SHOWN); i++) {
        const json_t *host = json_array_get(silent, i);
        buf_printf(&text, "rerail on %s did not answer, so its figures are %s old. ",
                   json_get_text(host, "host"), ago(json_get_number(host, "seconds")).text);
    }
    if (json_array_size(silent) > SILENT_SHOWN)
        buf_printf(&text, "%zu more hosts did not answer either. ",
                   json_array_size(silent) - SILENT_SHOWN);
    if (text.length) {
        buf_set_length(&text, text.length - 1);
        add_alarm(out, text.data, colour);
    }
}

static void add_steps(struct buf *out, const json_t *status)
{
    long long steps = json_get_count(status, "steps");
    double seconds = json_get_number(status, "step_seconds");
    AUTO_BUF rate = {0};
    if (json_is_true(json_object_get(status, "overdue"))) {
        buf_printf(&rate, ", and no step for %s",
                   ago(json_get_number(status, "since_step_seconds")).text);
        if (seconds > 0)
            buf_printf(&rate, " (a step took %s)", status_step_time(seconds).text);
    } else if (seconds > 1) {
        buf_printf(&rate, ", one every %s", status_step_time(seconds).text);
    } else if (seconds > 0) {
        buf_printf(&rate, seconds > 0.01 ? ", %.1f a second" : ", %.0f a second", 1 / seconds);
    }
    if (steps < 0)
        add_field(out, "Step", "none seen yet");
    else
        add_field(out, "Step", "%lld%s", steps, buf_text(&rate));
}

static void add_curve(struct buf *out, const json_t *points)
{
    static const char *const bars[BAR_HEIGHTS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t count = json_array_size(points), width = MIN(count, CURVE_WIDTH);
    double means[CURVE_WIDTH] = {0}, low = INFINITY, high = -INFINITY;
    for (size_t bar = 0; bar < width; bar++) {
        size_t from = count * bar / width, to = count * (bar + 1) / width;
        for (size_t i = from; i < to; i++)
            means[bar] += details_coordinate(points, i, 1) / (double)(to - from);
        low = MIN(low, means[bar]);
        high = MAX(high, means[bar]);
    }
    for (size_t bar = 0; bar < width; bar++) {
        double height = (means[bar] - low) / (high - low);
        buf_add_text(out, bars[height > 0 ? lround(MIN(height, 1) * (BAR_HEIGHTS - 1)) : 0]);
    }
}

static void add_loss(struct buf *out, const json_t *status)
{
    const json_t *curve = json_object_get(status, "loss_curve");
    const json_t *points = json_object_get(curve, "points"),
                 *loss = json_object_get(status, "loss");
    if (!json_is_object(curve)) {
        /* As under Lightning's Rich bar, which prints nothing to a file. No NaN would be seen. */
        if (json_get_count(status, "steps") > 0)
            add_field(out, "Loss",
                      "none found in the job's output so far; Python may be buffering it");
        return;
    }
    AUTO_BUF text = {0};
    if (json_is_number(loss))
        buf_printf(&text, "%.4g", json_number_value(loss));
    else
        buf_add_text(&text, "not a finite number");
    if (json_array_size(points) > 1) {
        buf_add_text(&text, "  ");
        add_curve(&text, points);
        buf_printf(&text, "  from %.4g", details_coordinate(points, 0, 1));
    }
    buf_printf(out, "  %-*s%s\n", LABEL_WIDTH - 2, "Loss", text.data);
}

static void add_memory(struct buf *out, const char *label, const json_t *memory, bool name_host)
{
    if (json_get_count(memory, "bytes") < 0)
        return;
    AUTO_BUF text = {0};
    buf_add_text(&text, units_size(json_get_count(memory, "bytes")).text);
    if (json_get_count(memory, "limit_bytes") > 0)
        buf_printf(&text, " of %s", units_size(json_get_count(memory, "limit_bytes")).text);
    if (name_host && json_get_text(memory, "host"))
        buf_printf(&text, " on %s, the fullest host", json_get_text(memory, "host"));
    double rise = MIN(json_get_number(memory, "bytes_per_second") * 60, 1e18);
    if (rise > 0)
        add_field(out, label, "%s, rising by %s a minute", text.data,
                  units_size((int64_t)rise).text);
    else
        add_field(out, label, "%s, no steady rise", text.data);
}

static void add_checkpoint(struct buf *out, const json_t *checkpoint)
{
    AUTO_BUF step = {0};
    if (json_get_count(checkpoint, "step") >= 0)
        buf_printf(&step, " (step %lld)", (long long)json_get_count(checkpoint, "step"));
    if (json_is_object(checkpoint))
        add_field(out, "Checkpoint", "%s%s, %s ago", json_get_text(checkpoint, "path"),
                  buf_text(&step),
                  units_duration(round(json_get_number(checkpoint, "seconds"))).text);
    else
        add_field(out, "Checkpoint", "none seen");
}

static bool has_several_hosts(const json_t *ranks)
{
    size_t index;
    const json_t *rank;
    json_array_foreach(ranks, index, rank) {
        if (!text_equal(json_get_text(rank, "host"),
                        json_get_text(json_array_get(ranks, 0), "host")))
            return true;
    }
    return false;
}

static void add_warnings(struct buf *out, const json_t *warnings, bool colour)
{
    if (!json_array_size(warnings))
        return;
    buf_printf(out, "\n%s", style(colour, STYLE_WARNING));
    size_t index;
    const json_t *warning;
    json_array_foreach(warnings, index, warning) {
        const char *title = json_get_text(warning, "title");
        AUTO_FREE char *text =
            text_format("warning[%s]: %s", json_get_text(warning, "id"), title ? title : "");
        wrap_text(out, "", 2, text);
    }
    buf_printf(out, "%s  For the figures and the fixes: rerail explain\n",
               style(colour, STYLE_PLAIN));
}

void status_report_text(struct buf *out, const json_t *status, bool stacks, bool colour)
{
    add_heading(out, status, colour);
    add_alarms(out, status, colour);
    add_steps(out, status);
    add_loss(out, status);
    if (json_is_number(json_object_get(status, "quiet_seconds")))
        add_field(out, "Progress", "last seen %s ago",
                  ago(json_get_number(status, "quiet_seconds")).text);
    bool several = has_several_hosts(json_object_get(status, "ranks"));
    add_memory(out, "Memory", json_object_get(status, "memory"), several);
    add_memory(out, "GPU memory", json_object_get(status, "gpu_memory"), several);
    add_checkpoint(out, json_object_get(status, "checkpoint"));
    status_report_ranks(out, status, stacks, colour);
    add_warnings(out, json_object_get(status, "warnings"), colour);
}
