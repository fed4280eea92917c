/*
 * What a job's output says of its loss. Each question may be asked at any moment, takes
 * microseconds, and changes nothing. It is answered from the open log where that has printed a
 * loss or a step, and else from the closed log that printed most. Set `evidence->live` before
 * opening a log that is fed as the job writes it.
 */
#pragma once

#include "findings/evidence.h"
#include "log/figures.h"

/*
 * Takes a line that the job would have printed at this offset of the open log, if its progress bar
 * printed as it goes. So many such lines were `left_out` just before it.
 */
void losses_take_unprinted(struct evidence *evidence, const char *text, int64_t offset,
                           int64_t left_out);

struct losses_latest {
    struct figure loss, grad_norm, loss_scale;
    struct position position; /* as it was printed */
    int64_t steps;    /* of the whole job; -1 where unknown, as when they are counted by epoch */
    int64_t readings; /* grows whenever there is a new loss, so that the curve has changed */
};

struct losses_latest losses_latest(const struct evidence *evidence);

/*
 * {"unit": "step", "epoch" or "reading", "points": [[place, loss], ...]}, with "nan_from": place
 * where the loss has stopped being finite; or NULL. It has at most 256 points, each the mean of the
 * losses from its place on. Places never fall: steps are counted on through epochs and restarts.
 * The caller owns it.
 */
json_t *losses_curve(const struct evidence *evidence);

enum losses_warning { LOSSES_NAN, LOSSES_DIVERGED, LOSSES_WARNING_COUNT };

/*
 * A sighting for evidence_add_sighting(), where the warning is now established; else NULL. It
 * comes again at each call until the job recovers. rules/loss.yaml has the events and their facts.
 * The caller owns it.
 */
json_t *losses_sighting(const struct evidence *evidence, enum losses_warning warning);

/* For the intake: what a log that has ended shows, as findings. Takes the reader. */
void losses_conclude(struct evidence *evidence, struct loss_reader *reader,
                     struct finding found[static LOSSES_WARNING_COUNT]);
/* Takes over the reader of a closed log, or NULL, and keeps it if it has read most. */
void losses_keep_richer(struct evidence *evidence, struct loss_reader *reader);
/*
 * For the reasoner, once the logs are closed: leaves one finding where both a log and a record's
 * events tell of a warning, and none where the job has recovered since the event.
 */
void losses_reconcile(struct evidence *evidence);
/* Whether one of those sightings or logs made this finding. */
bool losses_made(const struct finding *finding);
