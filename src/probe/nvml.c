#include "probe/nvml.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "probe/gpu.h"

enum {
    NVML_SUCCESS = 0,
    NVML_NO_PERMISSION = 4,
    NVML_INSUFFICIENT_SIZE = 7,
    NVML_DRIVER_NOT_LOADED = 9,
    NVML_GPU_IS_LOST = 15,
    NVML_RESET_REQUIRED = 16,
    NVML_VERSION_MISMATCH = 18,
};
enum { NVML_UNCORRECTED = 1, NVML_VOLATILE = 0 };

struct nvml_memory {
    unsigned long long total, free, used;
};

struct nvml_memory_v2 {
    unsigned version; /* the size of this struct, and 2 in the top byte */
    unsigned long long total, reserved, free, used;
};

struct nvml_utilization {
    unsigned kernels, memory;
};

struct nvml_process {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
};

struct nvml_pci {
    char short_address[16];
    unsigned domain, bus, device, model, subsystem;
    char address[32];
};

typedef int list_processes(void *device, unsigned *count, struct nvml_process *processes);

/* The first three are required; an old driver may lack any other. */
struct nvml {
    int (*init)(void);
    int (*count)(unsigned *count);
    int (*device)(unsigned index, void **device);
    const char *(*error_text)(int code);
    int (*driver_version)(char *text, unsigned size);
    int (*cuda_version)(int *version);
    int (*uuid)(void *device, char *text, unsigned size);
    int (*name)(void *device, char *text, unsigned size);
    int (*pci)(void *device, struct nvml_pci *pci);
    int (*memory)(void *device, struct nvml_memory *memory);
    int (*memory_v2)(void *device, struct nvml_memory_v2 *memory);
    int (*utilization)(void *device, struct nvml_utilization *percent);
    int (*capability)(void *device, int *major, int *minor);
    int (*mig_mode)(void *device, unsigned *current, unsigned *pending);
    int (*ecc_errors)(void *device, int kind, int counter, unsigned long long *count);
    int (*remapped_rows)(void *device, unsigned *corrected, unsigned *uncorrected,
                         unsigned *pending, unsigned *failed);
    int (*retirement_pending)(void *device, int *pending);
    list_processes *compute_processes, *graphics_processes;
};

struct cuda {
    int (*init)(unsigned flags);
    int (*device)(int *device, int ordinal);
    int (*uuid)(unsigned char uuid[16], int device);
};

struct nvml_session {
    struct nvml nvml;
    struct gpu_report report;
    void **devices;        /* by NVML's index; NULL for one that could not be opened */
    char *visible_devices; /* CUDA_VISIBLE_DEVICES, or NULL */
};

struct symbol {
    const char *name;
    size_t offset;
};

/* Where two fill one member, the first that exists wins. */
static const struct symbol nvml_symbols[] = {
    {"nvmlInit_v2", offsetof(struct nvml, init)},
    {"nvmlDeviceGetCount_v2", offsetof(struct nvml, count)},
    {"nvmlDeviceGetHandleByIndex_v2", offsetof(struct nvml, device)},
    {"nvmlErrorString", offsetof(struct nvml, error_text)},
    {"nvmlSystemGetDriverVersion", offsetof(struct nvml, driver_version)},
    {"nvmlSystemGetCudaDriverVersion", offsetof(struct nvml, cuda_version)},
    {"nvmlDeviceGetUUID", offsetof(struct nvml, uuid)},
    {"nvmlDeviceGetName", offsetof(struct nvml, name)},
    {"nvmlDeviceGetPciInfo_v3", offsetof(struct nvml, pci)},
    {"nvmlDeviceGetMemoryInfo", offsetof(struct nvml, memory)},
    {"nvmlDeviceGetMemoryInfo_v2", offsetof(struct nvml, memory_v2)},
    {"nvmlDeviceGetCudaComputeCapability", offsetof(struct nvml, capability)},
    {"nvmlDeviceGetUtilizationRates", offsetof(struct nvml, utilization)},
    {"nvmlDeviceGetMigMode", offsetof(struct nvml, mig_mode)},
    {"nvmlDeviceGetTotalEccErrors", offsetof(struct nvml, ecc_errors)},
    {"nvmlDeviceGetRemappedRows", offsetof(struct nvml, remapped_rows)},
    {"nvmlDeviceGetRetiredPagesPendingStatus", offsetof(struct nvml, retirement_pending)},
    {"nvmlDeviceGetComputeRunningProcesses_v3", offsetof(struct nvml, compute_processes)},
    {"nvmlDeviceGetComputeRunningProcesses_v2", offsetof(struct nvml, compute_processes)},
    {"nvmlDeviceGetGraphicsRunningProcesses_v3", offsetof(struct nvml, graphics_processes)},
    {"nvmlDeviceGetGraphicsRunningProcesses_v2", offsetof(struct nvml, graphics_processes)},
    {0},
};

static const struct symbol cuda_symbols[] = {
    {"cuInit", offsetof(struct cuda, init)},
    {"cuDeviceGet", offsetof(struct cuda, device)},
    {"cuDeviceGetUuid", offsetof(struct cuda, uuid)},
    {0},
};

static bool load(const char *file, const struct symbol *symbols, void *functions)
{
    void *library = dlopen(file, RTLD_LAZY);
    for (const struct symbol *symbol = symbols; library && symbol->name; symbol++) {
        void *function;
        memcpy(&function, (char *)functions + symbol->offset, sizeof function);
        function = function ? function : dlsym(library, symbol->name);
        memcpy((char *)functions + symbol->offset, &function, sizeof function);
    }
    return library;
}

static bool open_driver(struct nvml *nvml, struct gpu_driver *driver)
{
    *driver = (struct gpu_driver){.status = GPU_NO_LIBRARY, .cuda_version = -1};
    if (!load("libnvidia-ml.so.1", nvml_symbols, nvml) || !nvml->init || !nvml->count ||
        !nvml->device) {
        snprintf(driver->problem, sizeof driver->problem, "no usable libnvidia-ml.so.1");
        return false;
    }
    unsigned count = 0;
    int code = nvml->init();
    code = code ? code : nvml->count(&count);
    if (code) {
        driver->status = code == NVML_DRIVER_NOT_LOADED  ? GPU_NO_DRIVER
                         : code == NVML_VERSION_MISMATCH ? GPU_MISMATCH
                                                         : GPU_FAILED;
        const char *text = nvml->error_text ? nvml->error_text(code) : NULL;
        snprintf(driver->problem, sizeof driver->problem, "%s (NVML error %d)",
                 text ? text : "failure", code);
        return false;
    }
    driver->status = GPU_OK;
    driver->gpu_count = (int)MIN(count, 1024);
    if (!nvml->driver_version || nvml->driver_version(driver->version, sizeof driver->version - 1))
        driver->version[0] = '\0';
    if (!nvml->cuda_version || nvml->cuda_version(&driver->cuda_version))
        driver->cuda_version = -1;
    return true;
}

static bool answered(struct gpu *gpu, int code)
{
    gpu->lost |= code == NVML_GPU_IS_LOST || code == NVML_RESET_REQUIRED;
    return code == NVML_SUCCESS;
}

static void add_process(struct gpu *gpu, const struct nvml_process *process)
{
    /* One that both computes and draws is in both lists. */
    for (int i = 0; i < gpu->process_count; i++) {
        if (process->pid && gpu->processes[i].pid == process->pid)
            return;
    }
    /* "Not available" is all ones, and containers show 0: no context is really that small. */
    int64_t bytes = process->bytes && process->bytes <= INT64_MAX ? (int64_t)process->bytes : -1;
    int at = gpu->process_count;
    for (; at > 0 && gpu->processes[at - 1].bytes < bytes; at--) {
        if (at < GPU_PROCESSES_MAX)
            gpu->processes[at] = gpu->processes[at - 1];
    }
    if (at < GPU_PROCESSES_MAX)
        gpu->processes[at] = (struct gpu_process){process->pid ? (int64_t)process->pid : -1, bytes};
    gpu->process_count = MIN(gpu->process_count + 1, GPU_PROCESSES_MAX);
}

static void read_processes(list_processes *list, void *device, struct gpu *gpu)
{
    int code = NVML_INSUFFICIENT_SIZE;
    for (unsigned room = 256; list && code == NVML_INSUFFICIENT_SIZE && room <= 65536; room *= 16) {
        /* Twice the room, so that entries larger than those declared here overrun nothing. */
        AUTO_FREE struct nvml_process *found = mem_alloc(sizeof *found * room * 2);
        unsigned count = room;
        if (!answered(gpu, code = list(device, &count, found)))
            continue;
        gpu->process_count = MAX(gpu->process_count, 0);
        for (unsigned i = 0; i < MIN(count, room); i++)
            add_process(gpu, &found[i]);
    }
}

static void read_health(const struct nvml *nvml, void *device, struct gpu *gpu)
{
    unsigned long long errors;
    if (nvml->ecc_errors &&
        answered(gpu, nvml->ecc_errors(device, NVML_UNCORRECTED, NVML_VOLATILE, &errors)))
        gpu->ecc_errors = errors <= INT64_MAX ? (int64_t)errors : -1;
    unsigned corrected, uncorrected, pending, failed;
    int retiring;
    if (nvml->remapped_rows &&
        answered(gpu, nvml->remapped_rows(device, &corrected, &uncorrected, &pending, &failed))) {
        gpu->remap_pending = pending != 0;
        gpu->remap_failed = failed != 0;
    } else if (nvml->retirement_pending &&
               answered(gpu, nvml->retirement_pending(device, &retiring))) {
        gpu->retirement_pending = retiring != 0;
    }
}

/* What the driver keeps for itself is never free. A driver before 510 does not say how much. */
static unsigned long long read_reserved(const struct nvml *nvml, void *device)
{
    struct nvml_memory_v2 memory = {.version = sizeof memory | 2 << 24};
    return nvml->memory_v2 && nvml->memory_v2(device, &memory) == NVML_SUCCESS ? memory.reserved
                                                                               : 0;
}

static void read_use(const struct nvml *nvml, void *device, struct gpu *gpu)
{
    gpu->total_bytes = gpu->free_bytes = gpu->process_count = gpu->busy_percent = -1;
    if (!device)
        return;
    struct nvml_memory memory;
    if (nvml->memory && answered(gpu, nvml->memory(device, &memory)) && memory.total &&
        memory.total <= INT64_MAX && memory.free <= memory.total) {
        unsigned long long reserved = read_reserved(nvml, device);
        gpu->total_bytes = (int64_t)(memory.total - MIN(reserved, memory.total - memory.free));
        gpu->free_bytes = (int64_t)memory.free;
    }
    struct nvml_utilization percent;
    if (nvml->utilization && answered(gpu, nvml->utilization(device, &percent)) &&
        percent.kernels <= 100)
        gpu->busy_percent = (int)percent.kernels;
    read_processes(nvml->compute_processes, device, gpu);
    read_processes(nvml->graphics_processes, device, gpu);
}

/* Reads what does not change from moment to moment. Returns the device, or NULL. */
static void *open_gpu(const struct nvml *nvml, int index, struct gpu *gpu)
{
    gpu->index = index;
    gpu->pci = gpu->cuda_index = gpu->capability = -1;
    gpu->ecc_errors = gpu->remap_pending = gpu->remap_failed = gpu->retirement_pending = -1;
    void *device;
    int code = nvml->device((unsigned)index, &device);
    gpu->denied = code == NVML_NO_PERMISSION;
    gpu->lost = code && !gpu->denied;
    if (code)
        return NULL;
    if (nvml->uuid && !answered(gpu, nvml->uuid(device, gpu->uuid, sizeof gpu->uuid - 1)))
        gpu->uuid[0] = '\0';
    if (nvml->name && !answered(gpu, nvml->name(device, gpu->name, sizeof gpu->name - 1)))
        gpu->name[0] = '\0';
    struct nvml_pci pci = {0};
    if (nvml->pci && answered(gpu, nvml->pci(device, &pci)))
        gpu->pci = gpu_pci_address(pci.address);
    int major, minor;
    if (nvml->capability && answered(gpu, nvml->capability(device, &major, &minor)))
        gpu->capability = major * 10 + minor;
    unsigned mode, next_mode;
    gpu->mig = nvml->mig_mode && answered(gpu, nvml->mig_mode(device, &mode, &next_mode)) && mode;
    read_health(nvml, device, gpu);
    return device;
}

/* CUDA puts the fastest card first, so only among cards of one model is its order NVML's. */
static bool order_is_nvmls(const struct gpu *gpus, int count)
{
    bool one_model = true;
    const char *model = NULL;
    for (const struct gpu *gpu = gpus; gpu < gpus + count; gpu++) {
        if (!gpu->name[0])
            continue;
        one_model &= !model || text_equal(model, gpu->name);
        model = gpu->name;
    }
    return one_model || text_equal(getenv("CUDA_DEVICE_ORDER"), "PCI_BUS_ID");
}

/* Listing devices makes no context, so this takes no memory on any card. */
static void ask_cuda_for_order(struct gpu *gpus, int count)
{
    struct cuda cuda = {0};
    unsetenv("CUDA_VISIBLE_DEVICES");
    if (!load("libcuda.so.1", cuda_symbols, &cuda) || !cuda.init || !cuda.device || !cuda.uuid ||
        cuda.init(0))
        return;
    int device;
    unsigned char bytes[16];
    for (int at = 0; at < count && !cuda.device(&device, at) && !cuda.uuid(bytes, device); at++) {
        AUTO_BUF uuid = {0};
        buf_add_text(&uuid, "GPU");
        for (int i = 0; i < 16; i++)
            buf_printf(&uuid, i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-%02x" : "%02x",
                       bytes[i]);
        for (struct gpu *gpu = gpus; gpu < gpus + count; gpu++) {
            if (text_equal(gpu->uuid, uuid.data))
                gpu->cuda_index = at;
        }
    }
}

static void find_order(struct gpu *gpus, int count)
{
    if (!order_is_nvmls(gpus, count)) {
        ask_cuda_for_order(gpus, count);
        return;
    }
    for (int i = 0, usable = 0; i < count; i++)
        gpus[i].cuda_index = gpus[i].denied ? -1 : usable++;
}

static void write_order(const struct gpu_report *report, int fd)
{
    vec_each(gpu, &report->gpus)
        file_write_all(fd, &gpu->cuda_index, sizeof gpu->cuda_index);
}

struct nvml_session *nvml_write_report(int fd)
{
    struct nvml nvml = {0};
    struct gpu_driver driver;
    bool opened = open_driver(&nvml, &driver);
    driver.wsl = gpu_is_under_wsl();
    if (!file_write_all(fd, &driver, sizeof driver) || !opened)
        return NULL;
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    struct nvml_session *session = mem_alloc(sizeof *session);
    *session = (struct nvml_session){
        .nvml = nvml,
        .report.driver = driver,
        .devices = mem_alloc((size_t)(driver.gpu_count + 1) * sizeof(void *)),
        .visible_devices = visible ? text_copy(visible) : NULL,
    };
    /* One at a time, so that a hang on one card still leaves those before it. */
    for (int i = 0; i < driver.gpu_count; i++) {
        struct gpu gpu = {0};
        session->devices[i] = open_gpu(&nvml, i, &gpu);
        read_use(&nvml, session->devices[i], &gpu);
        file_write_all(fd, &gpu, sizeof gpu);
        vec_push(&session->report.gpus, gpu);
    }
    find_order(session->report.gpus.items, driver.gpu_count);
    write_order(&session->report, fd);
    return session;
}

void nvml_write_update(struct nvml_session *session, int fd)
{
    struct gpu_report *report = &session->report;
    struct gpu_view view = gpu_visible(report, session->visible_devices);
    for (size_t i = 0; i < view.count; i++) {
        int index = view.items[i]->index;
        read_use(&session->nvml, session->devices[index], &report->gpus.items[index]);
    }
    file_write_all(fd, &report->driver, sizeof report->driver);
    file_write_all(fd, report->gpus.items, report->gpus.count * sizeof(struct gpu));
    write_order(report, fd);
}
