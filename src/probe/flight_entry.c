#include "probe/flight_entry.h"

#include <string.h>

#include "base/text.h"
#include "log/frame.h"

enum { NAME_BYTES = 80, FILE_BYTES = 1024, FRAMES_MAX = 256, CALLERS_MAX = 3 };
enum { TENSORS_MAX = 1 << 14, DIMENSIONS_MAX = 16 };

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 29) + 1;
}

uint64_t flight_hash(uint64_t hash, struct span text)
{
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (unsigned char)text.start[i]) * 0x100000001b3;
    return mix(hash, text.length);
}

void flight_add_text(struct buf *out, struct span text)
{
    size_t start = out->length;
    text_add_printable(out, text.start, text.length);
    for (size_t i = start; i < out->length; i++) {
        if (out->data[i] == '\n' || out->data[i] == '\t')
            out->data[i] = ' ';
    }
}

static struct span text_of(const struct literals *all, literal dict, const char *key, size_t most)
{
    return literal_text(all, literal_get(all, dict, key), most);
}

static bool starts(struct span text, const char *prefix)
{
    return text.length >= strlen(prefix) && !memcmp(text.start, prefix, strlen(prefix));
}

static bool is(struct span text, const char *word)
{
    return text.length == strlen(word) && starts(text, word);
}

static struct span after(struct span text, const char *mark)
{
    return mark ? (struct span){mark + 1, text.length - (size_t)(mark + 1 - text.start)} : text;
}

struct span flight_entry_backend(const struct literals *all, literal entry, struct span *operation)
{
    struct span name = text_of(all, entry, "profiling_name", NAME_BYTES);
    const char *colon = memchr(name.start, ':', name.length);
    *operation = after(name, colon);
    if (starts(*operation, "_"))
        *operation = after(*operation, operation->start);
    if (is(*operation, "all_reduce_barrier"))
        *operation = (struct span){"barrier", strlen("barrier")};
    return (struct span){name.start, colon ? (size_t)(colon - name.start) : 0};
}

/* Nodes may keep the same code in different folders. */
static uint64_t hash_frames(struct flight_entries *entries, literal entry)
{
    const struct literals *all = &entries->all;
    uint64_t hash = 0;
    int count = 0;
    literal_each(cell, all, literal_get(all, entry, "frames"))
    {
        literal frame = literal_at(all, cell);
        uint64_t *known = &entries->frame_hashes[frame];
        if (!*known) {
            struct span file = text_of(all, frame, "filename", FILE_BYTES);
            *known = flight_hash((uint64_t)literal_number(all, literal_get(all, frame, "line")),
                                 after(file, memrchr(file.start, '/', file.length)));
        }
        hash = mix(hash, *known);
        if (++count == FRAMES_MAX)
            break;
    }
    return hash;
}

/* The values in a list of shapes. It wraps, since it is only compared. */
static uint64_t count_values(const struct literals *all, literal shapes)
{
    uint64_t total = 0;
    int tensors = 0;
    literal_each(shape, all, shapes)
    {
        uint64_t values = 1;
        int dimensions = 0;
        literal_each(size, all, literal_at(all, shape))
        {
            values *= (uint64_t)literal_number(all, literal_at(all, size));
            if (++dimensions == DIMENSIONS_MAX)
                break;
        }
        total += values;
        if (++tensors == TENSORS_MAX)
            break;
    }
    return total;
}

static literal first_of(const struct literals *all, literal entry, const char *key)
{
    return literal_at(all, literal_first(all, literal_get(all, entry, key)));
}

/* What every rank must give alike, or 0 where they may differ, as in a scatter or an all_to_all. */
static uint64_t hash_amount(const struct literals *all, literal entry, struct span operation)
{
    bool gathers = starts(operation, "all_gather");
    if (!gathers && !starts(operation, "reduce") && !is(operation, "all_reduce") &&
        !is(operation, "broadcast"))
        return 0;
    /* The ranks of an all_gather may give different sizes, if each expects those of the others. */
    literal shapes = literal_get(all, entry, gathers ? "output_sizes" : "input_sizes");
    if (!literal_first(all, shapes))
        return 0;
    return flight_hash(count_values(all, shapes),
                       literal_text(all, first_of(all, entry, "input_dtypes"), NAME_BYTES));
}

uint64_t flight_entry_hash(struct flight_entries *entries, literal entry)
{
    struct span operation;
    flight_entry_backend(&entries->all, entry, &operation);
    return flight_hash(
        mix(hash_frames(entries, entry), hash_amount(&entries->all, entry, operation)), operation);
}

static void add_tensor(struct buf *out, const struct literals *all, literal entry)
{
    static const char *const types[][2] = {
        {"Float", "float32"}, {"Double", "float64"}, {"Half", "float16"}, {"BFloat16", "bfloat16"},
        {"Long", "int64"},    {"Int", "int32"},      {"Byte", "uint8"},   {"Bool", "bool"}};
    struct span type = literal_text(all, first_of(all, entry, "input_dtypes"), NAME_BYTES);
    for (size_t i = 0; i < countof(types); i++) {
        if (is(type, types[i][0]))
            type = (struct span){types[i][1], strlen(types[i][1])};
    }
    flight_add_text(out, type);
    buf_add_text(out, type.length ? " [" : "[");
    int dimensions = 0;
    literal_each(size, all, first_of(all, entry, "input_sizes"))
    {
        buf_printf(out, "%s%lld", dimensions ? ", " : "",
                   (long long)literal_number(all, literal_at(all, size)));
        if (++dimensions == DIMENSIONS_MAX)
            break;
    }
    buf_add_char(out, ']');
}

static struct frame read_frame(const struct literals *all, literal dict)
{
    struct frame frame = {.line = literal_number(all, literal_get(all, dict, "line"))};
    struct span file = text_of(all, dict, "filename", FILE_BYTES);
    struct span name = text_of(all, dict, "name", NAME_BYTES);
    size_t cut = file.length - MIN(file.length, sizeof frame.file - 1);
    text_store(frame.file, sizeof frame.file, file.start + cut, file.length - cut);
    text_store(frame.function, sizeof frame.function, name.start, name.length);
    return frame;
}

/* The part of a training step that a library's frame shows, or NULL. */
static const char *part_of_step(const struct frame *frame)
{
    static const char *const parts[][3] = {
        {"/torch/autograd/", "backward", "the backward pass"},
        {"/torch/nn/parallel/distributed.py", "forward", "DDP's forward pass"},
        {"/torch/distributed/fsdp/", "forward", "FSDP's forward pass"},
        {"/deepspeed/runtime/", "backward", "the backward pass"},
        {"/deepspeed/runtime/", "forward", "DeepSpeed's forward pass"},
        {"/deepspeed/runtime/", "step", "DeepSpeed's step"},
    };
    for (size_t i = 0; i < countof(parts); i++) {
        if (strstr(frame->file, parts[i][0]) && strstr(frame->function, parts[i][1]))
            return parts[i][2];
    }
    return NULL;
}

static void add_field(struct buf *out, const char *text)
{
    buf_add_char(out, '\t');
    flight_add_text(out, (struct span){text, strlen(text)});
}

static enum frame_owner owner_of(const struct frame *frame)
{
    return text_ends(frame->file, ".py") ? frame_owner(frame) : OWNER_LIBRARY;
}

/* A framework that was cloned stands for the user's code only where the stack has none of that. */
static enum frame_owner find_owner_to_show(const struct literals *all, literal frames)
{
    int count = 0;
    literal_each(cell, all, frames)
    {
        struct frame frame = read_frame(all, literal_at(all, cell));
        if (owner_of(&frame) == OWNER_USER)
            return OWNER_USER;
        if (++count == FRAMES_MAX)
            break;
    }
    return OWNER_FRAMEWORK;
}

static void add_frames(struct buf *out, const struct literals *all, literal frames)
{
    struct frame own = {0}, library = {0};
    /* A GPU's backward pass runs in a thread of its own, which has no Python frames. */
    const char *part = frames && !literal_first(all, frames) ? "the backward pass" : NULL;
    enum frame_owner owner = find_owner_to_show(all, frames);
    AUTO_BUF callers = {0};
    int count = 0, caller_count = 0;
    literal_each(cell, all, frames)
    {
        struct frame frame = read_frame(all, literal_at(all, cell));
        bool is_users = owner_of(&frame) == owner;
        const char *shown = part_of_step(&frame);
        part = shown ? shown : part;
        if (is_users && own.line && caller_count++ < CALLERS_MAX)
            buf_printf(&callers, "%s%s:%lld in %s", callers.length ? "/" : "",
                       text_basename(frame.file), (long long)frame.line, frame.function);
        if (is_users && !own.line)
            own = frame;
        /* The outermost, which is the one that the user called. */
        if (!own.line && !strstr(frame.file, "/torch/") && *frame.file != '<')
            library = frame;
        if (++count == FRAMES_MAX || (is_users && text_equal(frame.function, "<module>")))
            break;
    }
    add_field(out, part ? part : "");
    add_field(out, own.line ? library.function : "");
    add_field(out, own.file);
    buf_printf(out, "\t%lld", (long long)own.line);
    add_field(out, own.function);
    add_field(out, buf_text(&callers));
}

void flight_entry_add_site(struct flight_entries *entries, literal entry, struct buf *out)
{
    const struct literals *all = &entries->all;
    struct span operation;
    flight_entry_backend(all, entry, &operation);
    uint64_t amount = hash_amount(all, entry, operation);
    buf_add_char(out, '\t');
    flight_add_text(out, operation);
    buf_printf(out, "\t%llx\t%llx\t", (unsigned long long)amount,
               (unsigned long long)hash_frames(entries, entry));
    if (amount)
        add_tensor(out, all, entry);
    add_frames(out, all, literal_get(all, entry, "frames"));
}
