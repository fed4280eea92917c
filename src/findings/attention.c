#include "findings/attention.h"

enum {
    /* Read in full: the start of a log, for its context, and what follows each finding. */
    WATCH_BYTES = 64 * 1024,
    /* In a storm of repeats, reading in full resumes only once it has paused for this long. */
    STORM_REPEATS = 16,
    STORM_PAUSE = 4096,
    /* A warning that keeps coming is routine output. */
    WARNINGS_WATCHED = 2,
    /*
     * So much is read in full for repeats that end no process. After that they get only a short
     * look now and then, each a sixteenth of the way so far after the last.
     */
    REPEATS_BYTES = 1024 * 1024,
    LOOK_BYTES = 8 * 1024,
    LOOK_PARTS = 16,
    /* Where so many lines with a literal have shown no progress, only some more are searched. */
    FRUITLESS_MAX = 512,
    SEARCH_ONE_IN = 64,
};

static void catch_up(struct attention *attention)
{
    if (attention->next_look)
        skimmer_catch_up(&attention->skipped, attention->scanner->offset);
    attention->skipped.visit_start = INT64_MAX;
    attention->next_look = 0;
}

void attention_start(struct attention *attention)
{
    catch_up(attention);
    scanner_watch(attention->scanner, attention->scanner->offset + WATCH_BYTES);
}

void attention_note_finding(struct attention *attention, const struct finding *seen, int64_t count,
                            bool is_new)
{
    struct scanner *scanner = attention->scanner;
    int64_t now = scanner->offset;
    bool routine = !is_new && !finding_is_fatal(seen);
    if (routine)
        attention->spent += scanner->watched - attention->watched_before;
    attention->watched_before = scanner->watched;
    if (routine && attention->spent > REPEATS_BYTES) {
        if (now >= attention->next_look)
            attention->next_look = now + now / LOOK_PARTS;
        scanner_watch_later(scanner, attention->next_look, attention->next_look + LOOK_BYTES);
        return;
    }
    catch_up(attention);
    if (count > STORM_REPEATS)
        scanner_watch_later(scanner, now + STORM_PAUSE, now + STORM_PAUSE + WATCH_BYTES);
    else if (seen->role != ROLE_WARNING || count <= WARNINGS_WATCHED)
        scanner_watch(scanner, now + WATCH_BYTES);
}

void attention_note_traceback(struct attention *attention)
{
    /* A traceback that proves to be new is then followed further, as any finding is. */
    int64_t bytes = attention->spent > REPEATS_BYTES ? LOOK_BYTES : WATCH_BYTES;
    scanner_watch(attention->scanner, attention->scanner->offset + bytes);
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

void attention_pass(struct attention *attention, const struct raw_lines *lines)
{
    if (attention->next_look)
        skimmer_pass(&attention->skipped, lines);
}

bool attention_missed(const struct attention *attention, const struct raw_line *line)
{
    const struct scanner *scanner = attention->scanner;
    return line->offset >= scanner->watch_until &&
           !prefilter_find(scanner->prefilter, line->text, line->length);
}

void attention_finish(struct attention *attention)
{
    catch_up(attention);
    skimmer_free(&attention->skipped);
}
