#include "probe/open_watch.h"

#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "probe/checkpoint_list.h"

/* The user's other programs, such as an editor, draw on the same allowance of watches. */
enum { FILES_MAX = 1024, DEPTH_MAX = 6 };
enum { EVENTS = IN_OPEN | IN_ACCESS | IN_MODIFY | IN_CLOSE };

/* Some file systems accept a watch and then report nothing. The test must not open the checkpoint
 * itself, since an outer run on this machine would take that for the job. */
static bool reports_opens(int fd, const char *path)
{
    AUTO_FREE char *folder = realpath(path, NULL);
    if (!folder)
        return false;
    strrchr(folder, '/')[1] = '\0';
    int id = inotify_add_watch(fd, folder, IN_OPEN | IN_ONESHOT);
    AUTO_CLOSE int opened = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    char events[4096];
    return id >= 0 && read(fd, events, sizeof events) > 0;
}

static void watch_files(struct open_watch *watch, const char *path, int depth, bool with_notes)
{
    AUTO_STRINGS entries = {0};
    bool folder = file_is_folder(path);
    if (watch->files.count == FILES_MAX || depth > DEPTH_MAX ||
        (folder && !file_list(path, &entries))) {
        watch->answer = OPEN_WATCH_UNKNOWN;
        return;
    }
    vec_each(entry, &entries)
        watch_files(watch, *entry, depth + 1, with_notes);
    if (folder || (!with_notes && checkpoint_list_is_note(path)))
        return;
    int id = inotify_add_watch(watch->fd, path, EVENTS);
    if (id >= 0)
        vec_push(&watch->files, (struct watched_file){.id = id});
    else
        watch->answer = OPEN_WATCH_UNKNOWN;
}

struct open_watch open_watch_start(const char *path)
{
    struct open_watch watch = {.fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    watch.active = watch.fd >= 0;
    if (watch.active && reports_opens(watch.fd, path)) {
        watch.answer = OPEN_WATCH_NOT_OPENED;
        watch_files(&watch, path, 0, false);
        if (!watch.files.count)
            watch_files(&watch, path, 0, true);
    }
    if (!watch.files.count)
        watch.answer = OPEN_WATCH_UNKNOWN;
    return watch;
}

/* A job that starts from zero may write over the file, and then read what it wrote. */
static void take_event(struct open_watch *watch, const struct inotify_event *event)
{
    if (event->mask & IN_Q_OVERFLOW && watch->answer != OPEN_WATCH_OPENED)
        watch->answer = OPEN_WATCH_UNKNOWN;
    vec_each(file, &watch->files) {
        if (file->id != event->wd)
            continue;
        file->overwritten |= (event->mask & IN_MODIFY) != 0;
        if (event->mask & (IN_OPEN | IN_CLOSE))
            file->open = event->mask & IN_OPEN;
        if (event->mask & (IN_ACCESS | IN_CLOSE_NOWRITE) && !file->overwritten)
            watch->answer = OPEN_WATCH_OPENED;
    }
}

enum open_watch_answer open_watch_look(struct open_watch *watch)
{
    char events[4096];
    ssize_t got;
    while (watch->active && watch->answer != OPEN_WATCH_OPENED &&
           (got = read(watch->fd, events, sizeof events)) > 0) {
        struct inotify_event event;
        for (size_t at = 0; at + sizeof event <= (size_t)got; at += sizeof event + event.len) {
            memcpy(&event, events + at, sizeof event);
            take_event(watch, &event);
        }
    }
    /* A mapped file is neither read nor closed, as far as the kernel tells. */
    vec_each(file, &watch->files) {
        if (file->open && file->was_open && !file->overwritten)
            watch->answer = OPEN_WATCH_OPENED;
        file->was_open = file->open;
    }
    if (watch->answer == OPEN_WATCH_OPENED)
        open_watch_stop(watch);
    return watch->answer;
}

void open_watch_stop(struct open_watch *watch)
{
    if (watch->active)
        file_close(&watch->fd);
    watch->active = false;
    vec_free(&watch->files);
}
