/* Where an attempt starts from: the beginning, a checkpoint or a rescue. */
#pragma once

#include "run/recover/saved_work.h"
#include "run/supervisor.h"

struct start_point {
    struct supervisor *supervisor;
    struct saved_work handed; /* to the current attempt */
};

void start_point_init(struct start_point *point, struct supervisor *supervisor);
/* Changes the supervisor's command and environment for the next attempt, and says where that
 * starts. */
void start_point_prepare(struct start_point *point, bool restarting);
/* Whether another attempt would start from saved work. */
bool start_point_can_resume(const struct start_point *point);
/* Whether the attempt that has just ended got further than the one before. */
bool start_point_made_progress(const struct start_point *point, const struct attempt *attempt);
/* Why no attempt should follow the one that has just ended, as a clause; or NULL. */
const char *start_point_objection(const struct start_point *point);
void start_point_free(struct start_point *point);
