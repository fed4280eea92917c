/* Each test changes one thing about a fit machine, and names all that doctor then objects to. */
#include "unit.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "doctor/check.h"
#include "report/doctor.h"
#include "report/wrap.h"

#define AUTO_MACHINE CLEANUP(machine_free) struct machine
#define SET(array, text) text_store(array, sizeof(array), text, strlen(text))
#define ENVIRONMENT(...) ((char *const[]){__VA_ARGS__, NULL})

static struct machine fit_machine(void)
{
    struct machine machine = {
        .gpus.driver = {.version = "550.54.15", .cuda_version = 12040},
        .nvidia_on_bus = true,
        .kernel_log_read = true,
        .cuda = {.trial = TRIAL_FINISHED, .version = 12040},
        .torch = {.trial = TRIAL_FINISHED,
                  .python = "python",
                  .python_version = "3.11.7",
                  .version = "2.6.0",
                  .cuda_version = "12.6",
                  .architectures = "sm_80 sm_90",
                  .nccl = true,
                  .asked_for_devices = true},
        .memory = {.total = 512 * GIB, .available = 500 * GIB, .cgroup_limit = -1, .shm_size = GIB},
        .open_files = 65536,
        .locked_bytes = 8 * MIB,
        .interfaces_read = true,
        .ports_read = true,
    };
    for (int i = 0; i < 2; i++) {
        vec_push(&machine.gpus.gpus, (struct gpu){.index = i,
                                                  .cuda_index = i,
                                                  .name = "H100",
                                                  .total_bytes = 80 * GIB,
                                                  .free_bytes = 79 * GIB,
                                                  .capability = 90});
        vec_push(&machine.torch.devices,
                 (struct torch_device){.capability = 90, .computation = COMPUTATION_OK});
    }
    vec_push(&machine.disks, (struct disk){"/scratch/my run", 900 * GIB, 1000});
    vec_push(&machine.interfaces, (struct interface){"lo", true});
    vec_push(&machine.interfaces, (struct interface){"eth0", true});
    vec_push(&machine.interfaces, (struct interface){"ib0", false});
    return machine;
}

/* `expected` lists what does not pass, as "STATUS CAUSE" or "unknown NAME"; `words` are printed. */
static void assert_finds(const struct machine *machine, const char *expected, const char *words)
{
    AUTO_RULES rules = {0};
    struct error error;
    assert_true(rules_load(&rules, NULL, &error));
    AUTO_CHECKS checks = {0};
    checks_run(&checks, machine, &rules);
    AUTO_BUF found = {0};
    AUTO_BUF prose = {0};
    vec_each(check, &checks) {
        if (check->cause_id)
            assert_non_null(rules_cause(&rules, check->cause_id));
        static const char *const names[] = {"pass", "unknown", "warn", "fail"};
        assert_int_equal(check->status >= CHECK_WARN, check->cause_id != NULL);
        assert_true(check->status < CHECK_WARN || check->fixes.count);
        buf_printf(&prose, "%s\n", check->detail);
        vec_each(fix, &check->fixes)
            buf_printf(&prose, "%s %s\n", fix->text, fix->command ? fix->command : "");
        if (check->status != CHECK_PASS)
            buf_printf(&found, "%s%s %s", found.length ? ", " : "", names[check->status],
                       check->cause_id ? check->cause_id : check->name);
    }
    assert_string_equal(buf_text(&found), expected);
    if (!strstr(buf_text(&prose), words))
        fail_msg("'%s' is not in:\n%s", words, prose.data);

    AUTO_BUF text = {0};
    report_doctor_text(&text, &checks, false);
    assert_null(strchr(text.data, '\033'));
    AUTO_STRINGS lines = {0};
    strings_split(&lines, text.data, "\n");
    vec_each(line, &lines)
        assert_true(text_width(*line, strlen(*line)) <= WRAP_WIDTH);
}

TEST(a_fit_machine_passes_everything)
{
    AUTO_MACHINE machine = fit_machine();
    assert_finds(&machine, "", "right result on 2 GPUs");
}

TEST(no_gpu_is_one_statement)
{
    AUTO_MACHINE machine = fit_machine();
    machine.gpus.gpus.count = machine.torch.devices.count = 0;
    machine.gpus.driver.status = GPU_NO_DRIVER;
    machine.cuda.trial = TRIAL_MISSING;
    machine.kernel_log_read = machine.torch.nccl = false;
    SET(machine.torch.cuda_version, "");
    assert_finds(&machine, "fail setup.no-gpu", "not loaded");
    machine.gpus.driver.status = GPU_NO_LIBRARY;
    assert_finds(&machine, "warn setup.no-gpu", "--gpus all");
    machine.nvidia_on_bus = false;
    assert_finds(&machine, "warn setup.no-gpu", "has no NVIDIA GPU");
}

TEST(a_gpu_that_nvml_cannot_see_is_still_tried)
{
    AUTO_MACHINE machine = fit_machine();
    machine.gpus.gpus.count = 0;
    machine.gpus.driver.status = GPU_NO_LIBRARY;
    assert_finds(&machine, "unknown gpu.driver", "right result on 2 GPUs");
}

TEST(a_broken_driver_is_one_failure)
{
    static const struct {
        enum gpu_status status;
        enum trial trial;
        int init_result;
        const char *expected;
    } cases[] = {
        {GPU_HUNG, TRIAL_NOT_MADE, 0, "fail hardware.gpu-lost"},
        {GPU_MISMATCH, TRIAL_FINISHED, 803, "fail setup.driver-mismatch"},
        {GPU_FAILED, TRIAL_FINISHED, 100, "fail setup.no-gpu"},
        {GPU_OK, TRIAL_FINISHED, 34, "fail setup.driver-mismatch"},
        {GPU_OK, TRIAL_FINISHED, 802, "fail hardware.nvlink"},
        {GPU_OK, TRIAL_FINISHED, 999, "fail setup.no-gpu"},
        {GPU_OK, TRIAL_MISSING, -1, "fail setup.missing-library"},
        {GPU_OK, TRIAL_CRASHED, -1, "fail host.native-crash"},
        {GPU_OK, TRIAL_TIMED_OUT, -1, "fail hardware.gpu-lost"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_MACHINE machine = fit_machine();
        machine.torch.devices.count = 0;
        machine.gpus.driver.status = cases[i].status;
        machine.cuda = (struct cuda_state){cases[i].trial, cases[i].init_result, -1};
        assert_finds(&machine, cases[i].expected, "");
    }
}

TEST(a_neighbor_is_named_and_only_visible_cards_count)
{
    AUTO_MACHINE machine = fit_machine();
    struct gpu *gpu = &machine.gpus.gpus.items[1];
    gpu->free_bytes = 40 * GIB;
    assert_finds(&machine, "warn gpu-memory.neighbor", "cannot be seen");
    gpu->processes[gpu->process_count++] = (struct gpu_process){249, 39 * GIB};
    vec_push(&machine.holders, (struct holder){249, "py\033thon", "root"});
    assert_finds(&machine, "warn gpu-memory.neighbor", "of root) with 39.00 GiB");
    machine.environment = ENVIRONMENT("CUDA_VISIBLE_DEVICES=0");
    gpu->remap_failed = 1;
    assert_finds(&machine, "", "sees 1 of 2");
}

TEST(health_is_never_assumed)
{
    AUTO_MACHINE machine = fit_machine();
    struct gpu *gpu = machine.gpus.gpus.items;
    gpu->ecc_errors = gpu->remap_pending = gpu->retirement_pending = -1;
    gpu->total_bytes = gpu->free_bytes = -1;
    machine.kernel_log_read = false;
    assert_finds(&machine, "unknown gpu.memory, unknown gpu.health, unknown gpu.xid", "");
    machine.kernel_log_read = true;
    gpu->total_bytes = gpu->free_bytes = GIB;
    gpu->ecc_errors = 2;
    assert_finds(&machine, "warn hardware.ecc", "2 uncorrected");
    gpu->remap_pending = 1;
    assert_finds(&machine, "warn hardware.ecc", "remap");
    gpu->retirement_pending = 1;
    assert_finds(&machine, "fail hardware.ecc", "reset");
    gpu->lost = true;
    assert_finds(&machine, "unknown gpu.visible, fail hardware.gpu-lost", "GPU 0");
}

static void log_xid(struct machine *machine, int number, double age)
{
    struct kernel_message message = {.age = age};
    AUTO_FREE char *text = text_format("NVRM: Xid (PCI:0000:3b:00): %d, pid=7", number);
    SET(message.text, text);
    vec_push(&machine->gpu_messages, message);
}

TEST(only_recent_hardware_xids_warn)
{
    AUTO_MACHINE machine = fit_machine();
    log_xid(&machine, 79, 9 * 86400);
    log_xid(&machine, 31, 60);
    log_xid(&machine, 31, 50);
    assert_finds(&machine, "", "Xid 31 in");
    log_xid(&machine, 63, 40);
    assert_finds(&machine, "warn hardware.ecc", "Xid 31, 63.");
}

TEST(the_rules_say_which_errors_of_torch_mean_what)
{
    static const struct {
        const char *error, *expected, *words;
    } cases[] = {
        {"RuntimeError: CUDA error: uncorrectable NVLink error detected", "fail hardware.nvlink",
         "nvidia-smi nvlink"},
        {"RuntimeError: CUDA error: out of memory", "fail gpu-memory.neighbor", "which processes"},
        {"RuntimeError: CUDA error: unknown error", "fail cuda.context-lost", "another GPU"},
        {"RuntimeError: a new error", "fail cuda.context-lost", "another GPU"},
        {"a matrix product came out wrong", "fail cuda.context-lost", "another GPU"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_MACHINE machine = fit_machine();
        machine.torch.devices.items->computation = COMPUTATION_FAILED;
        SET(machine.torch.devices.items->error, cases[i].error);
        assert_finds(&machine, cases[i].expected, cases[i].words);
    }
}

TEST(a_torch_that_does_not_suit_the_machine)
{
    AUTO_MACHINE machine = fit_machine();
    machine.torch.nccl = false;
    assert_finds(&machine, "warn setup.no-nccl", "gloo");
    machine.torch.nccl = true;
    SET(machine.torch.cuda_version, "13.0");
    assert_finds(&machine, "", "");
    machine.torch.devices.count = 0;
    assert_finds(&machine, "fail setup.driver-mismatch", "built for CUDA 12");
    SET(machine.torch.cuda_version, "");
    assert_finds(&machine, "fail setup.no-gpu", "without CUDA");
}

TEST(kernels_for_the_card)
{
    static const struct {
        int capability;
        const char *built, *expected;
    } cases[] = {
        {89, "sm_80 sm_86 sm_90", ""},
        {120, "sm_80 sm_90", "fail setup.arch-mismatch"},
        {120, "sm_90 compute_90", "warn setup.arch-mismatch"},
        {120, "sm_90a compute_90a compute_100f", "fail setup.arch-mismatch"},
        {103, "sm_100f", ""},
        {70, "sm_75 compute_75", "fail setup.arch-mismatch"},
        {90, "", "unknown python.kernels"},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_MACHINE machine = fit_machine();
        vec_each(device, &machine.torch.devices) {
            device->capability = cases[i].capability;
            if (text_starts(cases[i].expected, "fail"))
                device->computation = COMPUTATION_FAILED;
        }
        SET(machine.torch.architectures, cases[i].built);
        assert_finds(&machine, cases[i].expected, "");
    }
}

TEST(a_computation_that_goes_wrong_names_its_card)
{
    AUTO_MACHINE machine = fit_machine();
    struct torch_device *device = &machine.torch.devices.items[1];
    *device = (struct torch_device){
        90, COMPUTATION_FAILED, "RuntimeError: CUDA error: uncorrectable ECC error encountered"};
    assert_finds(&machine, "fail hardware.ecc", "cuda:1: RuntimeError: CUDA error");
    device->computation = COMPUTATION_SKIPPED;
    assert_finds(&machine, "unknown python.compute", "cuda:1 was not tested");
    device->computation = COMPUTATION_UNFINISHED;
    machine.torch.trial = TRIAL_TIMED_OUT;
    assert_finds(&machine, "warn job.hang", "on cuda:1");
    machine.torch.trial = TRIAL_CRASHED;
    assert_finds(&machine, "fail host.native-crash", "on cuda:1");
}

TEST(a_cramped_host)
{
    AUTO_MACHINE machine = fit_machine();
    machine.memory.shm_size = 64 * MIB;
    machine.memory.cgroup_limit = 2 * GIB;
    machine.open_files = 1024;
    machine.open_files_max = 8192;
    machine.infiniband = machine.wsl = true;
    machine.disks.items->free_bytes = GIB;
    assert_finds(&machine,
                 "warn host.shm, warn host.oom, warn host.limit, warn host.limit, "
                 "warn host.disk-full, warn cuda.context-lost",
                 "ulimit -n 8192");
    AUTO_MACHINE full = fit_machine();
    full.memory.shm_used = full.memory.shm_size;
    full.disks.items->free_files = 0;
    assert_finds(&full, "fail host.shm, fail host.disk-full", "'/scratch/my run'");
}

TEST(variables)
{
    static const struct {
        const char *settings, *expected, *words;
    } cases[] = {
        {"CUDA_VISIBLE_DEVICES=1,0", "", "GPU 1, 0 (H100)"},
        {"CUDA_VISIBLE_DEVICES=0,2", "warn setup.bad-device-index", "'2' names no GPU"},
        {"CUDA_VISIBLE_DEVICES=2,0", "fail setup.bad-device-index", "sees 0 of the 2"},
        {"CUDA_VISIBLE_DEVICES=NoDevFiles", "fail setup.no-gpu", "not allowed to use any"},
        {"CUDA_VISIBLE_DEVICES=0,0", "fail setup.bad-device-index", "repeated"},
        {"CUDA_VISIBLE_DEVICES=", "warn setup.no-gpu", "hides every GPU"},
        {"CUDA_VISIBLE_DEVICES=MIG-1", "unknown gpu.visible", ""},
        {"NCCL_SOCKET_IFNAME=eth", "", "selects eth0"},
        {"NCCL_SOCKET_IFNAME==eth0", "", "selects eth0"},
        {"NCCL_SOCKET_IFNAME=^docker,l", "", "selects eth0"},
        {"NCCL_SOCKET_IFNAME=^=eth", "", "selects lo, eth0"},
        {"NCCL_SOCKET_IFNAME==eth", "fail dist.network", "'eth'"},
        {"NCCL_SOCKET_IFNAME=ib", "fail dist.network", "among lo, eth0"},
        {"NCCL_SOCKET_IFNAME=eth,bond", "warn dist.network", "'bond'"},
        {"NCCL_SOCKET_IFNAME=^lo,eth", "fail dist.network", "excludes every"},
        {"GLOO_SOCKET_IFNAME=lo,eth0", "", ""},
        {"GLOO_SOCKET_IFNAME=lo,eth", "fail dist.network", "whole names"},
        {"MASTER_PORT=6006", "fail dist.port-in-use", ":6006"},
        {"MASTER_PORT=70000", "fail dist.rendezvous", "not a port"},
        {"MASTER_PORT=6006 MASTER_ADDR=n1 RANK=1 WORLD_SIZE=2", "", "agree"},
        {"MASTER_PORT=6006 TORCHELASTIC_RUN_ID=none", "", ""},
        {"RANK=2 WORLD_SIZE=2", "fail dist.rendezvous", "RANK=2 is too large"},
        {"WORLD_SIZE=0", "fail dist.rendezvous", "cannot be '0'"},
        {"WORLD_SIZE=2 RANK=0", "warn dist.rendezvous", "not MASTER_ADDR"},
        {"LOCAL_RANK=0", "warn dist.rendezvous", "not WORLD_SIZE"},
        {"LOCAL_RANK=-1", "", ""},
        {"MASTER_ADDR=localhost SLURM_JOB_NUM_NODES=2", "warn dist.rendezvous", "'localhost'"},
        {"LOCAL_WORLD_SIZE=4", "warn setup.bad-device-index", "cuda:1"},
        {"LOCAL_WORLD_SIZE=4 CUDA_VISIBLE_DEVICES=1", "", ""},
    };
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_MACHINE machine = fit_machine();
        AUTO_STRINGS environment = {0};
        strings_split(&environment, cases[i].settings, " ");
        machine.environment = environment.items;
        vec_push(&machine.listening_ports, 6006);
        assert_finds(&machine, cases[i].expected, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fit_machine_passes_everything),
        cmocka_unit_test(no_gpu_is_one_statement),
        cmocka_unit_test(a_gpu_that_nvml_cannot_see_is_still_tried),
        cmocka_unit_test(a_broken_driver_is_one_failure),
        cmocka_unit_test(a_neighbor_is_named_and_only_visible_cards_count),
        cmocka_unit_test(health_is_never_assumed),
        cmocka_unit_test(only_recent_hardware_xids_warn),
        cmocka_unit_test(the_rules_say_which_errors_of_torch_mean_what),
        cmocka_unit_test(a_torch_that_does_not_suit_the_machine),
        cmocka_unit_test(kernels_for_the_card),
        cmocka_unit_test(a_computation_that_goes_wrong_names_its_card),
        cmocka_unit_test(a_cramped_host),
        cmocka_unit_test(variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
