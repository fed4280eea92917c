/*
 * Whether a checkpoint was written to its end, and its weights are numbers. Nothing is loaded,
 * unpickled or written, and only a sample of the tensors is read, so bytes that changed in place
 * go unseen.
 */
#pragma once

#include <stdint.h>

#include "base/mem.h"

enum checkpoint_state {
    CHECKPOINT_WHOLE,
    CHECKPOINT_TORN,
    CHECKPOINT_UNCHECKED, /* of a kind that shows no end, or it could not be read */
    CHECKPOINT_NAN,       /* not torn, but its weights are NaN */
};

struct checkpoint {
    enum checkpoint_state state;
    /* Unless whole: "optimizer.pt: the archive has no end". It may hold any bytes. */
    char reason[256];
    /* Where its weights were written again after a finished save: when that was, in seconds. */
    int64_t last_finished;
};

/*
 * Knows torch.save files (zip and legacy), safetensors and pickles; and the folders of Trainer,
 * Accelerate, save_pretrained, distributed checkpoints, DeepSpeed, Megatron and Orbax. Any other
 * folder is judged by its files.
 */
struct checkpoint checkpoint_check(const char *path);
