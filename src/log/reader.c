#include "log/reader.h"

#include <stdlib.h>

#include "base/text.h"
#include "log/cursor.h"
#include "log/logger.h"
#include "log/prefix.h"
#include "log/summary.h"
#include "log/terminal.h"

/* A traceback that nothing was added to for this many bytes is over. */
enum { STALE_BYTES = 256 * 1024 };
/* A logger's header is shorter than this. */
enum { LEAD_MAX = 200 };
/* The slots in which a stream may be. */
enum { PROBES = 4 };

struct stream {
    uint64_t key;
    char margin[48]; /* the end of a logger's header that each line of the traceback has */
    struct summary summary;
    struct assembler assembler;
};

struct reader {
    struct reader_sink sink;
    struct origin origin;
    struct stream *streams[READER_STREAMS];
    struct stream *blank; /* stands for any process that has nothing to remember; or NULL */
    struct stream *previous;
    struct origin previous_origin;
    int64_t previous_line, next_sweep;
    struct buf line;
};

struct reader *reader_new(struct reader_sink sink, const struct origin *origin)
{
    struct reader *reader = mem_alloc(sizeof *reader);
    reader->sink = sink;
    reader->origin = *origin;
    return reader;
}

/* 0 for a line with no prefix. Ranks map to themselves, so that neighbours never collide. */
static uint64_t stream_key(const struct origin *origin)
{
    if (origin->rank >= 0)
        return (uint64_t)origin->rank + 1;
    if (origin->local_rank < 0 && origin->task < 0 && origin->pid < 0 && !origin->host[0])
        return 0;
    uint64_t numbers =
        (uint64_t)origin->task * 9 + (uint64_t)origin->local_rank + (uint64_t)origin->pid * 31;
    return (numbers + text_hash(0, origin->host)) | (uint64_t)1 << 63;
}

static int64_t last_use(const struct stream *stream)
{
    return stream ? stream->assembler.chain.end : -1;
}

static struct stream **slot_of(struct reader *reader, uint64_t key, uint64_t probe)
{
    return &reader->streams[(key + probe * 257) % READER_STREAMS];
}

static struct stream *find_stream(struct reader *reader, uint64_t key)
{
    for (uint64_t probe = 0; probe < PROBES; probe++) {
        struct stream *stream = *slot_of(reader, key, probe);
        if (stream && stream->key == key)
            return stream;
    }
    if (!reader->blank) {
        reader->blank = mem_alloc(sizeof *reader->blank);
        reader->blank->assembler.deliver = reader->sink.chain;
        reader->blank->assembler.context = reader->sink.context;
    }
    reader->blank->key = key;
    return reader->blank;
}

static void stream_free(struct stream *stream)
{
    if (stream)
        assembler_free(&stream->assembler);
    free(stream);
}

/* Gives the blank stream a slot once it holds something: a free one, or the one least in use. */
static void keep_if_used(struct reader *reader, struct stream *stream)
{
    if (stream != reader->blank ||
        (assembler_is_blank(&stream->assembler) && !stream->summary.last_line && !*stream->margin))
        return;
    struct stream **slot = slot_of(reader, stream->key, 0);
    for (uint64_t probe = 1; probe < PROBES; probe++) {
        if (last_use(*slot_of(reader, stream->key, probe)) < last_use(*slot))
            slot = slot_of(reader, stream->key, probe);
    }
    reader->blank = *slot;
    *slot = stream;
    if (reader->blank) {
        assembler_make_blank(&reader->blank->assembler);
        reader->blank->summary.last_line = 0;
        reader->blank->margin[0] = '\0';
    }
}

/* A line that was wrapped has its prefix only on the first part. */
static bool is_wrapped_rest(const struct reader *reader, const struct segment *segment)
{
    if (!reader->previous || !reader->previous->key ||
        segment->place.line != reader->previous_line + 1)
        return false;
    const struct assembler *assembler = &reader->previous->assembler;
    struct frame frame;
    return (assembler->phase == PHASE_MESSAGE || assembler->broken_frame.length) &&
           syntax_classify(segment->text, false, &frame) == SYNTAX_PLAIN &&
           !logger_starts_record(segment->text);
}

/* Leaves one space, which may be where the line was wrapped. */
static void trim_end(struct buf *line)
{
    size_t length = line->length;
    while (length > 1 && line->data[length - 1] == ' ' && line->data[length - 2] == ' ')
        length--;
    buf_set_length(line, length);
}

/* vLLM, glog and wandb put their header before every line of a traceback. Notes how it ends. */
static void note_margin(struct stream *stream, const char *lead)
{
    const char *source = strstr(lead, ".py:");
    bool repeats = (source && text_ends(lead, "] ")) || text_starts(lead, "wandb: ");
    const char *end = !repeats ? "" : source ? source : lead;
    size_t length = strlen(end);
    text_store(stream->margin, sizeof stream->margin, end,
               length && length < sizeof stream->margin ? length - 1 : 0);
}

static char *skip_margin(const struct stream *stream, char *part)
{
    if (!stream->margin[0] || stream->assembler.phase == PHASE_IDLE)
        return part;
    size_t length = strlen(stream->margin);
    char *found = memmem(part, strnlen(part, LEAD_MAX), stream->margin, length);
    return found ? found + length + (found[length] == ' ') : part;
}

/* Whether a logger's header gives what follows it in its line a level below error. */
static bool is_mild_lead(const char *lead)
{
    size_t length = strlen(lead);
    return length < LEAD_MAX && !strstr(lead, "Warning: ") && logger_is_mild(lead, length);
}

/* Returns whether the segment was part of a traceback. */
static bool read_segment(struct reader *reader, struct stream *stream, struct segment segment)
{
    summary_read(&stream->summary, segment.text, segment.place.line, &segment.place.origin);
    origin_complete(&segment.place.origin, &reader->origin);
    enum line_kind kind = assembler_add(&stream->assembler, &segment);
    if (kind != LINE_CONSUMED)
        reader->sink.line(reader->sink.context, &segment, kind);
    return kind != LINE_PLAIN;
}

/* Cuts `text` wherever something else begins within it, and reads each segment. */
static bool read_segments(struct reader *reader, struct stream *stream, char *text,
                          struct segment segment)
{
    bool traceback = false;
    for (segment.starts_line = true;; segment.starts_line = false, segment.indent = 0) {
        segment.text = text;
        const char *found =
            syntax_find_break(text, assembler_awaits_exception(&stream->assembler, &segment));
        segment.ends_line = !found;
        segment.before_header = found && text_starts(found, "Traceback");
        if (!found)
            return read_segment(reader, stream, segment) || traceback;
        size_t length = (size_t)(found - text);
        char cut = text[length];
        text[length] = '\0';
        traceback |= read_segment(reader, stream, segment);
        if (segment.starts_line && segment.before_header)
            note_margin(stream, text);
        segment.mild = segment.starts_line && is_mild_lead(text);
        segment.place.offset += (int64_t)length;
        text += length;
        *text = cut;
    }
}

/* Reads what one process wrote of a line. `segment` comes with its place filled in. */
static bool read_part(struct reader *reader, char *part, struct segment segment)
{
    segment.text = skip_spaces(part);
    if (!*segment.text)
        return false;
    uint64_t key = stream_key(&segment.place.origin);
    if (key || !is_wrapped_rest(reader, &segment)) {
        reader->previous = find_stream(reader, key);
        reader->previous_origin = segment.place.origin;
    } else {
        segment.place.origin = reader->previous_origin;
    }
    reader->previous_line = segment.place.line;
    struct stream *stream = reader->previous;

    char *text = skip_margin(stream, part);
    segment.mild = text > part && stream->assembler.chain.mild;
    segment.indent = strspn(text, " ");
    bool traceback =
        text[segment.indent] && read_segments(reader, stream, text + segment.indent, segment);
    keep_if_used(reader, stream);
    return traceback;
}

static void flush_stale(struct reader *reader, int64_t offset)
{
    for (size_t i = 0; i < READER_STREAMS; i++) {
        struct stream *stream = reader->streams[i];
        if (stream && stream->assembler.phase != PHASE_IDLE &&
            offset - stream->assembler.chain.end > STALE_BYTES)
            assembler_flush(&stream->assembler);
    }
    reader->next_sweep = offset + STALE_BYTES;
}

bool reader_add(struct reader *reader, const struct raw_line *line)
{
    if (line->offset >= reader->next_sweep)
        flush_stale(reader, line->offset);
    terminal_clean(&reader->line, line->text, line->length);
    trim_end(&reader->line);
    struct segment segment = {
        .place = {ORIGIN_UNKNOWN, line->number, 0, line->offset + (int64_t)line->length}};
    bool traceback = false;
    for (char *part = reader->line.data;;) {
        segment.place.offset = line->offset + (part - reader->line.data);
        part += prefix_strip(part, &segment.place.origin) - part;
        segment.stamped = segment.place.origin.time > 0;
        const char *glued = prefix_find_rank(part);
        if (!glued)
            return read_part(reader, part, segment) || traceback;
        size_t length = (size_t)(glued - part);
        part[length] = '\0';
        traceback |= read_part(reader, part, segment);
        part += length;
        *part = '[';
    }
}

void reader_finish(struct reader *reader)
{
    for (size_t i = 0; i < READER_STREAMS; i++) {
        if (reader->streams[i])
            assembler_finish(&reader->streams[i]->assembler);
        stream_free(reader->streams[i]);
    }
    stream_free(reader->blank);
    buf_free(&reader->line);
    free(reader);
}
