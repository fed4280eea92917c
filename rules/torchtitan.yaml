# torchtitan. The messages are in torchtitan/trainer.py, config, components and distributed.
causes:
  - id: job.bad-arguments
    rules:
      - text: Invalid parallel dims
        regex: 'WORLD_SIZE\((?<ranks>\d+)\)'
        only: exception
        specificity: 1
        confidence: certain
        title: the parallel degrees do not multiply to the job's {ranks} ranks
        fixes:
          - text: Use the remaining ranks for sharding. The product of the other degrees must divide {ranks}
            command: --parallelism.data_parallel_shard_degree -1
          - text: Or start as many ranks as the degrees need; run_train.sh reads NGPU
        match: ["AssertionError: Invalid parallel dims: dp_replicate(1) * dp_shard(8) * cp(1) * tp(1) * pp(1) != WORLD_SIZE(4)"]
        no_match: ["Building device mesh with parallel dims"]
      - text: [divisible, must divide, multiple of]
        frames: 'torchtitan[/\\][\w/\\]+\.py in \S+\n\s*(?:raise|assert) (?!(?s:.*)\.py in )'
        only: exception
        specificity: -1
        title: a size in the settings does not fit the parallel degrees
        fixes:
          - text: Change one of the two sizes in the message, so that the larger is a multiple of the other
        match:
          - |
            Traceback (most recent call last):
              File "/env/torchtitan/distributed/parallel_dims.py", line 9, in _validate
                raise ValueError(
            ValueError: expert_parallel_degree (3) must divide dp_shard * cp * tp (8)
        no_match: ["ValueError: the patch must divide the image"]
      - text: [ValueError, AssertionError, NotImplementedError]
        frames: 'torchtitan[/\\](?:(?:config[/\\]\w+|config_manager|distributed[/\\](?:parallel_dims|pipeline\w*))\.py in \S+|[\w/\\]+\.py in (?:__post_init__|update_from_config))\n\s*(?:raise|assert) (?!(?s:.*)\.py in )'
        only: exception
        specificity: -4
        title: torchtitan refused its settings
        match:
          - |
            Traceback (most recent call last):
              File "/env/torchtitan/config/configs.py", line 9, in __post_init__
                raise ValueError(message)
            ValueError: max_context_length must be greater than 0.
        no_match: ["ValueError: max_context_length must be greater than 0."]

  - id: data.missing-file
    rules:
      - text: ["Tokenizer path '", No supported tokenizer files found in]
        regex: '^FileNotFoundError: (?:Tokenizer path|No supported tokenizer files found in) ''(?<path>[^'']+)'
        only: exception
        specificity: 2
        title: there is no tokenizer in {path}
        fixes:
          - text: Download it with torchtitan's scripts/download_hf_assets.py and --assets tokenizer, then set hf_assets_path to that folder
        match: ["FileNotFoundError: Tokenizer path 'assets/hf/small' does not exist"]
        no_match: ["Tokenizer path 'assets/hf/small'"]
      - text: [initial_load_path is invalid, "--checkpoint.load_step="]
        regex: 'is invalid|not found'
        only: exception
        specificity: 1
        title: the checkpoint in the settings does not exist
        fixes:
          - text: Give checkpoint.initial_load_path the full path of one step-N folder, or checkpoint.load_step a step that checkpoint.folder has
        match: ["FileNotFoundError: --checkpoint.load_step=40 not found at out/checkpoint/step-40"]
        no_match: ["running with --checkpoint.load_step=40"]

  - id: model.nan
    rules:
      # torchtitan pads its figures, and has no loss scaler.
      - text: "nan  grad_norm: "
        regex: 'step: +\d+ +loss: +-?nan'
        role: warning
        match: ["[titan] 2026-02-01 09:00:00,000 - root - INFO - step: 90  loss:      nan  grad_norm:     nan  memory:  1.00GiB(1.00%)"]
        no_match: ["[titan] 2026-02-01 09:00:00,000 - root - INFO - step: 90  loss:  2.1000  grad_norm:  0.9000  memory:  1.00GiB(1.00%)"]
