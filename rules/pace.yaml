# The pace of a job's steps. src/run/watch/pace.h gives each event and its facts.
causes:
  - id: job.straggler
    title: one rank makes the others wait at every step
    what: One rank takes longer for its part of each step, and all the other ranks wait for it.
    why: >-
      Its GPU is throttled or shared, its machine is busy or reads the data slowly, it gets larger
      batches than the others, or your code gives it extra work at every step.
    check: Run rerail status, and look for the rank that does not wait for the others
    retry: same
    fixes:
      - text: If your code does more on rank {slow_rank} at every step, such as logging, do that less often
        when: slow_rank==0
      - text: If rank {slow_rank} gets longer samples than the others, shuffle the data before it is split among the ranks
      - text: If the slow rank is on {slow_host} in other jobs too, leave that machine out
        command: sbatch --exclude={slow_host}
        when: slurm
      - text: Run this a few times, to see at which line rank {slow_rank} spends its time
        command: rerail status --stacks
        when: slow_rank
    links:
      - https://nvidia.github.io/nvidia-resiliency-ext/straggler_det/examples/basic_example.html
    rules:
      - event: straggler-computing
        role: warning
        title: &slower rank {slow_rank} on {slow_host} is {slower_percent}% slower than the others, in {slow_in}
        note: &figures Its part of a step takes {slow_ms} ms, and the other ranks take {usual_ms} ms. So they wait for it for {lost_percent}% of each step.
        keep_general: true
        fixes:
          - text: Look for work that only rank {slow_rank} does at every step, and for other programs on {slow_host}
            command: rerail status --stacks
      - event: straggler-on-gpu
        role: warning
        title: *slower
        note: *figures
        keep_general: true
        fixes:
          - text: On {slow_host}, look for a GPU that is hot, has slowed its clock, or is shared with another program
            command: nvidia-smi -q -d PERFORMANCE,TEMPERATURE,PIDS
            unless: amd
      - event: straggler-loading
        role: warning
        title: *slower
        note: *figures
        keep_general: true
        fixes:
          - text: Add workers to the DataLoader, for example num_workers=4, so that rank {slow_rank} loads while it computes
            when: loader_workers==0
          - text: Check how fast {slow_host} reads the data, and whether the files of rank {slow_rank} are larger or on slower storage

  - id: data.starved
    title: the job spends much of each step waiting for its data loader
    what: The model is ready for the next batch long before the data loader has it.
    why: >-
      The loader has no workers or too few, the job has too few CPUs for them, each sample is decoded
      or tokenized again in every epoch, or the storage is slow for many small files.
    check: Run rerail status, and read the share of each step that is spent on loading
    retry: same
    fixes:
      - text: Add workers to the data loader, so that batches are prepared while the model computes
        command: --dataloader_num_workers 4
        when: trainer+loader_workers==0
      - text: Add workers to the DataLoader, for example num_workers=4, so that batches are prepared while the model computes
        when: loader_workers==0
        unless: trainer
      - text: Raise the DataLoader's num_workers from {loader_workers} to {double_loader_workers}. The job may use {cpus} CPUs, and each busy worker needs one
        when: loader_workers>0
      - text: Ask for more CPUs with --cpus-per-task, since the job has only {cpus}
        when: slurm+cpus<4
      - text: Do the slow parts of loading, such as decoding, resizing or tokenizing, once before training
      - text: If the data is on a network file system, copy it to the machine's own disk first
    links:
      - https://github.com/awslabs/Renate/issues/251
    rules:
      - event: starved
        role: warning
        title: the job waits for its data loader for {waiting_percent}% of each step
        note: A step takes {step_ms} ms, and {waiting_ms} ms of that is the wait for a batch.
      - event: starved-gpu
        role: warning
        title: the GPU waits for the data loader for at least {waiting_percent}% of each step
        note: A step takes {step_ms} ms. For at least {waiting_ms} ms of that, the GPU is idle and the job waits for a batch.
