#include "doctor/check.h"

#include "base/text.h"
#include "base/units.h"

/* Below a FULL figure hardly any job survives; below a LOW one, many do not. */
#define SHM_FULL (16 * MIB)
#define SHM_LOW GIB
#define MEMORY_LOW (4 * GIB)
#define DISK_FULL (64 * MIB)
#define DISK_LOW (5 * GIB)
#define LOCKED_LOW GIB
enum { OPEN_FILES_LOW = 4096, OPEN_FILES_AMPLE = 65536 };

static void check_shm(struct checks *checks, const struct memory *memory)
{
    if (memory->shm_size < 0) {
        check_unknown(checks, "host.shm", "/dev/shm is missing or gives no size.");
        return;
    }
    int64_t room = memory->shm_size - memory->shm_used;
    AUTO_FREE char *figures = text_format("/dev/shm has %s free of %s.", units_size(room).text,
                                          units_size(memory->shm_size).text);
    if (room >= SHM_LOW) {
        check_pass(checks, "host.shm", "%s", figures);
        return;
    }
    (room < SHM_FULL ? check_fail : check_warn)(
        checks, "host.shm", "shm-low", "%s Loader workers and NCCL pass their data through it.",
        figures);
    if (memory->shm_size >= SHM_LOW)
        check_fix(checks, "Remove what dead jobs of yours left there", "ls -lhS /dev/shm");
    else
        check_fix(checks,
                  "Start the container with --shm-size 8g; in Kubernetes, mount an emptyDir with "
                  "medium: Memory there",
                  NULL);
}

static void check_memory(struct checks *checks, const struct memory *memory)
{
    int64_t room = memory_room(memory);
    if (room < 0) {
        check_unknown(checks, "host.memory", "Could not read how much memory is free.");
        return;
    }
    bool limited = memory->cgroup_limit >= 0;
    AUTO_FREE char *figures =
        text_format("%s free, out of %s %s.", units_size(room).text,
                    limited ? "the cgroup's limit of" : "the host's",
                    units_size(limited ? memory->cgroup_limit : memory->total).text);
    if (room >= MEMORY_LOW) {
        check_pass(checks, "host.memory", "%s", figures);
        return;
    }
    check_warn(checks, "host.memory", "memory-low", "Only %s", figures);
    if (limited)
        check_fix(checks, "Ask for more: --mem in Slurm, --memory in Docker, or the pod's limit",
                  NULL);
    else
        check_fix(checks, "See what holds it", "ps -eo pid,user,rss,comm --sort -rss | head");
}

static void check_open_files(struct checks *checks, const struct machine *machine)
{
    if (machine->open_files >= OPEN_FILES_LOW) {
        check_pass(checks, "host.open-files", "A process may open %lld files.",
                   (long long)machine->open_files);
        return;
    }
    check_warn(
        checks, "host.open-files", "open-files-low",
        "A process may open only %lld files, and each tensor from a loader worker takes one.",
        (long long)machine->open_files);
    AUTO_FREE char *command =
        text_format("ulimit -n %lld", (long long)MIN(machine->open_files_max, OPEN_FILES_AMPLE));
    if (machine->open_files_max > machine->open_files)
        check_fix(checks, "Raise it before the job starts", command);
    else
        check_fix(checks,
                  "Ask the administrator to raise the hard limit; in Docker, use --ulimit nofile",
                  NULL);
}

static void check_locked_memory(struct checks *checks, const struct machine *machine)
{
    struct label limit = units_size(machine->locked_bytes);
    if (machine->locked_bytes == MACHINE_UNLIMITED) {
        check_pass(checks, "host.locked-memory", "No limit.");
    } else if (!machine->infiniband || machine->locked_bytes >= LOCKED_LOW) {
        check_pass(checks, "host.locked-memory", "%s%s.", limit.text,
                   machine->infiniband
                       ? ""
                       : " may be locked. That is enough, since this host has no InfiniBand");
    } else {
        check_warn(checks, "host.locked-memory", "locked-memory-low",
                   "Only %s may be locked, and InfiniBand locks every buffer.", limit.text);
    }
}

static void check_disks(struct checks *checks, const struct machine *machine)
{
    size_t before = checks->count;
    AUTO_BUF ample = {0};
    vec_each(disk, &machine->disks) {
        bool no_files = disk->free_files == 0;
        if (disk->free_bytes < 0 && !no_files)
            continue;
        struct label room = units_size(disk->free_bytes);
        if (disk->free_bytes >= DISK_LOW && !no_files) {
            buf_printf(&ample, "%s%s free for %s", ample.length ? ", " : "", room.text, disk->path);
            continue;
        }
        (no_files || disk->free_bytes < DISK_FULL ? check_fail : check_warn)(
            checks, "host.disk", "disk-low", "The disk of %s has %s free.", disk->path,
            no_files ? "no inodes" : room.text);
        AUTO_BUF command = {0};
        buf_add_text(&command, no_files ? "du -x --inodes -d 1 " : "du -xh -d 1 ");
        text_add_quoted(&command, disk->path);
        check_fix(checks, "Make room, or send checkpoints and caches elsewhere", command.data);
    }
    if (checks->count == before && ample.length)
        check_pass(checks, "host.disk", "%s.", ample.data);
    else if (checks->count == before)
        check_unknown(checks, "host.disk", "Could not read the free space of any writable disk.");
}

static void check_wsl(struct checks *checks, const struct machine *machine)
{
    if (!machine->wsl)
        return;
    check_warn(checks, "host.wsl", "under-wsl",
               "This is WSL. Pinned memory is limited, and Windows resets a GPU whose kernel runs "
               "too long. When the GPU is full, it silently uses slow host memory. The processes "
               "on the GPU cannot be listed.");
}

void checks_host(struct checks *checks, const struct machine *machine)
{
    check_shm(checks, &machine->memory);
    check_memory(checks, &machine->memory);
    check_open_files(checks, machine);
    check_locked_memory(checks, machine);
    check_disks(checks, machine);
    check_wsl(checks, machine);
}
