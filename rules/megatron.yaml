# Megatron, and NeMo on top of it. The messages are in megatron/core, megatron/training and nemo/lightning.
causes:
  - id: job.bad-arguments
    rules:
      - text: [world size (, world_size (, "world_size: ", Number of GPUs must be divisible by the product]
        regex: 'world[ _]size:? \(?\d+\)? (?:is not|must be) divisible by|Number of GPUs must be divisible'
        only: exception
        specificity: 1
        confidence: certain
        title: the parallel sizes do not divide the number of GPUs
        fixes:
          - text: Make the number of GPUs a multiple of tensor x pipeline x context parallel size. With experts, it must also be a multiple of expert x expert tensor x pipeline size
          - text: If the world size in the message is too small, check the launcher's number of nodes and of processes per node
        match:
          - "RuntimeError: world_size (6) is not divisible by 4"
          - "AssertionError: world size (2) is not divisible by total_model_size (total_model_size=8)"
        no_match: ["ValueError: world size (6) is not the number of shards"]
      - text: [global batch size (, "`global_batch_size` (", eval_global_batch_size (, Global batch size must be divisible by]
        regex: '(?:is not|must be) divisible by (?:the product of )?`?(?:eval_)?micro[ _]batch[ _]size'
        only: exception
        specificity: 1
        confidence: certain
        title: the global batch cannot be split evenly into micro batches for the GPUs
        fixes:
          - text: Make the global batch size a multiple of the micro batch size times the data parallel size
          - text: Or raise the tensor or pipeline parallel size; the data parallel size is the GPUs divided by tensor x pipeline x context size
        match: ["AssertionError: global batch size (20) is not divisible by micro batch size (2) times data parallel size (4)"]
        no_match: ["ValueError: global batch size (20) is too small"]
      - text: [must be a multiple of tensor_model_parallel_size, must be a multiple of (self.tensor_model_parallel_size, divisor of tensor_model_parallel_size, " is not divisible by "]
        regex: 'of \(?(?:self\.)?tensor_model_parallel_size|^AssertionError: \d+ is not divisible by \d+\s*$'
        only: exception
        title: a size in the model cannot be split evenly among the parallel ranks
        fixes:
          - text: Choose a tensor parallel size that divides the attention heads, the query groups (key-value heads) and the hidden sizes
        match:
          - "ValueError: num_attention_heads (14) must be a multiple of tensor_model_parallel_size (4)."
          - "AssertionError: 14 is not divisible by 4"
        no_match: ["ValueError: 14 is not divisible by 4 columns"]
      - text: [divisible]
        regex: '(?i)^(?:Assertion|Value)Error: .{0,60}layers.*(?:must|should) be divisible.{0,70}(?:pipeline|vp_size|left over stages)'
        only: exception
        title: the layers cannot be split evenly among the pipeline stages
        fixes:
          - text: Choose a pipeline parallel size that divides the layers; a virtual pipeline must divide each stage's layers too
          - text: Or give the first and last stages their own sizes, with --decoder-first-pipeline-num-layers and --decoder-last-pipeline-num-layers
        match: ["AssertionError: Number of layers should be divisible by the pipeline-model-parallel size"]
        no_match: ["ValueError: the width of all layers must be divisible by 8"]
      # Wherever Megatron checks that one size divides another, both come from its settings.
      - text: [divisible, a multiple of]
        frames: '(?:megatron|megatron_patch|nemo[/\\](?:lightning|collections[/\\]llm))[/\\][\w/\\]+\.py in (?!(?s:.*)\.py in )'
        unless: 'CheckpointingException|RayTaskError|FP8 execution'
        only: exception
        specificity: -1
        title: a size in the settings does not fit the parallel sizes
        fixes:
          - text: Change one of the two sizes in the message, so that the first is a multiple of the second
        match:
          - |
            Traceback (most recent call last):
              File "/env/megatron/training/arguments.py", line 9, in validate_args
                assert fits, message
            AssertionError: Number of experts should be a multiple of expert model parallel_size.
        no_match: ["AssertionError: the crop should be a multiple of 8"]
      - text: [ValueError, AssertionError, RuntimeError]
        frames: '(?:megatron/(?:core/(?:parallel_state|num_microbatches_calculator|optimizer/optimizer_config|datasets/\w+_config)|(?:training|bridge/training)/(?:yaml_arguments|config(?:/\w+)?))\.py in (?:__post_init__|__init__|validate\w*|finalize|initialize_model_parallel)|nemo/collections/llm/api\.py in _validate_config)\n\s*(?:raise|assert) (?!(?s:.*)\.py in )'
        unless: 'RayTaskError|initialized'
        only: exception
        specificity: -4
        title: Megatron refused its settings
        match:
          - |
            Traceback (most recent call last):
              File "/env/megatron/core/optimizer/optimizer_config.py", line 9, in __post_init__
                assert self.use_distributed_optimizer, message
            AssertionError: --use-precision-aware-optimizer only supported with distributed optimizer
        no_match: ["AssertionError: only supported with distributed optimizer"]
      - text: CUDA_DEVICE_MAX_CONNECTIONS to 1
        only: exception
        confidence: certain
        title: this kind of parallelism needs CUDA_DEVICE_MAX_CONNECTIONS=1
        fixes:
          - text: Set it on every node, before the launcher starts
            command: export CUDA_DEVICE_MAX_CONNECTIONS=1
        match: ["RuntimeError: Using sequence parallelism requires setting the environment variable CUDA_DEVICE_MAX_CONNECTIONS to 1"]
        no_match: ["CUDA_DEVICE_MAX_CONNECTIONS=1"]
      - text: requires CUDA_DEVICE_MAX_CONNECTIONS
        regex: FSDP
        only: exception
        confidence: certain
        title: FSDP does not work with CUDA_DEVICE_MAX_CONNECTIONS=1
        fixes:
          - text: Remove the variable from the job's script
            command: unset CUDA_DEVICE_MAX_CONNECTIONS
        match: ["AssertionError: FSDP requires CUDA_DEVICE_MAX_CONNECTIONS > 1 or unset."]
        no_match: ["CUDA_DEVICE_MAX_CONNECTIONS=8"]
      - text: Checkpoint destination directory
        regex: is not empty
        only: exception
        title: the folder for the new checkpoint already holds files
        fixes:
          - text: Save to a new folder. Or, if an earlier save of this step did not finish, rename that step's folder
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: Checkpoint destination directory (out/iter_0000020) is not empty"]
        no_match: ["Checkpoint destination directory: out"]

  - id: checkpoint.mismatch
    rules:
      - text: Global shape mismatch for loaded
        regex: 'loaded \((?<saved>.*?)\) and expected \((?<current>.*?)\) tensor for key (?<parameter>\S+)'
        only: exception
        specificity: 2
        confidence: certain
        title: the shapes in the checkpoint do not match the model
        note: "{parameter} is {saved} in the checkpoint and {current} in the model."
        fixes:
          - text: Give the model the sizes that it was saved with; in Megatron-LM, this reads them from the checkpoint
            command: --use-checkpoint-args
          - text: For an embedding, use the same tokenizer, --make-vocab-size-divisible-by and --max-position-embeddings as before
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: Global shape mismatch for loaded ((64, 8)) and expected ((32, 8)) tensor for key embedding.weight"]
        no_match: ["ValueError: shape mismatch for loaded images"]
      - text: ["(TP, PP) mismatch after resume"]
        only: exception
        confidence: certain
        title: the optimizer's state was saved with other tensor or pipeline parallel sizes
        fixes:
          - text: Resume with the sizes that the message gives for the checkpoint
          - text: To change these sizes, first save once more with the old sizes and --dist-ckpt-optim-fully-reshardable (--ckpt-fully-parallel-save in older versions)
        match: ["RuntimeError: (TP, PP) mismatch after resume ((2, 1) vs (4, 1) from checkpoint): not supported for DistributedOptimizer with sharding type dp_reshardable."]
        no_match: ["(TP, PP) mismatch after resume ((2, 1) vs (4, 1) from checkpoint): RNG state will be ignored"]
      - text: [Invalid access pattern, Invalid sharding pattern validation, Duplicate ShardedObject keys, after fully parallel loading, Uneven sharding not supported]
        only: exception
        title: the ranks' shards do not cover each tensor of the checkpoint exactly once
        fixes:
          - text: Check that the parallel sizes divide the layers, heads and experts, and that every rank builds the same model
          - text: If you added a layer, give it a sharded_state_dict() with its own key and replica_id
          - text: With NeMo or verl, install the version of megatron-core that it asks for
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: Invalid sharding pattern validation. Errors: Invalid access pattern for ShardedTensor(key='head.weight')"]
        no_match: ["Invalid access pattern in the cache, skipping"]
      - text: [Some keys found in the checkpoint are missing in the provided, Unexpected keys (not found in the checkpoint), from model not in state dict]
        only: exception
        title: the model and the checkpoint have different keys
        fixes:
          - text: Build the model as it was saved, with the same --transformer-impl, --moe-grouped-gemm and --untie-embeddings-and-output-weights
          - text: If only keys of the optimizer are missing, the checkpoint has just weights; start a new run from them with --finetune
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: Unexpected keys (not found in the checkpoint) encountered in the provided sharded state dict."]
        no_match: ["WARNING: Unexpected keys (not found in the checkpoint) encountered in the provided sharded state dict."]
      - text: [Unable to load optimizer from checkpoint, Unable to load rng state from checkpoint]
        regex: 'Specify --no-load-'
        severe: true
        title: the checkpoint lacks the optimizer's state or the random state
        fixes:
          - text: To resume a run, load a checkpoint that training wrote, with the same optimizer settings
          - text: To start a new run from converted or released weights, at iteration 0
            command: --finetune
        match: ["Unable to load optimizer from checkpoint out/model_optim_rng.pt. Specify --no-load-optim or --finetune to prevent attempting to load the optimizer state, exiting ..."]
        no_match: ["Unable to load optimizer from checkpoint, starting a new one"]
      - text: CheckpointingException
        regex: '^[\w.]*CheckpointingException: '
        only: exception
        role: vague
        title: Megatron's distributed checkpoint does not fit this job
        fixes:
          - text: Use the model settings, the checkpoint format and the version of Megatron that wrote the checkpoint
        candidates:
          - id: checkpoint.corrupt
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: ShardedTensor.flattened_range is not supported."]
        no_match: ["KeyError: 'CheckpointingException'"]

  - id: checkpoint.corrupt
    rules:
      # Megatron writes metadata.json last, and knows a checkpoint by it.
      - text: [is not a distributed checkpoint, "CheckpointingException: Common file ", Distributed checkpoints should be a directory]
        only: exception
        specificity: 1
        title: the path does not hold a whole distributed checkpoint
        fixes:
          - text: Name the folder that holds metadata.json and the .distcp files; that is iter_N in Megatron and weights in NeMo 2, but --load takes the folder above iter_N
          - text: If metadata.json is missing, the save did not finish. Resume from the checkpoint before it
        candidates:
          - id: data.missing-file
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: out/run is not a distributed checkpoint"]
        no_match: ["out/run is not a distributed checkpoint, loading it as one file"]
      - text: Checkpoint integrity verification failed
        only: exception
        confidence: certain
        title: a file of the checkpoint changed after it was saved
        fixes:
          - text: Copy the files that the message lists again, or resume from the checkpoint before it
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: Checkpoint integrity verification failed for 1 file(s) in out:"]
        no_match: ["Checkpoint integrity verification passed"]
      - text: checkpoint is unfinished and cannot be used to resume
        only: exception
        confidence: certain
        title: NeMo's newest checkpoint was not saved completely
        misleads: true
        fixes:
          - text: Move that checkpoint and its -unfinished marker out of the folder, then name an earlier one with resume_from_checkpoint (resume_from_path in NeMo 2)
        match: ["ValueError: Last checkpoint is unfinished and cannot be used to resume the training."]
        no_match: ["Removing unfinished checkpoint"]

  - id: data.missing-file
    rules:
      - text: "CheckpointingException: Checkpoint "
        regex: 'Checkpoint (?:destination )?directory (?:(?<path>\S+) )?does not exist'
        only: exception
        title: the checkpoint's folder does not exist
        fixes:
          - text: Check the path, and that every node sees it on a shared file system
        match: ["megatron.core.dist_checkpointing.core.CheckpointingException: Checkpoint directory out/iter_0000020 does not exist"]
        no_match: ["Checkpoint directory out does not exist, creating it"]
      - text: One or both of the .idx and .bin files cannot be found
        only: exception
        confidence: certain
        title: the data path does not name a pair of .bin and .idx files
        fixes:
          - text: Give --data-path the files' common name without .bin or .idx; it usually ends in _text_document
        match: ["AssertionError: One or both of the .idx and .bin files cannot be found at the path prefix data/books"]
        no_match: ["Writing the .idx and .bin files"]

  - id: model.nan
    rules:
      - text: ["(message='found NaN in local", "(message='found Inf in local"]
        regex: ' on rank (?<rank>\d+) at iteration #?(?<iteration>\d+)'
        severe: true
        specificity: 1
        title: Megatron found NaN or infinite values at iteration {iteration}
        match: ["ERROR:megatron.core.rerun_state_machine:Unexpected result nan on rank 5 at iteration #70 invocation #1 (message='found NaN in local forward loss calculation')"]
        no_match: ["Unexpected result 9.5 on rank 5 at iteration #70 invocation #1 (message='Spiky loss')"]
      # A loss scaler skips a step that overflows. Megatron-DeepSpeed ("actual seqlen") does not count those steps.
      - text: ["| grad norm: nan", "| grad norm: inf"]
        unless: 'loss scale: (?!1\.0 )\d.*(?:skipped iterations: +[1-9]|actual seqlen)'
        role: warning
        title: the gradient norm is NaN or infinite
        match: [" iteration 70/ 900 | lm loss: 2.3E+00 | loss scale: 1.0 | grad norm: nan | number of skipped iterations:   0 | number of nan iterations:   0 |"]
        no_match: [" iteration 2/ 900 | loss scale: 65536.0 | grad norm: nan | number of skipped iterations:   1 | number of nan iterations:   0 |"]
