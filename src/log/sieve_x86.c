#include "log/sieve.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <stdbool.h>

#define AVX2 __attribute__((target("avx2,popcnt")))
#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi,popcnt")))

enum { WINDOWS_MAX = SIEVE_CHUNKS_MAX * SIEVE_CHUNK / SIEVE_STRIDE };

AVX2 static inline __m256i load(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

AVX2 static inline __m256i hash_avx2(const struct sieve_tables *tables, const char *at)
{
    __m256i fold = _mm256_set1_epi32((int)SIEVE_FOLD);
    __m256i low = _mm256_or_si256(load(at), fold);
    __m256i high = _mm256_or_si256(load(at + 4), fold);
    return _mm256_add_epi32(_mm256_mullo_epi32(low, _mm256_set1_epi32((int)tables->mix_low)),
                            _mm256_mullo_epi32(high, _mm256_set1_epi32((int)tables->mix_high)));
}

/* Shifts the bit of each word that a field of its hash picks to the top. */
AVX2 static inline __m256i pick_bit(__m256i words, __m256i hash, int field)
{
    return _mm256_sllv_epi32(
        words, _mm256_andnot_si256(_mm256_srli_epi32(hash, field), _mm256_set1_epi32(31)));
}

AVX2 static inline __m256i word_in_every_lane(const struct sieve_tables *tables, uint32_t index)
{
    return _mm256_set1_epi32((int)tables->words[index]);
}

/* Many processors gather slowly, and every one loads and blends quickly. */
AVX2 static inline __m256i look_up(const struct sieve_tables *tables, const uint32_t *indexes)
{
    __m256i words = word_in_every_lane(tables, indexes[0]);
    words = _mm256_blend_epi32(words, word_in_every_lane(tables, indexes[1]), 1 << 1);
    words = _mm256_blend_epi32(words, word_in_every_lane(tables, indexes[2]), 1 << 2);
    words = _mm256_blend_epi32(words, word_in_every_lane(tables, indexes[3]), 1 << 3);
    words = _mm256_blend_epi32(words, word_in_every_lane(tables, indexes[4]), 1 << 4);
    words = _mm256_blend_epi32(words, word_in_every_lane(tables, indexes[5]), 1 << 5);
    words = _mm256_blend_epi32(words, word_in_every_lane(tables, indexes[6]), 1 << 6);
    return _mm256_blend_epi32(words, word_in_every_lane(tables, indexes[7]), 1 << 7);
}

AVX2 static inline uint32_t long_avx2(const struct sieve_tables *tables, const uint32_t *hashes,
                                      const uint32_t *indexes)
{
    __m256i words = look_up(tables, indexes);
    __m256i hash = load((const char *)hashes);
    __m256i both = _mm256_and_si256(pick_bit(words, hash, SIEVE_FIRST_BIT),
                                    pick_bit(words, hash, SIEVE_SECOND_BIT));
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(both));
}

AVX2 static inline __m256i buckets_avx2(const struct sieve_tables *tables, const char *at, int byte)
{
    __m256i low =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)tables->low_nibbles[byte]));
    __m256i high =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)tables->high_nibbles[byte]));
    __m256i bytes = load(at + byte);
    __m256i nibble = _mm256_set1_epi8(15);
    return _mm256_and_si256(
        _mm256_shuffle_epi8(low, _mm256_and_si256(bytes, nibble)),
        _mm256_shuffle_epi8(high, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble)));
}

AVX2 static inline uint64_t short_avx2(const struct sieve_tables *tables, const char *at)
{
    __m256i buckets = _mm256_and_si256(
        _mm256_and_si256(buckets_avx2(tables, at, 0), buckets_avx2(tables, at, 1)),
        _mm256_and_si256(buckets_avx2(tables, at, 2), buckets_avx2(tables, at, 3)));
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(buckets, _mm256_setzero_si256()));
}

/* The hashes go through memory, from where single ones are cheaper to take than from a register. */
AVX2 static size_t sift_avx2(const struct sieve_tables *restrict tables, const char *text,
                             size_t chunks, struct sieve_candidate *restrict out)
{
    enum { HALF = SIEVE_CHUNK / 2 };
    _Alignas(HALF) uint32_t hashes[WINDOWS_MAX];
    _Alignas(HALF) uint32_t indexes[WINDOWS_MAX];
    for (size_t offset = 0; offset < chunks * SIEVE_CHUNK; offset += HALF) {
        __m256i hash = hash_avx2(tables, text + offset);
        _mm256_store_si256((__m256i *)&hashes[offset / SIEVE_STRIDE], hash);
        _mm256_store_si256((__m256i *)&indexes[offset / SIEVE_STRIDE],
                           _mm256_srli_epi32(hash, 32 - SIEVE_WORD_BITS));
    }
    struct sieve_candidate *next = out;
    for (size_t offset = 0; offset < chunks * SIEVE_CHUNK; offset += SIEVE_CHUNK) {
        size_t first = offset / SIEVE_STRIDE;
        size_t second = (offset + HALF) / SIEVE_STRIDE;
        next = sieve_keep(next, offset,
                          long_avx2(tables, hashes + first, indexes + first) |
                              long_avx2(tables, hashes + second, indexes + second) << 8,
                          short_avx2(tables, text + offset) |
                              short_avx2(tables, text + offset + HALF) << HALF);
    }
    return (size_t)(next - out);
}

AVX2 static size_t count_newlines_avx2(const char *text, size_t chunks)
{
    __m256i newline = _mm256_set1_epi8('\n');
    size_t count = 0;
    for (; chunks--; text += SIEVE_CHUNK) {
        uint64_t low = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(text), newline));
        uint64_t high = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(text + 32), newline));
        count += (size_t)__builtin_popcountll(low | high << 32);
    }
    return count;
}

AVX512 static inline __m512i hash_avx512(const struct sieve_tables *tables, const char *at)
{
    __m512i fold = _mm512_set1_epi32((int)SIEVE_FOLD);
    __m512i low = _mm512_or_si512(_mm512_loadu_si512(at), fold);
    __m512i high = _mm512_or_si512(_mm512_loadu_si512(at + 4), fold);
    return _mm512_add_epi32(_mm512_mullo_epi32(low, _mm512_set1_epi32((int)tables->mix_low)),
                            _mm512_mullo_epi32(high, _mm512_set1_epi32((int)tables->mix_high)));
}

AVX512 static inline uint32_t long_avx512(__m512i words, __m512i hash)
{
    __m512i both =
        _mm512_and_si512(_mm512_rorv_epi32(words, _mm512_srli_epi32(hash, SIEVE_FIRST_BIT)),
                         _mm512_rorv_epi32(words, _mm512_srli_epi32(hash, SIEVE_SECOND_BIT)));
    return _mm512_test_epi32_mask(both, _mm512_set1_epi32(1));
}

AVX512 static inline __m512i buckets_avx512(const struct sieve_tables *tables, const char *at,
                                            int byte)
{
    return _mm512_permutexvar_epi8(_mm512_loadu_si512(at + byte),
                                   _mm512_loadu_si512(tables->low_six_bits[byte]));
}

AVX512 static inline uint64_t short_avx512(const struct sieve_tables *tables, const char *at)
{
    return _mm512_test_epi8_mask(
        _mm512_and_si512(buckets_avx512(tables, at, 0), buckets_avx512(tables, at, 1)),
        _mm512_and_si512(buckets_avx512(tables, at, 2), buckets_avx512(tables, at, 3)));
}

AVX512 static size_t sift_avx512(const struct sieve_tables *restrict tables, const char *text,
                                 size_t chunks, struct sieve_candidate *restrict out)
{
    _Alignas(SIEVE_CHUNK) uint32_t hashes[WINDOWS_MAX];
    _Alignas(SIEVE_CHUNK) uint32_t indexes[WINDOWS_MAX];
    for (size_t offset = 0; offset < chunks * SIEVE_CHUNK; offset += SIEVE_CHUNK) {
        __m512i hash = hash_avx512(tables, text + offset);
        _mm512_store_si512(&hashes[offset / SIEVE_STRIDE], hash);
        _mm512_store_si512(&indexes[offset / SIEVE_STRIDE],
                           _mm512_srli_epi32(hash, 32 - SIEVE_WORD_BITS));
    }
    struct sieve_candidate *next = out;
    for (size_t offset = 0; offset < chunks * SIEVE_CHUNK; offset += SIEVE_CHUNK) {
        size_t first = offset / SIEVE_STRIDE;
        __m512i words = _mm512_inserti64x4(_mm512_castsi256_si512(look_up(tables, indexes + first)),
                                           look_up(tables, indexes + first + 8), 1);
        next = sieve_keep(next, offset, long_avx512(words, _mm512_load_si512(hashes + first)),
                          short_avx512(tables, text + offset));
    }
    return (size_t)(next - out);
}

AVX512 static size_t sift_by_gathers(const struct sieve_tables *restrict tables, const char *text,
                                     size_t chunks, struct sieve_candidate *restrict out)
{
    struct sieve_candidate *next = out;
    for (size_t offset = 0; offset < chunks * SIEVE_CHUNK; offset += SIEVE_CHUNK) {
        __m512i hash = hash_avx512(tables, text + offset);
        __m512i words = _mm512_i32gather_epi32(_mm512_srli_epi32(hash, 32 - SIEVE_WORD_BITS),
                                               tables->words, sizeof *tables->words);
        next =
            sieve_keep(next, offset, long_avx512(words, hash), short_avx512(tables, text + offset));
    }
    return (size_t)(next - out);
}

AVX512 static size_t count_newlines_avx512(const char *text, size_t chunks)
{
    size_t count = 0;
    for (; chunks--; text += SIEVE_CHUNK)
        count += (size_t)__builtin_popcountll(
            _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(text), _mm512_set1_epi8('\n')));
    return count;
}

const struct sieve *sieve_vector_at(size_t index)
{
    static const struct sieve sieves[] = {
        {"AVX-512", sift_avx512, count_newlines_avx512},
        {"AVX-512 with gathers", sift_by_gathers, count_newlines_avx512},
        {"AVX2", sift_avx2, count_newlines_avx2},
    };
    /* Gathers are slow on Zen and on Ice Lake. BF16 tells Intel's later processors from that. */
    bool gathers_fast = __builtin_cpu_is("intel") && __builtin_cpu_supports("avx512bf16");
    if (!__builtin_cpu_supports("avx512vbmi") || !__builtin_cpu_supports("avx512bw"))
        index += 2;
    else if (gathers_fast && index < 2)
        index = 1 - index;
    return index < 3 && __builtin_cpu_supports("avx2") ? &sieves[index] : NULL;
}

#endif
