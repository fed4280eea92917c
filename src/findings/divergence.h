/* Tells from a curve whether its loss has climbed and stayed up. docs/loss.md gives the reasons. */
#pragma once

#include "findings/curve.h"

struct divergence {
    double from, to;
    struct moment onset;
    int64_t readings; /* since then */
    bool exploded;    /* it is far above where training began, and not only back there */
};

/* Once the output has `ended`, fewer readings are enough, since no more will come. */
bool divergence_find(const struct curve *curve, bool ended, struct divergence *divergence);
