/* Has a command resume from a checkpoint. */
#pragma once

#include "base/vec.h"

/*
 * Adds the words of `template` with `path` for "{}", in place of the same arguments given before.
 * The value of a "key={}" is quoted where Hydra would not read it otherwise.
 */
void resume_apply(struct strings *command, const char *template, const char *path);
