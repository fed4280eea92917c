#include "record/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "record/format.h"
#include "record/store.h"

static void stop(struct writer *writer)
{
    if (writer->open) {
        file_close(&writer->events);
        output_close(&writer->output);
    }
    writer->open = false;
}

static void fail(struct writer *writer, const char *place)
{
    error_from_errno(&writer->failure, "cannot record this run in '%s'", place);
    stop(writer);
}

void writer_join(struct writer *writer, const char *path, const char *node)
{
    char *absolute = realpath(path, NULL);
    AUTO_FREE char *stem = text_format("%s/%s", absolute ? absolute : path, node);
    AUTO_FREE char *events = text_format("%s" RECORD_EVENTS_SUFFIX, stem);
    writer->events = open(events, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (writer->events < 0) {
        fail(writer, path);
        free(absolute);
        return;
    }
    writer->path = absolute;
    writer->open = true;
    writer->output = output_open(stem, text_equal(node, RECORD_LEAD) ? WRITER_LEAD_OUTPUT_MAX
                                                                     : WRITER_NODE_OUTPUT_MAX);
    writer->event_bytes = lseek(writer->events, 0, SEEK_END);
    /* The writer before may have been killed in the middle of a line. */
    if (writer->event_bytes > 0 && !file_write_all(writer->events, "\n", 1))
        fail(writer, path);
}

void writer_create(struct writer *writer, const char *store)
{
    if (!store) {
        error_set(&writer->failure, "cannot record this run: HOME is not set; give --dir");
        return;
    }
    bool usable = file_make_folders(store);
    while (usable) {
        AUTO_FREE char *id = store_new_id();
        AUTO_FREE char *path = text_format("%s/%s", store, id);
        if (mkdir(path, 0700) == 0) {
            writer_join(writer, path, RECORD_LEAD);
            return;
        }
        usable = errno == EEXIST;
    }
    fail(writer, store);
}

void writer_event(struct writer *writer, const char *line, size_t length, bool essential)
{
    if (!writer->open || (!essential && writer->event_bytes > WRITER_EVENTS_MAX))
        return;
    writer->event_bytes += (int64_t)length;
    if (!file_write_all(writer->events, line, length))
        fail(writer, writer->path);
}

void writer_output(struct writer *writer, const char *bytes, size_t length)
{
    if (writer->open && !output_write(&writer->output, bytes, length))
        fail(writer, writer->path);
}

void writer_snapshot(struct writer *writer, const char *line, size_t length, double look_seconds)
{
    if (writer->open)
        status_files_write(writer->output.stem, line, length);
    writer->look_seconds = look_seconds;
}

bool writer_has_new_question(struct writer *writer)
{
    if (writer->look_seconds <= 0 || clock_steady() < writer->next_look)
        return false;
    struct question before = writer->question;
    if (writer->open)
        writer->question = status_files_read_question(writer->path);
    writer->next_look = clock_steady() + writer->look_seconds;
    return writer->question.status != before.status || writer->question.stacks != before.stacks;
}

void writer_heartbeat(struct writer *writer)
{
    if (writer->open)
        futimens(writer->events, NULL);
}
