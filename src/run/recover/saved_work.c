#include "run/recover/saved_work.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "probe/checkpoint.h"
#include "probe/checkpoint_guess.h"
#include "probe/checkpoint_list.h"

enum { REMARKS_MAX = 5 };
#define SECOND INT64_C(1000000000)

/* Trails. Their "places" give each pattern its "kind", and a single path also its "step". */

static char *escape_pattern(const char *path)
{
    struct buf pattern = {0};
    for (; *path; path++) {
        if (strchr("\\*?[]{}~", *path))
            buf_add_char(&pattern, '\\');
        buf_add_char(&pattern, *path);
    }
    return buf_steal(&pattern);
}

static json_t *add_place(json_t *trail, const char *pattern, enum saved_kind kind)
{
    /* A run with the same --name may have been started in another folder. */
    AUTO_FREE char *cwd = getcwd(NULL, 0);
    json_auto_t *here = json_text(cwd);
    const char *folder = json_get_text(trail, "cwd");
    bool elsewhere =
        folder && !strchr("/~", *pattern) && !json_equal(here, json_object_get(trail, "cwd"));
    AUTO_FREE char *prefix = elsewhere ? escape_pattern(folder) : NULL;
    AUTO_FREE char *whole = prefix ? text_format("%s/%s", prefix, pattern) : text_copy(pattern);
    json_t *places = json_object_get(trail, "places");
    if (json_get_count(json_object_get(places, whole), "kind") < (int64_t)kind)
        json_object_set_new_nocheck(places, whole, json_pack("{si}", "kind", kind));
    return json_object_get(places, whole);
}

json_t *saved_work_trail(const json_t *events, const char *checkpoints)
{
    const json_t *start = record_last(events, "start", 0);
    json_t *trail = json_pack("{sO* sf sO* s{} s{}}", "cwd", json_object_get(start, "cwd"), "since",
                              json_get_number(json_array_get(events, 0), "time"), "foreign",
                              json_object_get(start, "foreign_checkpoints"), "places", "refused");
    if (checkpoints)
        add_place(trail, checkpoints, SAVED_MATCH);
    return trail;
}

void saved_work_close_trail(json_t *trail, const char *id, double until)
{
    json_put_text(trail, "run", id);
    json_object_set_new(trail, "until", json_real(until));
}

static void follow_event(json_t *trail, const json_t *event)
{
    const char *kind = record_event_is(event, "report") ? json_get_text(event, "kind") : NULL;
    const char *path = json_get_text(event, "path");
    const char *pattern = json_get_text(event, "pattern");
    if (text_equal(kind, "checkpoint-folder") && pattern && *pattern) {
        add_place(trail, pattern, SAVED_BY_FRAMEWORK);
    } else if (text_equal(kind, "checkpoint") && path && *path) {
        AUTO_FREE char *literal = escape_pattern(path);
        json_put_count(add_place(trail, literal, SAVED_BY_FRAMEWORK), "step",
                       json_get_count(event, "step"));
    } else if (record_event_is(event, "rescue-folder") && path) {
        AUTO_FREE char *folder = escape_pattern(path);
        AUTO_FREE char *rescues = text_format("%s/step-[0-9]*", folder);
        add_place(trail, rescues, SAVED_RESCUE);
    }
}

void saved_work_follow(json_t *trail, const struct record *record)
{
    vec_each(node, &record->nodes) {
        size_t index;
        const json_t *event;
        json_array_foreach(node->events, index, event)
            follow_event(trail, event);
    }
}

void saved_work_refuse(json_t *trail, const char *path)
{
    json_object_set_new_nocheck(json_object_get(trail, "refused"), path, json_true());
}

void saved_work_accept(json_t *trail, const char *path)
{
    json_object_del(json_object_get(trail, "refused"), path);
}

/* Candidates. */

struct candidate {
    struct saved_work work;
    char *real_path;
    int64_t run_began;
};

struct listing {
    const char *pattern;
    struct checkpoint_list files;
};

struct search {
    VEC(struct listing) listings; /* since many runs have the same patterns */
    VEC(struct candidate) candidates;
};

static void search_free(struct search *search)
{
    vec_each(listing, &search->listings)
        checkpoint_list_free(&listing->files);
    vec_each(candidate, &search->candidates) {
        free(candidate->work.path);
        free(candidate->real_path);
    }
    vec_free(&search->listings);
    vec_free(&search->candidates);
}

static struct checkpoint_list list_once(struct search *search, const char *pattern)
{
    vec_each(listing, &search->listings) {
        if (text_equal(listing->pattern, pattern))
            return listing->files;
    }
    vec_push(&search->listings, (struct listing){pattern, checkpoint_list(pattern)});
    return search->listings.items[search->listings.count - 1].files;
}

static int64_t time_of(const json_t *trail, const char *key)
{
    return (int64_t)(MIN(MAX(json_get_number(trail, key), 0), 9e9) * (double)SECOND);
}

/*
 * A file server's clock may differ from ours. So the run's start decides only where nothing better
 * does: a look at the same pattern before the run began, or the hook's word that it was written.
 */
static bool was_written_by(const json_t *trail, const json_t *place,
                           const struct checkpoint_entry *file)
{
    int64_t kind = json_get_count(place, "kind");
    bool earlier_run = json_object_get(trail, "until");
    if (kind == SAVED_RESCUE)
        return true;
    if ((earlier_run && file->written > time_of(trail, "until")) ||
        checkpoint_list_had(json_object_get(trail, "foreign"), file->written))
        return false;
    if (file->written >= time_of(trail, "since") || json_object_get(place, "step"))
        return true;
    bool moved_here = file->changed - file->written > 2 * SECOND;
    return kind == SAVED_MATCH && !earlier_run && !moved_here;
}

static void add_candidate(struct search *search, const json_t *trail, const json_t *place,
                          const struct checkpoint_entry *file)
{
    struct saved_work work = {.run = json_get_text(trail, "run"),
                              .kind = (enum saved_kind)json_get_count(place, "kind"),
                              .written = file->written,
                              .step = json_get_count(place, "step")};
    if (work.kind == SAVED_RESCUE) {
        work.step = strtoll(text_basename(file->path) + strlen("step-"), NULL, 10);
        work.kind = text_ends(file->path, ".pt") ? SAVED_PLAIN_RESCUE : SAVED_RESCUE;
    }
    AUTO_FREE char *real_path = realpath(file->path, NULL);
    if (!real_path)
        return;
    vec_each(known, &search->candidates) {
        if (known->work.written != work.written || !text_equal(known->real_path, real_path))
            continue;
        work.step = known->work.step = MAX(known->work.step, work.step);
        if (work.kind > known->work.kind) {
            free(known->work.path);
            work.path = text_copy(file->path);
            known->work = work;
        }
        return;
    }
    work.path = text_copy(file->path);
    vec_push(&search->candidates,
             (struct candidate){work, steal(real_path), time_of(trail, "since")});
}

static int compare_newest_first(const void *first, const void *second)
{
    const struct saved_work *a = &((const struct candidate *)first)->work;
    const struct saved_work *b = &((const struct candidate *)second)->work;
    /* Some file systems keep only whole seconds, and then the higher number is the later. */
    if (a->written != b->written)
        return a->written < b->written ? 1 : -1;
    if (a->step >= 0 && b->step >= 0 && a->step != b->step)
        return a->step < b->step ? 1 : -1;
    return strverscmp(b->path, a->path);
}

static void find_candidates(struct search *search, const json_t *trails)
{
    size_t index;
    const json_t *trail;
    json_array_foreach(trails, index, trail) {
        const char *pattern;
        json_t *place;
        json_object_foreach(json_object_get(trail, "places"), pattern, place) {
            struct checkpoint_list files = list_once(search, pattern);
            vec_each(file, &files) {
                if (was_written_by(trail, place, file))
                    add_candidate(search, trail, place, file);
            }
        }
    }
    if (search->candidates.count)
        qsort(search->candidates.items, search->candidates.count, sizeof(struct candidate),
              compare_newest_first);
}

/* Choosing. */

static const char *noun_of(const struct saved_work *work)
{
    return work->kind >= SAVED_RESCUE ? "rescue" : "checkpoint";
}

static bool lacks_trainer_state(const char *path)
{
    AUTO_FREE char *state = text_format("%s/trainer_state.json", path);
    return text_starts(text_basename(path), "checkpoint-") && file_is_folder(path) &&
           access(state, F_OK) != 0;
}

/* Settles what the files alone leave open. */
static struct checkpoint check(const struct candidate *candidate)
{
    const struct saved_work *work = &candidate->work;
    struct checkpoint result = checkpoint_check(work->path);
    if (result.state != CHECKPOINT_UNCHECKED)
        return result;
    /* The run began to write over another run's checkpoint, and did not finish. */
    bool half_old = result.last_finished && result.last_finished < candidate->run_began / SECOND;
    /* The hook gives a rescue its name only once it is complete. */
    if (work->kind >= SAVED_RESCUE)
        result.state = CHECKPOINT_WHOLE;
    else if (half_old || (work->kind == SAVED_BY_FRAMEWORK && lacks_trainer_state(work->path)))
        result.state = CHECKPOINT_TORN;
    return result;
}

static void pass_over(const struct saved_work *work, const struct checkpoint *flaw,
                      struct strings *remarks)
{
    if (remarks && remarks->count < REMARKS_MAX)
        strings_adopt(remarks, text_format("skipping the %s%s %s: %s",
                                           flaw->state == CHECKPOINT_TORN ? "incomplete " : "",
                                           noun_of(work), work->path, flaw->reason));
    else if (remarks && remarks->count == REMARKS_MAX)
        strings_add(remarks, "skipping more of them, which are not listed");
}

struct saved_work saved_work_newest(const json_t *trails, unsigned kinds, struct strings *remarks)
{
    CLEANUP(search_free) struct search search = {0};
    find_candidates(&search, trails);
    const json_t *refused = json_object_get(json_array_get(trails, 0), "refused");
    struct saved_work *whole = NULL, *unchecked = NULL;
    struct checkpoint doubt = {0};
    vec_each(candidate, &search.candidates) {
        struct saved_work *work = &candidate->work;
        if (whole || !(work->kind & kinds) || json_object_get(refused, work->path))
            continue;
        struct checkpoint checkpoint = check(candidate);
        if (checkpoint.state == CHECKPOINT_WHOLE) {
            whole = work;
        } else if (checkpoint.state != CHECKPOINT_UNCHECKED) {
            pass_over(work, &checkpoint, remarks);
        } else if (!unchecked) {
            unchecked = work;
            doubt = checkpoint;
        }
    }
    /* A loose pattern also matches logs, so one that is known to be whole comes first. */
    struct saved_work *chosen = whole ? whole : unchecked;
    if (!chosen)
        return (struct saved_work){.step = -1};
    if (unchecked && remarks && !(whole && checkpoint_list_is_note(unchecked->path)))
        strings_adopt(remarks,
                      text_format("could not check whether %s is complete, so it is %s: %s",
                                  unchecked->path, whole ? "skipped" : "used as it is",
                                  doubt.reason));
    struct saved_work result = *chosen;
    chosen->path = NULL;
    return result;
}

char *saved_work_guess(const struct strings *folders, double since)
{
    char *path = NULL;
    for (size_t i = 0; !path && i < folders->count; i++) {
        struct stat status;
        struct strings one = {(char *[]){folders->items[i], NULL}, 1, 1};
        CLEANUP(written_files_free) struct written_files files = {0};
        if (stat(folders->items[i], &status) == 0)
            files = written_find(&one, status.st_dev, since);
        path = checkpoint_guess_newest_sound(&files);
    }
    return path;
}

char *saved_work_describe(const struct saved_work *work)
{
    struct buf text = {0};
    buf_printf(&text, "the %s %s", noun_of(work), work->path);
    if (work->step >= 0 && work->kind < SAVED_RESCUE)
        buf_printf(&text, " (step %lld)", (long long)work->step);
    if (work->run && work->kind < SAVED_RESCUE)
        buf_printf(&text, " of run %s", work->run);
    return buf_steal(&text);
}

void saved_work_free(struct saved_work *work)
{
    free(steal(work->path));
}
