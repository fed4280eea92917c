/* Finds checkpoints among a job's files, where nobody has said where they are. */
#pragma once

#include "probe/written.h"

/* Whether its name is that of a file of a checkpoint. */
bool checkpoint_guess_by_name(const char *path);
/* The newest checkpoint that is whole and whose weights are numbers, or NULL. Free it. */
char *checkpoint_guess_newest_sound(const struct written_files *files);
