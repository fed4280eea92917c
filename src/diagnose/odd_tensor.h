/* Finds the tensor that does not fit the others, among those that the hook saw at an error. */
#pragma once

#include "base/json.h"

/*
 * Each takes a problem's tensors, the hook's description of the module or NULL, and the error's
 * message. Where one tensor stands out, it fills `facts` and returns an event of rules/inside.yaml.
 */
typedef const char *odd_tensor_check(const json_t *tensors, const json_t *module,
                                     const char *message, json_t *facts);

extern odd_tensor_check *const odd_tensor_checks[];
extern const size_t odd_tensor_check_count;
