#include "run/snapshot.h"

void snapshot_tick(struct supervisor *supervisor, double now)
{
    (void)supervisor, (void)now;
}

void snapshot_free(struct supervisor *supervisor)
{
    (void)supervisor;
}
