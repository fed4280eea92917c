/* Any bytes as the dumps of several ranks, which "\xff\xff\xff" sets apart, through to the words.
 */
#include <stdlib.h>
#include <string.h>

#include "diagnose/parting_words.h"
#include "probe/flight_dump.h"

enum { RANKS_MAX = 6 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void add_rank(struct flights *flights, int64_t rank, const char *start, size_t length)
{
    /* A copy of the exact size, so that a read past a dump's end is caught. */
    AUTO_FREE char *bytes = memcpy(mem_alloc(length), start, length);
    struct error error;
    flight_dump_detect(bytes, length);
    json_auto_t *summary = flight_dump_summarize(bytes, length, &error);
    if (!summary)
        return;
    struct flight *flight = flights_add(flights, rank, summary);
    if (!flight)
        abort();
    flight->finished = length % 4 == 0;
    flight->busy = length % 8 == 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FLIGHTS flights = {0};
    const char *at = (const char *)data, *end = at + size;
    for (int64_t rank = 0; rank < RANKS_MAX && at < end; rank++) {
        const char *mark = memmem(at, (size_t)(end - at), "\xff\xff\xff", 3);
        if (mark != at)
            add_rank(&flights, rank, at, (size_t)((mark ? mark : end) - at));
        at = mark ? mark + 3 : end;
    }
    for (int refused = 0; refused < 2; refused++) {
        AUTO_PARTING parting = parting_find(&flights, refused);
        if (parting.kind)
            free(parting_word(&flights, &parting));
    }
    return 0;
}
