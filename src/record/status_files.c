#include "record/status_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "record/format.h"

/* With such names every release removes them with the run, and none takes them for a node's. */
#define QUESTION_NAME RECORD_LEAD "-question" RECORD_EVENTS_SUFFIX
#define SNAPSHOT_PREFIX RECORD_LEAD "-status-"
#define SNAPSHOT_BYTES_MAX (16 * MIB)
enum { READ_TRIES = 3, RETRY_MICROSECONDS = 2000 };

/* It makes the file, or a network file system would remember for a minute that there is none. */
static int open_question(const char *path)
{
    AUTO_FREE char *file = text_format("%s/" QUESTION_NAME, path);
    return open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

static struct question read_question(int fd)
{
    char text[128];
    ssize_t got = pread(fd, text, sizeof text, 0);
    json_auto_t *counts = json_loadb(text, (size_t)MAX(got, 0), JSON_DISABLE_EOF_CHECK, NULL);
    int64_t status = json_get_count(counts, "status"), stacks = json_get_count(counts, "stacks");
    return (struct question){MAX(status, 0) % INT32_MAX, MAX(stacks, 0) % INT32_MAX};
}

struct question status_files_read_question(const char *path)
{
    AUTO_CLOSE int fd = open_question(path);
    return read_question(fd);
}

bool status_files_ask(const char *path, bool stacks, struct question *question)
{
    AUTO_CLOSE int fd = open_question(path);
    *question = read_question(fd);
    question->status++;
    question->stacks += stacks;
    return fd >= 0 && dprintf(fd, "{\"status\":%lld,\"stacks\":%lld}\n",
                              (long long)question->status, (long long)question->stacks) > 0;
}

void status_files_write(const char *stem, const char *snapshot, size_t length)
{
    const char *node = text_basename(stem);
    AUTO_FREE char *file = text_format("%.*s" SNAPSHOT_PREFIX "%s" RECORD_EVENTS_SUFFIX,
                                       (int)(node - stem), stem, node);
    AUTO_CLOSE int fd = open(file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    /* Where it cannot be cut, a reader stops at the end of the object anyway. */
    if (fd >= 0 && file_write_all(fd, snapshot, length))
        (void)!ftruncate(fd, (off_t)length);
}

void status_files_list(const char *path, struct strings *files)
{
    AUTO_STRINGS entries = {0};
    file_list(path, &entries);
    vec_each(entry, &entries) {
        if (text_starts(text_basename(*entry), SNAPSHOT_PREFIX))
            strings_add(files, *entry);
    }
}

json_t *status_files_read(const char *file)
{
    /* It may be read just as it is written. */
    for (int try = 0; try < READ_TRIES; try++) {
        AUTO_BUF text = {0};
        if (!file_read(file, SNAPSHOT_BYTES_MAX, &text))
            break;
        json_auto_t *snapshot =
            json_loadb(buf_text(&text), text.length, JSON_DISABLE_EOF_CHECK, NULL);
        if (json_is_object(snapshot))
            return steal(snapshot);
        usleep(RETRY_MICROSECONDS);
    }
    return NULL;
}

json_t *status_files_read_all(const char *path, int64_t attempt)
{
    AUTO_STRINGS files = {0};
    status_files_list(path, &files);
    json_t *snapshots = json_array();
    vec_each(file, &files) {
        json_auto_t *snapshot = status_files_read(*file);
        if (json_get_count(snapshot, "attempt") == attempt)
            json_array_append(snapshots, snapshot);
    }
    return snapshots;
}
