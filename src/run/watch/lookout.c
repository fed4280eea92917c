#include "run/watch/lookout.h"

#include <unistd.h>

#include "base/file.h"
#include "base/units.h"
#include "probe/child.h"

bool lookout_is_idle(struct lookout *lookout, struct job_tree *tree)
{
    struct process child;
    if (!lookout->pid)
        return true;
    if (lookout->fd >= 0 || (process_read(lookout->pid, &child) && child.parent == getpid()))
        return false;
    /* One of the job's processes may get its number. */
    for (size_t i = tree->strangers.count; i-- > 0;) {
        if (tree->strangers.items[i] == lookout->pid)
            tree->strangers.items[i] = tree->strangers.items[--tree->strangers.count];
    }
    lookout->pid = 0;
    return true;
}

void lookout_start(struct lookout *lookout, struct job_tree *tree,
                   void (*look)(const void *context, json_t *found), const void *context)
{
    lookout->began = clock_steady();
    pid_t pid = child_fork(&lookout->fd);
    if (pid == 0) {
        json_t *found = json_array();
        look(context, found);
        json_auto_t *answer =
            json_pack("{so sf}", "found", found, "took", clock_steady() - lookout->began);
        json_dumpfd(answer, lookout->fd, JSON_COMPACT);
        _exit(0);
    }
    lookout->pid = MAX(pid, 0);
    if (pid > 0)
        vec_push(&tree->strangers, pid);
}

bool lookout_read_pipe(int fd, struct buf *text)
{
    enum { BLOCK = 65536 };
    ssize_t got;
    do {
        got = read(fd, buf_reserve(text, BLOCK), BLOCK);
        buf_set_length(text, text->length + (size_t)MAX(got, 0));
    } while (got > 0);
    return got == 0;
}

json_t *lookout_collect(struct lookout *lookout)
{
    struct buf *text = &lookout->answer;
    if (!lookout->pid || lookout->fd < 0 || !lookout_read_pipe(lookout->fd, text))
        return NULL;
    file_close(&lookout->fd);
    json_auto_t *answer = json_loads(buf_text(text), 0, NULL);
    buf_free(text);
    lookout->took = json_get_number(answer, "took");
    return json_incref(json_object_get(answer, "found"));
}

void lookout_free(struct lookout *lookout, struct job_tree *tree)
{
    if (lookout->pid && lookout->fd >= 0)
        child_abandon(lookout->pid, &lookout->fd);
    lookout_is_idle(lookout, tree);
    buf_free(&lookout->answer);
}
