#include "log/sieve.h"

static size_t sift(const struct sieve_tables *tables, const char *text, size_t chunks,
                   struct sieve_candidate *out)
{
    struct sieve_candidate *next = out;
    for (size_t offset = 0; offset < chunks * SIEVE_CHUNK; offset += SIEVE_CHUNK) {
        uint32_t longs = 0;
        for (size_t i = 0; i < SIEVE_CHUNK / SIEVE_STRIDE; i++) {
            uint32_t hash = sieve_hash(tables, text + offset + i * SIEVE_STRIDE, SIEVE_LONG_WINDOW);
            longs |= (uint32_t) !(sieve_bits(hash) & ~tables->words[sieve_word(hash)]) << i;
        }
        uint64_t shorts = 0;
        for (size_t i = 0; i < SIEVE_CHUNK; i++) {
            const unsigned char *at = (const unsigned char *)text + offset + i;
            uint8_t buckets = tables->bytes[0][at[0]] & tables->bytes[1][at[1]] &
                              tables->bytes[2][at[2]] & tables->bytes[3][at[3]];
            shorts |= (uint64_t)(buckets != 0) << i;
        }
        next = sieve_keep(next, offset, longs, shorts);
    }
    return (size_t)(next - out);
}

static size_t count_newlines(const char *text, size_t chunks)
{
    size_t count = 0;
    for (size_t i = 0; i < chunks * SIEVE_CHUNK; i++)
        count += text[i] == '\n';
    return count;
}

#if !defined(__x86_64__) && !defined(__aarch64__)
const struct sieve *sieve_vector_at(size_t index)
{
    (void)index;
    return NULL;
}
#endif

const struct sieve *sieve_at(size_t index)
{
    static const struct sieve portable = {"portable", sift, count_newlines};
    const struct sieve *vector = sieve_vector_at(index);
    return vector ? vector : !index || sieve_vector_at(index - 1) ? &portable : NULL;
}
