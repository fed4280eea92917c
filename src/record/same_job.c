#include "record/same_job.h"

#include <string.h>

#include "base/arguments.h"
#include "base/text.h"
#include "record/record.h"
#include "record/setup.h"
#include "record/store.h"
#include "rules/rules.h"

static const char *find_script(const struct strings *words)
{
    const char *python = words->items[arguments_of_script(words) - 1];
    if (text_ends(python, ".py"))
        return python;
    vec_each(word, words) {
        if (text_equal(*word, "-m") && word[1])
            return word[1];
        if (text_ends(*word, ".sh") || text_ends(*word, ".ipynb"))
            return *word;
    }
    return NULL;
}

/* Such as "llamafactory-cli train": the words before the first option, after any wrapper's "--". */
static char *name_program(const struct strings *command)
{
    char **first = command->items;
    vec_each(word, command) {
        if (text_equal(*word, "--") && word[1])
            first = word + 1;
    }
    AUTO_BUF name = {0};
    buf_add_text(&name, text_basename(*first));
    for (char **word = first + 1; *word && !text_starts(*word, "--"); word++) {
        if (strchr(*word, '=') && !text_equal(word[-1], "-c"))
            break;
        buf_printf(&name, " %s", *word);
    }
    return buf_steal(&name);
}

static const char *within_folder(const char *path, const char *cwd)
{
    if (cwd && text_starts(path, cwd) && path[strlen(cwd)] == '/')
        path += strlen(cwd) + 1;
    return text_starts(path, "./") ? path + 2 : path;
}

/* The script may stand inside a shell's -c string. */
static void split_command(const struct strings *command, struct strings *words)
{
    vec_each(word, command) {
        bool is_string = word > command->items && text_ends(word[-1], "c") && *word[-1] == '-';
        strings_split(words, *word, is_string ? " \n;" : "");
    }
}

char *same_job_script(const json_t *start)
{
    AUTO_STRINGS command = {0};
    json_get_texts(start, "command", &command);
    AUTO_STRINGS words = {0};
    split_command(&command, &words);
    if (!words.count)
        return NULL;
    const char *script = find_script(&words);
    return script ? text_copy(within_folder(script, json_get_text(start, "cwd")))
                  : name_program(&command);
}

bool same_job(const json_t *start, const json_t *other)
{
    if (json_get_text(start, "name") && json_get_text(other, "name"))
        return text_equal(json_get_text(start, "name"), json_get_text(other, "name"));
    if (!text_equal(json_get_text(start, "cwd"), json_get_text(other, "cwd")))
        return false;
    AUTO_FREE char *script = same_job_script(start);
    AUTO_FREE char *other_script = same_job_script(other);
    return script && text_equal(script, other_script);
}

static bool differs_in_each_allocation(const struct strings *words, const struct argument *argument)
{
    static const char *const names[] = {
        "rdzv_id",    "rdzv_endpoint", "master_addr",     "master_port",       "node_rank",
        "local_addr", "machine_rank",  "main_process_ip", "main_process_port", "hostfile",
        "nodelist",   "jobid",         "dist_url",
    };
    for (size_t i = 0; i < countof(names); i++) {
        if (arguments_is_named(words, argument, names[i]))
            return true;
    }
    return false;
}

/* The caller owns the array. The program is left out: `python` may be named by its path. */
static json_t *lasting_arguments(const json_t *start, const char *cwd)
{
    AUTO_STRINGS command = {0};
    AUTO_STRINGS words = {0};
    json_get_texts(start, "command", &command);
    split_command(&command, &words);
    json_t *kept = json_array();
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        struct argument argument;
        size_t end = i;
        if (text_equal(word, "run") && text_equal(text_basename(words.items[i - 1]), "rerail")) {
            while (end < words.count && !text_equal(words.items[end], "--"))
                end++;
        }
        if (end > i && end < words.count)
            i = end;
        else if (arguments_read(&words, i, &argument) &&
                 differs_in_each_allocation(&words, &argument))
            i = argument.has_value ? argument.value_word : i;
        else
            json_array_append_new(kept, json_text(within_folder(word, cwd)));
    }
    return kept;
}

bool same_job_and_arguments(const json_t *start, const json_t *other)
{
    if (!same_job(start, other) ||
        !text_equal(json_get_text(start, "name"), json_get_text(other, "name")) ||
        !text_equal(json_get_text(start, "slurm_task"), json_get_text(other, "slurm_task")))
        return false;
    const char *cwd = json_get_text(start, "cwd");
    json_auto_t *arguments = lasting_arguments(start, cwd);
    json_auto_t *other_arguments = lasting_arguments(other, cwd);
    return json_equal(arguments, other_arguments);
}

bool same_job_succeeded(const json_t *events)
{
    const json_t *result = record_last(events, "result", record_attempt(events));
    return text_equal(json_get_text(result, "outcome"), "succeeded");
}

/* Such a run ends with 0 too, and shows nothing about the job. */
static bool asked_for_help(const json_t *start)
{
    AUTO_STRINGS command = {0};
    json_get_texts(start, "command", &command);
    return strings_contain(&command, "--help") || strings_contain(&command, "-h");
}

static bool succeeded(const char *path)
{
    AUTO_RECORD record = {0};
    struct error ignored;
    return record_open(&record, path, false, &ignored) &&
           same_job_succeeded(record.nodes.items[0].events);
}

/* Few runs have a warning, so the rules are loaded only for one. */
static bool warns_of_the_model(const json_t *event)
{
    const char *what = json_get_text(event, "what");
    AUTO_RULES rules = {0};
    struct error ignored;
    if (!what || !json_is_true(json_object_get(event, "warning")) ||
        !rules_load(&rules, NULL, &ignored))
        return false;
    const struct rule *rule = rules_event(&rules, what);
    return rule && rule->cause && text_starts(rule->cause->id, "model.");
}

/* A run whose loss became NaN or diverged ends with 0 too, and is nothing to go back to. */
static bool ruined_its_model(const struct record *record)
{
    int64_t attempt = record_attempt(record->nodes.items[0].events);
    vec_each(node, &record->nodes) {
        size_t index;
        const json_t *event;
        json_array_foreach(node->events, index, event) {
            if (json_get_count(event, "attempt") == attempt && warns_of_the_model(event))
                return true;
        }
    }
    return false;
}

json_t *same_job_last_success(const char *store, const json_t *start)
{
    AUTO_STRINGS runs = {0};
    struct error ignored;
    store_list(store, &runs, &ignored);
    vec_each(run, &runs) {
        json_auto_t *other = record_read_start(*run);
        AUTO_RECORD record = {0};
        if (!same_job(start, other) || asked_for_help(other) || !succeeded(*run) ||
            !record_open(&record, *run, true, &ignored) || ruined_its_model(&record))
            continue;
        json_t *setup = setup_read(&record, NULL, NULL);
        json_put_text(setup, "run", text_basename(*run));
        return setup;
    }
    return NULL;
}
