#include "cli/command.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/help.h"

/* getopt_long reports a flag as this plus its index, clear of the characters it returns. */
enum { FIRST_FLAG = 256 };

int command_fail(const char *format, ...)
{
    AUTO_BUF message = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&message, format, arguments);
    va_end(arguments);
    AUTO_FREE char *printable = text_printable(buf_text(&message));
    fprintf(stderr, "rerail: %s\n", printable);
    return STATUS_TROUBLE;
}

int command_print(const struct buf *output, int status)
{
    if (file_write_all(STDOUT_FILENO, output->data, output->length))
        return status;
    return command_fail("cannot write the output: %s", strerror(errno));
}

bool command_colour(int fd)
{
    const char *no_colour = getenv("NO_COLOR");
    return isatty(fd) && !(no_colour && *no_colour) && !text_equal(getenv("TERM"), "dumb");
}

const char *command_value(const struct arguments *arguments, const char *name)
{
    const char *value = NULL;
    vec_each(setting, &arguments->settings) {
        if (text_equal(setting->name, name))
            value = setting->value;
    }
    return value;
}

static bool refuse_option(const struct command *command, const char *word)
{
    AUTO_STRINGS names = {0};
    for (const struct flag *flag = command->flags; flag->name; flag++)
        strings_add(&names, flag->name);
    strings_add(&names, "help");
    AUTO_FREE char *typed = text_copy_n(word, strcspn(word, "="));
    const char *name = typed + strspn(typed, "-");
    if (strings_contain(&names, name) && text_starts(word, "--"))
        command_fail("%s takes no value", typed);
    else
        command_fail("%s has no option '%s'; did you mean '--%s'?", command->name, typed,
                     text_nearest(name, (const char *const *)names.items, names.count));
    return false;
}

static bool check_choice(const struct flag *flag, const char *value)
{
    AUTO_STRINGS choices = {0};
    strings_split(&choices, flag->choices ? flag->choices : "", " ");
    if (!choices.count || strings_contain(&choices, value))
        return true;
    command_fail("--%s cannot be '%s'; did you mean '%s'? It takes: %s", flag->name, value,
                 text_nearest(value, (const char *const *)choices.items, choices.count),
                 flag->choices);
    return false;
}

static struct option *getopt_table(const struct command *command)
{
    VEC(struct option) table = {0};
    for (const struct flag *flag = command->flags; flag->name; flag++) {
        int takes = !flag->value           ? no_argument
                    : flag->value_optional ? optional_argument
                                           : required_argument;
        vec_push(&table, (struct option){flag->name, takes, NULL, FIRST_FLAG + (int)table.count});
    }
    vec_push(&table, (struct option){"help", no_argument, NULL, 'h'});
    vec_push(&table, (struct option){0});
    return table.items;
}

static bool parse(const struct command *command, int argc, char **argv, struct arguments *out)
{
    AUTO_FREE struct option *table = getopt_table(command);
    /* "-" hands over operands in place, so that `word` below is always the one being read. */
    const char *style = command->completion == COMPLETE_COMMAND ? "+:h" : "-:h";
    size_t operands = 0;
    for (;;) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, style, table, NULL);
        if (code == -1)
            break;
        if (code == 1) {
            out->operands[operands++] = optarg;
        } else if (code == 'h') {
            vec_push(&out->settings, (struct setting){"help", ""});
        } else if (code == ':') {
            command_fail("%s needs a value", word);
            return false;
        } else if (code < FIRST_FLAG) {
            return refuse_option(command, word);
        } else {
            const struct flag *flag = &command->flags[code - FIRST_FLAG];
            /* An abbreviation would stop working once a later release adds a similar name. */
            if (!text_starts(word + 2, flag->name))
                return refuse_option(command, word);
            if (optarg && !check_choice(flag, optarg))
                return false;
            vec_push(&out->settings, (struct setting){flag->name, optarg ? optarg : ""});
        }
    }
    while (optind < argc)
        out->operands[operands++] = argv[optind++];
    out->operand_count = operands;
    if (operands && !command->operands) {
        command_fail("%s takes only options, but got '%s'", command->name, out->operands[0]);
        return false;
    }
    return true;
}

int command_run(const struct command *command, int argc, char **argv)
{
    AUTO_FREE char **operands = mem_alloc((size_t)argc * sizeof *operands);
    struct arguments arguments = {.operands = operands};
    int status = command->usage_status;
    if (parse(command, argc, argv, &arguments))
        status =
            command_value(&arguments, "help") ? help_command(command) : command->run(&arguments);
    vec_free(&arguments.settings);
    return status;
}
