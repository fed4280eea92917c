#include "report/doctor.h"

#include "base/text.h"
#include "report/wrap.h"

enum { SCHEMA = 1, STATUS_WIDTH = 8, NAME_WIDTH = 19, INDENT = STATUS_WIDTH + NAME_WIDTH };

static const struct {
    const char *name, *colour;
} statuses[] = {
    [CHECK_PASS] = {"pass", "32"},
    [CHECK_UNKNOWN] = {"unknown", "2"},
    [CHECK_WARN] = {"warn", "1;33"},
    [CHECK_FAIL] = {"fail", "1;31"},
};

static void add_check(struct buf *out, const struct check *check, bool colour)
{
    const char *status = statuses[check->status].name;
    AUTO_FREE char *lead = text_format("%-*s%-*s", STATUS_WIDTH, status, NAME_WIDTH, check->name);
    AUTO_BUF lines = {0};
    wrap_text(&lines, lead, INDENT, check->detail);
    /* Coloured after wrapping, since escapes take no columns. */
    if (colour) {
        buf_printf(out, "\033[%sm%.*s\033[0m", statuses[check->status].colour, STATUS_WIDTH, lead);
        buf_drop_front(&lines, STATUS_WIDTH);
    }
    buf_add(out, lines.data, lines.length);
    AUTO_FREE char *fix_lead = text_format("%*sFix: ", STATUS_WIDTH + 2, "");
    vec_each(fix, &check->fixes) {
        AUTO_FREE char *text = text_format("%s%s", fix->text, fix->command ? ":" : ".");
        wrap_text(out, fix_lead, STATUS_WIDTH + 7, text);
        if (fix->command)
            wrap_command(out, STATUS_WIDTH + 9, fix->command);
    }
    if (check->cause_id)
        buf_printf(out, "%*sMore: rerail causes %s\n", STATUS_WIDTH + 2, "", check->cause_id);
}

void report_doctor_text(struct buf *out, const struct checks *checks, bool colour)
{
    vec_each(check, checks)
        add_check(out, check, colour);
    size_t warnings = checks_count(checks, CHECK_WARN);
    buf_printf(out, "\n%zu failed, %zu warning%s, %zu could not be checked, %zu passed.\n",
               checks_count(checks, CHECK_FAIL), warnings, text_plural((int64_t)warnings),
               checks_count(checks, CHECK_UNKNOWN), checks_count(checks, CHECK_PASS));
}

json_t *report_doctor_json(const struct checks *checks)
{
    json_t *list = json_array();
    vec_each(check, checks) {
        json_t *fixes = json_array();
        vec_each(fix, &check->fixes)
            json_array_append_new(fixes, json_pack("{s:o, s:o}", "text", json_text(fix->text),
                                                   "command", json_text(fix->command)));
        json_array_append_new(list, json_pack("{s:s, s:s, s:o, s:o, s:o}", "name", check->name,
                                              "status", statuses[check->status].name, "detail",
                                              json_text(check->detail), "cause_id",
                                              json_text(check->cause_id), "fixes", fixes));
    }
    return json_pack("{s:i, s:o}", "schema", SCHEMA, "checks", list);
}
