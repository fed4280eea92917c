#include "diagnose/release_pin.h"

#include <string.h>

#include "base/text.h"
#include "base/version.h"
#include "diagnose/first_wheels.h"
#include "diagnose/release_table.h"

static const char *name_for_pip(const struct release_rows *rows, const char *package)
{
    const struct release_row *row = release_rows_get(rows, "package", NULL);
    row = row ? row : release_rows_get(rows, "other", NULL);
    return row ? row->successor : package;
}

bool release_pin_put_name(json_t *facts, const char *fact, const char *package)
{
    AUTO_ROWS rows = release_table_find(package);
    const char *name = name_for_pip(&rows, package);
    if (*name)
        json_put_text(facts, fact, name);
    return *name;
}

static void add_range(json_t *words, const char *name, const char *from, const char *until)
{
    AUTO_FREE char *word = text_format("%s%s%s%s%s%s", name, *from ? ">=" : "", from,
                                       *from && *until ? "," : "", *until ? "<" : "", until);
    json_array_append_new(words, json_text(word));
}

/* A release's row lists its partners as "torchaudio=any torchvision=0.27". */
static void read_partners(json_t *partners, const struct release_row *release, const char *bound)
{
    AUTO_STRINGS words = {0};
    strings_split(&words, release ? release->related : "", " =");
    for (size_t i = 0; i + 1 < words.count; i += 2) {
        if (!json_object_get(partners, words.items[i]))
            json_object_set_new(partners, words.items[i], json_object());
        if (!text_equal(words.items[i + 1], "any"))
            json_put_text(json_object_get(partners, words.items[i]), bound, words.items[i + 1]);
    }
}

void release_pin_put_range(json_t *facts, const char *fact, const char *package, const char *from,
                           const char *until)
{
    AUTO_ROWS rows = release_table_find(package);
    const struct release_row *first = release_rows_get(&rows, "release", from);
    json_t *words = json_array();
    add_range(words, name_for_pip(&rows, package), first ? first->successor : from, until);

    json_auto_t *partners = json_object();
    read_partners(partners, first, "from");
    read_partners(partners, release_rows_get(&rows, "release", until), "until");
    const char *name;
    json_t *bounds;
    json_object_foreach(partners, name, bounds) {
        const char *lowest = json_get_text(bounds, "from"), *limit = json_get_text(bounds, "until");
        add_range(words, name, lowest ? lowest : "", limit ? limit : "");
    }
    json_object_set_new(facts, fact, words);
}

void release_pin_put_python(json_t *facts, const json_t *context, const char *package,
                            const char *until)
{
    static const struct {
        const char *package, *release, *python, *python_before;
    } firsts[] = {FIRST_WHEELS};
    const char *python = json_get_text(context, "version_python");
    for (size_t i = 0; python && *until && i < countof(firsts); i++) {
        if (!text_equal(firsts[i].package, package) ||
            version_compare(until, firsts[i].release) > 0)
            continue;
        if (version_compare(python, firsts[i].python) >= 0)
            json_put_text(facts, "pin_python", firsts[i].python_before);
        return;
    }
}
