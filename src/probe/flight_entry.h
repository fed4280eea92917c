/* One entry of a flight recorder's dump, as a "site" of diagnose/flights.h. */
#pragma once

#include "base/buf.h"
#include "probe/literal.h"

struct flight_entries {
    struct literals all;
    uint64_t *frame_hashes; /* by value: a dump shares each frame among its entries */
};

/* The backend of "nccl:all_reduce", with the rest in `operation`. */
struct span flight_entry_backend(const struct literals *all, literal entry, struct span *operation);
/* Entries of one group with the same hash have the same site. */
uint64_t flight_entry_hash(struct flight_entries *entries, literal entry);
/* Adds the site's fields that follow its group. */
void flight_entry_add_site(struct flight_entries *entries, literal entry, struct buf *out);
uint64_t flight_hash(uint64_t hash, struct span text);
/* Adds text that is safe to show, and has no tab or newline. */
void flight_add_text(struct buf *out, struct span text);
