# What `rerail run` sees for itself. src/run/watch gives each event and its facts.
causes:
  - id: unknown
    rules:
      - event: exited
        role: exit
        title: the job exited with status {exit_status}, and its output does not show why

  - id: host.oom
    fixes:
      - text: Look for lists, caches and logged tensors that grow at each step. The job's memory climbed from {climbed_from_bytes} to {climbed_to_bytes} while it trained, which is a leak
    rules:
      - event: killed
        role: vague
        death: true
        confidence: possible
        title: a process was killed with SIGKILL, and rerail could not see who sent it
        candidates:
          - id: job.cancelled
            check: Ask whether someone, a scheduler or a script sent kill -9
      # The kernel's log named one of the job's processes.
      - event: killed-by-cgroup
        role: ruling
        confidence: certain
        title: &cgroup the job reached its cgroup's memory limit, and the kernel killed a process
        note: &held-of-limit The limit is {limit_bytes}. The job was using {job_bytes|less} at the last measurement.
      - event: killed-by-kernel
        role: ruling
        confidence: certain
        title: the machine ran out of memory, and the kernel killed a process of the job
        note: &held-of-total The machine has {total_bytes}. The job was using {job_bytes|less} at the last measurement.
      # Only the counts of kills could be read.
      - event: cgroup-oom-kill
        settles: host.oom
        death: true
        confidence: certain
        title: *cgroup
        note: *held-of-limit
      - event: machine-oom-kill
        settles: host.oom
        death: true
        title: a process was killed at the same time as the kernel's OOM killer ran
        note: *held-of-total

  - id: host.native-crash
    rules:
      - event: crashed
        role: vague
        death: true
        title: a process crashed in native code ({signal})
      - event: aborted
        role: symptom
        death: true
        title: a process aborted in native code

  - id: host.limit
    rules:
      - event: over-limit
        confidence: certain
        title: the job exceeded its limit on CPU time or file size ({signal})

  - id: host.disk-full
    rules:
      - event: output-no-room
        role: ruling
        confidence: certain
        title: &lost "the job finished, but some of its output could not be written: {reason}"
        note: &lost-note The job itself exited with 0, since it never saw the error.

  - id: host.io
    rules:
      - event: output-lost
        role: ruling
        confidence: certain
        retry: "no"
        title: *lost
        note: *lost-note

  - id: job.bad-arguments
    rules:
      - event: not-started
        confidence: certain
        title: "{program} could not be started: {reason}"

  - id: job.cancelled
    rules:
      - event: cancelled
        role: symptom
        confidence: certain
        title: the job was stopped by {signal}
      - event: signalled
        role: symptom
        title: the job was ended by {signal}
      - event: lost-its-reader
        role: symptom
        title: the job was ended by SIGPIPE, because the program that read its output had exited
      - event: no-oom-kill
        settles: host.oom
        role: vague
        death: true
        retry: same
        title: something other than the OOM killer sent a SIGKILL
        note: The kernel's count of out-of-memory kills did not rise, and no launcher said that it sent the signal.
        fixes:
          - text: Ask whether a person, a scheduler, or a memory daemon such as earlyoom or systemd-oomd killed it

  # What the ranks' flight recorders show. src/diagnose/collectives.c gives these events.
  - id: dist.mismatch
    rules:
      - event: parted-by-size
        confidence: certain
        title: "{odd_ranks} called {operation} with a different size or type than the other ranks"
        note: &account "{collectives}"
        fixes:
          - &pad
            text: Give the tensor the same shape and type on every rank. If its length depends on the data, pad it to the longest, or send it with all_gather_object()
          - text: To pad it, call accelerator.pad_across_processes() before the gather
            when: accelerate
            unless: trainer
      - event: parted-by-a-skip
        confidence: certain
        title: "{odd_ranks} skipped a collective that the other ranks called"
        note: *account
        fixes:
          - &skip-together
            text: Find the "continue", "if" or "except" that let {odd_ranks|one rank} skip a call. To skip a bad batch, all_reduce a flag first, and skip it on every rank
          - &same-batches
            text: Give every rank the same number of batches. With your own sampler or an IterableDataset, all_reduce the count with ReduceOp.MIN, and stop there
      - event: parted-on-rank-0
        confidence: certain
        title: rank 0 called a collective that the other ranks did not
        note: *account
        fixes:
          - text: Move the call out of "if rank == 0", so that every rank makes it. Use that condition only for printing and for writing files
          - text: Call self.log(sync_dist=True) and trainer.save_checkpoint() on every rank, or pass rank_zero_only=True to self.log()
            when: lightning
          - text: To evaluate on rank 0 alone under DDP, call model.module instead of model. A sharded model (FSDP, ZeRO-3) needs every rank, to evaluate and to save
            when: in_model
          - text: If rank 0 has left its loop early, give every rank the same number of batches
      - event: parted-and-went-on
        confidence: certain
        title: "{odd_ranks} called {operation} while the other ranks continued their loop"
        note: *account
        fixes:
          - *same-batches
          - *skip-together
          - &same-branch
            text: Make every rank take the same branch. If the branch depends on the data, the time or a random number, decide on one rank and broadcast the decision
      - event: parted-and-stayed
        confidence: certain
        title: "{odd_ranks} stayed in the loop after the other ranks had left it"
        note: *account
        fixes:
          - *same-batches
          - *same-branch
      - event: parted-by-a-call
        confidence: certain
        title: "{odd_ranks} called a different collective than the other ranks"
        note: *account
        fixes:
          - *same-branch
          - text: To skip a bad batch, all_reduce a flag first, and skip it on every rank
      - event: parted-by-the-end
        title: "{odd_ranks} finished while the other ranks still had collectives to run"
        note: *account
        fixes:
          - *same-batches
          - text: If {odd_ranks} stopped on purpose, as with early stopping, broadcast the decision so that all ranks stop at the same step
      - event: parted-after-the-end
        title: "{odd_ranks} called a collective after the other ranks had finished"
        note: *account
        fixes:
          - text: If this line runs only on {odd_ranks}, make every rank run it
          - *same-batches
      - event: parted-in-a-circle
        title: the ranks wait for each other in different process groups
        note: *account
        fixes:
          - text: If only rank 0 makes this call, move it out of "if rank == 0". A save or a forward pass of a sharded model needs every rank
            when: culprit==0
          - text: Make {odd_ranks} call the same groups, in the same order, as the other ranks. Check the group argument of this call, and whether a call before it was skipped
      - event: parted-and-aborted
        title: "{odd_ranks} called a collective with a different size than the other ranks"
        note: *account
        fixes:
          - text: Look for a collective that is called or skipped only on {odd_ranks}. A forward pass or a save of a wrapped model also calls collectives
          - *pad
      - event: parted
        title: the ranks called different collectives
        note: *account
        fixes:
          - text: Make every rank call the same collectives in the same order, with tensors of the same shape and type

  - id: dist.timeout
    rules:
      - event: absent-at-a-timeout
        role: symptom
        detail: -10
        title: "{odd_ranks} did not reach a collective in time"
        note: *account

  - id: job.hang
    rules:
      - event: hung
        role: ruling
        confidence: certain
        title: the job made no progress for {quiet_seconds}
        note: "{stacks}"
      # With no stack, or with a thread that kept running, the job may only have been slow.
      - event: hung-unproven
        role: ruling
        title: the job showed no progress for {quiet_seconds}
        note: "{stacks}"
      - event: hung-but-talking
        role: ruling
        title: the job made no progress for {quiet_seconds}, although it still wrote output
        note: "{stacks}"
      - event: stalled
        role: warning
        title: the job made no progress for {quiet_seconds}
        note: "{stacks}"
      # From dumps of the flight recorder, with no log that says more.
      - event: absent-from-a-collective
        title: "{odd_ranks} did not reach a collective that the other ranks are waiting in"
        note: *account
        fixes:
          - &its-output
            text: Read the output of rank {culprit}. It was stuck or slow outside any collective, or it had ended
          - &with-stacks
            text: Run the job again, and let rerail show the stack of every rank when it hangs
            rerail_options: --hang-timeout 5m
      - event: dump-missing
        title: the ranks wait in a collective, and some ranks wrote no dump
        note: *account
        fixes:
          - *its-output
          - text: Put the dumps of all nodes in one folder, and run "rerail explain" on that folder
          - *with-stacks
      - event: all-in-a-collective
        confidence: possible
        title: every rank is in the same collective, and it has not finished
        note: *account
        candidates:
          - id: dist.network
        fixes:
          - text: If the job was stuck when it wrote the dumps, check the GPUs and the links between them
      # For a supervisor that has only another's output.
      - text: "; ending the job as hung"
        regex: 'no progress for (?<quiet>\S+) on '
        severe: true
        title: the job made no progress for {quiet}, and rerail ended it
        match: ["rerail: no progress for 10m on node7; ending the job as hung"]

  - id: hardware.gpu-lost
    rules:
      - event: gpu-lost
        role: warning
        title: the driver lost GPU {nvml_index}
        note: When the job ended, the driver answered that this GPU is lost or needs a reset.

  - id: gpu-memory.leak
    rules:
      - event: gpu-memory-climbed
        role: warning
        note: The job's GPU memory grew from {from_bytes} to {to_bytes} over {climb_seconds} of training.

signs:
  - {event: guarded, role: context, tag: guarded}
  - {event: under-slurm, role: context, tag: slurm}
  - {event: noted, role: context}
  - text: ": starting attempt "
    regex: '^rerail: '
    role: start
    match: ["rerail: host.oom: starting attempt 2 of 4, because a restart may help"]
