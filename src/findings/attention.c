#include "findings/attention.h"

enum {
    /* Read in full: the start of a log, for its context, and what follows each finding. */
    WATCH_BYTES = 64 * 1024,
    /* In a storm of repeats, reading in full resumes only once it has paused for this long. */
    STORM_REPEATS = 16,
    STORM_PAUSE = 4096,
    /* A warning that keeps coming is routine output. */
    WARNINGS_WATCHED = 2,
    /* So much is read in full between the repeats of warnings, and then that is put off. */
    REPEATS_BYTES = 256 * 1024,
    /* Where so many lines with a literal have shown no progress, only some more are searched. */
    FRUITLESS_MAX = 512,
    SEARCH_ONE_IN = 64,
};

void attention_start(struct attention *attention)
{
    scanner_watch(attention->scanner, attention->scanner->offset + WATCH_BYTES);
}

bool attention_puts_off(const struct attention *attention)
{
    return attention->spent > REPEATS_BYTES;
}

/* Returns false where too many other warnings repeat. */
static bool put_off(struct attention *attention, const struct finding *warning)
{
    size_t i = 0;
    while (i < attention->put_off_count && attention->put_off[i].warning != warning)
        i++;
    if (i == countof(attention->put_off))
        return false;
    attention->put_off_count = MAX(attention->put_off_count, i + 1);
    attention->put_off[i].warning = warning;
    attention->put_off[i].until = attention->scanner->offset + WATCH_BYTES;
    buf_set_length(&attention->put_off[i].text, 0);
    return true;
}

void attention_note_finding(struct attention *attention, const struct finding *seen,
                            const struct finding *finding)
{
    struct scanner *scanner = attention->scanner;
    int64_t count = finding ? finding->count : INT64_MAX;
    bool repeats = finding && seen->role == ROLE_WARNING && (count > 1 || finding->habitual);
    attention->spent += repeats ? scanner->watched - attention->watched_before : 0;
    attention->watched_before = scanner->watched;
    if (repeats && attention_puts_off(attention) && put_off(attention, finding))
        return;
    int64_t resumes = scanner->offset + STORM_PAUSE;
    if (count > STORM_REPEATS)
        scanner_watch_later(scanner, resumes, resumes + WATCH_BYTES);
    else if (seen->role != ROLE_WARNING || count <= WARNINGS_WATCHED)
        attention_start(attention);
}

static bool is_watching(const struct attention *attention)
{
    return attention->scanner->offset < attention->scanner->watch_until;
}

bool attention_seeks_progress(struct attention *attention)
{
    return is_watching(attention) || ++attention->fruitless <= FRUITLESS_MAX ||
           attention->fruitless % SEARCH_ONE_IN == 0;
}

void attention_note_progress(struct attention *attention)
{
    if (!is_watching(attention))
        attention->fruitless = 0;
}

/* Reads its lines from the offset `from`. Returns the offset up to which all is then read. */
static int64_t read_put_off(struct attention *attention, struct put_off *put_off, int64_t from)
{
    const char *text = put_off->text.data;
    const char *end = text + put_off->text.length;
    for (const char *at = text, *stop; (stop = scanner_line_end(at, end)) < end; at = stop + 1) {
        struct raw_line line = {at, (size_t)(stop - at), 0, put_off->offset + (at - text)};
        if (line.offset < from || !line.length)
            continue;
        if (!prefilter_find(attention->scanner->prefilter, line.text, line.length))
            attention->read_late(attention->context, &line);
        from = line.offset + 1;
    }
    buf_set_length(&put_off->text, 0);
    return from;
}

/* In the order of the log, and each line once. */
static void catch_up(struct attention *attention)
{
    for (int64_t from = 0;;) {
        struct put_off *first = NULL;
        for (size_t i = 0; i < attention->put_off_count; i++) {
            struct put_off *next = &attention->put_off[i];
            first = next->text.length && (!first || next->offset < first->offset) ? next : first;
        }
        if (!first)
            return;
        from = read_put_off(attention, first, from);
    }
}

void attention_pass(struct attention *attention, const struct raw_lines *lines)
{
    if (is_watching(attention)) {
        catch_up(attention);
        return;
    }
    for (size_t i = 0; i < attention->put_off_count; i++) {
        struct put_off *put_off = &attention->put_off[i];
        if (lines->offset >= put_off->until)
            continue;
        size_t length = MIN(lines->length, (size_t)(put_off->until - lines->offset));
        put_off->offset = put_off->text.length ? put_off->offset : lines->offset;
        buf_add(&put_off->text, lines->text, length);
        if (lines->offset + (int64_t)lines->length < put_off->until)
            buf_add_char(&put_off->text, '\n');
    }
}

void attention_finish(struct attention *attention)
{
    catch_up(attention);
    for (size_t i = 0; i < attention->put_off_count; i++)
        buf_free(&attention->put_off[i].text);
}
