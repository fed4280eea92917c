#!/bin/bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --requeue
#SBATCH --open-mode=append
#
# Usage: sbatch [--gpus-per-node=8 | --gres=gpu:8 ...] slurm.sbatch train.py [ARGUMENT...]
#
# The outer rerail restarts and requeues; the inner ones watch their nodes. They meet in the record,
# so RERAIL_DIR must be a folder that every node can write.

export RERAIL_DIR=${RERAIL_DIR:-$SLURM_SUBMIT_DIR/.rerail}
head_node=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
# One process for each GPU. Slurm counts them here however they were asked for, as with --gres=gpu:8.
# Every node must have the same number.
processes=${SLURM_GPUS_ON_NODE:-1}

exec rerail run --restarts 3 --requeue -- \
    srun --kill-on-bad-exit=1 \
    rerail run --hang-timeout "${HANG_TIMEOUT:-8m}" -- \
    torchrun --nnodes "$SLURM_NNODES" --nproc-per-node "$processes" \
    --rdzv-backend c10d --rdzv-id "$SLURM_JOB_ID" --rdzv-endpoint "$head_node:29500" \
    "$@"
