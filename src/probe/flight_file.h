/* The files in which PyTorch dumps its flight recorder, one for each rank. */
#pragma once

#include "diagnose/flights.h"

/* By its first bytes, and by a name that ends with a rank, as "trace_3" and "rank3.json" do. */
bool flight_file_is_dump(const char *path);
/*
 * Of two dumps of one rank, the later is kept; or else the one with stacks. For each that cannot be
 * used, a message is added to `refusals`.
 */
void flight_file_read_all(struct flights *flights, const struct strings *paths,
                          struct strings *refusals);
/* Every job dumps to the same names. Forgets what an earlier one left, and returns how many. */
size_t flight_file_drop_stale(struct flights *flights);
