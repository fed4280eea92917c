# What `rerail run` warns of while the job is alive. src/run/warning_watch.c gathers the events.
# A warning with the fact `left_seconds` is a forecast, and is never taken for the cause of a failure.
#
# Where --stop-on ends the job, the event "stopped-on-ID" is the ruling, and the warning's own rule
# gives its title, note and fixes. Its text is for a log that has only rerail's own lines.
causes:
  - id: model.nan
    rules:
      - event: weights-nan
        role: warning
        confidence: certain
        title: the weights hold NaN after optimizer step {own_step}
        note: The last good checkpoint is {checkpoint}.
        keep_general: true
        fixes:
          - text: &go-back Go back to {checkpoint}, and do not use the checkpoints after it
      - event: scaler-died
        role: warning
        title: the gradient scaler has skipped every step since optimizer step {own_step}
        note: >-
          It skipped {skipped_steps} steps in a row, and the gradients were NaN or infinite at every scale.
          The weights are still finite, but the model is not learning.
        keep_general: true
        fixes:
          - text: Find where the loss becomes NaN or infinite, by checking torch.isfinite(loss) before backward. A lower loss scale cannot fix this
          - text: *go-back
      - {event: stopped-on-model.nan, role: ruling, confidence: certain}
      - text: "rerail: ending the job, as --stop-on model.nan"
        role: ruling
        severe: true
        match: ["rerail: ending the job, as --stop-on model.nan asks"]

  - id: model.diverged
    rules:
      - {event: stopped-on-model.diverged, role: ruling}
      - text: "rerail: ending the job, as --stop-on model.diverged"
        role: ruling
        severe: true
        match: ["rerail: ending the job, as --stop-on model.diverged asks"]

  - id: job.straggler
    rules:
      - {event: stopped-on-job.straggler, role: ruling}
      - text: "rerail: ending the job, as --stop-on job.straggler"
        role: ruling
        severe: true
        match: ["rerail: ending the job, as --stop-on job.straggler asks"]

  - id: data.starved
    rules:
      - {event: stopped-on-data.starved, role: ruling}
      - text: "rerail: ending the job, as --stop-on data.starved"
        role: ruling
        severe: true
        match: ["rerail: ending the job, as --stop-on data.starved asks"]

  - id: host.oom
    rules:
      - event: host-memory-leaks
        role: warning
        title: the job's RAM grows by {step_bytes} per step, and at this rate it runs out in about {left_seconds}
        note: &host-figures >-
          It grew by {grown_bytes} in {grown_steps} steps. At step {step}, {bound} had {free_bytes} left of
          {limit_bytes}, which is enough for about {left_steps} more steps.
        fixes:
          - text: Look for a list, a dict or a total that gains a tensor or a batch at each step; keep loss.item(), not the loss
          - text: If it is a cache that is meant to grow, give it a limit, or check that all of it fits
          - text: To see which line keeps the memory, compare two snapshots of tracemalloc, or count the tensors in gc.get_objects()
      - event: worker-memory-leaks
        role: warning
        title: the RAM of the job's workers grows by {step_bytes} per step, and at this rate it runs out in about {left_seconds}
        note: *host-figures
        fixes:
          - text: Look for a cache or a list in the dataset that grows with each sample, since every loader worker keeps its own
          - text: Use fewer loader workers, and turn persistent_workers off so that each epoch gives the memory back
      - {event: stopped-on-host.oom, role: ruling}
      - text: "rerail: ending the job, as --stop-on host.oom"
        role: ruling
        severe: true
        title: the job's RAM kept growing, and rerail ended it
        match: ["rerail: ending the job, as --stop-on host.oom asks"]

  - id: gpu-memory.leak
    rules:
      - event: gpu-memory-leaks
        role: warning
        title: the job's memory on GPU {gpu} grows by {step_bytes} per step, and at this rate it runs out in about {left_seconds}
        note: >-
          It grew by {grown_bytes} in {grown_steps} steps. At step {step}, the GPU had {free_bytes}
          left, which is enough for about {left_steps} more steps.
      - {event: stopped-on-gpu-memory.leak, role: ruling}
      - text: "rerail: ending the job, as --stop-on gpu-memory.leak"
        role: ruling
        severe: true
        title: the job's GPU memory kept growing, and rerail ended it
        match: ["rerail: ending the job, as --stop-on gpu-memory.leak asks"]

  - id: host.disk-full
    rules:
      - event: disk-fills-with-saves
        role: warning
        title: the disk has room for {checkpoints_fit} more {noun}, and at this rate a write fails in about {left_seconds}
        note: >-
          The job has kept {checkpoints} of them, of {checkpoint_bytes} each, and {free_bytes} is free. The
          newest is {path}.
        fixes:
          - text: Move the older checkpoints to another disk now. You do not have to stop the job
          - text: For the next run, if you need only the newest checkpoints, set save_total_limit, which deletes the others
            when: trainer
          - text: For the next run, if you need only the best checkpoints, set save_top_k in ModelCheckpoint
            when: lightning
          - text: For the next run, save less often, or write to a larger disk
      - event: disk-fills-steadily
        role: warning
        title: the job writes {step_bytes} per step, and at this rate the disk is full in about {left_seconds}
        note: "{free_bytes} is free. The largest file that it has written is {path}."
        fixes:
          - text: Free some space on that disk now. You do not have to stop the job
            command: df -h {folder}
          - text: For the next run, write less at each step, or write to a larger disk
      - {event: stopped-on-host.disk-full, role: ruling}
      - text: "rerail: ending the job, as --stop-on host.disk-full"
        role: ruling
        severe: true
        title: the disk was nearly full, and rerail ended the job
        match: ["rerail: ending the job, as --stop-on host.disk-full asks"]

signs:
  # A warning that rerail said is no error of the job's, whatever words it has.
  - role: benign
    text: ["rerail: warning[", "rerail:   "]
    regex: '^rerail: '
    match:
      - "rerail: warning[model.nan]: the loss is NaN"
      - "rerail:   Fix: Look for where the loss is NaN"
