/* The man page, from the commands' definitions. */
#include <string.h>

#include "base/text.h"
#include "cli/common.h"

/* As roff that prints the very characters, so that a command can be pasted from the page. */
static void add_roff(struct buf *out, const char *text)
{
    static const char special[] = "\\-'\"`^~";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(dq",
                                          "\\(ga", "\\(ha", "\\(ti"};
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        if (*at == '.' && (at == text || at[-1] == '\n'))
            buf_add_text(out, "\\&");
        if (found)
            buf_add_text(out, escapes[found - special]);
        else
            buf_add_char(out, *at);
    }
}

static void add_part(struct buf *out, const char *before, const char *text, const char *after)
{
    buf_add_text(out, before);
    add_roff(out, text);
    buf_add_text(out, after);
}

static void add_usage(struct buf *out, const struct command *command)
{
    add_part(out, "\\fBrerail ", command->name, "\\fR [\\fIOPTION\\fR...]");
    if (command->operands)
        add_part(out, " \\fI", command->operands, "\\fR");
    buf_add_char(out, '\n');
}

static void add_flag(struct buf *out, const struct flag *flag)
{
    if (flag->group)
        add_part(out, ".PP\n\\fI", flag->group, ":\\fR\n");
    add_part(out, ".TP\n\\fB\\-\\-", flag->name, "\\fR");
    if (flag->value)
        add_part(out, flag->value_optional ? "[=\\fI" : " \\fI", flag->value,
                 flag->value_optional ? "\\fR]" : "\\fR");
    add_part(out, "\n", flag->help, "\n");
    if (flag->choices)
        add_part(out, ".br\nOne of: ", flag->choices, ".\n");
}

static void add_command(struct buf *out, const struct command *command)
{
    buf_add_text(out, ".SS ");
    add_usage(out, command);
    add_part(out, "", command->description, "\n");
    for (const struct flag *flag = command->flags; flag->name; flag++)
        add_flag(out, flag);
    buf_add_text(out, ".PP\nExit status:\n");
    AUTO_STRINGS statuses = {0};
    strings_split(&statuses, command->statuses, "\n");
    vec_each(status, &statuses)
        add_part(out, ".br\n", *status, "\n");
    for (const struct example *example = command->examples; example->line; example++) {
        add_part(out, ".PP\n", example->purpose, ":\n");
        add_part(out, ".RS 4\n.EX\n", example->line, "\n.EE\n.RE\n");
    }
}

static int manual(const struct arguments *arguments)
{
    (void)arguments;
    AUTO_BUF out = {0};
    buf_add_text(&out, ".TH RERAIL 1 \"\" \"rerail " RERAIL_VERSION "\"\n.nh\n.ad l\n"
                       ".SH NAME\nrerail \\- a crash guard for GPU training jobs\n"
                       ".SH SYNOPSIS\n");
    for (const struct command *const *command = commands; *command; command++) {
        add_usage(&out, *command);
        buf_add_text(&out, ".br\n");
    }
    buf_add_text(&out, "\\fBrerail \\-\\-help\\fR | \\fB\\-\\-version\\fR\n"
                       ".SH DESCRIPTION\n"
                       "rerail finds the root cause of a failed job in its logs, prevents some "
                       "crashes, and restarts a job when that can help.\n"
                       "It needs no change to the job, no root and no network.\n"
                       ".PP\nSizes count in powers of 1024, so 60G is the same as 60GiB.\n"
                       "Durations need a unit, as in 90s or 10m.\n"
                       "Every command takes \\fB\\-\\-help\\fR.\n"
                       ".SH COMMANDS\n");
    for (const struct command *const *command = commands; *command; command++)
        add_command(&out, *command);
    buf_add_text(&out, ".SH ENVIRONMENT\n"
                       ".TP\n.B RERAIL_DIR\nWhere runs are recorded.\n"
                       ".TP\n.B NO_COLOR\nTurns colour off.\n");
    return command_print(&out, STATUS_FINE);
}

const struct command manual_command = {
    .name = "manual",
    .summary = "Print the man page",
    .description = "Prints the source of the man page. Use it if man rerail finds no page.",
    .statuses = "0: the page was printed.\n2: rerail could not print it.",
    .flags = (const struct flag[]){{0}},
    .examples = (const struct example[]){{"Read the man page", "rerail manual | man -l -"}, {0}},
    .usage_status = STATUS_TROUBLE,
    .run = manual,
};
