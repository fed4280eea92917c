#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/gpu.h"
#include "probe/gpu_message.h"
#include "probe/kernel_log.h"
#include "probe/memory.h"

enum { PATIENCE = 120 };

static void put(const char *path, const char *mode, const char *text)
{
    AUTO_FREE char *folder = text_format("./%.*s", (int)(text_basename(path) - path), path);
    assert_true(file_make_folders(folder));
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static struct gpu_report read_machine(const char *description)
{
    put("machine", "w", description);
    struct gpu_report report = {0};
    gpu_read(PATIENCE, &report);
    return report;
}

static void wait_readable(int fd)
{
    assert_int_equal(poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, PATIENCE * 1000), 1);
}

TEST(every_reading_of_a_gpu_arrives)
{
    AUTO_GPU_REPORT report =
        read_machine("driver 550.54.15\ncuda 12040\ngpu\nname NVIDIA H100\nmemory 80G 11M\n"
                     "capability 9 0\necc 2\nremap 3 1 0\nprocess 7 -\nprocess 249 31G\n"
                     "graphics 249 31G\ngraphics 250 40G\n");
    assert_int_equal(report.driver.status, GPU_OK);
    assert_string_equal(report.driver.version, "550.54.15");
    assert_int_equal(report.driver.cuda_version, 12040);
    assert_int_equal(report.gpus.count, 1);
    const struct gpu *gpu = report.gpus.items;
    assert_string_equal(gpu->name, "NVIDIA H100");
    assert_int_equal(gpu->total_bytes, 80 * GIB);
    assert_int_equal(gpu->free_bytes, 11 * MIB);
    assert_int_equal(gpu->capability, 90);
    assert_true(gpu->ecc_errors == 2);
    assert_true(gpu->remap_pending == 1 && gpu->remap_failed == 0);
    const struct gpu_process expected[] = {{250, 40 * GIB}, {249, 31 * GIB}, {7, -1}};
    assert_int_equal(gpu->process_count, countof(expected));
    assert_memory_equal(gpu->processes, expected, sizeof expected);
}

TEST(unknown_is_not_zero)
{
    AUTO_GPU_REPORT report =
        read_machine("gpu\nfail nvmlDeviceGetCompute 3\nfail nvmlDeviceGetGraphics 3\n"
                     "gpu\nmemory 0 0\nretiring 1\ngpu\nfail nvmlDeviceGetHandle 999\n");
    assert_true(report.gpus.items[2].lost);
    assert_int_equal(report.driver.cuda_version, -1);
    assert_int_equal(report.gpus.count, 3);
    vec_each(gpu, &report.gpus) {
        assert_true(gpu->total_bytes == -1 && gpu->free_bytes == -1 && gpu->capability == -1);
        assert_true(gpu->ecc_errors == -1 && gpu->remap_failed == -1);
        assert_int_equal(gpu->retirement_pending, gpu->index == 1 ? 1 : -1);
        assert_int_equal(gpu->process_count, gpu->index == 1 ? 0 : -1);
        assert_int_equal(gpu->lost, gpu->index == 2);
    }
}

TEST(the_largest_of_many_processes_are_kept)
{
    AUTO_BUF machine = {0};
    buf_add_text(&machine, "gpu\n");
    for (int pid = 1; pid <= 300; pid++)
        buf_printf(&machine, "process %d %dM\n", pid, pid);
    AUTO_GPU_REPORT report = read_machine(machine.data);
    assert_int_equal(report.gpus.items->process_count, GPU_PROCESSES_MAX);
    for (int i = 0; i < GPU_PROCESSES_MAX; i++)
        assert_int_equal(report.gpus.items->processes[i].pid, 300 - i);
}

TEST(failures_are_told_apart)
{
    static const struct {
        const char *machine;
        enum gpu_status status;
        size_t gpus;
    } cases[] = {{"fail nvmlInit 9", GPU_NO_DRIVER, 0},
                 {"fail nvmlInit 18", GPU_MISMATCH, 0},
                 {"fail nvmlDeviceGetCount 999", GPU_FAILED, 0},
                 {"gpu\ngpu\ncrash nvmlDeviceGetName", GPU_FAILED, 1},
                 {"", GPU_OK, 0}};
    for (size_t i = 0; i < countof(cases); i++) {
        AUTO_GPU_REPORT report = read_machine(cases[i].machine);
        assert_int_equal(report.driver.status, cases[i].status);
        assert_int_equal(report.gpus.count, cases[i].gpus);
        assert_int_equal(!report.driver.problem[0], cases[i].status == GPU_OK);
    }
}

TEST(a_hung_query_holds_no_descriptor_and_can_be_abandoned)
{
    put("machine", "w", "gpu\ngpu\nhang nvmlDeviceGetMemoryInfo\n");
    int inherited[2];
    assert_int_equal(pipe(inherited), 0);
    struct gpu_query query = {0};
    assert_true(gpu_query_start(&query));
    close(inherited[1]);
    wait_readable(inherited[0]);
    close(inherited[0]);

    AUTO_GPU_REPORT report = {0};
    while (query.received.length < sizeof(struct gpu_driver) + sizeof(struct gpu)) {
        wait_readable(query.fd);
        assert_false(gpu_query_collect(&query, &report));
    }
    pid_t pid = query.pid;
    gpu_query_abandon(&query, &report);
    assert_int_equal(report.driver.status, GPU_HUNG);
    assert_non_null(strstr(report.driver.problem, "GPU 1"));
    assert_int_equal(report.gpus.count, 1);
    int status;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_true(WIFSIGNALED(status));

    gpu_read(0.05, &report);
    assert_int_equal(report.driver.status, GPU_HUNG);
}

TEST(a_query_dies_with_its_parent)
{
    put("machine", "w", "gpu\nhang nvmlDeviceGetName\n");
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
        skip(); /* qemu-user does not have it */
    if (fork() == 0) {
        struct gpu_query query = {0};
        if (gpu_query_start(&query))
            poll(&(struct pollfd){.fd = query.fd, .events = POLLIN}, 1, -1);
        _exit(0);
    }
    while (wait(NULL) > 0)
        continue;
    assert_int_equal(errno, ECHILD);
}

static void read_again(struct gpu_query *query, struct gpu_report *report)
{
    assert_true(gpu_query_start(query));
    while (!gpu_query_collect(query, report))
        wait_readable(query->fd);
}

TEST(later_readings_touch_only_the_use_of_the_jobs_cards)
{
    setenv("CUDA_VISIBLE_DEVICES", "1", 1);
    put("machine", "w", "gpu\ngpu\nmemory 8G 1G\n");
    struct gpu_query query = {0};
    AUTO_GPU_REPORT report = {0};
    read_again(&query, &report);
    unsetenv("CUDA_VISIBLE_DEVICES");
    pid_t pid = query.pid;
    put("machine", "w",
        "crash nvmlInit\ngpu\ncrash nvml\ngpu\nmemory 8G 2G\ncrash nvmlDeviceGetTotalEcc\n");
    read_again(&query, &report);
    assert_int_equal(report.driver.status, GPU_OK);
    assert_int_equal(report.gpus.items[1].free_bytes, 2 * GIB);
    assert_int_equal(query.pid, pid);

    kill(pid, SIGKILL);
    assert_int_equal(waitpid(pid, NULL, 0), pid);
    read_again(&query, &report);
    assert_int_equal(report.driver.status, GPU_FAILED);
    assert_int_equal(query.pid, 0);
}

static void assert_view(const struct gpu_report *report, const char *variable, const char *indices,
                        const char *rejected, bool certain)
{
    struct gpu_view view = gpu_visible(report, variable);
    AUTO_BUF seen = {0};
    for (size_t i = 0; i < view.count; i++)
        buf_printf(&seen, "%d", view.items[i]->index);
    assert_string_equal(buf_text(&seen), indices);
    assert_string_equal(view.rejected, rejected);
    assert_int_equal(view.certain, certain);
}

TEST(the_job_sees_what_cuda_would_show_it)
{
    AUTO_GPU_REPORT report =
        read_machine("gpu\nuuid GPU-aa1\ngpu\nuuid GPU-aa2\ngpu\nuuid GPU-b\n");
    assert_view(&report, NULL, "012", "", true);
    assert_view(&report, "", "", "", true);
    assert_view(&report, "2, 0", "20", "", true);
    assert_view(&report, "1,7,0", "1", "7", true);
    assert_view(&report, "-1", "", "-1", true);
    assert_view(&report, "0,1,0", "", "0", true);
    assert_view(&report, "GPU-b,GPU-aa1", "20", "", true);
    assert_view(&report, "GPU-aa", "", "GPU-aa", true);
    assert_view(&report, "MIG-1234", "", "", false);

    AUTO_GPU_REPORT fenced = read_machine("gpu\nfail nvmlDeviceGetHandle 4\ngpu\n");
    assert_view(&fenced, "0", "1", "", true);
}

TEST(the_order_of_unlike_cards_is_not_assumed)
{
    AUTO_GPU_REPORT unasked = read_machine("fail cuInit 999\ngpu\nname Slow\ngpu\nname Fast\n");
    assert_view(&unasked, "0", "0", "", false);
    assert_view(&unasked, "GPU-00000001", "1", "", true);

    const char *machine = "order 1 0\ngpu\nname Slow\ngpu\nname Fast\n";
    AUTO_GPU_REPORT asked = read_machine(machine);
    assert_view(&asked, NULL, "10", "", true);
    assert_view(&asked, "1", "0", "", true);

    setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID", 1);
    AUTO_GPU_REPORT by_bus = read_machine(machine);
    unsetenv("CUDA_DEVICE_ORDER");
    assert_view(&by_bus, "0", "0", "", true);
}

static void put_host(const char *root, const char *cgroups, const char *mounts)
{
    const char *files[][2] = {{"meminfo", "MemTotal:  1048576 kB\nMemAvailable:  524288 kB\n"},
                              {"vmstat", "pgfault 9\noom_kill 3\n"},
                              {"self/cgroup", cgroups},
                              {"self/mountinfo", mounts}};
    for (size_t i = 0; i < countof(files); i++) {
        AUTO_FREE char *path = text_format("%s/proc/%s", root, files[i][0]);
        put(path, "w", files[i][1]);
    }
}

TEST(the_cgroup_with_the_least_room_counts)
{
    put_host("v2", "0::/job/step/task\n", "30 2 0:2 / /cg rw shared:4 - cgroup2 cgroup2 rw\n");
    put("v2/cg/job/step/task/memory.max", "w", "max\n");
    put("v2/cg/job/step/task/memory.current", "w", "100\n");
    put("v2/cg/job/step/task/memory.events", "w", "oom 5\noom_kill 2\n");
    put("v2/cg/job/step/memory.max", "w", "5000\n");
    put("v2/cg/job/step/memory.current", "w", "100\n");
    put("v2/cg/job/memory.max", "w", "9000\n");
    put("v2/cg/job/memory.current", "w", "8000\n");
    put("v2/cg/job/memory.stat", "w", "file 2500\ninactive_file 1500\nactive_file 500\n");
    struct memory memory = memory_read("v2");
    assert_true(memory.total == GIB && memory.available == GIB / 2 && memory.oom_kills == 3);
    assert_true(memory.cgroup_limit == 9000 && memory.cgroup_usage == 8000);
    assert_true(memory.cgroup_held == 6000 && memory.cgroup_oom_kills == 2);
    assert_int_equal(memory_room(&memory), 3000);
}

TEST(a_container_sees_its_own_part_of_the_first_version)
{
    put_host("v1", "5:cpu:/x\n4:memory:/docker/abc\n0::/\n",
             "1 2 0:1 / /cpu rw - cgroup cgroup rw,cpu\n"
             "2 2 0:2 /docker/ab /other rw - cgroup cgroup rw,memory\n"
             "3 2 0:2 /docker/abc /cg rw - cgroup cgroup rw,memory\n"
             "4 2 0:3 / /unified rw - cgroup2 cgroup2 rw\n");
    put("v1/cg/memory.limit_in_bytes", "w", "9223372036854771712\n");
    put("v1/cg/memory.usage_in_bytes", "w", "700\n");
    put("v1/cg/memory.stat", "w", "inactive_file 1\ntotal_inactive_file 200\n");
    put("v1/cg/memory.oom_control", "w", "oom_kill_disable 0\nunder_oom 0\noom_kill 4\n");
    struct memory memory = memory_read("v1");
    assert_true(memory.cgroup_limit == -1 && memory.cgroup_held == 500);
    assert_int_equal(memory.cgroup_oom_kills, 4);
    assert_int_equal(memory_room(&memory), GIB / 2);
    put("v1/cg/memory.limit_in_bytes", "w", "4096\n");
    assert_int_equal(memory_read("v1").cgroup_limit, 4096);
}

TEST(memory_is_read_here_and_unknown_nowhere)
{
    struct memory here = memory_read("");
    assert_true(here.available > 0 && here.available <= here.total);
    assert_true(here.shm_used <= here.shm_size);
    struct memory nowhere = memory_read("absent");
    assert_true(nowhere.total == -1 && nowhere.cgroup_usage == -1 && nowhere.shm_size == -1);
    assert_int_equal(memory_room(&nowhere), -1);
}

TEST(kernel_messages_come_one_at_a_time)
{
    put("kmsg", "w", "6,1,100,-;old\n SUBSYSTEM=pci\n");
    struct kernel_log all, fresh;
    struct kernel_message message;
    assert_true(kernel_log_open(&all, "kmsg", KERNEL_LOG_FROM_OLDEST));
    assert_true(kernel_log_open(&fresh, "kmsg", KERNEL_LOG_FROM_NOW));
    assert_int_equal(kernel_log_next(&all, &message), KERNEL_LOG_MESSAGE);
    assert_string_equal(message.text, "old");
    assert_true(message.age > 0);
    assert_int_equal(kernel_log_next(&all, &message), KERNEL_LOG_NOTHING);

    put("kmsg", "a", "12,2,200,-;from a program\n4,3,300,-;NVRM: Xid (PCI:0000:3b:00): 7");
    assert_int_equal(kernel_log_next(&fresh, &message), KERNEL_LOG_NOTHING);
    put("kmsg", "a", "9, pid=1; gone\na bare line; with, commas\n");
    assert_int_equal(kernel_log_next(&fresh, &message), KERNEL_LOG_MESSAGE);
    assert_int_equal(gpu_message_parse(message.text).xid, 79);
    assert_int_equal(kernel_log_next(&fresh, &message), KERNEL_LOG_MESSAGE);
    assert_string_equal(message.text, "a bare line; with, commas");
    assert_int_equal(gpu_message_parse(message.text).xid, -1);
    kernel_log_close(&all);
    kernel_log_close(&fresh);
}

TEST(an_xid_and_nvml_write_one_address_differently)
{
    int64_t card = gpu_pci_address("00000001:3B:00.0");
    assert_true(card >= 0);
    assert_int_equal(gpu_message_parse("NVRM: Xid (PCI:0001:3b:00): 79").pci, card);
    assert_int_equal(gpu_message_parse("NVRM: Xid (PCI:0001:3b:00 GPU-I:03): 94").pci, card);
    assert_int_equal(gpu_message_parse("NVRM: Xid (0001:3b:00): 79").pci, card);
    assert_int_not_equal(gpu_message_parse("NVRM: Xid (PCI:0002:3b:00): 79").pci, card);
    assert_int_not_equal(gpu_message_parse("NVRM: Xid (PCI:0001:3b:01): 79").pci, card);
    const char *const malformed[] = {"", "0000:3b", "0000:3b:", "0000:100:00", "-1:00:00"};
    for (size_t i = 0; i < countof(malformed); i++)
        assert_true(gpu_pci_address(malformed[i]) == -1);
}

TEST(an_unreadable_kernel_log_is_not_an_empty_one)
{
    const char *paths[] = {"absent", "/dev/null", "."};
    for (size_t i = 0; i < countof(paths); i++) {
        struct kernel_log log;
        struct kernel_message message;
        assert_false(kernel_log_open(&log, paths[i], KERNEL_LOG_FROM_OLDEST));
        assert_int_equal(kernel_log_next(&log, &message), KERNEL_LOG_UNREADABLE);
        kernel_log_close(&log);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int main(void)
{
    char folder[] = "/tmp/rerail-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    setenv("SIMULATED_CARD", ".", 1);
    unsetenv("CUDA_DEVICE_ORDER");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reading_of_a_gpu_arrives),
        cmocka_unit_test(unknown_is_not_zero),
        cmocka_unit_test(the_largest_of_many_processes_are_kept),
        cmocka_unit_test(failures_are_told_apart),
        cmocka_unit_test(a_hung_query_holds_no_descriptor_and_can_be_abandoned),
        cmocka_unit_test(a_query_dies_with_its_parent),
        cmocka_unit_test(later_readings_touch_only_the_use_of_the_jobs_cards),
        cmocka_unit_test(the_job_sees_what_cuda_would_show_it),
        cmocka_unit_test(the_order_of_unlike_cards_is_not_assumed),
        cmocka_unit_test(the_cgroup_with_the_least_room_counts),
        cmocka_unit_test(a_container_sees_its_own_part_of_the_first_version),
        cmocka_unit_test(memory_is_read_here_and_unknown_nowhere),
        cmocka_unit_test(kernel_messages_come_one_at_a_time),
        cmocka_unit_test(an_xid_and_nvml_write_one_address_differently),
        cmocka_unit_test(an_unreadable_kernel_log_is_not_an_empty_one),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return failed;
}
