/* The simulated libnvidia-ml.so.1. */
#define NVML_NO_UNVERSIONED_FUNC_DEFS
#include <nvml.h>

#include <stdio.h>
#include <string.h>

#include "usage.h"

/* Added to a pid under "pids host". No process has such a number. */
enum { HOST_PID_OFFSET = 1 << 23, PROCESSES_MAX = 1024 };

static char handles[MACHINE_GPUS_MAX];

static int index_of(nvmlDevice_t device)
{
    return (int)((char *)device - handles);
}

static nvmlReturn_t enter(int gpu, const char *function)
{
    struct usage usage;
    bool lost = false;
    if (gpu != MACHINE_SYSTEM && usage_open(&usage)) {
        lost = usage.table->lost[gpu];
        usage_close(&usage);
    }
    return lost ? NVML_ERROR_GPU_IS_LOST : (nvmlReturn_t)machine_misbehave(gpu, function);
}

static nvmlReturn_t give_text(nvmlReturn_t code, const char *text, char *out, unsigned size)
{
    if (code)
        return code;
    return (unsigned)snprintf(out, size, "%s", text) < size ? NVML_SUCCESS
                                                            : NVML_ERROR_INSUFFICIENT_SIZE;
}

static nvmlReturn_t read_numbers(int gpu, const char *function, const char *key, uint64_t out[3])
{
    nvmlReturn_t code = enter(gpu, function);
    memset(out, 0, 3 * sizeof *out);
    return code || machine_numbers(gpu, key, 0, out, 3) ? code : NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlInit_v2(void)
{
    return machine_exists() ? enter(MACHINE_SYSTEM, __func__) : NVML_ERROR_DRIVER_NOT_LOADED;
}

nvmlReturn_t nvmlInit(void)
{
    return nvmlInit_v2();
}

const char *nvmlErrorString(nvmlReturn_t code)
{
    return code == NVML_ERROR_DRIVER_NOT_LOADED         ? "Driver Not Loaded"
           : code == NVML_ERROR_LIB_RM_VERSION_MISMATCH ? "Driver/library version mismatch"
                                                        : "Unknown Error";
}

nvmlReturn_t nvmlSystemGetDriverVersion(char *text, unsigned size)
{
    char version[MACHINE_LINE];
    if (!machine_text(MACHINE_SYSTEM, "driver", 0, version))
        return NVML_ERROR_NOT_SUPPORTED;
    return give_text(enter(MACHINE_SYSTEM, __func__), version, text, size);
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version)
{
    uint64_t numbers[3];
    nvmlReturn_t code = read_numbers(MACHINE_SYSTEM, __func__, "cuda", numbers);
    *version = (int)numbers[0];
    return code;
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int *version)
{
    return nvmlSystemGetCudaDriverVersion(version);
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = (unsigned)machine_gpu_count();
    return enter(MACHINE_SYSTEM, __func__);
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device)
{
    if (index >= (unsigned)machine_gpu_count())
        return NVML_ERROR_INVALID_ARGUMENT;
    *device = (nvmlDevice_t)&handles[index];
    return enter((int)index, __func__);
}

/* A card's bus is its index. */
nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *address, nvmlDevice_t *device)
{
    unsigned domain, bus;
    if (sscanf(address, "%x:%x", &domain, &bus) != 2)
        return NVML_ERROR_INVALID_ARGUMENT;
    return nvmlDeviceGetHandleByIndex_v2(bus, device);
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
    *pci = (nvmlPciInfo_t){.bus = (unsigned)index_of(device)};
    snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, 0U, pci->bus, 0U);
    return enter(index_of(device), __func__);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char *text, unsigned size)
{
    char uuid[MACHINE_LINE];
    machine_uuid(index_of(device), uuid);
    return give_text(enter(index_of(device), __func__), uuid, text, size);
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *text, unsigned size)
{
    char name[MACHINE_LINE];
    machine_name(index_of(device), name);
    return give_text(enter(index_of(device), __func__), name, text, size);
}

static nvmlReturn_t read_memory(int gpu, const char *function, nvmlMemory_t *memory)
{
    uint64_t numbers[3];
    struct usage usage;
    nvmlReturn_t code = read_numbers(gpu, function, "memory", numbers);
    if (code || !usage_open(&usage))
        return code ? code : NVML_ERROR_UNKNOWN;
    uint64_t free = usage_free_bytes(&usage, gpu);
    *memory = (nvmlMemory_t){.total = numbers[0], .free = free, .used = numbers[0] - free};
    usage_close(&usage);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
    return read_memory(index_of(device), __func__, memory);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    if (memory->version != nvmlMemory_v2)
        return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
    nvmlMemory_t first = {0};
    nvmlReturn_t code = read_memory(index_of(device), __func__, &first);
    memory->total = first.total;
    memory->free = first.free;
    memory->reserved = machine_number(index_of(device), "reserved", 0);
    memory->used = first.used - memory->reserved;
    return code;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
    uint64_t numbers[3];
    nvmlReturn_t code = read_numbers(index_of(device), __func__, "capability", numbers);
    *major = (int)numbers[0];
    *minor = (int)numbers[1];
    return code;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *utilization)
{
    uint64_t numbers[3];
    nvmlReturn_t code = read_numbers(index_of(device), __func__, "busy", numbers);
    *utilization = (nvmlUtilization_t){.gpu = (unsigned)numbers[0]};
    return code;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned *current, unsigned *pending)
{
    uint64_t numbers[3];
    nvmlReturn_t code = read_numbers(index_of(device), __func__, "mig", numbers);
    *current = *pending = numbers[0] ? NVML_DEVICE_MIG_ENABLE : NVML_DEVICE_MIG_DISABLE;
    return code;
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t kind,
                                         nvmlEccCounterType_t counter, unsigned long long *count)
{
    uint64_t numbers[3];
    nvmlReturn_t code = read_numbers(index_of(device), __func__, "ecc", numbers);
    bool described = kind == NVML_MEMORY_ERROR_TYPE_UNCORRECTED && counter == NVML_VOLATILE_ECC;
    *count = described ? numbers[0] : 0;
    return code;
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t device, unsigned *corrected,
                                       unsigned *uncorrected, unsigned *pending, unsigned *failed)
{
    uint64_t numbers[3];
    nvmlReturn_t code = read_numbers(index_of(device), __func__, "remap", numbers);
    *corrected = 0;
    *uncorrected = (unsigned)numbers[0];
    *pending = (unsigned)numbers[1];
    *failed = (unsigned)numbers[2];
    return code;
}

nvmlReturn_t nvmlDeviceGetRetiredPagesPendingStatus(nvmlDevice_t device, nvmlEnableState_t *pending)
{
    uint64_t numbers[3];
    nvmlReturn_t code = read_numbers(index_of(device), __func__, "retiring", numbers);
    *pending = numbers[0] ? NVML_FEATURE_ENABLED : NVML_FEATURE_DISABLED;
    return code;
}

struct processes {
    nvmlProcessInfo_v1_t items[PROCESSES_MAX];
    unsigned count;
};

static void add_described(struct processes *found, int gpu, const char *key)
{
    uint64_t numbers[2];
    for (unsigned nth = 0;
         found->count < PROCESSES_MAX && machine_numbers(gpu, key, nth, numbers, 2); nth++)
        found->items[found->count++] = (nvmlProcessInfo_v1_t){
            .pid = (unsigned)numbers[0],
            .usedGpuMemory = numbers[1] == MACHINE_UNKNOWN
                                 ? (unsigned long long)NVML_VALUE_NOT_AVAILABLE
                                 : numbers[1]};
}

static void add_computing(struct processes *found, int gpu)
{
    struct usage usage;
    if (machine_says("pids", "hidden") || !usage_open(&usage))
        return;
    unsigned offset = machine_says("pids", "host") ? HOST_PID_OFFSET : 0;
    for (int i = 0; i < USAGE_HOLDERS_MAX; i++) {
        const struct usage_holder *holder = &usage.table->holders[i];
        if (holder->bytes[gpu] && usage_is_alive(&usage, holder))
            found->items[found->count++] = (nvmlProcessInfo_v1_t){
                .pid = (unsigned)holder->pid + offset, .usedGpuMemory = holder->bytes[gpu]};
    }
    usage_close(&usage);
    add_described(found, gpu, "process");
}

/* Each version of the call has its own layout of a process. */
#define LIST_PROCESSES(function, type, add)                                                        \
    nvmlReturn_t function(nvmlDevice_t device, unsigned *count, __typeof__(type) *out)             \
    {                                                                                              \
        int gpu = index_of(device);                                                                \
        nvmlReturn_t code = enter(gpu, __func__);                                                  \
        if (code)                                                                                  \
            return code;                                                                           \
        struct processes found = {0};                                                              \
        add;                                                                                       \
        unsigned room = *count;                                                                    \
        for (unsigned i = 0; i < found.count && i < room; i++)                                     \
            out[i] =                                                                               \
                (type){.pid = found.items[i].pid, .usedGpuMemory = found.items[i].usedGpuMemory};  \
        *count = found.count;                                                                      \
        return found.count > room ? NVML_ERROR_INSUFFICIENT_SIZE : NVML_SUCCESS;                   \
    }

LIST_PROCESSES(nvmlDeviceGetComputeRunningProcesses, nvmlProcessInfo_v1_t,
               add_computing(&found, gpu))
LIST_PROCESSES(nvmlDeviceGetComputeRunningProcesses_v3, nvmlProcessInfo_t,
               add_computing(&found, gpu))
/* Under its older name only, so that the caller's fallback is used. */
LIST_PROCESSES(nvmlDeviceGetGraphicsRunningProcesses_v2, nvmlProcessInfo_v2_t,
               add_described(&found, gpu, "graphics"))

/* PyTorch insists that these exist. The card has no links. */

nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t device, unsigned link,
                                                 nvmlIntNvLinkDeviceType_t *type)
{
    return NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo_v2(nvmlDevice_t device, unsigned link,
                                                 nvmlPciInfo_t *pci)
{
    return NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetGpuFabricInfoV(nvmlDevice_t device, nvmlGpuFabricInfoV_t *fabric)
{
    fabric->state = NVML_GPU_FABRIC_STATE_NOT_SUPPORTED;
    return NVML_SUCCESS;
}
