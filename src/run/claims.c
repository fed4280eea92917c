#include "run/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"

enum { TRIALS_MAX = 4096 };

struct claim {
    const struct supervisor *supervisor;
    const char *cause;
    const json_t *sighting;
};

static char *prefix_of(const char *run, int64_t attempt)
{
    return text_format("%s/warning-%lld-", run, (long long)attempt);
}

/* One from before this supervisor began is of an earlier trial of a sweep, which is another job. */
static bool is_of_an_earlier_trial(const char *path, const struct journal *journal)
{
    json_auto_t *earlier = json_load_file(path, 0, NULL);
    double time = json_get_number(json_object_get(earlier, "sighting"), "time");
    return time > 0 && time < json_get_number(json_array_get(journal->events, 0), "time");
}

static void take(void *context, int fd)
{
    const struct claim *claim = context;
    const struct journal *journal = &claim->supervisor->journal;
    AUTO_STRINGS nodes = {0};
    record_list_nodes(journal->recorder.path, &nodes);
    AUTO_FREE char *prefix = prefix_of(journal->recorder.path, journal->attempt);
    for (int trial = 1; nodes.count && trial <= TRIALS_MAX; trial++) {
        AUTO_FREE char *path = text_format("%s%s-%d.json", prefix, claim->cause, trial);
        AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (file >= 0) {
            json_auto_t *content = json_pack("{sO sb}", "sighting", claim->sighting, "notified",
                                             claim->supervisor->notifier.command != NULL);
            json_dumpfd(content, file, JSON_COMPACT);
        }
        if (file >= 0 || errno != EEXIST)
            return;
        if (!is_of_an_earlier_trial(path, journal)) {
            dprintf(fd, "taken");
            return;
        }
    }
}

bool claims_take(struct supervisor *supervisor, const char *cause, const json_t *sighting)
{
    AUTO_BUF taken = {0};
    struct errand errand = {take, &(struct claim){supervisor, cause, sighting},
                            .seconds = SUPERVISOR_GLANCE_SECONDS};
    return !supervisor->journal.recorder.open ||
           supervisor_run_errand(supervisor, errand, &taken) != ERRAND_DONE || !taken.length;
}

void claims_read(const char *run, int64_t attempt, json_t *claims)
{
    AUTO_STRINGS paths = {0};
    file_list(run, &paths);
    AUTO_FREE char *prefix = prefix_of(run, attempt);
    vec_each(path, &paths) {
        json_auto_t *claim = text_starts(*path, prefix) ? json_load_file(*path, 0, NULL) : NULL;
        if (!json_is_object(json_object_get(claim, "sighting")))
            continue;
        json_put_text(claim, "name", text_basename(*path));
        json_array_append(claims, claim);
    }
}
