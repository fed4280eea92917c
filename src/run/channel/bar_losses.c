#include "run/channel/bar_losses.h"

#include <math.h>
#include <string.h>

#include "findings/losses.h"

enum {
    /* A stride is this part of the lines so far, so twice the lines take 90 more events. */
    STRIDE_PARTS = 128,
    ONSETS_MAX = 64,
    TEXT_MAX = 4096,
};

void bar_losses_flush(struct bar_losses *losses, struct journal *journal)
{
    if (!losses->held)
        return;
    if (losses->count > losses->recorded + 1)
        json_put_count(losses->held, "left_out", losses->count - losses->recorded - 1);
    losses->recorded = losses->count;
    losses->recorded_nan = losses->held_nan;
    journal_add(journal, steal(losses->held));
}

void bar_losses_take(struct bar_losses *losses, struct journal *journal, const char *text)
{
    if (!text || strlen(text) > TEXT_MAX || !losses->evidence || !losses->evidence->open_losses)
        return;
    losses_take_unprinted(losses->evidence, text, journal->output_bytes, 0);
    struct figure loss = losses_latest(losses->evidence).loss;
    bool is_nan = loss.known && !isfinite(loss.value);
    bool begins = is_nan && !losses->recorded_nan && losses->onsets < ONSETS_MAX;
    losses->onsets += begins;
    if (begins)
        bar_losses_flush(losses, journal);

    json_decref(losses->held);
    losses->held = journal_event(journal, "loss");
    json_put_text(losses->held, "text", text);
    json_put_count(losses->held, "offset", journal->output_bytes);
    losses->held_nan = is_nan;
    losses->count++;
    if (begins || (losses->recorded_nan && !is_nan) ||
        losses->count - losses->recorded > losses->count / STRIDE_PARTS)
        bar_losses_flush(losses, journal);
}
