/* The blocks of tensor bytes that torch.save keeps outside its pickle, as that pickle names them.
 */
#pragma once

#include "probe/pickle.h"
#include "probe/weights.h"

struct storage {
    char *id;
    int64_t bytes; /* -1 for an element type not known here */
    enum float_type type;
    char *key, *parent; /* the tensor's key, and that of the dictionary around it; may be empty */
};

struct storages {
    struct storage *items;
    size_t count, capacity;
};

/* Walks one pickle to its end, or as far as it goes. */
void storages_read(struct pickle *pickle, struct storages *storages);
/* Sorts by id, as the legacy format stores them, and keeps one of those that tensors share. */
void storages_sort(struct storages *storages);
void storages_free(struct storages *storages);
