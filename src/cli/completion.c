#include "base/text.h"
#include "cli/common.h"
#include "cli/shells.h"

static int completion(const struct arguments *arguments)
{
    const char *shell = arguments->operand_count == 1 ? arguments->operands[0] : NULL;
    void (*add_script)(struct buf *, const char *) = text_equal(shell, "bash")   ? shells_bash
                                                     : text_equal(shell, "zsh")  ? shells_zsh
                                                     : text_equal(shell, "fish") ? shells_fish
                                                                                 : NULL;
    if (!add_script)
        return command_fail("completion takes one of these shells: " SHELLS);
    AUTO_RULES rules = {0};
    if (!common_load_rules(arguments, &rules))
        return STATUS_TROUBLE;
    AUTO_BUF causes = {0};
    vec_each(cause, &rules.causes)
        buf_printf(&causes, "%s%s", causes.length ? " " : "", (*cause)->id);
    AUTO_BUF out = {0};
    add_script(&out, buf_text(&causes));
    return command_print(&out, STATUS_FINE);
}

const struct command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .completion = COMPLETE_SHELL,
    .summary = "Print the script for Tab completion in a shell",
    .description = "Prints a script that lets the Tab key complete rerail's commands, options and "
                   "cause ids. SHELL is bash, zsh or fish.",
    .statuses = "0: the script was printed.\n2: the shell is not one of these three.",
    .flags = (const struct flag[]){{0}},
    .examples =
        (const struct example[]){
            {"In ~/.bashrc", "eval \"$(rerail completion bash)\""},
            {"In ~/.zshrc, after compinit", "eval \"$(rerail completion zsh)\""},
            {"In fish's config.fish", "rerail completion fish | source"},
            {0},
        },
    .usage_status = STATUS_TROUBLE,
    .run = completion,
};
