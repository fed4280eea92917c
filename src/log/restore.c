#include "log/restore.h"

#include "base/text.h"
#include "log/cursor.h"
#include "log/entry.h"
#include "log/flat.h"

enum {
    /* A longer line is restored a part at a time. */
    PART_MAX = 128 * 1024,
    /* A JSON entry must be whole. Google Cloud and CloudWatch allow 256 KiB and 1 MiB of text. */
    ENTRY_MAX = 2 * 1024 * 1024,
    /* A shorter log on one line is only a line that someone pasted. */
    FLAT_MIN = 200,
    /* More than anyone leaves after such a line. */
    BLANK_LINES_MAX = 4096,
};

static bool is_one_line(const char *start, size_t length)
{
    size_t least = length - MIN(length, BLANK_LINES_MAX);
    while (length > least && (start[length - 1] == '\n' || start[length - 1] == '\r'))
        length--;
    return !memchr(start, '\n', length) && !memchr(start, '\r', length);
}

static bool has_escaped_lines(const char *start, size_t length)
{
    size_t escapes = 0;
    for (size_t i = 0; i + 1 < length; i++) {
        if (start[i] != '\\')
            continue;
        /* What follows a drive's letter is a path, such as C:\env\torch\nn. */
        bool drive = i >= 2 && start[i - 1] == ':' && is_upper(start[i - 2]) &&
                     (i == 2 || !is_word(start[i - 3]));
        if (drive && start[i + 1] != '\\')
            return false;
        escapes += start[++i] == 'n';
    }
    return escapes > 1;
}

struct restorer restorer_new(const char *start, size_t length, enum export_kind kind,
                             source_sink *sink, void *context)
{
    struct restorer restorer = {.sink = sink, .context = context};
    restorer.margin = margin_detect(start, length);
    if (kind == EXPORT_LINES) {
        restorer.form = SAVED_ENTRIES;
    } else if (restorer.margin.form) {
        restorer.form = SAVED_MARGIN;
    } else if (!is_one_line(start, length)) {
        restorer.wrapping = wrapping_detect(start, length);
        restorer.form = restorer.wrapping.width ? SAVED_WRAPPED : SAVED_AS_WRITTEN;
    } else if (has_escaped_lines(start, length)) {
        restorer.form = SAVED_ESCAPED;
    } else if (length >= FLAT_MIN) {
        restorer.form = SAVED_FLAT;
    }
    return restorer;
}

static void pay_breaks(struct restorer *restorer)
{
    buf_repeat(&restorer->out, '\n', restorer->owed_breaks);
    restorer->owed_breaks = 0;
}

static void unwrap(struct restorer *restorer)
{
    struct buf *line = &restorer->line;
    if (line->length && line->data[line->length - 1] == '\r')
        buf_set_length(line, line->length - 1);
    if (restorer->owed_breaks > WRAPPING_PARTS_MAX ||
        !wrapping_joins(restorer->wrapping, restorer->previous_width, line->data))
        pay_breaks(restorer);
    else if (restorer->wrapping.at_spaces && !restorer->previous_spaced)
        buf_add_char(&restorer->out, ' ');
    buf_add(&restorer->out, line->data, line->length);
    restorer->previous_width = wrapping_width(line->data);
    restorer->previous_spaced = text_ends(line->data, " ");
}

static void unescape(struct buf *out, const struct buf *line)
{
    static const char *const escapes[][2] = {
        {"\\n", "\r"}, {"\\r", "\r"},  {"\\t", " "},      {"\\\"", "\""},
        {"\\'", "'"},  {"\\\\", "\\"}, {"\\x1b", "\x1b"}, {"\\u001b", "\x1b"},
    };
    for (const char *at = line->data, *end = at + line->length; at < end;) {
        size_t plain = strcspn(at, "\\");
        buf_add(out, at, plain);
        at += plain;
        size_t i = 0;
        while (i < countof(escapes) && !take(&at, escapes[i][0]))
            i++;
        if (i < countof(escapes))
            buf_add_text(out, escapes[i][1]);
        else if (at < end)
            buf_add_char(out, *at++);
    }
}

/* Other lines may stand among the entries, JSON too, but a broken entry would hide its text. */
static bool is_broken_entry(const char *line, size_t length)
{
    const char *start = line + (*line == '[' || *line == ',');
    if (*start != '{' || !(text_starts(start, "{\"log\":") || entry_has_telling_key(line, length)))
        return false;
    json_auto_t *value = json_loadb(start, length - (size_t)(start - line), ENTRY_JSON_FLAGS, NULL);
    return !value;
}

static void unpack_entry(struct restorer *restorer)
{
    struct buf *out = &restorer->out;
    const char *line = restorer->line.data;
    const char *end = line + restorer->line.length;
    take(&line, BYTE_ORDER_MARK);
    json_auto_t *entry = entry_from_line(line, (size_t)(end - line));
    if (!entry || !restorer->line_goes_on)
        pay_breaks(restorer);
    restorer->line_goes_on = false;
    if (!entry) {
        if (!restorer->bad_line && is_broken_entry(line, (size_t)(end - line))) {
            restorer->bad_line = restorer->lines + 1;
            restorer->bad_line_is_long = restorer->line.length == ENTRY_MAX;
        }
        /* A lone bracket ends Kaggle's array. */
        if (!text_equal(line, "]"))
            buf_add(out, line, (size_t)(end - line));
        return;
    }
    size_t start = out->length;
    entry_add_text(out, entry);
    restorer->line_goes_on = out->length == start || out->data[out->length - 1] != '\n';
    if (!restorer->line_goes_on)
        buf_set_length(out, out->length - 1);
    for (size_t i = start; i < out->length; i++) {
        if (out->data[i] == '\n')
            out->data[i] = '\r';
    }
}

static void restore_line(struct restorer *restorer)
{
    struct buf *line = &restorer->line;
    buf_reserve(line, 0);
    if (restorer->form == SAVED_WRAPPED) {
        unwrap(restorer);
    } else if (restorer->form == SAVED_ENTRIES) {
        unpack_entry(restorer);
    } else {
        pay_breaks(restorer);
        if (restorer->form == SAVED_MARGIN)
            margin_remove(&restorer->margin, &restorer->out, line);
        else if (restorer->form == SAVED_ESCAPED)
            unescape(&restorer->out, line);
        else
            flat_split(&restorer->out, line);
    }
    buf_set_length(line, 0);
}

static void pass_on(struct restorer *restorer)
{
    restorer->sink(restorer->context, buf_text(&restorer->out), restorer->out.length);
    buf_set_length(&restorer->out, 0);
}

void restorer_feed(struct restorer *restorer, const char *bytes, size_t length)
{
    if (restorer->form == SAVED_AS_WRITTEN) {
        restorer->sink(restorer->context, bytes, length);
        return;
    }
    size_t line_max = restorer->form == SAVED_ENTRIES ? ENTRY_MAX : PART_MAX;
    for (const char *end = bytes + length; bytes < end;) {
        size_t room = MIN((size_t)(end - bytes), line_max - restorer->line.length);
        const char *newline = memchr(bytes, '\n', room);
        size_t taken = newline ? (size_t)(newline - bytes) : room;
        buf_add(&restorer->line, bytes, taken);
        bytes += taken + (newline != NULL);
        if (newline || restorer->line.length == line_max)
            restore_line(restorer);
        restorer->owed_breaks += newline != NULL;
        restorer->lines += newline != NULL;
    }
    pass_on(restorer);
}

bool restorer_check(const struct restorer *restorer, struct error *error)
{
    if (restorer->bad_line)
        return error_set(error, "the JSON entry on line %zu is %s; remove that line",
                         restorer->bad_line,
                         restorer->bad_line_is_long ? "2 MiB or longer"
                                                    : "cut short, damaged or nested too deep");
    return margin_check(&restorer->margin, error);
}

void restorer_finish(struct restorer *restorer)
{
    if (restorer->form == SAVED_AS_WRITTEN)
        return;
    restore_line(restorer);
    pay_breaks(restorer);
    pass_on(restorer);
    buf_free(&restorer->line);
    buf_free(&restorer->out);
}
