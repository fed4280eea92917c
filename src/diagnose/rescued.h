/* What --rescue saved of a failed run, or would have. */
#pragma once

#include "diagnose/verdict.h"
#include "findings/evidence.h"

void rescued_describe(struct verdict *verdict, const struct evidence *evidence);
