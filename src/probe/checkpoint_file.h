/* The formats of single files, for checkpoint.c. */
#pragma once

#include "probe/checkpoint.h"
#include "probe/pickle.h"
#include "probe/weights.h"

struct checkpoint checkpoint_torn(const char *format, ...) PRINTF(1);
struct checkpoint checkpoint_unchecked(const char *format, ...) PRINTF(1);
/* Keeps the first of the worst. */
void checkpoint_merge(struct checkpoint *result, struct checkpoint other);

/* Whether a file of this name is meant to hold tensors or training state. */
bool checkpoint_file_named(const char *name);
/*
 * The first bytes choose the format; the name decides only where they cannot. The tensors of a
 * whole file are sampled into `weights`.
 */
struct checkpoint checkpoint_file_check(FILE *file, int64_t size, const char *name,
                                        struct weights *weights);
/* Samples a torch.save archive that holds one tensor, whose key is known from elsewhere. */
void checkpoint_file_sample_archive(FILE *file, int64_t size, const char *key,
                                    struct weights *weights);
/* Readies `pickle` to walk that of a torch.save archive. False where there is none. */
bool checkpoint_file_find_pickle(FILE *file, int64_t size, struct pickle *pickle);
/* Torn, unless the pickle has been walked to a proper end. */
struct checkpoint checkpoint_file_pickle_end(const struct pickle *pickle);
