/* Any bytes, as each kind of checkpoint file. */
#include <stdlib.h>
#include <string.h>

#include "probe/checkpoint_shards.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = size ? fmemopen((void *)data, size, "r") : NULL;
    if (!file)
        return 0;
    static const char *const names[] = {"last.ckpt", "model.safetensors", "trainer_state.json"};
    for (size_t i = 0; i < countof(names); i++) {
        struct weights weights = {0};
        struct checkpoint result = checkpoint_file_check(file, (int64_t)size, names[i], &weights);
        if ((result.state == CHECKPOINT_WHOLE) != (strlen(result.reason) == 0))
            abort();
        fseek(file, 0, SEEK_SET);
    }
    struct shards shards = {0};
    shards_read(file, (int64_t)size, &shards);
    shards_free(&shards);
    fclose(file);
    return 0;
}
