#include "probe/checkpoint_file.h"

#include <ctype.h>
#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "probe/storages.h"
#include "probe/zip.h"

/* The limit of the safetensors format. */
enum { SAFETENSORS_HEADER_MAX = 100000000 };

static const struct checkpoint whole = {.state = CHECKPOINT_WHOLE};

struct checkpoint checkpoint_torn(const char *format, ...)
{
    struct checkpoint result = {.state = CHECKPOINT_TORN};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.reason, sizeof result.reason, format, arguments);
    va_end(arguments);
    return result;
}

struct checkpoint checkpoint_unchecked(const char *format, ...)
{
    struct checkpoint result = {.state = CHECKPOINT_UNCHECKED};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.reason, sizeof result.reason, format, arguments);
    va_end(arguments);
    return result;
}

void checkpoint_merge(struct checkpoint *result, struct checkpoint other)
{
    int64_t last_finished = MAX(result->last_finished, other.last_finished);
    if (result->state == CHECKPOINT_WHOLE ||
        (result->state == CHECKPOINT_UNCHECKED && other.state == CHECKPOINT_TORN))
        *result = other;
    result->last_finished = last_finished;
}

static struct checkpoint check_length(int64_t size, int64_t needed)
{
    if (size >= needed)
        return whole;
    return checkpoint_torn("it ends %s early", units_size(needed - size).text);
}

struct checkpoint checkpoint_file_pickle_end(const struct pickle *pickle)
{
    if (pickle->token.kind == PICKLE_CUT)
        return checkpoint_torn("its pickle has no end");
    if (pickle->token.kind == PICKLE_INVALID)
        return checkpoint_torn("its pickle is damaged");
    return whole;
}

/* Where a file's tensors are sampled to. With `key`, they all have that one. */
struct sampling {
    struct weights *weights;
    const char *file_name, *key;
};

static void free_tensors(struct stored_tensors *tensors)
{
    vec_free(tensors);
}

static struct stored_tensor tensor_of(const struct storage *storage, int64_t offset, int64_t bytes,
                                      const struct sampling *sampling)
{
    const char *key = sampling->key ? sampling->key : storage->key;
    return (struct stored_tensor){key, weights_role(key, storage->parent, sampling->file_name),
                                  storage->type, offset, bytes};
}

static int compare_members(const void *a, const void *b)
{
    return strcmp(((const struct zip_member *)a)->name, ((const struct zip_member *)b)->name);
}

/* All of a torch archive's members lie in one folder, whose name varies. */
static const struct zip_member *find_member(const struct zip *sorted, const char *prefix,
                                            const char *name)
{
    const char *first = sorted->items[0].name;
    AUTO_FREE char *path = text_format("%.*s/%s%s", (int)strcspn(first, "/"), first, prefix, name);
    return bsearch(&(struct zip_member){.name = path}, sorted->items, sorted->count,
                   sizeof *sorted->items, compare_members);
}

/* Lists the members in order of name. Returns the flaw, or NULL. */
static const char *read_archive(FILE *file, int64_t size, struct zip *zip)
{
    const char *flaw = zip_read(file, size, zip);
    if (flaw || !zip->count)
        return flaw ? flaw : "the archive is empty";
    qsort(zip->items, zip->count, sizeof *zip->items, compare_members);
    return NULL;
}

static bool open_member(FILE *file, const struct zip_member *member, struct pickle *pickle)
{
    if (!member || member->compressed || fseeko(file, member->offset, SEEK_SET) != 0)
        return false;
    *pickle = (struct pickle){
        .file = file, .offset = member->offset, .end = member->offset + member->size};
    return true;
}

bool checkpoint_file_find_pickle(FILE *file, int64_t size, struct pickle *pickle)
{
    CLEANUP(zip_free) struct zip zip = {0};
    return !read_archive(file, size, &zip) &&
           open_member(file, find_member(&zip, "", "data.pkl"), pickle);
}

/* An exception inside torch.save, such as Ctrl-C, still closes the archive: a sound zip is not
 * proof that all its tensors are in it. */
static struct checkpoint check_zip(FILE *file, int64_t size, const struct sampling *sampling)
{
    CLEANUP(zip_free) struct zip zip = {0};
    const char *flaw = read_archive(file, size, &zip);
    if (flaw)
        return checkpoint_torn("%s", flaw);
    const struct zip_member *index = find_member(&zip, "", "data.pkl");
    if (!index && zip.count <= 3 && find_member(&zip, "", "version"))
        return checkpoint_torn("the archive was closed before anything was saved in it");
    AUTO_PICKLE pickle = {0};
    if (!open_member(file, index, &pickle))
        return whole;
    CLEANUP(storages_free) struct storages storages = {0};
    CLEANUP(free_tensors) struct stored_tensors tensors = {0};
    storages_read(&pickle, &storages);
    vec_each(storage, &storages) {
        const struct zip_member *data = find_member(&zip, "data/", storage->id);
        if (!data)
            return checkpoint_torn("the archive was closed before all its tensors were saved");
        if (!data->compressed)
            vec_push(&tensors, tensor_of(storage, data->offset, data->size, sampling));
    }
    weights_sample(sampling->weights, file, &tensors);
    return checkpoint_file_pickle_end(&pickle);
}

void checkpoint_file_sample_archive(FILE *file, int64_t size, const char *key,
                                    struct weights *weights)
{
    check_zip(file, size, &(struct sampling){weights, "", key});
}

/* Five pickles, the fourth being the object, then each storage after an 8-byte count. */
static struct checkpoint check_legacy(FILE *file, int64_t size, const struct sampling *sampling)
{
    AUTO_PICKLE pickle = {.file = file, .end = size};
    CLEANUP(storages_free) struct storages storages = {0};
    for (int i = 0; i < 5; i++) {
        storages_read(&pickle, &storages);
        if (pickle.token.kind != PICKLE_END)
            return checkpoint_file_pickle_end(&pickle);
    }
    storages_sort(&storages);
    CLEANUP(free_tensors) struct stored_tensors tensors = {0};
    int64_t needed = pickle.offset;
    vec_each(storage, &storages) {
        if (storage->bytes < 0 || __builtin_add_overflow(needed, 8 + storage->bytes, &needed))
            return checkpoint_unchecked("it holds tensors of an unknown type");
        vec_push(&tensors, tensor_of(storage, needed - storage->bytes, storage->bytes, sampling));
    }
    if (size >= needed)
        weights_sample(sampling->weights, file, &tensors);
    return check_length(size, needed);
}

static struct checkpoint check_pickles(FILE *file, int64_t size)
{
    AUTO_PICKLE pickle = {.file = file, .end = size};
    for (bool first = true; pickle.offset < size; first = false) {
        while (pickle_next(&pickle)) {
            /* joblib writes raw arrays between the opcodes. */
            if (text_equal(pickle.token.text, "NumpyArrayWrapper"))
                return checkpoint_unchecked("joblib's format shows no end");
        }
        if (pickle.token.kind == PICKLE_INVALID || (pickle.token.kind == PICKLE_CUT && !first))
            return checkpoint_unchecked("it holds more than a pickle");
        if (pickle.token.kind == PICKLE_CUT)
            break;
    }
    return checkpoint_file_pickle_end(&pickle);
}

static enum float_type safetensors_type(const char *name)
{
    static const char *const names[] = {[FLOAT_NONE] = "",
                                        [FLOAT_16] = "F16",
                                        [FLOAT_BRAIN_16] = "BF16",
                                        [FLOAT_32] = "F32",
                                        [FLOAT_64] = "F64"};
    return (enum float_type)MAX(text_index(name ? name : "", names, countof(names)), FLOAT_NONE);
}

/* A length, that many bytes of JSON, then the tensors at the offsets that it gives. */
static struct checkpoint check_safetensors(FILE *file, int64_t size, uint64_t header_size,
                                           const struct sampling *sampling)
{
    if (size < 8 || header_size > (uint64_t)size - 8)
        return checkpoint_torn("it ends inside its header");
    if (header_size > SAFETENSORS_HEADER_MAX)
        return checkpoint_torn("its header is damaged");
    AUTO_FREE char *text = mem_alloc(header_size + 1);
    bool read = fseeko(file, 8, SEEK_SET) == 0 && fread(text, 1, header_size, file) == header_size;
    json_auto_t *header = read ? json_loadb(text, header_size, JSON_ALLOW_NUL, NULL) : NULL;
    if (!json_is_object(header))
        return checkpoint_torn("its header is damaged");
    CLEANUP(free_tensors) struct stored_tensors tensors = {0};
    int64_t start = 8 + (int64_t)header_size;
    int64_t data_size = 0;
    const char *name;
    json_t *tensor;
    json_object_foreach(header, name, tensor) {
        const json_t *offsets = json_object_get(tensor, "data_offsets");
        int64_t from = json_integer_value(json_array_get(offsets, 0));
        int64_t to = json_integer_value(json_array_get(offsets, 1));
        data_size = MAX(data_size, to);
        if (from >= 0 && from < to && to <= size - start)
            vec_push(&tensors,
                     (struct stored_tensor){name, weights_role(name, "", sampling->file_name),
                                            safetensors_type(json_get_text(tensor, "dtype")),
                                            start + from, to - from});
    }
    weights_sample(sampling->weights, file, &tensors);
    return check_length(size - start, data_size);
}

/* Only that every bracket closes: Python writes NaN into JSON, which a parser would refuse. */
static struct checkpoint check_json(FILE *file)
{
    int64_t depth = 0;
    bool quoted = false, any = false;
    for (int c; (c = getc(file)) != EOF;) {
        if (c == '\0')
            return checkpoint_torn("it has a hole in it");
        any |= !isspace(c);
        if (quoted && c == '\\')
            getc(file);
        else if (c == '"')
            quoted = !quoted;
        else if (!quoted)
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
    return any && !quoted && depth <= 0 ? whole : checkpoint_torn("its JSON has no end");
}

bool checkpoint_file_named(const char *name)
{
    static const char *const endings[] = {".pt",  ".pth",         ".ckpt", ".bin",   ".pkl",
                                          ".npz", ".safetensors", ".zip",  ".pickle"};
    const char *dot = strrchr(name, '.');
    return text_ends(name, ".pth.tar") || (dot && text_index(dot, endings, countof(endings)) >= 0);
}

static struct checkpoint check_format(FILE *file, int64_t size, const struct sampling *sampling)
{
    const char *name = sampling->file_name;
    static const unsigned char legacy_magic[] = {0x8a, 0x0a, 0x6c, 0xfc, 0x9c, 0x46,
                                                 0xf9, 0x20, 0x6a, 0xa8, 0x50, 0x19};
    unsigned char start[32] = {0};
    size_t got = fread(start, 1, sizeof start, file);
    if (fseeko(file, 0, SEEK_SET) != 0 || !got)
        return checkpoint_torn("it is empty");
    uint64_t header_size = pickle_little_endian(start, 8);
    if (text_ends(name, ".safetensors") ||
        (header_size <= SAFETENSORS_HEADER_MAX && start[8] == '{' && start[9] == '"'))
        return check_safetensors(file, size, header_size, sampling);
    if (text_ends(name, ".json"))
        return check_json(file);
    if (memcmp(start, "PK\3\4", MIN(got, 4)) == 0)
        return check_zip(file, size, sampling);
    if (start[0] == 0x80 && (got == 1 || (start[1] >= 2 && start[1] <= 5))) {
        bool legacy = memmem(start, got, legacy_magic, sizeof legacy_magic);
        return legacy ? check_legacy(file, size, sampling) : check_pickles(file, size);
    }
    /* ".bin" is also any raw array, which may well start with zeros. */
    if (checkpoint_file_named(name) && !text_ends(name, ".bin") && !header_size)
        return checkpoint_torn("it starts with a hole");
    return checkpoint_unchecked("its format is not known");
}

struct checkpoint checkpoint_file_check(FILE *file, int64_t size, const char *name,
                                        struct weights *weights)
{
    struct checkpoint result = check_format(file, size, &(struct sampling){weights, name, NULL});
    return ferror(file) ? checkpoint_unchecked("it cannot be read") : result;
}
