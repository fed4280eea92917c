#include "probe/python_stacks.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/text.h"
#include "probe/python_lines.h"

enum { THREADS_MAX = 64, FRAMES_MAX = 120, TEXT_MAX = 1024, TABLE_MAX = 1 << 20, TRIES = 3 };
/* What is the same in every version. */
enum {
    STATE_PREVIOUS = 0,
    STATE_ACTIVE = 16, /* the bit of a thread's status that says it holds the lock */
    OBJECT_LENGTH = 16,
    BYTES_DATA = 32,
    TEXT_FLAGS = 32,
    TEXT_COMPACT = 32,
    TEXT_ASCII = 64,
    FIRST_FOREIGN_OWNER = 3, /* from this on, a frame only marks a call from C */
};

/* Two mutexes come before the running thread: 80 bytes on x86-64, and 96 on AArch64. */
enum { LOCKS = 2 * sizeof(pthread_mutex_t) };

/* The offsets of members in 64-bit CPython, from its headers. 0 is for one that a version lacks. */
static const struct layout {
    int minor;
    struct {
        int id, frame, status;
    } thread;
    int frame_in_link; /* in 3.11 and 3.12 a thread has a link that has the frame; -1 for none */
    struct {
        int code, previous, instruction, owner;
    } frame;
    struct {
        int first_line, file, name, lines, instructions;
    } code;
    struct {
        int ascii, other;
    } text;
    int running_thread; /* in the runtime */
} layouts[] = {
    /* clang-format off */
    {8,  {176, 24, 0},  -1, {32, 24, 104, 0}, {40, 104, 112, 120, 0},   {48, 72}, 1288 + LOCKS},
    {9,  {176, 24, 0},  -1, {32, 24, 104, 0}, {40, 104, 112, 120, 0},   {48, 72}, 488 + LOCKS},
    {10, {176, 24, 0},  -1, {32, 24, 96, 0},  {40, 104, 112, 120, 0},   {48, 72}, 488 + LOCKS},
    {11, {152, 56, 0},  8,  {32, 48, 56, 69}, {72, 112, 120, 136, 184}, {48, 72}, 496 + LOCKS},
    {12, {136, 56, 24}, 0,  {0, 8, 56, 70},   {68, 112, 120, 136, 192}, {40, 56}, 0},
    {13, {152, 72, 32}, -1, {0, 8, 56, 70},   {68, 112, 120, 136, 200}, {40, 56}, 0},
    {14, {152, 72, 32}, -1, {0, 8, 56, 74},   {68, 112, 120, 136, 208}, {40, 56}, 0},
    {15, {176, 72, 32}, -1, {0, 8, 56, 74},   {68, 112, 120, 136, 208}, {40, 56}, 0},
    /* clang-format on */
};

/* The process runs on meanwhile, so any address may be stale and any value nonsense. */
struct reader {
    const struct python_process *python;
    const struct layout *layout;
    bool torn;
};

static const struct layout *find_layout(int minor)
{
    for (size_t i = 0; i < countof(layouts); i++) {
        if (layouts[i].minor == minor)
            return &layouts[i];
    }
    return NULL;
}

static void read_bytes(struct reader *reader, uint64_t address, void *out, size_t size)
{
    reader->torn |= address > INT64_MAX / 2 ||
                    pread(reader->python->memory, out, size, (off_t)address) != (ssize_t)size;
}

/* The machine is little-endian. */
static uint64_t read_number(struct reader *reader, uint64_t address, size_t size)
{
    uint64_t number = 0;
    read_bytes(reader, address, &number, size);
    return number;
}

static uint64_t read_pointer(struct reader *reader, uint64_t address)
{
    return read_number(reader, address, sizeof address);
}

static void add_utf8(struct buf *out, uint32_t point)
{
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    buf_add_char(out, (char)(more ? 0xff80 >> more | point >> 6 * more : point));
    while (more--)
        buf_add_char(out, (char)(0x80 | (point >> 6 * more & 63)));
}

static json_t *read_text(struct reader *reader, uint64_t object)
{
    uint64_t length = read_pointer(reader, object + OBJECT_LENGTH);
    uint64_t flags = read_number(reader, object + TEXT_FLAGS, 1);
    size_t width = flags >> 2 & 7;
    reader->torn |=
        !(flags & TEXT_COMPACT) || (width != 1 && width != 2 && width != 4) || length > TEXT_MAX;
    unsigned char units[4 * TEXT_MAX] = {0};
    AUTO_BUF text = {0};
    if (!reader->torn)
        read_bytes(
            reader,
            object + (flags & TEXT_ASCII ? reader->layout->text.ascii : reader->layout->text.other),
            units, length * width);
    for (size_t i = 0; !reader->torn && i < length; i++) {
        uint32_t point = 0;
        for (size_t byte = 0; byte < width; byte++)
            point |= (uint32_t)units[i * width + byte] << 8 * byte;
        add_utf8(&text, point);
    }
    return json_text(buf_text(&text));
}

/* How many bytes into its code the frame is. */
static int64_t read_offset(struct reader *reader, uint64_t frame, uint64_t code)
{
    const struct layout *layout = reader->layout;
    uint64_t at = frame + layout->frame.instruction;
    if (layout->code.instructions)
        return (int64_t)(read_pointer(reader, at) - code - layout->code.instructions);
    return (int64_t)(int32_t)read_number(reader, at, 4) * (layout->minor == 10 ? 2 : 1);
}

static int64_t read_line(struct reader *reader, uint64_t frame, uint64_t code)
{
    const struct layout *layout = reader->layout;
    uint64_t object = read_pointer(reader, code + layout->code.lines);
    uint64_t length = read_pointer(reader, object + OBJECT_LENGTH);
    if (reader->torn |= length > TABLE_MAX)
        return 0;
    AUTO_FREE unsigned char *table = mem_alloc(length + 1);
    read_bytes(reader, object + BYTES_DATA, table, length);
    return python_line_of(layout->minor, table, length,
                          (int64_t)read_number(reader, code + layout->code.first_line, 4),
                          read_offset(reader, frame, code));
}

static json_t *read_frames(struct reader *reader, uint64_t thread)
{
    const struct layout *layout = reader->layout;
    json_t *frames = json_array();
    uint64_t frame = read_pointer(reader, thread + layout->thread.frame);
    if (layout->frame_in_link >= 0)
        frame = read_pointer(reader, frame + layout->frame_in_link);
    for (int depth = 0; frame && !reader->torn && depth < FRAMES_MAX; depth++) {
        if (!layout->frame.owner ||
            read_number(reader, frame + layout->frame.owner, 1) < FIRST_FOREIGN_OWNER) {
            /* From 3.14, the low bits of this pointer are flags. */
            uint64_t code = read_pointer(reader, frame + layout->frame.code) & ~(uint64_t)7;
            json_t *file = read_text(reader, read_pointer(reader, code + layout->code.file));
            json_t *name = read_text(reader, read_pointer(reader, code + layout->code.name));
            json_array_insert_new(frames, 0,
                                  json_pack("{so sI so}", "file", file, "line",
                                            (json_int_t)read_line(reader, frame, code), "function",
                                            name));
        }
        frame = read_pointer(reader, frame + layout->frame.previous);
    }
    return frames;
}

static bool holds_gil(struct reader *reader, uint64_t thread)
{
    const struct layout *layout = reader->layout;
    return layout->thread.status
               ? read_number(reader, thread + layout->thread.status, 1) & STATE_ACTIVE
               : read_pointer(reader, reader->python->runtime + layout->running_thread) == thread;
}

static json_t *read_thread(struct reader *reader, uint64_t thread)
{
    json_t *entry = json_pack("{sI sb}", "id",
                              (json_int_t)read_pointer(reader, thread + reader->layout->thread.id),
                              "holds_gil", holds_gil(reader, thread));
    for (int try = 0; try < TRIES && !json_object_get(entry, "frames"); try++) {
        reader->torn = false;
        json_auto_t *frames = read_frames(reader, thread);
        if (!reader->torn)
            json_object_set(entry, "frames", frames);
    }
    return entry;
}

void python_stacks_open(struct python_process *python, pid_t pid)
{
    AUTO_FREE char *path = text_format("/proc/%d/mem", pid);
    bool known = find_layout(python->minor) && python->thread_state;
    python->memory = known ? open(path, O_RDONLY | O_CLOEXEC) : -1;
}

json_t *python_stacks_read(const struct python_process *python)
{
    struct reader reader = {python, find_layout(python->minor), false};
    json_t *threads = json_array();
    /* The main thread is the last of the list, since each new one is put first. */
    for (uint64_t thread = python->thread_state; thread && json_array_size(threads) < THREADS_MAX;
         thread = read_pointer(&reader, thread + STATE_PREVIOUS))
        json_array_append_new(threads, read_thread(&reader, thread));
    return threads;
}
