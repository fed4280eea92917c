incidents:
  - text: cannot import name 'ForkingPickler' from 'torch.multiprocessing.reductions'
    frames: '[/\\]tensordict[/\\]'
    cause: setup.version-mismatch
    title: tensordict before 0.6 does not work with this PyTorch
    fixes:
      - text: Install a newer tensordict
        command: pip install tensordict==0.6.2
    links: https://github.com/verl-project/verl/pull/1898
    match: |
      Traceback (most recent call last):
        File "/env/tensordict/memmap.py", line 9, in <module>
      ImportError: cannot import name 'ForkingPickler' from 'torch.multiprocessing.reductions'

  - text: an illegal memory access was encountered
    frames: 'verl[/\\]third_party[/\\]vllm[/\\]vllm_v_0_[3-6]'
    cause: cuda.illegal-access
    title: a kernel of vLLM 0.6 or older read outside its memory during the rollout
    fixes:
      - text: Use the xFormers backend; set this on every node before ray start
        command: export VLLM_ATTENTION_BACKEND=XFORMERS
    links: https://github.com/verl-project/verl/issues/678
    match: |
      Traceback (most recent call last):
        File "/work/verl/third_party/vllm/vllm_v_0_6_3/llm.py", line 9, in _run_engine
      RuntimeError: CUDA error: an illegal memory access was encountered

  - text: Could not find the transformer layer class to wrap in the model
    frames: 'verl[/\\]utils[/\\]fsdp_utils\.py'
    cause: job.bad-arguments
    title: the model's _no_split_modules names a layer class that the model does not have
    fixes:
      - text: Name only the class of its decoder layers, as a list, in +actor_rollout_ref.actor.fsdp_config.wrap_policy.transformer_layer_cls_to_wrap; do the same for ref
    links: https://github.com/verl-project/verl/issues/4950
    match: |
      Traceback (most recent call last):
        File "/work/verl/utils/fsdp_utils.py", line 9, in get_fsdp_wrap_policy
      Exception: Could not find the transformer layer class to wrap in the model.

  - text: fsdp_config.json does not exist
    cause: data.missing-file
    title: the checkpoint is from an older verl, which wrote no fsdp_config.json
    fixes:
      - text: Write that file with the keys FSDP_version (1 or 2) and world_size (the number in the shards' file names)
      - text: Or merge it with verl's scripts/legacy_model_merger.py
    links: https://github.com/verl-project/verl/issues/2252
    match: "FileNotFoundError: Config file out/global_step_9/actor/fsdp_config.json does not exist."

  - text: _world_size_
    regex: 'No such file or directory: ''\S*(?:model|optim|extra_state)_world_size_(?<ranks>\d+)_rank_\d+\.pt'
    cause: checkpoint.mismatch
    specificity: 3
    title: the checkpoint has no shard for this rank of {ranks}
    fixes:
      - text: Resume on as many GPUs as the number after world_size in the saved files' names, with the folder shared by all nodes
      - text: To change the number of GPUs, merge the weights with python -m verl.model_merger merge, and start a new run from them. The optimizer then starts with a new state
    links: https://github.com/verl-project/verl/issues/1438
    match: "FileNotFoundError: [Errno 2] No such file or directory: 'out/global_step_9/actor/model_world_size_4_rank_0.pt'"
