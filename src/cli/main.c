#include <string.h>

#include "base/text.h"
#include "cli/common.h"
#include "cli/help.h"

const struct command *const commands[] = {
    &explain_command, &run_command,    &status_command, &triage_command,     &runs_command,
    &doctor_command,  &causes_command, &manual_command, &completion_command, NULL,
};

static const struct command *find_command(const char *name)
{
    AUTO_STRINGS names = {0};
    for (const struct command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return *command;
        strings_add(&names, (*command)->name);
    }
    strings_add(&names, "--help");
    strings_add(&names, "--version");
    if (text_starts(name, "python") || text_equal(name, "torchrun") || text_equal(name, "--"))
        command_fail("no command '%s'; to guard a job: rerail run -- COMMAND...", name);
    else if (strpbrk(name, "./"))
        command_fail("no command '%s'; to read a log: rerail explain PATH", name);
    else
        command_fail("no command '%s'; did you mean '%s'?", name,
                     text_nearest(name, (const char *const *)names.items, names.count));
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        help_overview();
        return STATUS_TROUBLE;
    }
    if (text_equal(argv[1], "--version")) {
        AUTO_BUF out = {0};
        buf_add_text(&out, "rerail " RERAIL_VERSION "\n");
        return command_print(&out, STATUS_FINE);
    }
    bool help =
        text_equal(argv[1], "help") || text_equal(argv[1], "--help") || text_equal(argv[1], "-h");
    if (help && argc == 2)
        return help_overview();
    const struct command *command = find_command(argv[help ? 2 : 1]);
    if (!command)
        return STATUS_TROUBLE;
    return help ? help_command(command) : command_run(command, argc - 1, argv + 1);
}
