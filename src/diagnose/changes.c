#include "diagnose/changes.h"

#include <string.h>

#include "base/arguments.h"
#include "base/text.h"

enum { COMMIT_DIGITS = 10 };

struct comparison {
    const struct situation *situation;
    const struct frame *frame;
    const json_t *before, *after;
    json_t *in_traceback, *others;
};

json_t *changes_package(const json_t *setup, const char *name)
{
    return json_object_get(json_object_get(setup, "packages"), name);
}

static bool has_frame_of(const char *stack, const char *folder, const char *module)
{
    AUTO_FREE char *package = text_format("%s/%s/", folder, module);
    AUTO_FREE char *file = text_format("%s/%s.py in ", folder, module);
    return stack && (strstr(stack, package) || strstr(stack, file));
}

static bool names_module(const char *message, const char *module)
{
    static const char *const leads[] = {"module '", "module named '", " from '"};
    for (size_t i = 0; message && i < countof(leads); i++) {
        AUTO_FREE char *phrase = text_format("%s%s", leads[i], module);
        const char *found = strstr(message, phrase);
        if (found && strspn(found + strlen(phrase), "'."))
            return true;
    }
    return false;
}

enum involvement changes_involvement(const struct situation *situation, const struct frame *frame,
                                     const char *package)
{
    const json_t *entry = changes_package(situation->evidence->setup, package);
    const char *folder = json_get_text(entry, "imported_from");
    AUTO_STRINGS modules = {0};
    json_get_texts(entry ? entry : changes_package(situation->evidence->last_success, package),
                   "modules", &modules);
    const char *stack = situation->stack;
    AUTO_FREE char *own = text_format("%s in %s\n", frame->file, frame->function);
    const char *inner = stack && frame->line > 0 ? strstr(stack, own) : NULL;
    enum involvement most = INVOLVED_NOT;
    vec_each(module, &modules) {
        if (folder && has_frame_of(inner ? inner : stack, folder, *module))
            return INVOLVED_RAISED;
        if ((folder || !entry) && names_module(situation->message, *module))
            most = INVOLVED_NAMED;
        else if (folder && has_frame_of(stack, folder, *module))
            most = MAX(most, INVOLVED_CALLER);
    }
    return most;
}

static void add(struct comparison *comparison, const char *kind, const char *name,
                const char *before, const char *after, bool in_traceback)
{
    if (!text_equal(before, after))
        json_array_append_new(in_traceback ? comparison->in_traceback : comparison->others,
                              json_pack("{ss so so so}", "kind", kind, "name", json_text(name),
                                        "before", json_text(before), "after", json_text(after)));
}

static struct strings keys_of_both(json_t *first, json_t *second)
{
    struct strings keys = {0};
    const char *key;
    json_t *value;
    json_object_foreach(first, key, value)
        strings_add(&keys, key);
    json_object_foreach(second, key, value) {
        if (!json_object_get(first, key))
            strings_add(&keys, key);
    }
    strings_sort(&keys);
    return keys;
}

static void compare_texts(struct comparison *comparison, const char *kind, json_t *before,
                          json_t *after)
{
    AUTO_STRINGS names = keys_of_both(before, after);
    for (size_t i = 0; before && after && i < names.count; i++)
        add(comparison, kind, names.items[i], json_get_text(before, names.items[i]),
            json_get_text(after, names.items[i]), false);
}

bool changes_environment(const struct evidence *evidence)
{
    const char *before = json_get_text(evidence->last_success, "python");
    const char *after = json_get_text(evidence->setup, "python");
    /* One folder has both python and python3. */
    return before && after && strncmp(before, after, (size_t)(text_basename(before) - before)) != 0;
}

static void compare_packages(struct comparison *comparison)
{
    json_t *before = json_object_get(comparison->before, "packages");
    json_t *after = json_object_get(comparison->after, "packages");
    if (!before || !after)
        return;
    add(comparison, "package", "python", json_get_text(comparison->before, "python_version"),
        json_get_text(comparison->after, "python_version"), false);
    if (changes_environment(comparison->situation->evidence))
        add(comparison, "package", "python's path", json_get_text(comparison->before, "python"),
            json_get_text(comparison->after, "python"), false);
    AUTO_STRINGS names = keys_of_both(before, after);
    vec_each(name, &names) {
        const json_t *old = json_object_get(before, *name);
        const json_t *new = json_object_get(after, *name);
        if (json_get_text(old, "imported_from") || json_get_text(new, "imported_from"))
            add(comparison, "package", *name, json_get_text(old, "version"),
                json_get_text(new, "version"),
                changes_involvement(comparison->situation, comparison->frame, *name));
    }
}

static json_t *code_part(const json_t *setup, const char *key)
{
    return json_object_get(json_object_get(setup, "code"), key);
}

/* A file that only one run lists was as committed in the other, if that run's git had finished. */
static bool file_differs(const json_t *before, const json_t *after, const char *name)
{
    const char *old = json_get_text(code_part(before, "files"), name);
    const char *new = json_get_text(code_part(after, "files"), name);
    if (old && new)
        return !text_equal(old, new);
    return code_part(before, "dirty") && code_part(after, "dirty") &&
           json_equal(code_part(before, "commit"), code_part(after, "commit"));
}

static bool is_file_of(const struct frame *frame, const char *name)
{
    const char *file = frame->file + (text_starts(frame->file, "./") ? 2 : 0);
    return frame->line > 0 && text_equal(text_basename(file), text_basename(name)) &&
           (text_ends(file, name) || text_ends(name, file));
}

bool changes_may_touch(const struct evidence *evidence, const struct frame *frame)
{
    const json_t *before = evidence->last_success;
    const json_t *after = evidence->setup;
    AUTO_STRINGS names = keys_of_both(code_part(before, "files"), code_part(after, "files"));
    vec_each(name, &names) {
        if (!is_file_of(frame, *name))
            continue;
        if (file_differs(before, after, *name))
            return true;
        if (json_equal(json_object_get(code_part(before, "files"), *name),
                       json_object_get(code_part(after, "files"), *name)))
            return false;
    }
    const char *root = json_string_value(code_part(after, "root"));
    return frame->line > 0 && root && (*frame->file != '/' || text_starts(frame->file, root)) &&
           code_part(before, "commit") &&
           !json_equal(code_part(before, "commit"), code_part(after, "commit"));
}

static char *name_commit(const json_t *setup, bool with_edits)
{
    const char *commit = json_string_value(code_part(setup, "commit"));
    bool dirty = with_edits && json_is_true(code_part(setup, "dirty"));
    return commit ? text_format("%.*s%s", COMMIT_DIGITS, commit, dirty ? "-dirty" : "") : NULL;
}

static void compare_code(struct comparison *comparison)
{
    json_t *old = code_part(comparison->before, "files");
    json_t *new = code_part(comparison->after, "files");
    bool edits_known =
        code_part(comparison->before, "dirty") && code_part(comparison->after, "dirty");
    AUTO_FREE char *before = name_commit(comparison->before, edits_known);
    AUTO_FREE char *after = name_commit(comparison->after, edits_known);
    if (before && after)
        add(comparison, "code", "commit", before, after, false);
    AUTO_STRINGS names = keys_of_both(old, new);
    vec_each(name, &names) {
        if (file_differs(comparison->before, comparison->after, *name))
            add(comparison, "code", *name, json_get_text(old, *name), json_get_text(new, *name),
                is_file_of(comparison->frame, *name));
    }
}

/* One that git tracks is listed already, perhaps by its path from another folder. */
static void compare_configs(struct comparison *comparison)
{
    const json_t *before = comparison->before, *after = comparison->after;
    AUTO_STRINGS files = keys_of_both(code_part(before, "files"), code_part(after, "files"));
    const char *path;
    json_t *checksum;
    json_object_foreach(code_part(after, "configs"), path, checksum) {
        const char *old = json_get_text(code_part(before, "configs"), path);
        bool listed = false;
        vec_each(file, &files)
            listed |= text_equal(text_basename(*file), text_basename(path)) &&
                      file_differs(before, after, *file);
        if (old && !listed)
            add(comparison, "code", path, old, json_string_value(checksum), false);
    }
}

static void add_word(json_t *values, const char *name, const char *word)
{
    const char *old = json_get_text(values, name);
    AUTO_FREE char *joined = text_format("%s%s%s", old ? old : "", old && *old ? " " : "", word);
    json_put_text(values, name, joined);
}

static bool differs_on_every_run(const struct strings *words, const struct argument *argument)
{
    static const char *const names[] = {"master_addr",   "master_port",     "rdzv_id",
                                        "rdzv_endpoint", "main_process_ip", "main_process_port"};
    for (size_t i = 0; i < countof(names); i++) {
        if (arguments_is_named(words, argument, names[i]))
            return true;
    }
    return false;
}

/* A word belongs to the option before it. Those that follow none stand under "command". */
static json_t *arguments_by_name(const json_t *setup)
{
    AUTO_STRINGS words = {0};
    json_get_texts(setup, "command", &words);
    json_t *values = words.count ? json_object() : NULL;
    size_t script = arguments_of_script(&words) - 1;
    AUTO_FREE char *option = NULL;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        struct argument argument;
        if (i == script || !arguments_read(&words, i, &argument)) {
            if (i == script)
                free(steal(option));
            add_word(values, option ? option : "command", word);
            continue;
        }
        free(steal(option));
        bool joined = argument.value_word == i;
        if (differs_on_every_run(&words, &argument)) {
            i += argument.has_value && !joined;
            continue;
        }
        option = text_copy_n(word, argument.name_start + argument.name_length);
        add_word(values, option, joined ? word + argument.value_start : "");
        if (joined)
            free(steal(option));
    }
    return values;
}

json_t *changes_list(const struct situation *situation, const struct frame *frame)
{
    const json_t *before = situation->evidence->last_success;
    const json_t *after = situation->evidence->setup;
    json_auto_t *others = json_array();
    struct comparison comparison = {situation, frame, before, after, json_array(), others};
    json_auto_t *old_arguments = arguments_by_name(before);
    json_auto_t *new_arguments = arguments_by_name(after);
    compare_texts(&comparison, "argument", old_arguments, new_arguments);
    compare_configs(&comparison);
    if (json_get_text(before, "driver") && json_get_text(after, "driver"))
        add(&comparison, "driver", "NVIDIA", json_get_text(before, "driver"),
            json_get_text(after, "driver"), false);
    compare_packages(&comparison);
    compare_texts(&comparison, "variable", json_object_get(before, "variables"),
                  json_object_get(after, "variables"));
    compare_code(&comparison);
    json_array_extend(comparison.in_traceback, others);
    return comparison.in_traceback;
}
