#include "probe/checkpoint_guess.h"

#include <string.h>

#include "base/text.h"
#include "probe/checkpoint.h"

enum { CHECKS_MAX = 16 };

static bool mentions(const char *name, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strcasestr(name, words[i]))
            return true;
    }
    return false;
}

/* The folder that holds the file, where that is one checkpoint, as step-100 is; else the file. */
static char *checkpoint_around(const char *path)
{
    static const char *const words[] = {"checkpoint", "ckpt", "step", "epoch", "iter"};
    AUTO_FREE char *folder = text_copy_n(path, (size_t)MAX(text_basename(path) - path - 1, 0));
    const char *name = text_basename(folder);
    bool is_one = strpbrk(name, "0123456789") && mentions(name, words, countof(words));
    return is_one ? steal(folder) : text_copy(path);
}

bool checkpoint_guess_by_name(const char *path)
{
    static const char *const words[] = {"checkpoint", "ckpt", "model", "weights", "step",
                                        "epoch",      "iter", "last",  "best",    "snapshot"};
    static const char *const endings[] = {"pt", "pth", "safetensors", "distcp", "keras"};
    AUTO_FREE char *whole = checkpoint_around(path);
    const char *dot = strrchr(text_basename(path), '.');
    return mentions(text_basename(whole), words, countof(words)) ||
           (dot && text_index(dot + 1, endings, countof(endings)) >= 0);
}

/* The other files of a checkpoint are sound even where its weights are NaN. */
static bool may_hold_weights(const char *path)
{
    static const char *const others[] = {"optim", "rng",  "sched",  "scaler", "args",  "random",
                                         "pred",  "data", "metric", "logit",  "embed", "feat"};
    static const char *const endings[] = {"pt", "pth", "safetensors", "distcp", "ckpt", "bin"};
    const char *name = text_basename(path);
    const char *dot = strrchr(name, '.');
    return dot && text_index(dot + 1, endings, countof(endings)) >= 0 &&
           !mentions(name, others, countof(others));
}

char *checkpoint_guess_newest_sound(const struct written_files *files)
{
    int64_t largest = 0;
    vec_each(file, files)
        largest = may_hold_weights(file->path) ? MAX(largest, file->bytes) : largest;
    AUTO_STRINGS checked = {0};
    for (size_t i = files->count; i-- > 0 && checked.count < CHECKS_MAX;) {
        const struct written_file *file = &files->items[i];
        if (!may_hold_weights(file->path) || file->bytes < largest / 4)
            continue;
        AUTO_FREE char *path = checkpoint_around(file->path);
        if (strings_contain(&checked, path))
            continue;
        if (checkpoint_check(path).state == CHECKPOINT_WHOLE)
            return steal(path);
        strings_adopt(&checked, steal(path));
    }
    return NULL;
}
