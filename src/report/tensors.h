/* A problem's tensors as the rows of a table, for every format. */
#pragma once

#include "diagnose/verdict.h"

struct tensor_row {
    const char *heading; /* NULL where the row is under the one before */
    const char *name, *dtype, *device;
    char shape[96];
};

/* False past the last. The row borrows from the problem. */
bool tensors_row(const struct problem *problem, size_t index, struct tensor_row *row);
/* The list of the JSON. The caller owns it. */
json_t *tensors_json(const struct problem *problem);
