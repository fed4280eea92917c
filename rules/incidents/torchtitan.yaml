incidents:
  - text: ["' from 'torch.", No module named 'torch.]
    regex: '^(?:Import|ModuleNotFound)Error: '
    frames: 'torchtitan[/\\][\w/\\]+\.py in <module>\n(?!(?s:.*)\.py in )'
    cause: setup.version-mismatch
    title: this torchtitan needs a newer PyTorch
    fixes:
      - text: Install a nightly PyTorch, as torchtitan's README says. The main branch of torchtitan needs one from about the same date
      - text: Or check out the release of torchtitan that was made for your PyTorch
    links: https://github.com/pytorch/torchtitan/issues/1679
    match: |
      Traceback (most recent call last):
        File "/work/torchtitan/distributed/pipeline_parallel.py", line 9, in <module>
      ImportError: cannot import name 'ScheduleNew' from 'torch.distributed.pipelining.schedules'

  - text: ["Missing key in checkpoint state_dict: dataloader.", dp_degree is inconsistent before and after checkpoint]
    cause: checkpoint.mismatch
    title: the data loader's state was saved by a different number of ranks
    fixes:
      - text: Resume with the same data parallel degree as before
      - text: Or leave the loader's state out; the data then starts again from its beginning
        command: --checkpoint.exclude_from_loading dataloader
    links: https://github.com/pytorch/torchtitan/pull/819
    match: "RuntimeError: Missing key in checkpoint state_dict: dataloader.dp_rank_4."
