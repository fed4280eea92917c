#include <unistd.h>

#include "base/units.h"
#include "cli/common.h"
#include "doctor/check.h"
#include "report/doctor.h"

static int run(const struct arguments *arguments)
{
    const char *python = command_value(arguments, "python");
    const char *timeout = command_value(arguments, "timeout");
    double seconds = 0;
    if (timeout && (!units_parse_duration(timeout, &seconds) || seconds <= 0))
        return command_fail("--timeout cannot be '%s'; give a duration such as 90s or 5m", timeout);

    AUTO_RULES rules = {0};
    struct error error;
    if (!rules_load(&rules, NULL, &error))
        return command_fail("%s", error.message);

    CLEANUP(machine_free) struct machine machine = {0};
    machine_read(&machine, python, seconds);
    if (python && machine.torch.trial == TRIAL_MISSING)
        return command_fail("cannot run --python '%s': %s", python, machine.torch.error);

    AUTO_CHECKS checks = {0};
    checks_run(&checks, &machine, &rules);
    AUTO_BUF out = {0};
    if (common_format_is(arguments, "json"))
        common_add_json(&out, report_doctor_json(&checks));
    else
        report_doctor_text(&out, &checks, command_colour(STDOUT_FILENO));
    return command_print(&out, checks_count(&checks, CHECK_FAIL) ? STATUS_FOUND : STATUS_FINE);
}

const struct command doctor_command = {
    .name = "doctor",
    .summary = "Check that this machine is ready for a job",
    .description =
        "Checks the GPUs, their driver, PyTorch, the host's limits and the environment variables "
        "of a distributed job. Run it where the job will run, in the job's environment. "
        "It changes nothing and contacts no other host.",
    .statuses = "0: no check failed, though there may be warnings.\n1: a check failed.\n2: rerail "
                "could not run the checks.",
    .flags =
        (const struct flag[]){
            {.name = "python",
             .value = "PROGRAM",
             .help = "The Python to check. The default is the one on the PATH.",
             .completion = COMPLETE_FILE},
            {.name = "timeout",
             .value = "DURATION",
             .help = "How long to wait for an answer. The default is 30s for the driver and 2m for "
                     "Python."},
            FLAG_FORMAT("text json"),
            {0},
        },
    .examples =
        (const struct example[]){
            {"Start a job only if no check fails",
             "rerail doctor && rerail run -- python train.py"},
            {"Check another environment", "rerail doctor --python .venv/bin/python"},
            {"Check a Slurm node", "srun --gpus 1 rerail doctor"},
            {0},
        },
    .usage_status = STATUS_TROUBLE,
    .run = run,
};
