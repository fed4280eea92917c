/* From the paths that a user gives for one job to its verdict. */
#pragma once

#include "cli/meter.h"
#include "diagnose/verdict.h"

/* `paths` is NULL-terminated: files, folders of logs, "-", or one recorded run. */
bool job_explain(struct rules *rules, char *const *paths, struct meter *meter,
                 struct verdict *verdict, struct error *error);
/* The same for a caller that keeps the other cores busy itself. */
bool job_explain_on_one_core(struct rules *rules, char *const *paths, struct meter *meter,
                             struct verdict *verdict, struct error *error);
