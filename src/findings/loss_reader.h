/* Reads the losses of one log, from the lines that a skimmer picks. losses.h gives the results. */
#pragma once

#include "findings/rich_bar.h"
#include "findings/series.h"
#include "log/skimmer.h"

enum { LOSS_READER_UNPRINTED = -1 };

struct loss_reader {
    struct skimmer skimmer;
    struct origin origin; /* what is known of every line */
    struct series_set series;
    struct nan_watch nans;
    struct saves saves;
    struct figure loss, grad_norm, loss_scale; /* the latest */
    struct moment latest;
    bool contest;      /* the job is a GAN or reinforcement learning */
    bool lost_a_part;  /* of the log, which a record did not keep */
    bool out_of_order; /* the losses waited in a buffer, while bars and loggers' lines did not */

    struct buf line;
    double heading_epoch;   /* from a line such as "Epoch 3/10", or -1 */
    int64_t skipped;        /* bytes, before the last line that was read */
    int other_lines;        /* that were looked at since the last loss */
    uint32_t wordless[128]; /* the shapes of such lines that had no word that matters */
    int skips;              /* of a scaler, that were gone back to */
    bool saw_bar;           /* since the last loss */
    struct reading held;    /* one of Trainer's, until the bar after it gives its step */
    struct buf held_text;
    struct rich_bar rich_bar;
    int64_t unprinted, left_out; /* lines that came from the hook, and that a record did not keep */
};

/*
 * A `live` one keeps its strides short, so that it is never far behind the job. It is the `first`
 * where no other log of the job has given a long curve.
 */
struct loss_reader *loss_reader_new(const struct origin *origin, bool live, bool first);
/* Takes a line that the scanner delivers, before it is passed to the skimmer. */
void loss_reader_notice(struct loss_reader *reader, const struct raw_line *line);
/* As losses_take_unprinted(). The moments of such lines have the line LOSS_READER_UNPRINTED. */
void loss_reader_take_unprinted(struct loss_reader *reader, const char *text, int64_t offset,
                                int64_t left_out);
/* Reads the last lines of a log that is `length` bytes long. */
void loss_reader_finish(struct loss_reader *reader, int64_t length);
void loss_reader_free(struct loss_reader *reader);
