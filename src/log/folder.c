#include "log/folder.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/text.h"
#include "log/cursor.h"
#include "log/export.h"

enum { DEPTH_MAX = 6, FILES_MAX = 100000, EXPORT_SAMPLE = 16 * 1024 };

/* A few bytes tell a service's export from the configuration and data that end the same way. */
static bool is_export(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char start[EXPORT_SAMPLE];
    size_t length = fread(start, 1, sizeof start, file);
    fclose(file);
    return export_detect(start, length) != EXPORT_NONE;
}

bool folder_may_be_log(const char *path)
{
    if (text_ends(path, ".json") || text_ends(path, ".csv"))
        return is_export(path);
    static const char *const others[] = {
        ".py",  ".pyc",         ".ipynb",  ".sh",    ".sbatch",  ".slurm", ".md",   ".yaml",
        ".yml", ".toml",        ".tsv",    ".html",  ".pt",      ".pth",   ".ckpt", ".bin",
        ".pkl", ".safetensors", ".distcp", ".npy",   ".npz",     ".h5",    ".png",  ".jpg",
        ".pdf", ".so",          ".wandb",  ".arrow", ".parquet", ".model",
    };
    for (size_t i = 0; i < countof(others); i++) {
        if (text_ends(path, others[i]))
            return false;
    }
    return !text_starts(text_basename(path), "events.out.tfevents");
}

static bool is_attempt(const char *path)
{
    return text_starts(text_basename(path), "attempt_");
}

static bool find_files(const char *folder, int depth, folder_filter *wanted, struct strings *logs,
                       struct error *error)
{
    AUTO_STRINGS entries = {0};
    if (!file_list(folder, &entries))
        return error_from_errno(error, "cannot read the folder '%s'", folder);
    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.items[i];
        struct stat status;
        if (logs->count > FILES_MAX)
            return error_set(error,
                             "'%s' holds more than %d files; give the folder of one job's logs",
                             folder, FILES_MAX);
        if (stat(entry, &status) != 0)
            continue;
        if (S_ISREG(status.st_mode) && wanted(entry))
            strings_add(logs, entry);
        bool superseded =
            is_attempt(entry) && i + 1 < entries.count && is_attempt(entries.items[i + 1]);
        /* A linked folder, such as "latest", would be read twice. */
        if (lstat(entry, &status) == 0 && S_ISDIR(status.st_mode) && depth < DEPTH_MAX &&
            !superseded && !find_files(entry, depth + 1, wanted, logs, error))
            return false;
    }
    return true;
}

bool folder_find(const char *folder, folder_filter *wanted, struct strings *files,
                 struct error *error)
{
    return find_files(folder, 0, wanted, files, error);
}

/* torchrun's ".../attempt_0/3/stderr.log" */
static int64_t redirected_rank(const char *path)
{
    int64_t rank = -1;
    for (const char *at = path; (at = strstr(at, "attempt_")) && take(&at, "attempt_");) {
        int64_t number;
        if (take_number(&at, &number) && take(&at, "/") && take_number(&at, &number) && *at == '/')
            rank = number;
    }
    return rank;
}

/* Reads "rank3", "rank_3" and the like at `at`. */
static void read_rank(const char *at, int64_t *rank)
{
    if (!take(&at, "rank"))
        return;
    at += *at == '_' || *at == '-' || *at == '.';
    take_number(&at, rank);
}

struct origin folder_origin(const char *path)
{
    struct origin origin = ORIGIN_UNKNOWN;
    origin.local_rank = redirected_rank(path);
    /* Only the file's name and the start of its folder's: a LoRA's "rank8" may stand further up. */
    const char *name = text_basename(path);
    if (name > path) {
        const char *slash = memrchr(path, '/', (size_t)(name - 1 - path));
        read_rank(slash ? slash + 1 : path, &origin.rank);
    }
    for (const char *at = name; *at; at++) {
        if (at > name && is_letter(at[-1]))
            continue;
        bool local = take(&at, "local_") || take(&at, "local-");
        read_rank(at, local ? &origin.local_rank : &origin.rank);
        if (!*at)
            break;
    }
    return origin;
}
