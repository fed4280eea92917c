/* What rerail tells Slurm and Kubernetes, and hears from them. It places no process itself. */
#pragma once

#include "run/supervisor.h"

/* Adds to the journal why Slurm is ending the job, from the job's file or else from scontrol. */
void scheduler_read_notice(struct supervisor *supervisor);
/* Asks Slurm whether it has marked this job for preemption. If so, adds that to the journal. */
bool scheduler_is_preempting(struct supervisor *supervisor);

enum requeue_result { REQUEUE_DONE, REQUEUE_ALREADY, REQUEUE_FAILED };

/* Requeues this Slurm job, unless Slurm or the job itself has. */
enum requeue_result scheduler_requeue(struct supervisor *supervisor, struct error *error);
/* Keeps the requeued job off a node. */
bool scheduler_exclude(struct supervisor *supervisor, const char *node, struct error *error);

/* Writes the verdict to Kubernetes' termination log, where there is one. */
void scheduler_write_termination_log(const struct verdict *verdict);
