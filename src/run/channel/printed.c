#include "run/channel/printed.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/protocol.h"
#include "base/units.h"

enum { NEW_BYTES_MAX = 2048, KEPT_MAX = 1 << 20 };

void printed_open(struct worker *worker, int memory, int lane)
{
    struct stat status;
    int seals = fcntl(memory, F_GET_SEALS);
    /* To read past the end of a file that has shrunk would kill us. */
    if (worker->copy || seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(memory, &status) != 0 ||
        (size_t)status.st_size < sizeof *worker->copy)
        return;
    void *copy = mmap(NULL, sizeof *worker->copy, PROT_READ, MAP_SHARED, memory, 0);
    worker->copy = copy == MAP_FAILED ? NULL : copy;
    worker->copy_lane = lane;
}

void printed_close(struct worker *worker)
{
    if (worker->copy)
        munmap((void *)steal(worker->copy), sizeof *worker->copy);
}

/* Adds the bytes from `from` to `until`; or, of more than `most`, the last whole lines. */
static void add_range(const struct protocol_output_copy *copy, uint64_t from, uint64_t until,
                      size_t most, struct buf *out)
{
    bool in_cut_line = until - from > most;
    for (uint64_t at = in_cut_line ? until - most : from; at < until; at++) {
        char byte = copy->text[at % sizeof copy->text];
        if (!in_cut_line)
            buf_add_char(out, byte);
        in_cut_line &= byte != '\n';
    }
}

/* The text up to this count is then there to read, on AArch64 too. */
static uint64_t bytes_printed(const struct worker *worker)
{
    return worker->copy ? __atomic_load_n(&worker->copy->printed, __ATOMIC_ACQUIRE) : 0;
}

void printed_take_new(struct worker *worker, struct buf *out)
{
    uint64_t printed = bytes_printed(worker);
    if (printed > worker->copy_seen)
        add_range(worker->copy, worker->copy_seen, printed, NEW_BYTES_MAX, out);
    worker->copy_seen = printed;
}

int64_t printed_count(const struct worker *worker, int64_t thread)
{
    return worker->copy ? worker->copy->prints_by_thread[PROTOCOL_THREAD_SLOT(thread)] : 0;
}

static uint64_t unwritten_bytes(const struct worker *worker)
{
    if (!worker->copy || worker->copy_lane != 0)
        return 0;
    uint64_t printed = worker->copy->printed, written = worker->copy->written;
    return printed > written ? MIN(printed - written, KEPT_MAX) : 0;
}

int64_t printed_unwritten_bytes(const struct workers *workers)
{
    uint64_t bytes = workers->unwritten.length;
    vec_each(worker, &workers->all)
        bytes += unwritten_bytes(worker);
    return (int64_t)bytes;
}

void printed_keep_unwritten(struct workers *workers, const struct worker *worker)
{
    uint64_t bytes = unwritten_bytes(worker);
    if (!bytes || workers->unwritten.length > KEPT_MAX)
        return;
    uint64_t printed = bytes_printed(worker);
    add_range(worker->copy, printed - bytes, printed, sizeof worker->copy->text,
              &workers->unwritten);
    workers->unwritten_time = clock_steady();
}

void printed_write_kept(struct workers *workers)
{
    AUTO_BUF kept = workers->unwritten;
    workers->unwritten = (struct buf){0};
    if (kept.length)
        relay_add(workers->relay, 0, kept.data, kept.length);
}
