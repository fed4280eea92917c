/*
 * Reads the logs of one job on several cores, with the result of reading them one after another.
 *
 * What one log shows of the job can change how the next is read. That is rare after the first, so
 * each is read ahead as if it had not happened, and read again where it did.
 */
#pragma once

#include "findings/evidence.h"

struct log_file {
    const char *path;
    struct origin origin;
    char *trouble; /* once read: why it could not be, or NULL. The caller frees it. */
};

/* `on_bytes` is called from every worker. Leaves no log open. */
void many_logs_read(struct evidence *evidence, struct log_file *logs, size_t count, size_t workers);
