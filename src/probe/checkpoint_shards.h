/* What the .metadata of a distributed checkpoint says of its shards, for checkpoint.c. */
#pragma once

#include "probe/checkpoint_file.h"

struct shard {
    char *name;
    int64_t size; /* at least */
};

/* One tensor, which is stored as a torch.save archive of its own. */
struct shard_item {
    char *key;
    size_t shard;
    int64_t offset, length;
};

struct shards {
    VEC(struct shard) files;
    VEC(struct shard_item) items; /* those that may be weights */
};

struct checkpoint shards_read(FILE *metadata, int64_t size, struct shards *shards);
void shards_sample(const struct shards *shards, const char *folder, struct weights *weights);
void shards_free(struct shards *shards);
