#include "log/buckets.h"

#include <ctype.h>

enum {
    BUCKET_COUNT = 8,
    SAMPLE_SIZE = BUCKETS_SAMPLE_CHUNKS * SIEVE_CHUNK / SIEVE_SHORT_WINDOW,
    /* A deal costs about as much as this many mixtures for each window. Each waits longer. */
    MIXTURES_PER_ENTRY = 64,
    MOVES_TRIED = 100,
    /* No deal keeps more windows than this apart. */
    ENTRIES_MAX = 64,
};

#define WINDOW_STARTS UINT64_C(0x1111111111111111)

void buckets_add(struct buckets *buckets, const char *window, bool any_case)
{
    /* Windows with the same middle differ in little, and so mix harmlessly. */
    uint8_t bucket = ((unsigned char)window[1] * 3 + (unsigned char)window[2]) % BUCKET_COUNT;
    vec_push(&buckets->entries, (struct bucket_entry){window, any_case, .bucket = bucket});
}

void buckets_note_mixtures(struct buckets *buckets, const char *bytes, uint32_t count)
{
    buckets->mixtures += count;
    /* Only a part of the sample is renewed for each deal, so that old faults do not come back. */
    if (buckets->sampled < SAMPLE_SIZE / 8) {
        size_t slot = (buckets->deals * SAMPLE_SIZE / 8 + buckets->sampled++) % SAMPLE_SIZE;
        memcpy(buckets->sample + slot * SIEVE_SHORT_WINDOW, bytes, SIEVE_SHORT_WINDOW);
    }
}

bool buckets_want_deal(const struct buckets *buckets)
{
    return buckets->mixtures > (buckets->deals + 1) * buckets->entries.count * MIXTURES_PER_ENTRY;
}

static void allow_byte(struct sieve_tables *tables, size_t position, int byte, uint8_t bucket)
{
    tables->bytes[position][byte] |= 1U << bucket;
    tables->low_six_bits[position][byte & 63] |= 1U << bucket;
    tables->low_nibbles[position][byte & 15] |= 1U << bucket;
    tables->high_nibbles[position][byte >> 4] |= 1U << bucket;
}

static void write_tables(const struct buckets *buckets, struct sieve_tables *tables)
{
    memset(tables->bytes, 0, sizeof tables->bytes);
    memset(tables->low_six_bits, 0, sizeof tables->low_six_bits);
    memset(tables->low_nibbles, 0, sizeof tables->low_nibbles);
    memset(tables->high_nibbles, 0, sizeof tables->high_nibbles);
    vec_each(entry, &buckets->entries) {
        for (size_t i = 0; i < SIEVE_SHORT_WINDOW; i++) {
            unsigned char byte = entry->window[i];
            allow_byte(tables, i, entry->any_case ? tolower(byte) : byte, entry->bucket);
            if (entry->any_case)
                allow_byte(tables, i, toupper(byte), entry->bucket);
        }
    }
}

/* Writes the tables, and counts the mixtures of the sample that get through them. */
static int try_deal(const struct buckets *buckets, const struct sieve *sieve,
                    struct sieve_tables *tables)
{
    write_tables(buckets, tables);
    struct sieve_candidate found[BUCKETS_SAMPLE_CHUNKS];
    int through = 0;
    for (size_t i = sieve->sift(tables, buckets->sample, BUCKETS_SAMPLE_CHUNKS, found); i--;)
        through += __builtin_popcountll(found[i].short_windows & WINDOW_STARTS);
    return through;
}

/* Moves a random window to a random bucket, with those beside it that share one of its bytes. */
static void move_some(struct buckets *buckets)
{
    size_t index = sieve_random(&buckets->random) % buckets->entries.count;
    struct bucket_entry chosen = buckets->entries.items[index];
    size_t position = sieve_random(&buckets->random) % SIEVE_SHORT_WINDOW;
    uint8_t target = sieve_random(&buckets->random) % BUCKET_COUNT;
    vec_each(entry, &buckets->entries) {
        entry->before = entry->bucket;
        if (entry->bucket == chosen.bucket && entry->window[position] == chosen.window[position])
            entry->bucket = target;
    }
}

void buckets_deal(struct buckets *buckets, const struct sieve *sieve, struct sieve_tables *tables)
{
    int best = try_deal(buckets, sieve, tables);
    for (int i = 0; i < MOVES_TRIED && best && buckets->entries.count <= ENTRIES_MAX; i++) {
        move_some(buckets);
        int through = try_deal(buckets, sieve, tables);
        vec_each(entry, &buckets->entries)
            entry->bucket = through < best ? entry->bucket : entry->before;
        best = MIN(best, through);
    }
    write_tables(buckets, tables);
    buckets->deals += buckets->mixtures > 0;
    buckets->mixtures = buckets->sampled = 0;
}
