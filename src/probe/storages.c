#include "probe/storages.h"

#include <string.h>

#include "base/text.h"

static void set_type(struct storage *storage, const char *type, int64_t elements)
{
    static const struct {
        const char *name;
        int size;
        enum float_type type;
    } types[] = {
        {"DoubleStorage", 8, FLOAT_64},       {"FloatStorage", 4, FLOAT_32},
        {"HalfStorage", 2, FLOAT_16},         {"BFloat16Storage", 2, FLOAT_BRAIN_16},
        {"LongStorage", 8, FLOAT_NONE},       {"IntStorage", 4, FLOAT_NONE},
        {"ShortStorage", 2, FLOAT_NONE},      {"CharStorage", 1, FLOAT_NONE},
        {"ByteStorage", 1, FLOAT_NONE},       {"BoolStorage", 1, FLOAT_NONE},
        {"ComplexFloatStorage", 8, FLOAT_32}, {"ComplexDoubleStorage", 16, FLOAT_64},
        {"UntypedStorage", 1, FLOAT_NONE},    {"QInt8Storage", 1, FLOAT_NONE},
        {"QUInt8Storage", 1, FLOAT_NONE},     {"QInt32Storage", 4, FLOAT_NONE},
    };
    storage->bytes = -1;
    for (size_t i = 0; i < countof(types); i++) {
        if (text_equal(type, types[i].name) && elements < (int64_t)1 << 56) {
            storage->bytes = elements * types[i].size;
            storage->type = types[i].type;
        }
    }
}

/* Of the strings between two tensors, the last is the next one's key. One before it opens a
 * dictionary. The tensors of a list have none, and share the list's key. */
struct naming {
    struct pickle_token recent[4], key, parent;
    size_t count;
    bool in_tensor, after_text;
};

static const struct pickle_token *recent_text(const struct naming *naming, size_t back)
{
    return &naming->recent[(naming->count - back) % countof(naming->recent)];
}

static void follow_names(struct naming *naming, const struct pickle_token *token)
{
    bool after_text = naming->after_text;
    naming->after_text = token->kind == PICKLE_TEXT;
    if (naming->in_tensor) {
        naming->in_tensor = token->kind != PICKLE_PERSISTENT_ID;
    } else if (token->kind == PICKLE_TEXT) {
        naming->recent[naming->count++ % countof(naming->recent)] = *token;
    } else if (token->kind == PICKLE_GLOBAL) {
        /* From protocol 4, a class is first given as two strings. */
        if (after_text && naming->count >= 2 &&
            text_equal(recent_text(naming, 1)->text, token->text))
            naming->count -= 2;
        if (!text_starts(token->text, "_rebuild_"))
            return;
        if (naming->count >= 1)
            naming->key = *recent_text(naming, 1);
        if (naming->count >= 2)
            naming->parent = *recent_text(naming, 2);
        naming->count = 0;
        naming->in_tensor = true;
    }
}

/* A storage's id is the tuple ("storage", type, id, device, elements, ...). */
void storages_read(struct pickle *pickle, struct storages *storages)
{
    struct naming naming = {0};
    struct pickle_token type = {0}, id = {0};
    int64_t elements = -1;
    int texts = 0;
    while (pickle_next(pickle)) {
        const struct pickle_token *token = &pickle->token;
        follow_names(&naming, token);
        if (token->kind == PICKLE_GLOBAL) {
            type = *token;
            texts = 0;
            elements = -1;
        } else if (token->kind == PICKLE_TEXT && texts++ == 0) {
            id = *token;
        } else if (token->kind == PICKLE_NUMBER && elements < 0) {
            elements = token->number;
        } else if (token->kind == PICKLE_PERSISTENT_ID && texts == 2 && elements >= 0 &&
                   text_ends(type.text, "Storage")) {
            struct storage storage = {.id = text_copy(id.text),
                                      .key = text_copy(naming.key.text),
                                      .parent = text_copy(naming.parent.text)};
            set_type(&storage, type.text, elements);
            vec_push(storages, storage);
        }
    }
}

static void free_storage(struct storage *storage)
{
    free(storage->id);
    free(storage->key);
    free(storage->parent);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct storage *)a)->id, ((const struct storage *)b)->id);
}

void storages_sort(struct storages *storages)
{
    if (!storages->count)
        return;
    qsort(storages->items, storages->count, sizeof *storages->items, compare_ids);
    size_t kept = 0;
    vec_each(storage, storages) {
        if (kept && compare_ids(&storages->items[kept - 1], storage) == 0)
            free_storage(storage);
        else
            storages->items[kept++] = *storage;
    }
    storages->count = kept;
}

void storages_free(struct storages *storages)
{
    vec_each(storage, storages)
        free_storage(storage);
    vec_free(storages);
}
