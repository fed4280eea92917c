/* What the hook saw from inside a failure: the step, the sample, the layer and the tensors. */
#pragma once

#include "diagnose/situation.h"
#include "diagnose/verdict.h"

/*
 * Adds the step to the cause, and more facts and the tensors where the hook reported the same
 * error. Returns the signs of rules/inside.yaml that word them. The caller frees the list.
 */
struct rule_list inside_work_out(struct problem *cause, const struct evidence *evidence,
                                 const struct finding *finding);
