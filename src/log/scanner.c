#include "log/scanner.h"

#include "log/lanes.h"

/* Pieces of a long line share this much, so that a message is whole in one of them. */
enum { PIECE_OVERLAP = 2048, HITS_MAX = 128 };

static size_t count_few_newlines(const char *at, const char *end)
{
    size_t count = 0;
    for (; end - at >= LANES; at += LANES)
        count += lanes_count(lanes_load(at) == '\n');
    for (; at < end; at++)
        count += *at == '\n';
    return count;
}

int64_t scanner_count_newlines(const char *bytes, size_t length)
{
    /* Chunks that begin at a line of the cache load faster, which pays for a long text. */
    size_t head = length < 64 * SIEVE_CHUNK ? 0 : -(uintptr_t)bytes % SIEVE_CHUNK;
    size_t chunks = (length - head) / SIEVE_CHUNK;
    return (int64_t)(count_few_newlines(bytes, bytes + head) +
                     (chunks ? sieve_at(0)->count_newlines(bytes + head, chunks) : 0) +
                     count_few_newlines(bytes + head + chunks * SIEVE_CHUNK, bytes + length));
}

static bool is_break(char c)
{
    return c == '\n' || c == '\r';
}

static lanes breaks_at(const char *at)
{
    return (lanes_load(at) == '\n') | (lanes_load(at) == '\r');
}

const char *scanner_line_end(const char *at, const char *end)
{
    for (; end - at >= LANES; at += LANES) {
        if (lanes_any(breaks_at(at)))
            return at + lanes_first(breaks_at(at));
    }
    while (at < end && !is_break(*at))
        at++;
    return at;
}

static const char *line_start(const char *at, const char *floor)
{
    while (at - floor >= LANES && !lanes_any(breaks_at(at - LANES)))
        at -= LANES;
    while (at > floor && !is_break(at[-1]))
        at--;
    return at;
}

static bool watching(struct scanner *scanner)
{
    if (scanner->later_until && scanner->offset >= scanner->later_from) {
        scanner_watch(scanner, scanner->later_until);
        scanner->later_until = 0;
    }
    return scanner->offset < scanner->watch_until;
}

static void offer(struct scanner *scanner, const char *text, size_t length, bool known_hit)
{
    bool watched = length && watching(scanner);
    scanner->watched += watched ? (int64_t)length : 0;
    if (length && (watched || known_hit || prefilter_find(scanner->prefilter, text, length))) {
        struct raw_line line = {text, length, scanner->newlines + 1, scanner->offset};
        scanner->deliver(scanner->context, &line);
    }
}

/* Offers pieces until what is left would fit in one. Returns the bytes dealt with. */
static size_t offer_pieces(struct scanner *scanner, const char *text, size_t length)
{
    size_t done = 0;
    for (; length - done > SCANNER_LINE_MAX; done += SCANNER_LINE_MAX - PIECE_OVERLAP) {
        offer(scanner, text + done, SCANNER_LINE_MAX, false);
        scanner->offset += SCANNER_LINE_MAX - PIECE_OVERLAP;
        scanner->cut_a_line = scanner->in_long_line = true;
    }
    return done;
}

/* Goes past whole lines, which hold so many `newlines` with their `ending`. */
static void advance(struct scanner *scanner, const char *text, size_t length, char ending,
                    int64_t newlines)
{
    struct raw_lines lines = {text,
                              length,
                              ending ? ending : '\r',
                              scanner->newlines + 1,
                              scanner->newlines + 1 + newlines,
                              scanner->offset};
    if (scanner->pass && !scanner->in_long_line && (length || ending))
        scanner->pass(scanner->context, &lines);
    scanner->in_long_line = false;
    scanner->offset += (int64_t)length + (ending != '\0');
    scanner->newlines += newlines;
}

static void offer_line(struct scanner *scanner, const char *text, size_t length, char ending,
                       bool known_hit)
{
    size_t done = offer_pieces(scanner, text, length);
    offer(scanner, text + done, length - done, known_hit && !done);
    advance(scanner, text + done, length - done, ending, ending == '\n');
}

/* The next places of literals. Searching once for many is quicker than once for each. */
struct hits {
    const char *items[HITS_MAX];
    size_t count, next;
    bool complete; /* there are none after these */
};

static bool keep_hit(void *context, size_t literal, const char *start)
{
    (void)literal;
    struct hits *hits = context;
    hits->items[hits->count++] = start;
    return hits->count == HITS_MAX;
}

/* A hit in the first line from `at` that has one; or else `end`. */
static const char *next_hit(struct scanner *scanner, struct hits *hits, const char *at,
                            const char *end)
{
    while (hits->next < hits->count && hits->items[hits->next] < at)
        hits->next++;
    if (hits->next == hits->count && !hits->complete) {
        hits->next = hits->count = 0;
        hits->complete =
            !prefilter_scan(scanner->prefilter, at, (size_t)(end - at), keep_hit, hits);
    }
    return hits->next < hits->count ? hits->items[hits->next] : end;
}

/* `end` follows a line break. */
static void scan_whole_lines(struct scanner *scanner, const char *at, const char *end)
{
    struct hits hits;
    hits.count = hits.next = 0;
    hits.complete = false;
    while (at < end) {
        const char *hit = NULL;
        if (!watching(scanner)) {
            /* The skip stops at the line where watching is to begin. */
            const char *limit = end;
            if (scanner->later_until && scanner->later_from - scanner->offset < end - at)
                limit = at + (scanner->later_from - scanner->offset);
            hit = next_hit(scanner, &hits, at, end);
            hit = hit < limit ? hit : NULL;
            const char *start = line_start(hit ? hit : limit, at);
            size_t length = (size_t)(start - at);
            if (length)
                advance(scanner, at, length - 1, start[-1], scanner_count_newlines(at, length));
            if ((at = start) == end)
                return;
        }
        const char *stop = scanner_line_end(hit ? hit : at, end);
        offer_line(scanner, at, (size_t)(stop - at), *stop, hit);
        at = stop + 1;
    }
}

void scanner_feed(struct scanner *scanner, const char *bytes, size_t length)
{
    const char *end = bytes + length;
    struct buf *partial = &scanner->partial;
    const char *stop = scanner_line_end(bytes, end);
    if (stop < end) {
        buf_add(partial, bytes, (size_t)(stop - bytes));
        offer_line(scanner, partial->data, partial->length, *stop, false);
        buf_set_length(partial, 0);
        bytes = line_start(end, stop + 1);
        scan_whole_lines(scanner, stop + 1, bytes);
    }
    buf_add(partial, bytes, (size_t)(end - bytes));
    buf_drop_front(partial, offer_pieces(scanner, partial->data, partial->length));
}

void scanner_finish(struct scanner *scanner)
{
    offer_line(scanner, buf_text(&scanner->partial), scanner->partial.length, '\0', false);
    buf_free(&scanner->partial);
}

void scanner_watch(struct scanner *scanner, int64_t until)
{
    scanner->watch_until = MAX(scanner->watch_until, until);
}

void scanner_watch_later(struct scanner *scanner, int64_t from, int64_t until)
{
    scanner->later_from = from;
    scanner->later_until = until;
}
