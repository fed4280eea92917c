/* One definition of each command, from which come its parsing, help, man page and completion. */
#pragma once

#include <stdbool.h>

#include "base/buf.h"
#include "base/vec.h"

enum { STATUS_FINE = 0, STATUS_FOUND = 1, STATUS_TROUBLE = 2 };

/* What a shell should offer for a value or an operand. */
enum completion {
    COMPLETE_NOTHING,
    COMPLETE_FILE,
    COMPLETE_FOLDER,
    COMPLETE_CAUSE,
    COMPLETE_COMMAND,
    COMPLETE_SHELL
};

struct flag {
    const char *name;
    const char *value; /* its placeholder, or NULL for a switch */
    const char *help;
    const char *choices; /* separated by spaces; anything else is refused */
    bool value_optional; /* then the value is given only as --name=VALUE */
    enum completion completion;
    const char *group; /* a heading, under which this flag and those after it are listed */
};

struct example {
    const char *purpose;
    const char *line;
};

struct setting {
    const char *name;
    const char *value;
};

struct arguments {
    VEC(struct setting) settings;
    char **operands; /* NULL-terminated */
    size_t operand_count;
};

struct command {
    const char *name;
    const char *operands;       /* as the usage line shows them; NULL when it takes none */
    enum completion completion; /* with COMPLETE_COMMAND, options end at the first operand */
    const char *summary;
    const char *description;
    const char *statuses;
    const struct flag *flags;       /* ends with a zeroed one */
    const struct example *examples; /* likewise */
    int usage_status;
    int (*run)(const struct arguments *arguments);
};

/* Every command; ends with NULL. */
extern const struct command *const commands[];

/* Parses argv, whose first word is the command's name, and runs the command. */
int command_run(const struct command *command, int argc, char **argv);
/* The last value given for a flag: "" for a switch, NULL when it is absent. */
const char *command_value(const struct arguments *arguments, const char *name);
/* Prints one line on standard error, and returns STATUS_TROUBLE. */
int command_fail(const char *format, ...) PRINTF(1);
/* Writes to standard output. Returns `status`, or STATUS_TROUBLE when that fails. */
int command_print(const struct buf *output, int status);
/* Whether what goes to `fd` may have colour. */
bool command_colour(int fd);
