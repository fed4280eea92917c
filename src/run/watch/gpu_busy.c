#include "run/watch/gpu_busy.h"

enum { READINGS_MIN = 4 };

void gpu_busy_note(struct gpu_busy *busy, const struct gpu_watch *gpus, bool stepping)
{
    bool is_new = gpus->readings != busy->seen;
    busy->seen = gpus->readings;
    if (!is_new || !stepping)
        return;
    struct gpu_view view = gpu_watch_view(gpus);
    for (size_t i = 0; i < view.count; i++) {
        struct busy_card *card = &busy->cards[i];
        if (view.items[i]->busy_percent >= 0)
            card->percent[card->count++ % GPU_BUSY_READINGS] =
                (unsigned char)view.items[i]->busy_percent;
    }
}

static double mean_of_latest(const struct busy_card *card, size_t count)
{
    double sum = 0;
    for (size_t i = card->count - count; i < card->count; i++)
        sum += card->percent[i % GPU_BUSY_READINGS];
    return sum / (double)count / 100;
}

double gpu_busy_share(const struct gpu_busy *busy, const struct gpu_watch *gpus,
                      const struct worker *worker)
{
    struct gpu_view view = gpu_watch_view(gpus);
    bool listed = false;
    for (size_t i = 0; i < view.count; i++)
        listed |= gpu_watch_lists(view.items[i], worker->pid);
    double most = -1;
    for (size_t i = 0; i < view.count; i++) {
        const struct busy_card *card = &busy->cards[i];
        /* In a container NVML may not show which card a process uses. */
        if (listed && !gpu_watch_lists(view.items[i], worker->pid))
            continue;
        if (card->count < READINGS_MIN)
            return -1;
        /* The latest few, so that a card that has just become busy is not taken for idle. */
        most = MAX(most, mean_of_latest(card, READINGS_MIN));
        most = MAX(most, mean_of_latest(card, MIN(card->count, GPU_BUSY_READINGS)));
    }
    return most;
}
