#include "doctor/check.h"

#include <string.h>

#include "base/text.h"
#include "diagnose/diagnose.h"

/* What `rerail explain` says of an exception that ended a process. */
static struct verdict explain(struct rules *rules, const char *error)
{
    AUTO_FREE char *log = text_format("Traceback (most recent call last):\n"
                                      "  File \"<string>\", line 1, in <module>\n%s\n",
                                      error);
    AUTO_EVIDENCE evidence = diagnose_begin(rules);
    evidence_open(&evidence, "python", NULL);
    evidence_feed(&evidence, log, strlen(log));
    return diagnose(&evidence);
}

static bool names_a_cause(const struct verdict *verdict, const struct rules *rules)
{
    return verdict->outcome == OUTCOME_FAILED &&
           !text_equal(verdict->cause.id, rules->any_exception->cause->id) &&
           !text_equal(verdict->cause.id, rules->cut_traceback->cause->id);
}

/* Adds a failure with the cause and fixes of the error. `event` is for one that no rule knows. */
static void fail_with_error(struct checks *checks, const char *name, const char *event,
                            const char *what, const char *error)
{
    AUTO_VERDICT verdict = explain(checks->rules, error);
    if (!names_a_cause(&verdict, checks->rules)) {
        check_fail(checks, name, event, "%s: %s", what, error);
        return;
    }
    /* Our own matrix is tiny, so a card with no room for it is full of something else. */
    if (verdict.retry == RETRY_SMALLER || verdict.retry == RETRY_WHEN_FREE) {
        check_fail(checks, name, "no-room-to-compute", "%s: %s", what, error);
        return;
    }
    const struct rule *usual = rules_event(checks->rules, event);
    check_add(checks, (struct check){name, CHECK_FAIL, .cause_id = verdict.cause.id}, "%s: %s",
              what, error);
    if (text_equal(verdict.cause.id, usual->cause->id))
        check_fixes(checks, &usual->fixes);
    vec_each(fix, &verdict.fixes) {
        /* The user is running rerail doctor already, and has no job to restart. */
        if (!fix->command || !text_starts(fix->command, "rerail "))
            check_fix(checks, fix->text, fix->command);
    }
    if (!checks->items[checks->count - 1].fixes.count)
        check_fixes(checks, &usual->fixes);
}

static void fix_by_naming_python(struct checks *checks)
{
    check_fix(checks, "Activate the job's environment, or name its Python with --python", NULL);
}

static bool check_import(struct checks *checks, const struct torch_state *torch)
{
    if (torch->version[0])
        return true;
    if (torch->trial == TRIAL_NOT_MADE || torch->trial == TRIAL_MISSING) {
        check_unknown(checks, "python.torch", "Could not run %s: %s.", torch->python, torch->error);
        fix_by_naming_python(checks);
    } else if (torch->trial == TRIAL_TIMED_OUT) {
        check_unknown(checks, "python.torch", "%s did not import torch in time.", torch->python);
        check_fix(checks, "Allow more time", "rerail doctor --timeout 10m");
    } else if (!torch->python_version[0]) {
        check_unknown(checks, "python.torch", "%s did not run as Python 3.", torch->python);
        fix_by_naming_python(checks);
    } else if (text_ends(torch->error, "No module named 'torch'")) {
        check_warn(checks, "python.torch", "torch-missing", "%s has no torch.", torch->python);
        fix_by_naming_python(checks);
    } else if (torch->error[0]) {
        AUTO_FREE char *what = text_format("%s cannot import torch", torch->python);
        fail_with_error(checks, "python.torch", "import-raised", what, torch->error);
    } else {
        check_fail(checks, "python.torch", "python-crashed", "%s died while importing torch.",
                   torch->python);
    }
    return false;
}

static bool check_build(struct checks *checks, const struct torch_state *torch, bool gpu_usable)
{
    bool cpu_only = !torch->cuda_version[0] && !torch->hip_version[0];
    if (gpu_usable && !torch->cuda_version[0] && !torch->devices.count) {
        check_fail(checks, "python.torch", "torch-without-cuda",
                   "torch %s in %s was built without CUDA, so it cannot use the GPU.",
                   torch->version, torch->python);
        return false;
    }
    check_pass(checks, "python.torch", "torch %s for %s%s%s, in Python %s (%s).", torch->version,
               cpu_only                 ? "the CPU"
               : torch->cuda_version[0] ? "CUDA "
                                        : "ROCm ",
               torch->cuda_version, torch->hip_version, torch->python_version, torch->python);
    return gpu_usable;
}

/* Within one major version, a runtime works on an older driver. */
static bool check_cuda_version(struct checks *checks, const struct machine *machine)
{
    const struct torch_state *torch = &machine->torch;
    int driver = MAX(machine->cuda.version, machine->gpus.driver.cuda_version);
    int major = driver / 1000, minor = driver % 1000 / 10;
    if (driver <= 0) {
        check_unknown(checks, "python.cuda", "The driver does not say which CUDA it supports.");
    } else if (strtol(torch->cuda_version, NULL, 10) > major && !torch->devices.count) {
        check_fail(checks, "python.cuda", "driver-too-old",
                   "torch needs CUDA %s, and the driver supports up to %d.%d.", torch->cuda_version,
                   major, minor);
        AUTO_FREE char *fix = text_format("Install a torch built for CUDA %d", major);
        check_fix(checks, fix, NULL);
        check_fix(checks, "Or upgrade the driver", NULL);
        return false;
    } else {
        check_pass(checks, "python.cuda", "torch's CUDA %s runs on a driver for %d.%d.",
                   torch->cuda_version, major, minor);
    }
    return true;
}

enum kernels { KERNELS_NONE, KERNELS_FROM_PTX, KERNELS_BUILT };

/* Machine code runs on later cards of its major version, PTX on any later card. */
static enum kernels find_kernels(const char *architectures, int capability)
{
    AUTO_STRINGS names = {0};
    strings_split(&names, architectures, " ");
    enum kernels best = KERNELS_NONE;
    vec_each(name, &names) {
        const char *digits = strchr(*name, '_');
        char *suffix;
        long built = digits ? strtol(digits + 1, &suffix, 10) : 0;
        if (!built || built > capability || (*suffix == 'a' && built != capability))
            continue;
        bool same_major = built / 10 == capability / 10;
        if (text_starts(*name, "sm_") && same_major)
            best = KERNELS_BUILT;
        else if (text_starts(*name, "compute_") && (same_major || *suffix != 'f'))
            best = MAX(best, KERNELS_FROM_PTX);
    }
    return best;
}

static bool check_kernels(struct checks *checks, const struct machine *machine)
{
    const struct torch_state *torch = &machine->torch;
    struct gpu_view view = machine_view(machine);
    size_t count = torch->devices.count ? torch->devices.count : view.count;
    bool known = count && torch->architectures[0];
    enum kernels worst = KERNELS_BUILT;
    int card = 0;
    for (size_t i = 0; known && i < count; i++) {
        const struct torch_device *device = torch->devices.count ? &torch->devices.items[i] : NULL;
        int capability = device ? device->capability : view.items[i]->capability;
        enum kernels kernels = find_kernels(torch->architectures, capability);
        /* What ran outranks what the list implies. */
        if (device && device->computation == COMPUTATION_OK)
            kernels = MAX(kernels, KERNELS_FROM_PTX);
        known = capability > 0;
        card = kernels < worst ? capability : card;
        worst = MIN(worst, kernels);
    }
    if (!known) {
        check_unknown(checks, "python.kernels",
                      "Could not read the GPU's architecture, or those that torch was built for.");
    } else if (worst == KERNELS_BUILT) {
        check_pass(checks, "python.kernels", "This torch has kernels for every GPU.");
    } else {
        (worst == KERNELS_NONE ? check_fail : check_warn)(
            checks, "python.kernels", "kernels-missing",
            "The card is sm_%d, and torch was built for %s.%s", card, torch->architectures,
            worst == KERNELS_NONE
                ? ""
                : " Kernels will be compiled on first use, and some may fail to compile.");
    }
    return !known || worst != KERNELS_NONE;
}

static void check_nccl(struct checks *checks, const struct machine *machine)
{
    if (machine->torch.nccl) {
        check_pass(checks, "python.nccl", "This torch has NCCL.");
        return;
    }
    const char *world = machine_variable(machine, "WORLD_SIZE");
    bool needed = world && strtol(world, NULL, 10) > 1;
    (needed ? check_fail
            : check_warn)(checks, "python.nccl", "nccl-missing",
                          "This torch was built without NCCL, which most multi-GPU jobs need.");
}

static void check_unfinished(struct checks *checks, const struct torch_state *torch,
                             const char *doing)
{
    if (torch->trial == TRIAL_CRASHED) {
        check_fail(checks, "python.compute", "python-crashed", "Python died while %s.", doing);
    } else {
        check_warn(checks, "python.compute", "computation-timed-out",
                   "The check timed out while %s.", doing);
    }
}

static void check_computation(struct checks *checks, const struct torch_state *torch)
{
    size_t before = checks->count;
    if (!torch->asked_for_devices)
        check_unfinished(checks, torch, "starting CUDA");
    else if (!torch->devices.count)
        fail_with_error(checks, "python.compute", "torch-finds-no-gpu", "torch finds no GPU",
                        torch->device_error[0] ? torch->device_error : "No CUDA GPUs are listed");
    vec_each(device, &torch->devices) {
        AUTO_FREE char *name = text_format("cuda:%td", device - torch->devices.items);
        if (device->computation == COMPUTATION_FAILED) {
            fail_with_error(checks, "python.compute", "computation-raised", name, device->error);
        } else if (device->computation == COMPUTATION_SKIPPED) {
            check_unknown(
                checks, "python.compute",
                "%s was not tested, because the test could take memory from a running job.", name);
        } else if (device->computation == COMPUTATION_UNFINISHED) {
            AUTO_FREE char *doing = text_format("computing on %s", name);
            check_unfinished(checks, torch, doing);
            break;
        }
    }
    if (checks->count == before)
        check_pass(checks, "python.compute", "A matrix product gave the right result on %zu GPU%s.",
                   torch->devices.count, text_plural((int64_t)torch->devices.count));
}

void checks_python(struct checks *checks, const struct machine *machine, bool gpu_usable)
{
    const struct torch_state *torch = &machine->torch;
    if (!check_import(checks, torch) || !check_build(checks, torch, gpu_usable))
        return;
    bool can_compute = true;
    if (torch->cuda_version[0]) {
        can_compute &= check_cuda_version(checks, machine);
        can_compute &= check_kernels(checks, machine);
    }
    check_nccl(checks, machine);
    if (can_compute)
        check_computation(checks, torch);
}
