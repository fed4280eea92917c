#include "probe/weights.h"

#include <string.h>

#include "base/text.h"
#include "probe/pickle.h"

/* At most 24 MiB are read of one checkpoint. */
enum { WINDOW_BYTES = 2048, WINDOWS = 3, TENSORS_MAX = 4096 };

static const struct layout {
    size_t bytes;
    int fraction_bits;
    uint64_t exponent_max; /* of infinities and NaN */
    uint64_t huge;         /* no trained weight has this exponent, and random bits often do */
} layouts[] = {
    [FLOAT_16] = {2, 10, 31, 28},
    [FLOAT_BRAIN_16] = {2, 7, 255, 192},
    [FLOAT_32] = {4, 23, 255, 192},
    [FLOAT_64] = {8, 52, 2047, 1536},
};

static bool has_any(const char *text, const char *const *words)
{
    while (*words && !strcasestr(text, *words))
        words++;
    return *words;
}

enum tensor_role weights_role(const char *key, const char *parent, const char *file_name)
{
    static const char *const of_training[] = {"optim",   "scaler",     "grad",
                                              "exp_avg", "square_avg", "acc_delta",
                                              "exp_inf", "momentum",   NULL};
    static const char *const of_results[] = {"loss", "criterion", "metric", "score", "hist", NULL};
    /* DeepSpeed's ZeRO keeps the weights themselves with the optimizer. */
    if (text_equal(key, "fp32_flat_groups") || text_equal(key, "single_partition_of_fp32_groups"))
        return TENSOR_WEIGHT;
    if (has_any(key, of_training) || has_any(parent, of_training) || has_any(key, of_results) ||
        text_starts(file_name, "optim") || text_starts(file_name, "scaler") ||
        strstr(file_name, "optim_states") || strstr(file_name, "distrib_optim"))
        return TENSOR_IGNORED;
    const char *dot = strrchr(key, '.');
    const char *last = dot ? dot + 1 : key;
    bool named = text_ends(last, "weight") || text_ends(last, "bias") ||
                 text_starts(last, "weight_") || text_starts(last, "bias_") ||
                 text_equal(last, "kernel");
    return named ? TENSOR_WEIGHT : TENSOR_UNSURE;
}

/* An even stride could meet only the frozen tensors of a model whose layers repeat. */
size_t weights_spread(size_t turn, size_t count)
{
    const uint64_t prime = 2654435761;
    return (size_t)(turn * prime % count);
}

bool weights_are_sampled(const struct weights *weights)
{
    return weights->by_role[TENSOR_WEIGHT].sampled + weights->by_role[TENSOR_UNSURE].sampled >=
           TENSORS_MAX;
}

struct tally {
    int64_t values, nan, huge;
};

static void read_window(FILE *file, int64_t offset, size_t length, const struct layout *layout,
                        struct tally *tally)
{
    unsigned char bytes[WINDOW_BYTES];
    size_t got = fseeko(file, offset, SEEK_SET) == 0 ? fread(bytes, 1, length, file) : 0;
    for (size_t at = 0; at + layout->bytes <= got; at += layout->bytes) {
        uint64_t bits = pickle_little_endian(bytes + at, layout->bytes);
        uint64_t exponent = bits >> layout->fraction_bits & layout->exponent_max;
        bool fraction = bits & ((UINT64_C(1) << layout->fraction_bits) - 1);
        tally->values++;
        tally->nan += exponent == layout->exponent_max && fraction;
        tally->huge += exponent < layout->exponent_max && exponent >= layout->huge;
    }
}

static bool holds_nan(FILE *file, const struct stored_tensor *tensor)
{
    const struct layout *layout = &layouts[tensor->type];
    struct tally tally = {0};
    int64_t length = MIN(tensor->bytes, WINDOW_BYTES);
    int windows = tensor->bytes > WINDOW_BYTES ? WINDOWS : 1;
    for (int i = 0; i < windows; i++) {
        int64_t start = (tensor->bytes - length) / (WINDOWS - 1) * i;
        read_window(file, tensor->offset + start - start % (int64_t)layout->bytes, (size_t)length,
                    layout, &tally);
    }
    /* Packed 4-bit weights and memory that was never set are random bits, and some read as NaN. */
    return tally.nan && (!tally.huge || 2 * tally.nan > tally.values);
}

static bool is_worth_reading(const struct stored_tensor *tensor)
{
    /* A single number under another name is a result, such as the best score. */
    int64_t least = tensor->role == TENSOR_WEIGHT ? 1 : 2;
    return tensor->role != TENSOR_IGNORED && tensor->type != FLOAT_NONE && tensor->offset >= 0 &&
           tensor->bytes >= least * (int64_t)layouts[tensor->type].bytes;
}

void weights_sample(struct weights *weights, FILE *file, const struct stored_tensors *tensors)
{
    int taken = 0;
    for (size_t turn = 0; turn < tensors->count; turn++) {
        const struct stored_tensor *tensor = &tensors->items[weights_spread(turn, tensors->count)];
        if (!is_worth_reading(tensor))
            continue;
        if (taken++ == WEIGHTS_OF_A_FILE_MAX || weights_are_sampled(weights))
            return;
        weights->by_role[tensor->role].sampled++;
        if (holds_nan(file, tensor) && !weights->by_role[tensor->role].nan++)
            text_store(weights->by_role[tensor->role].first_nan, sizeof weights->by_role->first_nan,
                       tensor->name, strlen(tensor->name));
    }
}

const char *weights_find_nan(const struct weights *weights)
{
    if (weights->by_role[TENSOR_WEIGHT].nan)
        return weights->by_role[TENSOR_WEIGHT].first_nan;
    /* A buffer may hold NaN on purpose. So names that say nothing count only together. */
    bool most = 2 * weights->by_role[TENSOR_UNSURE].nan > weights->by_role[TENSOR_UNSURE].sampled;
    return most && !weights->by_role[TENSOR_WEIGHT].sampled
               ? weights->by_role[TENSOR_UNSURE].first_nan
               : NULL;
}
