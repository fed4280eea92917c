# What a failure's own frames, message and figures show. Fixes choose by these tags.
signs:
  - role: situation
    tag: evaluating
    frames: '(?m) in (?:evaluation_loop|prediction_step|_evaluate|validation_step|test_step|predict_step|_evaluation_step|_run_sanity_check|evaluate|validate|validation|eval_step|eval_model|eval_loop|run_eval)$'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/trainer.py", line 9, in evaluation_loop
      RuntimeError: CUDA out of memory.
  # The hook can tell it where the frames have other names.
  - role: situation
    tag: evaluating
    when: [in_evaluation, evaluating]
    match: |
      Traceback (most recent call last):
        File "/work/fit.py", line 9, in validate
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: generating
    frames: '(?m)generation[/\\]utils\.py in '
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/generation/utils.py", line 9, in _sample
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: loading
    frames: '(?m) in (?:from_pretrained|_load_pretrained_model|load_state_dict|load_checkpoint|load_model|load_weights|_load_from_checkpoint|load_from_checkpoint)$|torch[/\\]serialization\.py in load$|modules[/\\]module\.py in _apply$'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/modeling_utils.py", line 9, in from_pretrained
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: saving
    frames: '(?m) in (?:save_pretrained|_save_checkpoint|save_checkpoint|save_model|save_16bit_model|get_state_dict)$|torch[/\\]serialization\.py in save$'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/trainer.py", line 9, in _save_checkpoint
      RuntimeError: CUDA out of memory.
  # A closure runs the whole forward and backward pass inside step(), so only the last frames count.
  - role: situation
    tag: in-optimizer
    frames: '(?:torch|bitsandbytes)[/\\]optim[/\\]\w+\.py in \w+\n(?:(?!.*\.py in ).*\n)*\z'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/optim/adamw.py", line 9, in _init_group
          state["exp_avg"] = torch.zeros_like(p)
      RuntimeError: CUDA out of memory.
    no_match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/optim/adamw.py", line 9, in step
        File "/work/net.py", line 9, in forward
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: outside-step
    when: [evaluating, generating, loading, saving, in-optimizer, no_batch_fits]
    match: |
      Traceback (most recent call last):
        File "/work/fit.py", line 9, in validate
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: has-batch-setting
    when: [trainer, fairseq, lightning, simpletuner, megatron, vllm]
    match: "GPU available: True (cuda), used: True\nRuntimeError: CUDA out of memory."

  - role: situation
    tag: zero3
    frames: 'zero[/\\](?:stage3|partition_parameters|parameter_offload|partitioned_param_coordinator)\.py'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/deepspeed/runtime/zero/stage3.py", line 9, in step
      RuntimeError: CUDA out of memory.
  - {role: context, tag: zero3, text: [ZeRO stage 3, ZeRO-3, zero3, zero_3, z3_config, ds_z3, '"stage": 3', deepspeed_stage_3], match: "Detected DeepSpeed ZeRO-3: activating zero.init() for this model"}
  - role: situation
    tag: lora
    frames: '[/\\]peft[/\\]'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/peft/peft_model.py", line 9, in forward
      RuntimeError: CUDA out of memory.
  - {role: context, tag: lora, text: ["|| trainable%:", lora_A., --use_peft, --lora_r], match: "trainable params: 4 || all params: 400 || trainable%: 1.0"}
  - {role: context, tag: fsdp, text: [distributed/fsdp/, --fsdp], match: "/env/torch/distributed/fsdp/_runtime_utils.py:9: note"}
  - {role: context, tag: recomputing, text: [utils/checkpoint.py, gradient_checkpointing=True, Gradient checkpointing enabled, is incompatible with gradient checkpointing, --gradient_checkpointing], unless: '--gradient_checkpointing(?:_|[ =](?i:false))', match: "gradient_checkpointing=True,"}
  - {role: context, tag: half-precision, text: [bf16=True, fp16=True, --bf16, --fp16, Automatic Mixed Precision (AMP), half precision backend, amp/autocast_mode.py], unless: '--(?:bf|fp)16[ =](?i:false)', match: "Using bfloat16 Automatic Mixed Precision (AMP)"}
  - {role: context, tag: bf16, text: [bf16=True, --bf16, bfloat16 Automatic Mixed, bf16-mixed, bf16-true], unless: '--bf16[ =](?i:false)', match: "bf16=True,"}
  - {role: context, tag: quantized, text: [bitsandbytes/nn/, bitsandbytes/autograd/, --load_in_4bit, --load_in_8bit, '"load_in_4bit": true'], match: "/env/bitsandbytes/nn/modules.py:9: note"}

  # The batch, from Trainer's log or from the job's command.
  - {role: context, text: [batch size per device, per_device_train_batch_size], regex: '(?:Instantaneous batch size per device = |\bper_device_train_batch_size[ =])(?<batch_size>\d+)', match: "Instantaneous batch size per device = 8"}
  - {role: context, text: [Gradient Accumulation steps, gradient_accumulation_steps], regex: '(?:Gradient Accumulation steps = |\bgradient_accumulation_steps[ =])(?<accumulation>\d+)', match: "Gradient Accumulation steps = 2"}
  - {role: context, tag: batch-flag, text: --per_device_train_batch_size, match: "python fit.py --per_device_train_batch_size 8"}
  - {role: context, text: [" JOB ", StepId=, SLURM_JOB_ID=], regex: '(?:\*\*\* JOB |StepId=|SLURM_JOB_ID=)(?<slurm_job>\d+)', match: "SLURM_JOB_ID=12"}
  - {role: context, tag: nccl-info, text: NCCL INFO, match: "gpu1:70:70 [0] NCCL INFO Using network IB"}
  - {role: context, tag: has-crash-stack, text: (most recent call first), match: "Current thread 0x00007f (most recent call first):"}

  # Advice for another maker's card, or for another framework, is left out.
  - role: situation
    tag: amd
    regex: '\bHIP(?:BLAS\w*)?\b|hipError|hipblas|[mM][iI][oO]pen|rocBLAS|rocblas|\bHSA_|\bRCCL\b|amdgpu'
    rules_out: &nvidia-only '(?i)nvidia|\bnvcc\b|\bXid\b|cudnn|compute-sanitizer|\bdcgmi?\b|NVLink|TORCH_CUDA_ARCH_LIST|CUDA toolkit|CUDA_HOME'
    match: "RuntimeError: CUDA error: HIPBLAS_STATUS_INTERNAL_ERROR when calling `hipblasSgemm(handle)`"
  - role: situation
    tag: amd
    when: rocm
    rules_out: *nvidia-only
    match: "using /opt/rocm/lib\nRuntimeError: HIP error: invalid argument"
  - role: situation
    tag: apple
    regex: '\bMPS (?:backend|device|framework|Tensor)|\bMPS(?:Graph|NDArray)|\bmps:0\b|\bMetal\b'
    rules_out: '(?i)nvidia|cuda|\bnvcc\b|\bXid\b|cudnn|nccl|\bFSDP\b|ZeRO|bitsandbytes|larger card'
    match: "RuntimeError: MPS backend out of memory (MPS allocated: 8.00 GiB)."
  - role: situation
    tag: not-pytorch
    regex: '^(?:jax|jaxlib|flax|orbax|tensorflow)\.|\b(?:Xla|Jax)RuntimeError|RESOURCE_EXHAUSTED|OOM when allocating tensor'
    rules_out: &pytorch-only '(?i:torch|dynamo|triton)|DataLoader|\bnum_workers\b|\bDDP\b|\bFSDP\b|ZeRO|state_dict|CUDA_LAUNCH_BLOCKING|\.(?:item|detach|cuda|long|float|cpu)\(\)|\bdrop_last\b|pin_memory|\bnn\.[A-Z]|autocast|collate_fn'
    unless: 'torch_xla'
    match: "jax.errors.JaxRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 3.00GiB."
  - role: situation
    tag: not-pytorch
    frames: '\A(?!(?s:.*)[/\\]torch(?:_xla)?[/\\])(?s:.*)-packages[/\\](?:jax|flax|optax|tensorflow)[/\\]'
    rules_out: *pytorch-only
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/jax/_src/numpy/ufuncs.py", line 9, in add
      TypeError: add got incompatible shapes for broadcasting: (3,), (4,).
  # Importing TensorFlow or JAX beside PyTorch leaves their names in the log.
  - role: situation
    frames: '-packages[/\\]torch[/\\]'
    rules_out: 'XLA_PYTHON_|JAX_[A-Z]|TF_FORCE_|\bkeras\.|\bjax\.checkpoint|jax\[cuda|jit_compile'
    unless: '^(?:jax|jaxlib|flax|tensorflow)\.'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/functional.py", line 9, in linear
      RuntimeError: CUDA out of memory.

  # The error's own advice: a sentence that tells the reader to do something, and names what.
  - role: hint
    regex: >-
      (?mx) (?<=[.!?:,;]\ |^|^\ )
      (?: [Pp]lease\ (?:re)?(?:use|set|install|upgrade|update|downgrade|pass|call|run|add|specify|provide|make\ sure|ensure|enable|disable|remove|increase|decrease|reduce|change|convert|try|consider|either|first)
        | (?:Use|Set|Install|Upgrade|Downgrade|Pass|Call|Run|Add|Specify|Try|Consider|Either|Increase|Decrease|Reduce|Make\ sure|Ensure|Did\ you\ (?:mean|forget)|To\ (?:fix|resolve|avoid|enable|use|install)|You\ (?:can(?!'t|\ not|\ only)|should(?!\ not)|need\ to|must|have\ to|may\ (?:need|want)\ to|might\ (?:need|want)\ to)|Perhaps\ you|Maybe\ you)
      ) \b (?! \ \S+\ (?:has|is|was|failed|does)\b (?<!\bit\ is) (?<!\bthis\ is) )
      (?= (?:(?![.!?]\s).){0,240}? (?: [`'"=(_] | \ --\w | pip3?\ install | \d\.\d ) )
      (?:(?![.!?](?:\s|$)).){4,280}+ (?: [.!?] | (?<![:,])$ )
    # Words that every such error carries, and advice that hides a fault or throws weights away.
    unless: 'CUDA_LAUNCH_BLOCKING|TORCH_USE_CUDA_DSA|_ALLOC_CONF|max_split_size_mb|HYDRA_FULL_ERROR|JAX_TRACEBACK_FILTERING|TORCH_LOGS|TORCHDYNAMO_VERBOSE|suppress_errors|NCCL_DEBUG|TORCH_DISTRIBUTED_DEBUG|TORCH_NCCL_|detect_anomaly|ignore_mismatched_sizes|strict=False|to_empty|overwrite_output_dir|retain_graph=True|wandb (?:offline|sync)|use --help|--report_to flag|(?i:bug report|(?:an|the|a new) issue)'
    match:
      - "RuntimeError: Can't call numpy() on Tensor that requires grad. Use tensor.detach().numpy() instead."
      - "ValueError: no index was given. Please pass `index=` to open()"
    no_match:
      - "ValueError: You can't move a model that is on the `disk`."
      - "RuntimeError: Run initialization has timed out after 90.0 sec."
      - "ValueError: no index was given. Please check your input."
      - "RuntimeError: CUDA error: unknown error\nConsider passing CUDA_LAUNCH_BLOCKING=1."
