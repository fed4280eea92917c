#include "log/prefilter.h"

#include <string.h>

#include "log/buckets.h"

enum {
    LONG_LITERAL = SIEVE_LONG_WINDOW + SIEVE_STRIDE - 1,
    /* Windows start within so many bytes of a literal's start, so that one word can list them. */
    OFFSETS = 64,
    /* A literal's windows move after so many false alarms. */
    MISSES_BEFORE_MOVE = 32,
    /* The tables are made again, with another hash, once they have cost so many. */
    MISSES_BEFORE_BUILD = 2048,
    COLLISIONS_BEFORE_BUILD = 16384,
    /* So many long literals may be found as short ones are, if the log has all their windows. */
    DEMOTIONS_MAX = 8,
};

struct literal {
    const char *text;
    uint64_t common; /* a bit for each offset whose window the log is known to have often */
    uint32_t length;
    uint32_t misses;
    uint8_t anchor; /* where its first window starts */
    uint8_t size;   /* of its windows */
    bool any_case;
    bool moved; /* since the tables were made */
};

/* One place in one literal by which it is recognised. */
struct window {
    uint32_t literal, hash;
    uint32_t next; /* in its chain, counted from 1 */
    uint8_t offset, size;
};

struct prefilter {
    struct sieve_tables tables;
    uint32_t chains[1 << SIEVE_WORD_BITS];
    bool has_short[1 << SIEVE_WORD_BITS]; /* whether a chain has a short window */
    /* A second Bloom filter, which spares most collisions a walk through cold memory. */
    uint64_t has_long[1 << 10];
    VEC(struct literal) literals;
    VEC(struct window) windows;
    struct buckets buckets;
    const struct sieve *sieve;
    uint64_t random;
    uint32_t misses;     /* false alarms of literals that have moved */
    uint32_t collisions; /* those of the Bloom filter alone */
    uint32_t demotions;
};

struct scan {
    struct prefilter *prefilter;
    const char *text, *end;
    prefilter_visitor *visit;
    void *context;
};

static uint32_t window_count(const struct literal *literal)
{
    return literal->size == SIEVE_LONG_WINDOW ? SIEVE_STRIDE : 1;
}

/* One more than the last offset at which a window of it can start. */
static uint32_t offset_count(const struct literal *literal)
{
    return MIN(literal->length - literal->size + 1, OFFSETS);
}

static uint16_t second_hash(uint32_t hash)
{
    return hash * 0x9e3779b1U >> 16;
}

static inline uint32_t add_window(struct prefilter *prefilter, uint32_t index, uint8_t offset,
                                  uint8_t size)
{
    const char *text = prefilter->literals.items[index].text + offset;
    uint32_t hash = sieve_hash(&prefilter->tables, text, size);
    uint32_t *chain = &prefilter->chains[sieve_word(hash)];
    vec_push(&prefilter->windows, (struct window){index, hash, *chain, offset, size});
    *chain = prefilter->windows.count;
    return hash;
}

static void build_tables(struct prefilter *prefilter)
{
    struct sieve_tables *tables = &prefilter->tables;
    memset(tables->words, 0, sizeof tables->words);
    memset(prefilter->chains, 0, sizeof prefilter->chains);
    memset(prefilter->has_long, 0, sizeof prefilter->has_long);
    memset(prefilter->has_short, 0, sizeof prefilter->has_short);
    tables->mix_low = sieve_random(&prefilter->random) | 1;
    tables->mix_high = sieve_random(&prefilter->random) | 1;
    prefilter->windows.count = prefilter->buckets.entries.count = 0;
    prefilter->misses = prefilter->collisions = 0;
    for (uint32_t i = 0; i < prefilter->literals.count; i++) {
        struct literal *literal = &prefilter->literals.items[i];
        literal->moved = false;
        if (literal->size == SIEVE_SHORT_WINDOW) {
            uint32_t hash = add_window(prefilter, i, literal->anchor, SIEVE_SHORT_WINDOW);
            prefilter->has_short[sieve_word(hash)] = true;
            buckets_add(&prefilter->buckets, literal->text + literal->anchor, literal->any_case);
            continue;
        }
        for (int shift = 0; shift < SIEVE_STRIDE; shift++) {
            uint32_t hash = add_window(prefilter, i, literal->anchor + shift, SIEVE_LONG_WINDOW);
            tables->words[sieve_word(hash)] |= sieve_bits(hash);
            prefilter->has_long[second_hash(hash) / 64] |= UINT64_C(1) << second_hash(hash) % 64;
        }
    }
    buckets_deal(&prefilter->buckets, prefilter->sieve, tables);
}

struct prefilter *prefilter_new(const char *const *literals, size_t count,
                                const struct sieve *sieve)
{
    struct prefilter *prefilter = mem_alloc(sizeof *prefilter);
    prefilter->sieve = sieve;
    prefilter->misses = MISSES_BEFORE_BUILD;
    for (size_t i = 0; i < count; i++) {
        struct literal literal = {.text = literals[i], .length = strlen(literals[i])};
        literal.size = literal.length >= LONG_LITERAL ? SIEVE_LONG_WINDOW : SIEVE_SHORT_WINDOW;
        /* Messages begin alike more often than they end alike. */
        literal.anchor = offset_count(&literal) - window_count(&literal);
        vec_push(&prefilter->literals, literal);
    }
    return prefilter;
}

void prefilter_ignore_case(struct prefilter *prefilter, size_t literal)
{
    prefilter->literals.items[literal].any_case = true;
    prefilter->misses = MISSES_BEFORE_BUILD;
}

void prefilter_free(struct prefilter *prefilter)
{
    if (!prefilter)
        return;
    vec_free(&prefilter->literals);
    vec_free(&prefilter->windows);
    vec_free(&prefilter->buckets.entries);
    free(prefilter);
}

static bool has_part(const struct literal *literal, const char *text, size_t offset, size_t length)
{
    const char *part = literal->text + offset;
    return !(literal->any_case ? strncasecmp(text, part, length) : memcmp(text, part, length));
}

/* Moves a literal's windows off those that `text` has too. Returns false where it has no others. */
static bool move_windows(struct prefilter *prefilter, struct literal *literal, const char *text)
{
    const struct sieve_tables *tables = &prefilter->tables;
    for (uint32_t at = 0; at < offset_count(literal); at++) {
        bool shared = literal->size == SIEVE_SHORT_WINDOW
                          ? has_part(literal, text + at, at, SIEVE_SHORT_WINDOW)
                          : sieve_hash(tables, text + at, SIEVE_LONG_WINDOW) ==
                                sieve_hash(tables, literal->text + at, SIEVE_LONG_WINDOW);
        literal->common |= (uint64_t)shared << at;
    }
    uint32_t count = window_count(literal);
    for (uint32_t anchor = offset_count(literal) - count + 1; anchor--;) {
        if (!(literal->common >> anchor & ((1U << count) - 1))) {
            literal->anchor = anchor;
            return literal->moved = true;
        }
    }
    return false;
}

/* `text` has one of the literal's windows but is not the literal. */
static void note_miss(struct prefilter *prefilter, struct literal *literal, const char *text)
{
    prefilter->misses += literal->moved;
    /* One that cannot move is asked again ever more seldom. */
    uint32_t misses = ++literal->misses;
    if (literal->moved || misses < MISSES_BEFORE_MOVE || (misses & (misses - 1)))
        return;
    if (move_windows(prefilter, literal, text)) {
        literal->misses = 0;
    } else if (misses >= MISSES_BEFORE_BUILD && literal->size == SIEVE_LONG_WINDOW &&
               prefilter->demotions < DEMOTIONS_MAX) {
        struct literal demoted = {literal->text, .length = literal->length,
                                  .size = SIEVE_SHORT_WINDOW, .any_case = literal->any_case};
        if (move_windows(prefilter, &demoted, text)) {
            *literal = demoted;
            prefilter->demotions++;
        }
    }
}

/* Visits the literals that have the window at `at`. Returns true to stop the scan. */
static inline __attribute__((always_inline)) bool verify(const struct scan *scan, const char *at,
                                                         size_t size)
{
    struct prefilter *prefilter = scan->prefilter;
    if (scan->end - at < (ptrdiff_t)size)
        return false;
    uint32_t hash = sieve_hash(&prefilter->tables, at, size);
    bool known = false;
    bool possible = size == SIEVE_SHORT_WINDOW ||
                    prefilter->has_long[second_hash(hash) / 64] >> second_hash(hash) % 64 & 1;
    for (uint32_t link = possible ? prefilter->chains[sieve_word(hash)] : 0; link;) {
        const struct window *window = &prefilter->windows.items[link - 1];
        link = window->next;
        if (window->hash != hash || window->size != size)
            continue;
        struct literal *literal = &prefilter->literals.items[window->literal];
        if (size == SIEVE_SHORT_WINDOW && !has_part(literal, at, window->offset, size))
            continue;
        known = true;
        if (window->offset > at - scan->text || literal->length - window->offset > scan->end - at)
            continue;
        const char *start = at - window->offset;
        if (!has_part(literal, start, 0, literal->length))
            note_miss(prefilter, literal, start);
        else if (scan->visit(scan->context, window->literal, start))
            return true;
    }
    if (!known && size == SIEVE_SHORT_WINDOW)
        buckets_note_mixtures(&prefilter->buckets, at, 1);
    prefilter->collisions += !known && size == SIEVE_LONG_WINDOW;
    return false;
}

/* Moves bit n to bit 4n. */
static uint64_t by_byte(uint64_t bits)
{
    bits = (bits | bits << 24) & 0x000000ff000000ffU;
    bits = (bits | bits << 12) & 0x000f000f000f000fU;
    bits = (bits | bits << 6) & 0x0303030303030303U;
    return (bits | bits << 3) & 0x1111111111111111U;
}

/* Takes most mixtures out of a chunk's short windows, which may be many, with no branch for each.
 */
static uint64_t drop_mixtures(struct prefilter *prefilter, const char *chunk, uint64_t windows)
{
    uint64_t kept = 0;
    uint32_t dropped = 0;
    for (uint64_t left = windows; left; left &= left - 1) {
        int bit = __builtin_ctzll(left);
        uint32_t hash = sieve_hash(&prefilter->tables, chunk + bit, SIEVE_SHORT_WINDOW);
        bool possible = prefilter->has_short[sieve_word(hash)];
        kept |= (uint64_t)possible << bit;
        dropped += !possible;
    }
    if (dropped)
        buckets_note_mixtures(&prefilter->buckets, chunk + __builtin_ctzll(windows ^ kept),
                              dropped);
    return kept;
}

/* Sifts chunks of `copy`, which are those of the text from `from`, and verifies what is left. */
static bool scan_chunks(const struct scan *scan, const char *from, const char *copy, size_t chunks)
{
    struct sieve_candidate found[SIEVE_CHUNKS_MAX];
    size_t count = scan->prefilter->sieve->sift(&scan->prefilter->tables, copy, chunks, found);
    for (const struct sieve_candidate *chunk = found; chunk < found + count; chunk++) {
        uint64_t longs = by_byte(chunk->long_windows);
        uint64_t shorts =
            drop_mixtures(scan->prefilter, copy + chunk->offset, chunk->short_windows);
        for (uint64_t left = longs | shorts; left; left &= left - 1) {
            size_t bit = (size_t)__builtin_ctzll(left);
            if (chunk->offset + bit >= (size_t)(scan->end - from))
                return false;
            const char *at = from + chunk->offset + bit;
            if ((longs >> bit & 1 && verify(scan, at, SIEVE_LONG_WINDOW)) ||
                (shorts >> bit & 1 && verify(scan, at, SIEVE_SHORT_WINDOW)))
                return true;
        }
    }
    return false;
}

bool prefilter_scan(struct prefilter *prefilter, const char *text, size_t length,
                    prefilter_visitor *visit, void *context)
{
    if (prefilter->misses >= MISSES_BEFORE_BUILD ||
        prefilter->collisions >= COLLISIONS_BEFORE_BUILD)
        build_tables(prefilter);
    else if (buckets_want_deal(&prefilter->buckets))
        buckets_deal(&prefilter->buckets, prefilter->sieve, &prefilter->tables);
    struct scan scan = {prefilter, text, text + length, visit, context};
    while (length >= SIEVE_CHUNK + SIEVE_READ_AHEAD) {
        size_t chunks = MIN((length - SIEVE_READ_AHEAD) / SIEVE_CHUNK, SIEVE_CHUNKS_MAX);
        if (scan_chunks(&scan, text, text, chunks))
            return true;
        text += chunks * SIEVE_CHUNK;
        length -= chunks * SIEVE_CHUNK;
    }
    /* No window starts in the last three bytes, so one more chunk is enough. */
    char last[SIEVE_CHUNK + SIEVE_READ_AHEAD] = {0};
    return length >= SIEVE_SHORT_WINDOW && scan_chunks(&scan, text, memcpy(last, text, length), 1);
}

static bool keep_first(void *first, size_t literal, const char *start)
{
    (void)literal;
    *(const char **)first = start;
    return true;
}

const char *prefilter_find(struct prefilter *prefilter, const char *text, size_t length)
{
    const char *first = NULL;
    prefilter_scan(prefilter, text, length, keep_first, &first);
    return first;
}
