#include <unistd.h>

#include "base/text.h"
#include "cli/common.h"
#include "diagnose/examples.h"
#include "report/manual.h"

static int test_rules(const char *folder)
{
    AUTO_RULES rules = {0};
    struct error error;
    if (!rules_load(&rules, (char *[]){(char *)folder, NULL}, &error))
        return command_fail("%s", error.message);
    AUTO_BUF out = {0};
    size_t counts[2] = {0};
    vec_each(rule, &rules.all) {
        if (!(*rule)->from_site)
            continue;
        AUTO_STRINGS faults = {0};
        examples_run(&rules, *rule, &faults);
        counts[faults.count > 0]++;
        vec_each(fault, &faults) {
            AUTO_FREE char *printable = text_printable(*fault);
            buf_printf(&out, "%s\n", printable);
        }
    }
    buf_printf(&out, "rules: %zu passed, %zu failed\n", counts[0], counts[1]);
    return command_print(&out, counts[1] ? STATUS_TROUBLE : STATUS_FINE);
}

static int causes(const struct arguments *arguments)
{
    if (command_value(arguments, "test"))
        return test_rules(command_value(arguments, "test"));
    if (arguments->operand_count > 1)
        return command_fail("causes takes one id, but also got '%s'", arguments->operands[1]);
    AUTO_RULES rules = {0};
    if (!common_load_rules(arguments, &rules))
        return STATUS_TROUBLE;
    const char *id = arguments->operands[0];
    const struct cause *cause = id ? rules_cause(&rules, id) : NULL;
    if (id && !cause)
        return command_fail("no cause '%s'; did you mean '%s'?", id, rules_nearest_id(&rules, id));

    AUTO_BUF out = {0};
    if (common_format_is(arguments, "json"))
        common_add_json(&out, manual_json(&rules, cause));
    else
        manual_text(&out, &rules, cause, command_colour(STDOUT_FILENO));
    return command_print(&out, STATUS_FINE);
}

const struct command causes_command = {
    .name = "causes",
    .operands = "[ID]",
    .completion = COMPLETE_CAUSE,
    .summary = "List the known causes, or read about one",
    .description =
        "Lists the causes of failure that rerail knows. With an ID, it shows that cause's page: "
        "what happened, why, how to fix it, and whether a restart can help.",
    .statuses =
        "0: it worked.\n2: the ID or an option is wrong, or an example failed under --test.",
    .flags =
        (const struct flag[]){
            FLAG_FORMAT("text json"),
            FLAG_RULES,
            {"test", "DIR", "Test the rules in this folder against their own examples.",
             .completion = COMPLETE_FOLDER},
            {0},
        },
    .examples =
        (const struct example[]){
            {"Read about one cause", "rerail causes cuda.fork"},
            {"Check your own rules", "rerail causes --test my-rules"},
            {0},
        },
    .usage_status = STATUS_TROUBLE,
    .run = causes,
};
