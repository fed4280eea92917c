#include "report/fold.h"

#include <math.h>

#include "base/text.h"

static const double slacks[] = {0.08, 0.16, 0.32, 1};

void fold_free(struct fold *fold)
{
    vec_each(group, fold)
        vec_free(&group->ranks);
    vec_free(fold);
}

static struct fold fold_with(const json_t *ranks, fold_agree *agree, double slack)
{
    struct fold fold = {0};
    size_t index;
    const json_t *rank;
    json_array_foreach(ranks, index, rank) {
        size_t at = 0;
        while (at < fold.count && !agree(fold.items[at].ranks.items[0], rank, slack))
            at++;
        if (at == fold.count)
            vec_push(&fold, (struct fold_group){0});
        vec_push(&fold.items[at].ranks, rank);
    }
    return fold;
}

static void leave_out_second_largest(struct fold *fold)
{
    size_t largest = 0, second = SIZE_MAX;
    for (size_t i = 0; i < fold->count; i++)
        largest = fold->items[i].ranks.count > fold->items[largest].ranks.count ? i : largest;
    for (size_t i = 0; i < fold->count; i++) {
        if (i != largest &&
            (second == SIZE_MAX || fold->items[i].ranks.count >= fold->items[second].ranks.count))
            second = i;
    }
    fold->left_out += fold->items[second].ranks.count;
    vec_free(&fold->items[second].ranks);
    for (fold->count--; second < fold->count; second++)
        fold->items[second] = fold->items[second + 1];
}

struct fold fold_ranks(const json_t *ranks, fold_agree *agree, size_t most)
{
    struct fold fold = fold_with(ranks, agree, slacks[0]);
    for (size_t i = 1; i < countof(slacks) && fold.count > most; i++) {
        fold_free(&fold);
        fold = fold_with(ranks, agree, slacks[i]);
    }
    while (fold.count > MAX(most, 1))
        leave_out_second_largest(&fold);
    return fold;
}

bool fold_splits_agree(const json_t *a, const json_t *b, double slack)
{
    static const char *const keys[] = {"seconds", "loading", "computing", "waiting"};
    a = json_object_get(a, "split");
    b = json_object_get(b, "split");
    double step = MAX(json_get_number(a, "seconds"), json_get_number(b, "seconds"));
    for (size_t i = 0; i < countof(keys); i++) {
        if (fabs(json_get_number(a, keys[i]) - json_get_number(b, keys[i])) > slack * step)
            return false;
    }
    return true;
}

char *fold_numbers(const struct fold_group *group, size_t width)
{
    AUTO_BUF text = {0};
    size_t count = group->ranks.count;
    for (size_t i = 0; i < count; i++) {
        int64_t first = json_get_count(group->ranks.items[i], "rank"), last = first;
        if (first < 0)
            return count == 1 ? text_copy("-") : text_format("%zu processes", count);
        while (i + 1 < count && json_get_count(group->ranks.items[i + 1], "rank") - 1 == last)
            last = json_get_count(group->ranks.items[++i], "rank");
        buf_printf(&text, last > first ? "%s%lld-%lld" : "%s%lld", text.length ? ", " : "",
                   (long long)first, (long long)last);
    }
    return text.length > width ? text_format("%zu ranks", count) : buf_steal(&text);
}

char *fold_hosts(const struct fold_group *group)
{
    json_auto_t *hosts = json_object();
    const char *host = NULL;
    vec_each(rank, &group->ranks) {
        host = json_get_text(*rank, "host");
        json_object_set_new(hosts, host, json_true());
    }
    return json_object_size(hosts) > 1 ? text_format("%zu hosts", json_object_size(hosts))
                                       : text_copy(host ? host : "-");
}

double fold_mean_split(const struct fold_group *group, const char *key)
{
    double sum = 0, count = 0;
    vec_each(rank, &group->ranks) {
        const json_t *figure = json_object_get(json_object_get(*rank, "split"), key);
        sum += json_number_value(figure);
        count += json_is_number(figure);
    }
    return count > 0 ? sum / count : -1;
}
