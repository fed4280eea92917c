/* What the commands that give verdicts have in common. */
#pragma once

#include "base/json.h"
#include "cli/command.h"
#include "rules/rules.h"

#define FLAG_RULES                                                                                 \
    {                                                                                              \
        "rules", "DIR", "Also use your own rules, from this folder. May be repeated.",             \
            .completion = COMPLETE_FOLDER                                                          \
    }
#define FLAG_DIR                                                                                   \
    {                                                                                              \
        "dir", "DIR",                                                                              \
            "The folder of recorded runs. The default is $RERAIL_DIR, or else "                    \
            "$XDG_STATE_HOME/rerail.",                                                             \
            .completion = COMPLETE_FOLDER                                                          \
    }
#define FLAG_FORMAT(formats)                                                                       \
    {                                                                                              \
        "format", "FORMAT", "How to print the result. The default is text.", .choices = (formats)  \
    }

extern const struct command causes_command, status_command, completion_command, manual_command,
    doctor_command, explain_command, run_command, runs_command, triage_command;

/* Loads the built-in rules and those of --rules, or says why not. */
bool common_load_rules(const struct arguments *arguments, struct rules *rules);
bool common_format_is(const struct arguments *arguments, const char *format);
/* Appends a JSON report, and releases it. */
void common_add_json(struct buf *out, json_t *report);
