/* A folder of one job's logs, as torchrun's --log-dir and per-rank redirections leave them. */
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "log/origin.h"

typedef bool folder_filter(const char *path);

/* Adds the files under a folder that are `wanted`, leaving out superseded attempts. */
bool folder_find(const char *folder, folder_filter *wanted, struct strings *files,
                 struct error *error);
/* Whether a file in a folder may be a log, going by its name, or the start of JSON and CSV. */
bool folder_may_be_log(const char *path);
/* The rank that a path names, as "rank3.log" and "attempt_0/3/stderr.log" do. */
struct origin folder_origin(const char *path);
