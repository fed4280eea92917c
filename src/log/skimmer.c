#include "log/skimmer.h"

#include "log/lanes.h"

enum {
    /* The most that is read in full at the start. It is less where nothing is found. */
    START_BYTES = 4 * 1024 * 1024,
    EMPTY_START_BYTES = 256 * 1024,
    /* A stride is this part of the way so far, so twice the log takes 44 more visits. */
    STRIDE_PARTS = 64,
    VISIT_BYTES = 2048,
    /* A visit that has found nothing goes on for this long, unless the one before was in vain. */
    SEARCH_BYTES = 64 * 1024,
    SEARCH_AGAIN_AFTER = 8,
    TAIL_BYTES = 4096,
};

static lanes load_small(const char *at)
{
    return lanes_load(at) | ' ';
}

bool skimmer_holds(const char *text, size_t length, const char letters[static 3])
{
    if (length < LANES + 2) {
        for (size_t at = 0; at + 2 < length; at++) {
            if ((text[at] | ' ') == letters[0] && (text[at + 1] | ' ') == letters[1] &&
                (text[at + 2] | ' ') == letters[2])
                return true;
        }
        return false;
    }
    signed char first = (signed char)letters[0], second = (signed char)letters[1];
    signed char third = (signed char)letters[2];
    const char *last = text + length - LANES - 2;
    lanes found = (load_small(last) == first) & (load_small(last + 1) == second) &
                  (load_small(last + 2) == third);
    for (const char *at = text; at < last; at += LANES)
        found |= (load_small(at) == first) & (load_small(at + 1) == second) &
                 (load_small(at + 2) == third);
    return lanes_any(found);
}

static bool visit_is_over(const struct skimmer *skimmer, int64_t offset)
{
    int64_t length = offset - skimmer->visit_start;
    if (!skimmer->strides)
        return skimmer->visit_finds >= skimmer->start_finds ||
               length >= (skimmer->visit_finds ? START_BYTES : EMPTY_START_BYTES);
    bool searches =
        skimmer->holding || (!skimmer->visit_finds && skimmer->misses % SEARCH_AGAIN_AFTER == 0);
    return length >= (searches ? SEARCH_BYTES : VISIT_BYTES);
}

static void end_visit(struct skimmer *skimmer, int64_t offset)
{
    int64_t stride = offset / STRIDE_PARTS;
    skimmer->misses = skimmer->visit_finds ? 0 : skimmer->misses + 1;
    skimmer->strides = true;
    skimmer->visit_finds = 0;
    skimmer->visit_start =
        offset + (skimmer->stride_max ? MIN(stride, skimmer->stride_max) : stride);
}

/* Reads the line at the start of `rest`, and takes it off. Returns whether the line was a find. */
static bool read_first(struct skimmer *skimmer, struct raw_lines *rest)
{
    const char *end = rest->text + rest->length;
    const char *stop = scanner_line_end(rest->text, end);
    struct raw_line line = {rest->text, (size_t)(stop - rest->text), rest->number, rest->offset};
    size_t taken = line.length + (stop < end);
    rest->number += (stop < end ? *stop : rest->ending) == '\n';
    rest->offset += (int64_t)line.length + 1;
    rest->text += taken;
    rest->length -= taken;
    if (line.length > SCANNER_LINE_MAX)
        return false;
    bool found = line.length && skimmer->read(skimmer->context, &line);
    skimmer->read_bytes += (int64_t)line.length + 1;
    return found;
}

static int64_t end_of(const struct raw_lines *lines)
{
    return lines->offset + (int64_t)lines->length + 1;
}

/* Takes off the lines that start before `offset`, which is within them. */
static void drop_before(struct raw_lines *lines, int64_t offset)
{
    if (offset <= lines->offset)
        return;
    const char *end = lines->text + lines->length;
    const char *stop = scanner_line_end(lines->text + (offset - lines->offset - 1), end);
    size_t taken = (size_t)(stop - lines->text) + (stop < end);
    lines->number +=
        scanner_count_newlines(lines->text, taken) + (stop == end && lines->ending == '\n');
    lines->offset += stop - lines->text + 1;
    lines->text += taken;
    lines->length -= taken;
}

static void keep_tail(struct skimmer *skimmer, const struct raw_lines *lines)
{
    struct buf *tail = &skimmer->tail;
    size_t kept = MIN(lines->length, TAIL_BYTES);
    if (kept < lines->length || lines->offset != skimmer->tail_end)
        buf_set_length(tail, 0);
    if (tail->length > 8 * TAIL_BYTES)
        buf_drop_front(tail, tail->length - TAIL_BYTES - 1);
    buf_add(tail, lines->text + lines->length - kept, kept);
    buf_add_char(tail, lines->ending);
    skimmer->tail_end = end_of(lines);
    skimmer->tail_end_line = lines->next_number;
}

void skimmer_pass(struct skimmer *skimmer, const struct raw_lines *lines)
{
    struct raw_lines rest = *lines;
    for (int64_t end = end_of(lines); rest.offset < end;) {
        int64_t from = rest.offset;
        if (skimmer->visit_start >= end) {
            keep_tail(skimmer, &rest);
            return;
        }
        if (skimmer->visit_start > from) {
            drop_before(&rest, skimmer->visit_start);
            continue;
        }
        buf_set_length(&skimmer->tail, 0);
        skimmer->visit_finds += read_first(skimmer, &rest);
        if (rest.offset - from <= SCANNER_LINE_MAX + 1 && visit_is_over(skimmer, rest.offset))
            end_visit(skimmer, rest.offset);
    }
}

void skimmer_catch_up(struct skimmer *skimmer, int64_t offset)
{
    struct buf *tail = &skimmer->tail;
    int64_t end = skimmer->tail_end;
    bool waits = skimmer->visit_start > offset;
    skimmer->visit_start = MIN(skimmer->visit_start, offset);
    if (!waits || end < offset || !tail->length)
        return;
    struct raw_lines rest = {
        .text = tail->data,
        .length = tail->length - 1,
        .ending = tail->data[tail->length - 1],
        .number = skimmer->tail_end_line - scanner_count_newlines(tail->data, tail->length),
        .offset = end - (int64_t)tail->length,
    };
    drop_before(&rest, end - TAIL_BYTES);
    while (rest.offset < end)
        read_first(skimmer, &rest);
    buf_set_length(tail, 0);
}

void skimmer_free(struct skimmer *skimmer)
{
    buf_free(&skimmer->tail);
}
