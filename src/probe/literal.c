#include "probe/literal.h"

#include <string.h>

enum { VALUES_MAX = 1 << 23, CELLS_MAX = 1 << 24, KEYS_MAX = 64 };

literal literal_new(struct literals *all, struct literal_value value)
{
    if (!all->values.count) {
        vec_push(&all->values, (struct literal_value){.kind = LITERAL_OTHER});
        vec_push(&all->cells, (struct literal_cell){0});
    }
    all->full |= all->values.count == VALUES_MAX;
    if (all->full || value.kind == LITERAL_OTHER)
        return 0;
    vec_push(&all->values, value);
    return (literal)all->values.count - 1;
}

void literal_append(struct literals *all, literal list, const literal *items, size_t count)
{
    struct literal_value *value = &all->values.items[list];
    size_t first = all->cells.count;
    all->full |= first + count > CELLS_MAX;
    if (all->full || !count || value->kind < LITERAL_LIST)
        return;
    if (first + count > all->cells.capacity) {
        all->cells.capacity = 2 * (first + count);
        all->cells.items =
            mem_resize(all->cells.items, all->cells.capacity, sizeof *all->cells.items);
    }
    struct literal_cell *cells = all->cells.items;
    for (size_t i = 0; i < count; i++)
        cells[first + i] = (struct literal_cell){items[i], (uint32_t)(first + i + 1)};
    *(value->length ? &cells[value->last].next : &value->first) = (uint32_t)first;
    value->last = (uint32_t)(first + count - 1);
    value->length += (uint32_t)count;
    cells[value->last].next = 0;
    all->cells.count += count;
}

void literals_free(struct literals *all)
{
    vec_free(&all->values);
    vec_free(&all->cells);
}

literal literal_get(const struct literals *all, literal dict, const char *key)
{
    size_t length = strlen(key);
    uint32_t cell = all->values.items[dict].kind == LITERAL_DICT ? literal_first(all, dict) : 0;
    for (int i = 0; cell && i < KEYS_MAX; i++) {
        const struct literal_value *name = &all->values.items[literal_at(all, cell)];
        cell = all->cells.items[cell].next;
        if (name->length == length && name->kind == LITERAL_TEXT &&
            !memcmp(name->text, key, length))
            return literal_at(all, cell);
        cell = all->cells.items[cell].next;
    }
    return 0;
}

int64_t literal_number(const struct literals *all, literal value)
{
    return all->values.items[value].kind == LITERAL_NUMBER ? all->values.items[value].number : -1;
}

struct span literal_text(const struct literals *all, literal value, size_t most)
{
    const struct literal_value *text = &all->values.items[value];
    return text->kind == LITERAL_TEXT ? (struct span){text->text, MIN(text->length, most)}
                                      : (struct span){"", 0};
}
