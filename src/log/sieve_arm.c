#include "log/sieve.h"

#ifdef __aarch64__

#include <arm_neon.h>

enum { LANES = 16 };

static inline uint8x16_t load(const char *at)
{
    return vld1q_u8((const uint8_t *)at);
}

static inline uint32x4_t load_folded(const char *at)
{
    return vorrq_u32(vreinterpretq_u32_u8(load(at)), vdupq_n_u32(SIEVE_FOLD));
}

static inline uint32x4_t bit_of(uint32x4_t field)
{
    return vshlq_u32(vdupq_n_u32(1), vreinterpretq_s32_u32(vandq_u32(field, vdupq_n_u32(31))));
}

/* A bit for each of the four windows in 16 bytes that passes the Bloom filter. */
static inline uint32_t test_long(const struct sieve_tables *tables, const char *at)
{
    uint32x4_t hash = vmlaq_n_u32(vmulq_n_u32(load_folded(at), tables->mix_low),
                                  load_folded(at + 4), tables->mix_high);
    uint32x4_t index = vshrq_n_u32(hash, 32 - SIEVE_WORD_BITS);
    uint32x4_t words = {tables->words[index[0]], tables->words[index[1]], tables->words[index[2]],
                        tables->words[index[3]]};
    uint32x4_t bits = vorrq_u32(bit_of(vshrq_n_u32(hash, SIEVE_FIRST_BIT)),
                                bit_of(vshrq_n_u32(hash, SIEVE_SECOND_BIT)));
    return vaddvq_u32(vandq_u32(vceqzq_u32(vbicq_u32(bits, words)), (uint32x4_t){1, 2, 4, 8}));
}

static inline uint8x16_t buckets_of(const struct sieve_tables *tables, const char *at, int byte)
{
    uint8x16_t bytes = load(at + byte);
    return vandq_u8(
        vqtbl1q_u8(vld1q_u8(tables->low_nibbles[byte]), vandq_u8(bytes, vdupq_n_u8(15))),
        vqtbl1q_u8(vld1q_u8(tables->high_nibbles[byte]), vshrq_n_u8(bytes, 4)));
}

/* Each of 16 bytes holds its own bit of a mask where a short window may start there. */
static inline uint8x16_t test_short(const struct sieve_tables *tables, const char *at)
{
    uint8x16_t found = vtstq_u8(vandq_u8(buckets_of(tables, at, 0), buckets_of(tables, at, 1)),
                                vandq_u8(buckets_of(tables, at, 2), buckets_of(tables, at, 3)));
    return vandq_u8(found, (uint8x16_t){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128});
}

static size_t sift(const struct sieve_tables *restrict tables, const char *text, size_t chunks,
                   struct sieve_candidate *restrict out)
{
    struct sieve_candidate *next = out;
    for (size_t offset = 0; offset < chunks * SIEVE_CHUNK; offset += SIEVE_CHUNK) {
        const char *at = text + offset;
        uint32_t longs = 0;
        for (size_t i = 0; i < SIEVE_CHUNK; i += LANES)
            longs |= test_long(tables, at + i) << i / SIEVE_STRIDE;
        /* Three rounds of adding neighbours put the bits of eight bytes into one. */
        uint8x16_t shorts = vpaddq_u8(
            vpaddq_u8(test_short(tables, at), test_short(tables, at + LANES)),
            vpaddq_u8(test_short(tables, at + 2 * LANES), test_short(tables, at + 3 * LANES)));
        next = sieve_keep(next, offset, longs,
                          vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(shorts, shorts)), 0));
    }
    return (size_t)(next - out);
}

static size_t count_newlines(const char *text, size_t chunks)
{
    size_t count = 0;
    for (; chunks--; text += SIEVE_CHUNK) {
        uint8x16_t sums = vdupq_n_u8(0);
        for (size_t i = 0; i < SIEVE_CHUNK; i += LANES)
            sums = vsubq_u8(sums, vceqq_u8(load(text + i), vdupq_n_u8('\n')));
        count += vaddvq_u8(sums);
    }
    return count;
}

const struct sieve *sieve_vector_at(size_t index)
{
    static const struct sieve neon = {"NEON", sift, count_newlines};
    return index ? NULL : &neon;
}

#endif
