/* Tells from a bounded sample of a checkpoint's tensors whether its weights are NaN. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/vec.h"

enum float_type { FLOAT_NONE, FLOAT_16, FLOAT_BRAIN_16, FLOAT_32, FLOAT_64 };

enum tensor_role {
    TENSOR_IGNORED, /* of an optimizer, a scaler or a metric, where NaN can be in order */
    TENSOR_UNSURE,
    TENSOR_WEIGHT,
};

struct stored_tensor {
    const char *name;
    enum tensor_role role;
    enum float_type type;
    int64_t offset, bytes;
};

struct stored_tensors {
    struct stored_tensor *items;
    size_t count, capacity;
};

/* Of one checkpoint, over all its files. Start with a zeroed one. */
struct weights {
    struct {
        int sampled, nan;
        char first_nan[128];
    } by_role[TENSOR_WEIGHT + 1];
};

enum { WEIGHTS_OF_A_FILE_MAX = 256 };

/* From its key, the key of the dictionary that holds it or "", and the name of its file. */
enum tensor_role weights_role(const char *key, const char *parent, const char *file_name);
/* Which of `count` things to take as the `turn`th, so that any first few are well spread. */
size_t weights_spread(size_t turn, size_t count);
/* Whether enough has been read. */
bool weights_are_sampled(const struct weights *weights);
/* Reads a few KiB each of up to WEIGHTS_OF_A_FILE_MAX tensors. */
void weights_sample(struct weights *weights, FILE *file, const struct stored_tensors *tensors);
/* The name of a weight that was found NaN, which may be empty; or NULL. */
const char *weights_find_nan(const struct weights *weights);
