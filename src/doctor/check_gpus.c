#include "doctor/check.h"

#include "base/text.h"
#include "base/units.h"
#include "probe/gpu_message.h"

enum {
    CUDA_STUB_LIBRARY = 34,
    CUDA_NO_DEVICE = 100,
    CUDA_SYSTEM_NOT_READY = 802,
    CUDA_DRIVER_MISMATCH = 803,
    CUDA_COMPAT_NOT_SUPPORTED = 804,
};
/* The share of a card from which a verdict, too, blames a neighbor. */
enum { NEIGHBOR_PERCENT = 15 };
enum { RECENT_SECONDS = 24 * 3600, HOLDERS_SHOWN = 4 };

static void check_absence(struct checks *checks, const struct machine *machine)
{
    if (machine->nvidia_on_bus && machine->gpus.driver.status == GPU_NO_DRIVER) {
        check_fail(checks, "gpu.driver", "driver-not-loaded",
                   "There is an NVIDIA GPU, but its kernel driver is not loaded.");
    } else if (machine->nvidia_on_bus) {
        check_warn(checks, "gpu.driver", "gpu-not-offered",
                   "There is an NVIDIA GPU, but no driver makes it available here. Jobs get the "
                   "CPU only.");
    } else {
        check_warn(checks, "gpu.driver", "no-nvidia-gpu",
                   "This machine has no NVIDIA GPU, so the GPU checks are left out.");
    }
}

static const struct gpu *find_lost(const struct machine *machine)
{
    struct gpu_view view = machine_view(machine);
    for (size_t i = 0; i < view.count; i++) {
        if (view.items[i]->lost)
            return view.items[i];
    }
    return NULL;
}

/* NVML can be well while libcuda, which is what a job loads, is not. */
static bool check_cuda(struct checks *checks, const struct machine *machine)
{
    const struct cuda_state *cuda = &machine->cuda;
    int result = cuda->trial == TRIAL_FINISHED ? cuda->init_result : 0;
    if (cuda->trial == TRIAL_TIMED_OUT) {
        check_fail(checks, "gpu.driver", "cuda-start-timed-out", "CUDA did not start in time.");
    } else if (cuda->trial == TRIAL_CRASHED) {
        check_fail(checks, "gpu.driver", "libcuda-crashed", "libcuda.so.1 crashed on starting.");
    } else if (cuda->trial == TRIAL_MISSING) {
        check_fail(checks, "gpu.driver", "libcuda-missing",
                   "The driver answers, but its libcuda.so.1 cannot be loaded.");
    } else if (result == CUDA_STUB_LIBRARY || result == CUDA_DRIVER_MISMATCH ||
               result == CUDA_COMPAT_NOT_SUPPORTED) {
        check_fail(checks, "gpu.driver", "libcuda-mismatched",
                   "The libcuda.so.1 that a job would load is %s (CUDA error %d).",
                   result == CUDA_STUB_LIBRARY ? "a stub" : "not this driver's", result);
    } else if (result == CUDA_SYSTEM_NOT_READY) {
        check_fail(checks, "gpu.driver", "fabric-not-ready",
                   "CUDA says that the system is not ready, as when the fabric manager is down.");
    } else if (result && find_lost(machine)) {
        check_fail(checks, "gpu.driver", "card-lost",
                   "GPU %d has fallen off the bus or needs a reset, and CUDA cannot start.",
                   find_lost(machine)->index);
    } else if (result &&
               (result != CUDA_NO_DEVICE || !machine_variable(machine, "CUDA_VISIBLE_DEVICES")) &&
               machine_view(machine).count) {
        check_fail(checks, "gpu.driver", "cuda-cannot-start",
                   "The driver lists GPUs, but CUDA cannot start (error %d).", result);
    } else {
        return true;
    }
    return false;
}

static bool check_driver(struct checks *checks, const struct machine *machine)
{
    const struct gpu_driver *driver = &machine->gpus.driver;
    bool cuda_works = machine->cuda.trial == TRIAL_FINISHED && machine->cuda.init_result == 0;
    if (driver->status == GPU_HUNG) {
        check_fail(checks, "gpu.driver", "nvml-timed-out", "The check timed out, because %s.",
                   driver->problem);
    } else if (driver->status == GPU_MISMATCH) {
        check_fail(checks, "gpu.driver", "driver-mismatched",
                   "The loaded driver%s%s and its libraries are of different versions.",
                   machine->kernel_driver[0] ? " " : "", machine->kernel_driver);
    } else if (driver->status != GPU_OK && (cuda_works || machine->torch.devices.count)) {
        check_unknown(checks, "gpu.driver", "There is a GPU, but NVML cannot describe it: %s.",
                      driver->problem);
        return true;
    } else if (driver->status == GPU_FAILED) {
        check_fail(checks, "gpu.driver", "nvml-failed", "The driver cannot be used: %s.",
                   driver->problem);
    } else if (!machine->gpus.gpus.count) {
        check_absence(checks, machine);
    } else if (check_cuda(checks, machine)) {
        int version = MAX(machine->cuda.version, driver->cuda_version);
        AUTO_FREE char *cuda =
            text_format(", for CUDA up to %d.%d", version / 1000, version % 1000 / 10);
        check_pass(checks, "gpu.driver", "Driver %s%s.",
                   driver->version[0] ? driver->version : "of unknown version",
                   version > 0 ? cuda : "");
        return true;
    }
    return false;
}

static bool check_visible(struct checks *checks, const struct machine *machine,
                          const struct gpu_view *view)
{
    const char *list = machine_variable(machine, "CUDA_VISIBLE_DEVICES");
    size_t total = machine->gpus.gpus.count;
    if (!view->certain && !view->count) {
        check_unknown(checks, "gpu.visible", "MIG instances and lost cards cannot be counted.");
        return true;
    }
    if (!view->count && (!list || text_equal(list, "NoDevFiles"))) {
        check_fail(checks, "gpu.visible", "gpus-denied",
                   "This user is not allowed to use any of the GPUs.");
    } else if (list && (!*list || text_equal(list, "-1"))) {
        check_warn(checks, "gpu.visible", "gpus-hidden",
                   "CUDA_VISIBLE_DEVICES='%s' hides every GPU.", list);
    } else if (view->rejected[0] || !view->count) {
        (view->certain && !view->count ? check_fail : check_warn)(
            checks, "gpu.visible", "bad-visible-devices",
            "In CUDA_VISIBLE_DEVICES='%s', '%s' %s, so a job sees %zu of the %zu GPUs.", list,
            view->rejected, view->repeated ? "is repeated" : "names no GPU", view->count, total);
    } else {
        AUTO_BUF cards = {0};
        for (size_t i = 0; i < view->count; i++) {
            const struct gpu *gpu = view->items[i];
            buf_printf(&cards, "%s%d", i ? ", " : "", gpu->index);
            if (gpu->name[0] &&
                (i + 1 == view->count || !text_equal(gpu->name, view->items[i + 1]->name)))
                buf_printf(&cards, " (%s)", gpu->name);
        }
        (view->certain ? check_pass : check_unknown)(
            checks, "gpu.visible", "A job sees %zu of %zu: GPU %s.%s", view->count, total,
            cards.data, view->certain ? "" : " CUDA may number them differently.");
    }
    return view->count;
}

static void add_holders(struct buf *out, const struct machine *machine, const struct gpu *gpu)
{
    for (int i = 0; i < MIN(gpu->process_count, HOLDERS_SHOWN); i++) {
        const struct gpu_process *process = &gpu->processes[i];
        buf_add_text(out, i ? ", " : " Held by ");
        if (process->pid > 0)
            buf_printf(out, "process %lld", (long long)process->pid);
        else
            buf_add_text(out, "a hidden process");
        vec_each(holder, &machine->holders) {
            if (holder->pid == process->pid) {
                buf_printf(out, " (%s, of %s)", holder->command, holder->user);
                break;
            }
        }
        if (process->bytes >= 0)
            buf_printf(out, " with %s", units_size(process->bytes).text);
    }
    if (gpu->process_count > HOLDERS_SHOWN)
        buf_printf(out, " and %d more", gpu->process_count - HOLDERS_SHOWN);
    buf_add_text(out, gpu->process_count > 0
                          ? "."
                          : " The processes that hold it cannot be seen from here.");
}

static void check_memory(struct checks *checks, const struct machine *machine,
                         const struct gpu_view *view)
{
    size_t before = checks->count;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < view->count; i++) {
        const struct gpu *gpu = view->items[i];
        if (gpu->lost)
            continue;
        if (gpu->total_bytes <= 0) {
            check_unknown(checks, "gpu.memory", "GPU %d gives no memory figures.", gpu->index);
            continue;
        }
        least = MIN(least, gpu->free_bytes);
        if (gpu->total_bytes - gpu->free_bytes < gpu->total_bytes / 100 * NEIGHBOR_PERCENT)
            continue;
        AUTO_BUF holders = {0};
        add_holders(&holders, machine, gpu);
        check_warn(checks, "gpu.memory", "card-occupied", "GPU %d has %s free of %s.%s", gpu->index,
                   units_size(gpu->free_bytes).text, units_size(gpu->total_bytes).text,
                   holders.data);
    }
    if (checks->count == before && least != INT64_MAX)
        check_pass(checks, "gpu.memory", "%s%s free.", view->count > 1 ? "Each has at least " : "",
                   units_size(least).text);
}

static void check_health(struct checks *checks, const struct gpu_view *view)
{
    size_t before = checks->count, silent = 0;
    for (size_t i = 0; i < view->count; i++) {
        const struct gpu *gpu = view->items[i];
        silent += gpu->ecc_errors < 0 && gpu->remap_pending < 0 && gpu->retirement_pending < 0;
        if (gpu->lost) {
            check_fail(checks, "gpu.health", "card-lost",
                       "GPU %d has fallen off the bus or needs a reset.", gpu->index);
        } else if (gpu->remap_failed > 0) {
            check_fail(checks, "gpu.health", "remap-failed",
                       "GPU %d could not remap a faulty row of its memory.", gpu->index);
        } else if (gpu->retirement_pending > 0) {
            check_fail(checks, "gpu.health", "retirement-pending",
                       "GPU %d has faulty memory that stays in use until the GPU is reset.",
                       gpu->index);
        } else if (gpu->remap_pending > 0) {
            check_warn(checks, "gpu.health", "remap-pending",
                       "GPU %d has a faulty row of memory that the next reset will remap.",
                       gpu->index);
        } else if (gpu->ecc_errors > 0) {
            check_warn(checks, "gpu.health", "ecc-errors-counted",
                       "GPU %d has had %lld uncorrected ECC error%s since the driver was loaded.",
                       gpu->index, (long long)gpu->ecc_errors, text_plural(gpu->ecc_errors));
        }
    }
    if (checks->count > before)
        return;
    if (silent)
        check_unknown(checks, "gpu.health", "No ECC state is reported for %zu of the %zu GPUs.",
                      silent, view->count);
    else
        check_pass(checks, "gpu.health", "No uncorrected ECC error, and no remap is pending.");
}

/* The gravest recent fault whose cause asks for another machine, or NULL. */
static const struct rule *find_hardware_fault(const struct machine *machine, struct rules *rules)
{
    const struct rule *worst = NULL;
    vec_each(message, &machine->gpu_messages) {
        const struct rule *rule =
            message->age > RECENT_SECONDS ? NULL : gpu_message_rule(rules, message->text);
        if (rule && rule->cause->retry == RETRY_ELSEWHERE && (!worst || rule->role < worst->role))
            worst = rule;
    }
    return worst;
}

/* Never a failure: the card may have been reset since, or be another job's. */
static void check_xids(struct checks *checks, const struct machine *machine, bool has_gpu)
{
    AUTO_STRINGS seen = {0};
    AUTO_BUF list = {0};
    vec_each(message, &machine->gpu_messages) {
        int xid = gpu_message_parse(message->text).xid;
        AUTO_FREE char *number = text_format("%d", xid);
        if (xid < 0 || message->age > RECENT_SECONDS || strings_contain(&seen, number))
            continue;
        buf_printf(&list, "%s%s", seen.count ? ", " : "", number);
        strings_add(&seen, number);
    }
    const struct rule *fault = find_hardware_fault(machine, checks->rules);
    if (fault) {
        AUTO_FREE char *numbers = text_format(" It has Xid %s.", buf_text(&list));
        check_add(checks, (struct check){"gpu.xid", CHECK_WARN, .cause_id = fault->cause->id},
                  "In the last day the kernel logged a fault of a GPU or its links.%s",
                  seen.count ? numbers : "");
        check_fix(checks, "See which card it was, and tell the administrator",
                  "dmesg | grep -E 'Xid|amdgpu'");
    } else if (!seen.count && !has_gpu) {
        return;
    } else if (!machine->kernel_log_read) {
        check_unknown(checks, "gpu.xid", "Could not read the kernel log, which often needs root.");
    } else if (seen.count) {
        check_pass(checks, "gpu.xid", "Xid %s in the last day: not known to mean a hardware fault.",
                   list.data);
    } else {
        check_pass(checks, "gpu.xid", "The kernel log holds no Xid from the last day.");
    }
}

bool checks_gpus(struct checks *checks, const struct machine *machine)
{
    bool usable = check_driver(checks, machine);
    if (usable && machine->gpus.driver.status == GPU_OK) {
        struct gpu_view view = machine_view(machine);
        usable = check_visible(checks, machine, &view);
        if (view.count) {
            check_memory(checks, machine, &view);
            check_health(checks, &view);
        }
    }
    check_xids(checks, machine, usable || machine->gpus.gpus.count);
    return usable;
}
