#include "log/saving.h"

#include "base/mem.h"
#include "log/cursor.h"

/* They lack their first letter, which may be a capital. */
const char *const saving_triggers[] = {
    "aving checkpoint",   "aved checkpoint",     "ave checkpoint", "aving the checkpoint",
    "aving a checkpoint", "aving model",         "aved model ",    "heckpoint saved",
    "odel saved to",      "aving current state", "aving state to", NULL,
};

static bool looks_like_path(const char *word, size_t length)
{
    static const char *const marks[] = {".pt",          ".ckpt", ".h5",        ".keras",
                                        ".safetensors", ".bin",  "checkpoint-"};
    const char *slash = memchr(word, '/', length);
    return (slash && !(slash > word && is_digit(slash[-1]) && is_digit(*word))) ||
           contains_any(word, length, marks, countof(marks));
}

const char *saving_find_path(const char *text, size_t *length)
{
    /* "Failed", "Error", "not saving", "Skip", "Loaded" and "Will", in either case. */
    static const char *const denials[] = {"ail", "rror", "ot sav", "kip", "oad", "ill "};
    const char *at = NULL;
    for (size_t i = 0; saving_triggers[i] && !at; i++)
        at = strstr(text, saving_triggers[i]);
    if (!at || contains_any(text, (size_t)(at - text) + 4, denials, countof(denials)))
        return NULL;
    for (; *at; at += *length) {
        at += strspn(at, " '\"`:=(");
        *length = strcspn(at, " '\"`,)");
        size_t kept = *length;
        while (kept && at[kept - 1] == '.')
            kept--;
        if (looks_like_path(at, kept)) {
            *length = kept;
            return at;
        }
        *length += !*length && *at;
    }
    *length = 0;
    return at;
}
