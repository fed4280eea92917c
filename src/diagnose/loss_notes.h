/* What a verdict says of the loss that the job printed. */
#pragma once

#include "diagnose/judgement.h"
#include "diagnose/verdict.h"

/* Adds the printed step, and the figures of a warning that is not the verdict's subject. */
void loss_notes_add(struct verdict *verdict, const struct evidence *evidence,
                    const struct judgement *judgement);
