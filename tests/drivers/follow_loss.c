/*
 * Feeds each log as a supervisor would, in blocks of the given size, and asks after each block.
 * Prints a line of JSON for each log: the first sighting of each warning, and the final figures.
 */
#include <math.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"
#include "diagnose/diagnose.h"
#include "findings/losses.h"

static json_t *figure_json(struct figure figure)
{
    return !figure.known            ? json_null()
           : isfinite(figure.value) ? json_real(figure.value)
                                    : json_text("nan");
}

static json_t *follow(struct rules *rules, const struct buf *log, size_t block)
{
    AUTO_EVIDENCE evidence = diagnose_begin(rules);
    evidence.live = true;
    evidence_open(&evidence, "output", NULL);
    json_t *said = json_array();
    bool was_said[LOSSES_WARNING_COUNT] = {0};
    for (size_t at = 0; at < log->length; at += block) {
        evidence_feed(&evidence, log->data + at, MIN(block, log->length - at));
        for (enum losses_warning warning = 0; warning < LOSSES_WARNING_COUNT; warning++) {
            json_t *sighting = was_said[warning] ? NULL : losses_sighting(&evidence, warning);
            if (!sighting)
                continue;
            was_said[warning] = true;
            json_put_count(sighting, "said_at_step", losses_latest(&evidence).position.step);
            json_array_append_new(said, sighting);
        }
    }
    evidence_close(&evidence);
    struct losses_latest latest = losses_latest(&evidence);
    return json_pack("{so so? so so so so so sf}", "said", said, "curve", losses_curve(&evidence),
                     "loss", figure_json(latest.loss), "grad_norm", figure_json(latest.grad_norm),
                     "loss_scale", figure_json(latest.loss_scale), "step",
                     json_count(latest.position.step), "steps", json_count(latest.steps), "epoch",
                     latest.position.epoch);
}

int main(int count, char **arguments)
{
    CLEANUP(rules_free) struct rules rules = {0};
    struct error error;
    int64_t block;
    if (count < 2 || !text_to_count(arguments[1], &block) || !block ||
        !rules_load(&rules, NULL, &error))
        return 2;
    for (int i = 2; i < count; i++) {
        AUTO_BUF log = {0};
        AUTO_BUF line = {0};
        if (!file_read(arguments[i], INT32_MAX, &log))
            return 2;
        json_auto_t *result = follow(&rules, &log, (size_t)block);
        json_add_dump(&line, result, 0);
        fputs(buf_text(&line), stdout);
    }
    return 0;
}
