#include "run/process/environment.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mask.h"
#include "base/protocol.h"
#include "base/text.h"
#include "log/cursor.h"

static char **find(const struct strings *environment, const char *name)
{
    vec_each(entry, environment) {
        if (text_starts(*entry, name) && (*entry)[strlen(name)] == '=')
            return entry;
    }
    return NULL;
}

const char *environment_get(const struct strings *environment, const char *name)
{
    char **entry = find(environment, name);
    return entry ? *entry + strlen(name) + 1 : NULL;
}

void environment_set(struct strings *environment, const char *name, const char *value)
{
    char *replacement = value ? text_format("%s=%s", name, value) : NULL;
    char **entry = find(environment, name);
    if (entry) {
        free(*entry);
        memmove(entry, entry + 1,
                (size_t)(environment->items + environment->count-- - entry) * sizeof *entry);
    }
    if (replacement)
        strings_adopt(environment, replacement);
}

char *environment_absolute_path(const char *path)
{
    if (*path == '/')
        return text_copy(path);
    AUTO_FREE char *cwd = getcwd(NULL, 0);
    return cwd ? text_format("%s/%s", cwd[1] ? cwd : "", path) : NULL;
}

char *environment_find_library(const char *name)
{
    AUTO_FREE char *path = file_shipped(name);
    if (!path || !strpbrk(path, " :"))
        return steal(path);
    /* LD_PRELOAD cannot name such a folder. So it stays open, and is named by its descriptor. */
    *strrchr(path, '/') = '\0';
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return folder < 0 ? NULL : text_format("/proc/%d/fd/%d/%s", getpid(), folder, name);
}

/* Last, so that a sanitizer or an allocator that must come first still does. */
void environment_preload(struct strings *environment, const char *name, const char *library)
{
    AUTO_FREE char *before = text_copy(environment_get(environment, "LD_PRELOAD"));
    AUTO_BUF after = {0};
    size_t count = 0;
    char *rest = before;
    for (const char *entry; (entry = strsep(&rest, ":"));) {
        if (!text_equal(text_basename(entry), name))
            buf_printf(&after, "%s%s", count++ ? ":" : "", entry);
    }
    if (library)
        buf_printf(&after, "%s%s", count++ ? ":" : "", library);
    environment_set(environment, "LD_PRELOAD", count ? buf_text(&after) : NULL);
}

const char *environment_place_hook(struct strings *environment, bool wanted)
{
    AUTO_FREE char *library = wanted ? environment_find_library(PROTOCOL_HOOK_LIBRARY) : NULL;
    environment_preload(environment, PROTOCOL_HOOK_LIBRARY, library);
    environment_set(environment, PROTOCOL_HOOK_VARIABLE, library);
    return environment_get(environment, PROTOCOL_HOOK_VARIABLE);
}

bool environment_expand_segments(struct strings *environment)
{
    /* Some releases read only the old name, and those that know both prefer it. */
    const char *settings = environment_get(environment, "PYTORCH_CUDA_ALLOC_CONF");
    if (!settings || !*settings)
        settings = environment_get(environment, "PYTORCH_ALLOC_CONF");
    if (settings &&
        (strstr(settings, "expandable_segments") || strstr(settings, "cudaMallocAsync")))
        return false;
    AUTO_FREE char *combined = text_format("%s%sexpandable_segments:True", settings ? settings : "",
                                           settings && *settings ? "," : "");
    environment_set(environment, "PYTORCH_CUDA_ALLOC_CONF", combined);
    if (environment_get(environment, "PYTORCH_ALLOC_CONF"))
        environment_set(environment, "PYTORCH_ALLOC_CONF", combined);
    return true;
}

json_t *environment_for_record(const struct strings *environment)
{
    /* Whole names only: a prefix such as NCCL_ or SLURM_ would take in SLURM_JWT one day. */
    static const char *const harmless[] = {
        "CUDA_VISIBLE_DEVICES",
        "CUDA_DEVICE_ORDER",
        "CUDA_LAUNCH_BLOCKING",
        "HIP_VISIBLE_DEVICES",
        "PYTORCH_CUDA_ALLOC_CONF",
        "PYTORCH_ALLOC_CONF",
        "OMP_NUM_THREADS",
        "MASTER_ADDR",
        "MASTER_PORT",
        "RANK",
        "LOCAL_RANK",
        "NODE_RANK",
        "WORLD_SIZE",
        "NCCL_DEBUG",
        "NCCL_SOCKET_IFNAME",
        "NCCL_IB_DISABLE",
        "NCCL_IB_HCA",
        "NCCL_P2P_DISABLE",
        "GLOO_SOCKET_IFNAME",
        "SLURM_JOB_ID",
        "SLURM_JOB_NODELIST",
        "SLURM_JOB_PARTITION",
        "SLURM_PROCID",
        "SLURM_RESTART_COUNT",
        "SLURMD_NODENAME",
        "CONDA_DEFAULT_ENV",
        "VIRTUAL_ENV",
    };
    json_t *kept = json_object();
    for (size_t i = 0; i < countof(harmless); i++) {
        const char *value = environment_get(environment, harmless[i]);
        if (value)
            json_put_text(kept, harmless[i], value);
    }
    return kept;
}

/* TensorFlow's are named in full, since Terraform keeps its secrets under TF_ too. */
static bool bears_on_training(const char *entry)
{
    static const char *const prefixes[] = {
        "ACCELERATE_",
        "CUBLAS_",
        "CUDA_",
        "CUDNN_",
        "DEEPSPEED_",
        "DS_",
        "FI_",
        "FSDP_",
        "GLOO_",
        "HF_",
        "HIP_",
        "HSA_",
        "JAX_",
        "MKL_",
        "NCCL_",
        "NVIDIA_TF32_",
        "NVTE_",
        "OMP_",
        "OPENBLAS_",
        "PYTORCH_",
        "RCCL_",
        "TF_CPP_",
        "TF_CUDNN_",
        "TF_DETERMINISTIC_",
        "TF_DISABLE_",
        "TF_ENABLE_",
        "TF_FORCE_",
        "TF_GPU_",
        "TF_NUM_",
        "TF_USE_",
        "TF_XLA_",
        "TOKENIZERS_",
        "TORCH_",
        "TORCHDYNAMO_",
        "TORCHINDUCTOR_",
        "TRANSFORMERS_",
        "TRITON_",
        "UCX_",
        "VLLM_",
        "XLA_",
        "LD_LIBRARY_PATH=",
        "PYTHONPATH=",
    };
    return starts_with_any(entry, prefixes, countof(prefixes)) && strchr(entry, '=');
}

/* Stricter than the masking of a log, since a value that is hidden for nothing costs little here.
 */
static bool may_be_secret(const char *name)
{
    static const char *const words[] = {
        "AUTH",   "CONN", "COOKIE", "CRED", "CREDENTIAL", "CREDS",  "DSN",   "KEY",        "PASS",
        "PASSWD", "PAT",  "PW",     "PWD",  "PASSWORD",   "SECRET", "TOKEN", "CREDENTIALS"};
    return text_has_part(name, "_0123456789", words, countof(words));
}

static bool differs_on_every_run(const char *entry, const char *slurm_job)
{
    static const char *const endings[] = {
        "_ADDR=", "_ID=", "_IP=", "_PID=", "_PORT=", "_RANK=", "_ADDRESS="};
    const char *value = strchr(entry, '=') + 1;
    AUTO_FREE char *name = text_copy_n(entry, (size_t)(value - entry));
    for (size_t i = 0; i < countof(endings); i++) {
        if (text_ends(name, endings[i]))
            return true;
    }
    /* A scheduler gives other cards each time, and scripts name folders for its job. */
    if (text_ends(name, "_VISIBLE_DEVICES="))
        return slurm_job || strchr(value + (*value == '-'), '-');
    return slurm_job && *slurm_job && strchr(value, '/') && strstr(value, slurm_job);
}

json_t *environment_for_training(const struct strings *environment)
{
    AUTO_STRINGS chosen = {0};
    vec_each(entry, environment) {
        if (bears_on_training(*entry) &&
            !differs_on_every_run(*entry, environment_get(environment, "SLURM_JOB_ID")))
            strings_add(&chosen, *entry);
    }
    AUTO_STRINGS masked = {0};
    mask_arguments(chosen.items, &masked);
    json_t *kept = json_object();
    for (size_t i = 0; i < chosen.count; i++) {
        AUTO_FREE char *name = text_copy_n(chosen.items[i], strcspn(chosen.items[i], "="));
        const char *equals = strchr(masked.items[i], '=');
        json_put_text(kept, name, equals && !may_be_secret(name) ? equals + 1 : MASK);
    }
    return kept;
}
