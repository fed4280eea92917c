#include "probe/zip.h"

#include <string.h>

#include "base/text.h"
#include "base/vec.h"
#include "probe/pickle.h"

/* The fixed part of each record, as PKWARE's APPNOTE lays them out. */
enum { END_SIZE = 22, LOCATOR_SIZE = 20, END64_SIZE = 56, ENTRY_SIZE = 46, HEADER_SIZE = 30 };
enum { COMMENT_MAX = 65535, ZIP64_EXTRA = 1 };

struct directory {
    uint64_t offset, size, count;
};

static uint64_t field(const unsigned char *record, size_t offset, size_t width)
{
    return pickle_little_endian(record + offset, width);
}

static bool read_at(FILE *file, uint64_t offset, void *out, size_t size)
{
    return offset <= INT64_MAX / 2 && fseeko(file, (off_t)offset, SEEK_SET) == 0 &&
           fread(out, 1, size, file) == size;
}

static bool read_record(FILE *file, uint64_t offset, const char *signature, void *out, size_t size)
{
    return read_at(file, offset, out, size) && memcmp(out, signature, 4) == 0;
}

/* The directory must lie right before the end record, or that record is of an archive inside. */
static bool read_end(FILE *file, uint64_t at, const unsigned char *end, struct directory *out)
{
    *out = (struct directory){field(end, 16, 4), field(end, 12, 4), field(end, 10, 2)};
    unsigned char locator[LOCATOR_SIZE], end64[END64_SIZE];
    if (read_record(file, at - LOCATOR_SIZE, "PK\6\7", locator, sizeof locator)) {
        uint64_t at64 = field(locator, 8, 8);
        if (!read_record(file, at64, "PK\6\6", end64, sizeof end64) ||
            at64 + 12 + field(end64, 4, 8) != at - LOCATOR_SIZE)
            return false;
        *out = (struct directory){field(end64, 48, 8), field(end64, 40, 8), field(end64, 32, 8)};
        at = at64;
    }
    return out->offset <= at && out->size == at - out->offset;
}

static bool find_directory(FILE *file, uint64_t size, size_t comment_max, struct directory *out)
{
    size_t length = MIN(size, END_SIZE + comment_max);
    AUTO_FREE unsigned char *tail = mem_alloc(length + 1);
    if (!read_at(file, size - length, tail, length))
        return false;
    for (size_t back = END_SIZE; back <= length; back++) {
        const unsigned char *end = tail + length - back;
        if (memcmp(end, "PK\5\6", 4) == 0 && field(end, 20, 2) <= back - END_SIZE &&
            read_end(file, size - back, end, out))
            return true;
    }
    return false;
}

/* Values that overflowed 32 bits follow in the zip64 extra field, in the order given. */
static void widen(const unsigned char *extra, size_t length, uint64_t values[3])
{
    for (size_t at = 0; at + 4 <= length; at += 4 + field(extra, at + 2, 2)) {
        if (field(extra, at, 2) != ZIP64_EXTRA)
            continue;
        for (size_t i = 0, next = at + 4; i < 3; i++) {
            if (values[i] == UINT32_MAX && next + 8 <= length) {
                values[i] = field(extra, next, 8);
                next += 8;
            }
        }
        return;
    }
}

static bool read_entry(FILE *file, uint64_t *at, struct zip *zip)
{
    unsigned char entry[ENTRY_SIZE];
    if (!read_record(file, *at, "PK\1\2", entry, sizeof entry))
        return false;
    size_t name_length = field(entry, 28, 2), extra_length = field(entry, 30, 2);
    AUTO_FREE unsigned char *rest = mem_alloc(name_length + extra_length + 1);
    if (fread(rest, 1, name_length + extra_length, file) != name_length + extra_length)
        return false;
    *at += ENTRY_SIZE + name_length + extra_length + field(entry, 32, 2);
    enum { UNPACKED, STORED, OFFSET };
    uint64_t values[] = {field(entry, 24, 4), field(entry, 20, 4), field(entry, 42, 4)};
    widen(rest + name_length, extra_length, values);
    if (values[STORED] > INT64_MAX / 4 || values[OFFSET] > INT64_MAX / 4)
        return false;
    vec_push(zip, (struct zip_member){.name = text_copy_n((char *)rest, name_length),
                                      .offset = (int64_t)values[OFFSET],
                                      .size = (int64_t)values[STORED],
                                      .compressed = field(entry, 10, 2) != 0});
    return true;
}

const char *zip_read(FILE *file, int64_t size, struct zip *zip)
{
    struct directory directory;
    if (!find_directory(file, (uint64_t)size, 0, &directory) &&
        !find_directory(file, (uint64_t)size, COMMENT_MAX, &directory))
        return "the archive has no end";
    uint64_t at = directory.offset;
    while (at < directory.offset + directory.size) {
        if (!read_entry(file, &at, zip))
            return "the archive's directory is damaged";
    }
    if (zip->count < directory.count)
        return "the archive's directory is incomplete";
    /* A crash on a network file system can keep the end and leave zeros before it. */
    vec_each(member, zip) {
        unsigned char header[HEADER_SIZE];
        if (!read_record(file, (uint64_t)member->offset, "PK\3\4", header, sizeof header))
            return "the archive has a hole in it";
        member->offset += (int64_t)(HEADER_SIZE + field(header, 26, 2) + field(header, 28, 2));
        if ((uint64_t)(member->offset + member->size) > directory.offset)
            return "the archive is shorter than its directory says";
    }
    return NULL;
}

void zip_free(struct zip *zip)
{
    vec_each(member, zip)
        free(member->name);
    vec_free(zip);
}
