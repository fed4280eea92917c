# verl and its forks. The messages are in verl/protocol.py, verl/utils and verl/workers/config.
causes:
  - id: job.bad-arguments
    rules:
      - text: [is less than total desired GPUs, cannot be satisfied in this ray cluster]
        only: exception
        title: the job asks for more GPUs than Ray has free
        fixes:
          - text: Set trainer.n_gpus_per_node and trainer.nnodes to what the cluster has. This shows the cluster's GPUs
            command: ray status
        candidates:
          - id: setup.no-gpu
            check: ray status lists no GPU, or a node has not joined
        match: ["ValueError: Total available GPUs 2.0 is less than total desired GPUs 8"]
        no_match: ["Total available GPUs 8"]
      - text: [only support equal chunk, must be divisible by minimal possible batch size, "real_train_batch_size (", "< k_partitions", ppo_mini_batch_size, ppo_micro_batch_size]
        regex: '^(?:Assertion|Value)Error: .*(?:equal chunk|divisible|k_partitions|must be >=|should be larger than 0)'
        only: exception
        title: verl cannot divide the batch among its workers
        fixes:
          - text: Make data.train_batch_size a multiple of the GPUs and of ppo_mini_batch_size, and the mini batch a multiple of the GPUs times the micro batch
        match:
          - "AssertionError: only support equal chunk. Got size of DataProto 30 and chunk 8."
          - "ValueError: train_batch_size (16) must be >= actor.ppo_mini_batch_size (64)"
        no_match: ["KeyError: 'ppo_mini_batch_size'"]
      - text: max_token_len must be greater than the sequence length
        only: exception
        confidence: certain
        title: one sequence is longer than the token limit for a GPU
        fixes:
          - text: Raise each max_token_len_per_gpu setting to at least max_prompt_length plus max_response_length
        match: ["AssertionError: max_token_len must be greater than the sequence length. Got max_token_len=4096 and max_seq_len=6000"]
        no_match: ["max_token_len=4096"]
      - text: [is larger than max_length, is longer than]
        regex: '^(?:NotImplementedError: sequence_length=\d+ is larger|RuntimeError: Prompt length \d+ is longer)'
        only: exception
        title: a prompt is longer than data.max_prompt_length
        fixes:
          - text: Raise data.max_prompt_length, or set data.filter_overlong_prompts=True to leave such prompts out
        match: ["NotImplementedError: sequence_length=700 is larger than max_length=512"]
        no_match: ["ValueError: the name is longer than 64 bytes"]
      - text: Reward function is not implemented for
        only: exception
        title: verl has no reward function for this data_source
        fixes:
          - text: Set reward.custom_reward_function.path (without "reward." in older versions), or correct the dataset's data_source column
        match: ["NotImplementedError: Reward function is not implemented for data_source='riddles'"]
        no_match: ["NotImplementedError: reward"]
      - text: [ValueError, AssertionError]
        frames: 'verl/(?:utils/config|(?:workers|trainer)/config/\w+)\.py in (?!(?s:.*)\.py in )|ray_trainer\.py in (?:_validate_config|check_mutually_exclusive)\b(?!(?s:.*)\.py in )'
        unless: 'divisible|must be >=|should be larger than 0|RayTaskError'
        only: exception
        title: verl refused its configuration
        match:
          - |
            Traceback (most recent call last):
              File "/env/verl/workers/config/actor.py", line 90, in __post_init__
                raise ValueError(message)
            ValueError: Invalid loss_agg_mode: sum
        no_match: ["ValueError: Invalid mode: sum"]
      - text: [must be divisible by ulysses sequence size, must be divisible by ulysses_sp_size, must be divisible by model_parallel_size, is not divisible by infer_tp]
        only: exception
        title: a parallel size does not divide the GPUs or the attention heads
        fixes:
          - text: Choose a parallel size that divides the number in the message
        match: ["AssertionError: num_heads (28) must be divisible by ulysses sequence size(8)"]
        no_match: ["ulysses sequence size: 8"]
      - text: Please don't set ROCR_VISIBLE_DEVICES
        only: exception
        confidence: certain
        title: both ROCR_VISIBLE_DEVICES and CUDA_VISIBLE_DEVICES or HIP_VISIBLE_DEVICES are set
        fixes:
          - text: On NVIDIA GPUs, unset ROCR_VISIBLE_DEVICES before Ray starts. Slurm may set both variables
            command: unset ROCR_VISIBLE_DEVICES
        match: ["ValueError: Please don't set ROCR_VISIBLE_DEVICES when HIP/CUDA_VISIBLE_DEVICES is set."]
        no_match: ["ROCR_VISIBLE_DEVICES=0,1"]

  - id: model.shape
    rules:
      - text: [Two tensor dict must have identical batch size, is not equal to batch size]
        only: exception
        title: two parts of one batch have different numbers of samples
        fixes:
          - text: Check that the rollout returns rollout.n responses for each prompt, and that the prompts are repeated only once
        match: ["AssertionError: Two tensor dict must have identical batch size. Got torch.Size([64]) and torch.Size([16])"]
        no_match: ["AssertionError: the batch size must be positive"]

  - id: data.collate
    rules:
      - text: Train dataloader is empty!
        only: exception
        specificity: 1
        title: verl has fewer prompts than one batch
        fixes:
          - text: Lower data.train_batch_size to the number of prompts or less, since verl drops a batch that is not full
          - text: If data.filter_overlong_prompts left too few, raise data.max_prompt_length
        match: ["AssertionError: Train dataloader is empty!"]
        no_match: ["Size of train dataloader: 4"]

signs:
  - {role: context, tag: verl, text: [/verl/, actor_rollout_ref], match: "actor_rollout_ref.rollout.n=4"}
