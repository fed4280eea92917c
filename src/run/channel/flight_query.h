/* Takes each rank's flight recorder, and puts a summary of it into the journal. */
#pragma once

#include "run/channel/workers.h"

void flight_query_note_group(struct workers *workers, struct worker *worker);
/* Never waits. The answers come through flight_query_take(). */
void flight_query_ask_all(struct workers *workers);
/* Asks the ranks that are left, before their launcher ends them. */
void flight_query_after_failure(struct workers *workers);
/* `memory` is the file that came with the message, or -1. */
void flight_query_take(struct workers *workers, struct worker *worker, const json_t *message,
                       int memory);
/* A request that is older than `seconds` is not waited for. */
bool flight_query_all_answered(const struct workers *workers, double seconds);
