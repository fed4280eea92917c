#include "cli/help.h"

#include "base/text.h"
#include "report/wrap.h"

enum { FLAG_COLUMN = 28 };

int help_overview(void)
{
    AUTO_BUF out = {0};
    buf_add_text(&out, "rerail: a crash guard for GPU training jobs\n\n"
                       "Usage: rerail COMMAND [OPTION...]\n\nCommands:\n");
    for (const struct command *const *command = commands; *command; command++)
        buf_printf(&out, "  %-12s%s\n", (*command)->name, (*command)->summary);
    buf_add_text(&out, "\nExamples:\n"
                       "  # Find out why a job failed, from its log\n"
                       "  rerail explain slurm-1234.out\n"
                       "  # Run a job, and learn the cause if it fails\n"
                       "  rerail run -- python train.py\n\n"
                       "For a command's options: rerail COMMAND --help\n"
                       "For the version: rerail --version\n");
    return command_print(&out, STATUS_FINE);
}

static void add_flag(struct buf *out, const struct flag *flag)
{
    if (flag->group)
        buf_printf(out, "\n%s:\n", flag->group);
    AUTO_BUF lead = {0};
    buf_printf(&lead, "  --%s", flag->name);
    if (flag->value)
        buf_printf(&lead, flag->value_optional ? "[=%s]" : " %s", flag->value);
    buf_repeat(&lead, ' ', lead.length < FLAG_COLUMN ? FLAG_COLUMN - lead.length : 1);
    AUTO_BUF help = {0};
    buf_add_text(&help, flag->help);
    if (flag->choices)
        buf_printf(&help, " One of: %s.", flag->choices);
    wrap_text(out, lead.data, FLAG_COLUMN, help.data);
}

int help_command(const struct command *command)
{
    AUTO_BUF out = {0};
    buf_printf(&out, "Usage: rerail %s [OPTION...]", command->name);
    if (command->operands)
        buf_printf(&out, " %s", command->operands);
    buf_add_text(&out, "\n\n");
    wrap_text(&out, "", 0, command->description);
    if (!command->flags->group)
        buf_add_text(&out, "\nOptions:\n");
    for (const struct flag *flag = command->flags; flag->name; flag++)
        add_flag(&out, flag);
    add_flag(&out, &(struct flag){.name = "help", .help = "Show this help."});
    buf_add_text(&out, "\nExamples:\n");
    for (const struct example *example = command->examples; example->line; example++)
        buf_printf(&out, "  # %s\n  %s\n", example->purpose, example->line);
    buf_add_char(&out, '\n');
    buf_add_text(&out, "Exit status:\n");
    wrap_text(&out, "  ", 2, command->statuses);
    return command_print(&out, STATUS_FINE);
}
