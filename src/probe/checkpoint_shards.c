#include "probe/checkpoint_shards.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static size_t add_shard(struct shards *shards, const char *name, int64_t size)
{
    /* Backwards, since one shard's entries come together. */
    for (size_t i = shards->files.count; i--;) {
        if (text_equal(shards->files.items[i].name, name)) {
            shards->files.items[i].size = MAX(shards->files.items[i].size, size);
            return i;
        }
    }
    vec_push(&shards->files, (struct shard){text_copy(name), size});
    return shards->files.count - 1;
}

/* Each stored item has its "fqn", and then its "relative_path", "offset" and "length". */
struct checkpoint shards_read(FILE *metadata, int64_t size, struct shards *shards)
{
    AUTO_PICKLE pickle = {.file = metadata, .end = size};
    struct pickle_token key = {0}, path = {0}, tensor = {0};
    int64_t offset = 0;
    while (pickle_next(&pickle)) {
        const struct pickle_token *token = &pickle.token;
        bool number = token->kind == PICKLE_NUMBER && token->number < INT64_MAX / 2;
        const char *name = key.kind == PICKLE_TEXT ? key.text : "";
        if (token->kind == PICKLE_TEXT && text_equal(name, "fqn")) {
            tensor = *token;
        } else if (token->kind == PICKLE_TEXT && text_equal(name, "relative_path")) {
            path = *token;
        } else if (number && text_equal(name, "offset")) {
            offset = token->number;
        } else if (number && text_equal(name, "length") && path.text[0]) {
            size_t shard = add_shard(shards, path.text, offset + token->number);
            if (weights_role(tensor.text, "", "") != TENSOR_IGNORED)
                vec_push(&shards->items,
                         (struct shard_item){text_copy(tensor.text), shard, offset, token->number});
            path.text[0] = '\0';
        }
        key = *token;
    }
    return ferror(metadata) ? checkpoint_unchecked("it cannot be read")
                            : checkpoint_file_pickle_end(&pickle);
}

/* A stream that shows one item as if it were a file. */
struct window {
    int fd;
    const struct shard_item *item;
    int64_t position;
};

static ssize_t read_window(void *context, char *out, size_t length)
{
    struct window *window = context;
    size_t left = (size_t)MAX(window->item->length - window->position, 0);
    ssize_t got =
        left ? pread(window->fd, out, MIN(length, left), window->item->offset + window->position)
             : 0;
    window->position += MAX(got, 0);
    return got;
}

static int seek_window(void *context, off64_t *offset, int whence)
{
    struct window *window = context;
    int64_t base = whence == SEEK_CUR   ? window->position
                   : whence == SEEK_END ? window->item->length
                                        : 0;
    if (base + *offset < 0)
        return -1;
    *offset = window->position = base + *offset;
    return 0;
}

void shards_sample(const struct shards *shards, const char *folder, struct weights *weights)
{
    size_t count = shards->items.count;
    for (size_t turn = 0; turn < MIN(count, WEIGHTS_OF_A_FILE_MAX) && !weights_are_sampled(weights);
         turn++) {
        const struct shard_item *item = &shards->items.items[weights_spread(turn, count)];
        AUTO_FREE char *path = text_format("%s/%s", folder, shards->files.items[item->shard].name);
        AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        struct window window = {fd, item, 0};
        cookie_io_functions_t functions = {.read = read_window, .seek = seek_window};
        FILE *file = fd >= 0 ? fopencookie(&window, "r", functions) : NULL;
        if (!file)
            continue;
        checkpoint_file_sample_archive(file, item->length, item->key, weights);
        fclose(file);
    }
}

void shards_free(struct shards *shards)
{
    vec_each(shard, &shards->files)
        free(shard->name);
    vec_each(item, &shards->items)
        free(item->key);
    vec_free(&shards->files);
    vec_free(&shards->items);
}
