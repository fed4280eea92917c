#include "unit.h"

#include <string.h>

#include "base/text.h"
#include "base/vec.h"
#include "log/prefilter.h"
#include "log/scanner.h"

enum { LITERALS = 40, LITERAL_MAX = 30 };

/* Few letters, so that near misses are common; with bytes whose top bit is set. */
static void fill(uint64_t *seed, char *out, size_t length, uint32_t letters)
{
    for (size_t i = 0; i < length; i++)
        out[i] = "a\xe5 Er:\x81\nAe\xc5\x1aR"[random_below(seed, letters)];
}

struct literals {
    char text[LITERALS][LITERAL_MAX + 1];
    const char *items[LITERALS];
    bool any_case[LITERALS];
};

static void make_literals(uint64_t *seed, struct literals *literals, uint32_t letters)
{
    *literals = (struct literals){0};
    for (size_t i = 0; i < LITERALS; i++) {
        size_t length = PREFILTER_SHORTEST + random_below(seed, LITERAL_MAX - PREFILTER_SHORTEST);
        fill(seed, literals->text[i], length, letters);
        literals->items[i] = literals->text[i];
        literals->any_case[i] = letters % 2 && random_below(seed, 3) == 0;
    }
}

static struct prefilter *make_prefilter(const struct literals *literals, const struct sieve *sieve)
{
    struct prefilter *prefilter = prefilter_new(literals->items, LITERALS, sieve);
    for (size_t i = 0; i < LITERALS; i++) {
        if (literals->any_case[i])
            prefilter_ignore_case(prefilter, i);
    }
    return prefilter;
}

/* Of its exact size, with whole, spoiled and recased literals in it, some cut off by its end. */
static char *make_text(uint64_t *seed, const struct literals *literals, size_t length,
                       uint32_t letters)
{
    char *text = mem_resize(NULL, length, 1);
    fill(seed, text, length, letters);
    for (size_t planted = 0; planted <= length / 40; planted++) {
        const char *literal = literals->items[random_below(seed, LITERALS)];
        size_t at = random_below(seed, length);
        size_t size = MIN(strlen(literal), length - at);
        for (size_t i = 0; i < size; i++)
            text[at + i] = literal[i];
        if (size && random_below(seed, 2))
            text[at + random_below(seed, size)] = '#';
        /* The bit that tells a letter's cases apart, flipped in any byte. */
        for (size_t flips = random_below(seed, 3); size && flips; flips--)
            text[at + random_below(seed, size)] ^= 0x20;
    }
    return text;
}

struct visits {
    const struct literals *literals;
    const char *text;
    unsigned char *counts; /* for each position and literal */
    const char *latest_start;
};

static bool count_visit(void *context, size_t literal, const char *start)
{
    struct visits *visits = context;
    visits->counts[(size_t)(start - visits->text) * LITERALS + literal]++;
    assert_true(start + strlen(visits->literals->items[literal]) > visits->latest_start);
    visits->latest_start = MAX(visits->latest_start, start);
    return false;
}

static void assert_finds_all(struct prefilter *prefilter, const struct literals *literals,
                             const char *text, size_t length)
{
    AUTO_FREE unsigned char *expected = mem_alloc(length * LITERALS);
    bool any = false;
    for (size_t i = 0; i < LITERALS; i++) {
        const char *literal = literals->items[i];
        size_t size = strlen(literal);
        for (size_t at = 0; at + size <= length; at++) {
            if ((literals->any_case[i] ? strncasecmp : strncmp)(text + at, literal, size) == 0)
                any = (expected[at * LITERALS + i] = 1);
        }
    }
    AUTO_FREE unsigned char *counts = mem_alloc(length * LITERALS);
    prefilter_scan(prefilter, text, length, count_visit,
                   &(struct visits){literals, text, counts, text});
    assert_int_equal(memcmp(counts, expected, length * LITERALS), 0);
    assert_int_equal(prefilter_find(prefilter, text, length) != NULL, any);
}

/* The texts are enough to make each prefilter move its windows and deal its buckets again. */
TEST(every_sieve_finds_what_a_naive_search_finds)
{
    for (size_t i = 0; sieve_at(i); i++) {
        print_message("%s\n", sieve_at(i)->name);
        for (uint64_t round = 0; round < 12; round++) {
            uint64_t seed = round;
            uint32_t letters = 2 + round;
            struct literals literals;
            make_literals(&seed, &literals, letters);
            struct prefilter *prefilter = make_prefilter(&literals, sieve_at(i));
            for (size_t trial = 1; trial < 140; trial++) {
                size_t length = trial % 8 ? trial : 1 + random_below(&seed, 6000);
                AUTO_FREE char *text = make_text(&seed, &literals, length, letters);
                assert_finds_all(prefilter, &literals, text, length);
            }
            prefilter_free(prefilter);
        }
    }
}

TEST(arm_has_its_vector_sieve)
{
#ifndef __aarch64__
    skip();
#endif
    assert_string_equal(sieve_at(0)->name, "NEON");
    assert_string_equal(sieve_at(1)->name, "portable");
}

TEST(a_literal_is_still_found_after_many_near_misses)
{
    const char *literals[] = {"loss nan", "NCCL WARN Cuda failure"};
    struct prefilter *prefilter = prefilter_new(literals, countof(literals), sieve_at(0));
    const char *near = "loss 0.5, of nan steps 0; NCCL WARN Net; a Cuda failure, loss nab ......";
    const char *hits[] = {"..................................... loss nan",
                          "NCCL WARN Cuda failure ........................"};
    for (size_t i = 0; i < 10000; i++) {
        assert_null(prefilter_find(prefilter, near, strlen(near)));
        const char *hit = hits[i % 2];
        assert_ptr_equal(prefilter_find(prefilter, hit, strlen(hit)), strstr(hit, literals[i % 2]));
    }
    prefilter_free(prefilter);
}

TEST(newlines_are_counted_at_any_length)
{
    enum { LENGTH = 5000 };
    char text[LENGTH];
    memset(text, '\n', LENGTH);
    assert_int_equal(scanner_count_newlines(text, LENGTH), LENGTH);
    uint64_t seed = 1;
    fill(&seed, text, LENGTH, 8);
    int64_t expected = 0;
    for (size_t length = 0; length < LENGTH; expected += text[length++] == '\n')
        assert_int_equal(scanner_count_newlines(text, length), expected);
    size_t chunks = LENGTH / SIEVE_CHUNK;
    for (size_t i = 0; sieve_at(i); i++)
        assert_int_equal(sieve_at(i)->count_newlines(text, chunks),
                         scanner_count_newlines(text, chunks * SIEVE_CHUNK));
}

static void list_line(void *list, const struct raw_line *line)
{
    buf_printf(list, "%lld@%lld:%.*s|", (long long)line->number, (long long)line->offset,
               (int)line->length, line->text);
}

TEST(only_hits_and_watched_lines_are_delivered)
{
    const char *log = "watched\nskipped\nbar\ran Error\r\n\nskipped\nlast Error";
    struct prefilter *prefilter = prefilter_new((const char *[]){"Error"}, 1, sieve_at(0));
    for (size_t block = 1; block <= strlen(log); block++) {
        AUTO_BUF list = {0};
        struct scanner scanner = {.prefilter = prefilter, .deliver = list_line, .context = &list};
        scanner_watch(&scanner, 1);
        for (size_t at = 0; at < strlen(log); at += block)
            scanner_feed(&scanner, log + at, MIN(block, strlen(log) - at));
        scanner_finish(&scanner);
        assert_string_equal(list.data, "1@0:watched|3@20:an Error|6@39:last Error|");
    }
    prefilter_free(prefilter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sieve_finds_what_a_naive_search_finds),
        cmocka_unit_test(arm_has_its_vector_sieve),
        cmocka_unit_test(a_literal_is_still_found_after_many_near_misses),
        cmocka_unit_test(newlines_are_counted_at_any_length),
        cmocka_unit_test(only_hits_and_watched_lines_are_delivered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
