#include "probe/written.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"

/* A data set may lie beside the checkpoints, on a file server that many people share. */
enum { ENTRIES_MAX = 8192, OLD_ENTRIES_OF_A_FOLDER = 256, DESCRIPTORS_MAX = 512 };

void written_add_open_folders(pid_t pid, struct strings *folders)
{
    AUTO_FREE char *table = text_format("/proc/%d/fd", pid);
    AUTO_STRINGS descriptors = {0};
    file_list(table, &descriptors);
    for (size_t i = 0; i < MIN(descriptors.count, DESCRIPTORS_MAX); i++) {
        const char *link = descriptors.items[i];
        struct stat status;
        /* The link's own mode tells how the file was opened. */
        if (lstat(link, &status) != 0 || !(status.st_mode & S_IWUSR))
            continue;
        AUTO_FREE char *path = file_link("%s", link);
        if (!text_starts(path, "/") || text_starts(path, "/dev/") || stat(link, &status) != 0 ||
            !S_ISREG(status.st_mode) || !status.st_nlink || status.st_size < MIB)
            continue;
        *strrchr(path, '/') = '\0';
        if (*path && !strings_contain(folders, path))
            strings_add(folders, path);
    }
}

char *written_nearest_folder(const char *path)
{
    AUTO_FREE char *rest = text_copy(path);
    while (!file_is_folder(rest)) {
        char *slash = strrchr(rest, '/');
        if (!slash || slash == rest)
            return NULL;
        *slash = '\0';
    }
    return realpath(rest, NULL);
}

struct walk {
    dev_t device;
    double since;
    struct strings folders; /* those that have been read, and those that wait */
    struct written_files files;
    size_t entries;
};

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void take_file(struct walk *walk, char **path, const struct stat *status)
{
    vec_each(file, &walk->files) {
        if (status->st_nlink > 1 && file->inode == status->st_ino)
            return;
    }
    /* Some file systems count a new file's blocks only later. */
    int64_t bytes = status->st_blocks > 8 ? MIN(status->st_blocks * 512, status->st_size)
                    : clock_wall() - seconds_of(status->st_mtim) < 60 ? status->st_size
                                                                      : status->st_blocks * 512;
    vec_push(&walk->files, (struct written_file){steal(*path), bytes, seconds_of(status->st_mtim),
                                                 status->st_ino});
}

static void read_folder(struct walk *walk, const char *name)
{
    DIR *folder = opendir(name);
    if (!folder)
        return;
    const struct dirent *entry;
    for (size_t old = 0; old < OLD_ENTRIES_OF_A_FOLDER && walk->entries < ENTRIES_MAX &&
                         (entry = readdir(folder));) {
        struct stat status;
        if (entry->d_name[0] == '.' || text_equal(entry->d_name, "site-packages") ||
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        walk->entries++;
        bool fresh = seconds_of(status.st_mtim) >= walk->since;
        old += !fresh;
        if (status.st_dev != walk->device)
            continue;
        AUTO_FREE char *path = text_format("%s/%s", name[1] ? name : "", entry->d_name);
        if (S_ISDIR(status.st_mode) && !strings_contain(&walk->folders, path))
            strings_adopt(&walk->folders, steal(path));
        else if (S_ISREG(status.st_mode) && fresh && status.st_uid == geteuid())
            take_file(walk, &path, &status);
    }
    closedir(folder);
}

static int compare_oldest_first(const void *first, const void *second)
{
    const struct written_file *a = first;
    const struct written_file *b = second;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time)
                              : strverscmp(a->path, b->path);
}

struct written_files written_find(const struct strings *folders, dev_t device, double since)
{
    struct walk walk = {.device = device, .since = since};
    strings_add_all(&walk.folders, folders->items);
    for (size_t i = 0; i < walk.folders.count && walk.entries < ENTRIES_MAX; i++)
        read_folder(&walk, walk.folders.items[i]);
    strings_free(&walk.folders);
    if (walk.files.count)
        qsort(walk.files.items, walk.files.count, sizeof *walk.files.items, compare_oldest_first);
    return walk.files;
}

void written_files_free(struct written_files *files)
{
    vec_each(file, files)
        free(file->path);
    vec_free(files);
}
