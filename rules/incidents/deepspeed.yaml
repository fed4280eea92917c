incidents:
  - text: no_sync context manager is incompatible with gradient partitioning
    cause: setup.version-mismatch
    title: DeepSpeed 0.16 refuses the no_sync() that an older Transformers or Accelerate calls
    fixes:
      - text: Upgrade the libraries that make the call
        command: pip install -U transformers accelerate
      - text: Or go back to the last DeepSpeed that allows it
        command: pip install deepspeed==0.15.4
    links: https://github.com/deepspeedai/DeepSpeed/issues/6793
    match: "AssertionError: no_sync context manager is incompatible with gradient partitioning logic of ZeRO stage 2"

  - text: "'weight' must be 2-D"
    when: [deepspeed, zero3]
    cause: model.shape
    title: a layer ran while ZeRO-3 had its weight split between the ranks
    note: ZeRO-3 gathers a weight only when its layer is called inside a DeepSpeed engine. At other times the weight is empty.
    fixes:
      - text: Pass every model to deepspeed.initialize, including a frozen teacher, reference model or text encoder, and call the engine that it returns
      - text: Stop ZeRO-3 from splitting the frozen models as they load, with this option of accelerate launch
        command: "--zero3_init_flag false"
        when: accelerate
      - text: 'Or use ZeRO stage 2, which keeps the weights whole; set "stage": 2 in the DeepSpeed config'
    links: https://github.com/arcee-ai/DistillKit/issues/3
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/deepspeed/runtime/engine.py", line 9, in forward
        File "/env/site-packages/torch/nn/functional.py", line 9, in embedding
      RuntimeError: 'weight' must be 2-D
    no_match: |
      Traceback (most recent call last):
        File "/app/net.py", line 9, in forward
      RuntimeError: 'weight' must be 2-D

  - text: "'DeepSpeedCPUAdam' object has no attribute 'ds_opt_adam'"
    cause: setup.extension-build
    title: DeepSpeed could not build cpu_adam, which optimizer offload needs
    note: This message comes after the real error. That is most often a CUDA toolkit that differs from PyTorch's, or a missing Python.h or libcurand.
    fixes:
      - text: Set CUDA_HOME to a toolkit of PyTorch's CUDA version, then build cpu_adam before you start the job. This also shows the real error
        command: DS_BUILD_CPU_ADAM=1 pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation "deepspeed==$(pip show deepspeed | sed -n 's/^Version. //p')"
      - text: If the two CUDA versions differ only in the minor number, skip DeepSpeed's check
        command: export DS_SKIP_CUDA_CHECK=1
      - text: If the build lacks Python.h, install Python's headers (python3-dev on Debian and Ubuntu)
      - text: Or remove "offload_optimizer" from the DeepSpeed config; the job then needs more GPU memory
    links: https://github.com/deepspeedai/DeepSpeed/issues/1846
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/deepspeed/ops/adam/cpu_adam.py", line 9, in __del__
      AttributeError: 'DeepSpeedCPUAdam' object has no attribute 'ds_opt_adam'

  - text: does not match the version torch was compiled with
    regex: 'Installed CUDA version (?<toolkit>[\d.]+) does not match the version torch was compiled with (?<torch_cuda>\d+\.\d+)'
    cause: setup.extension-build
    title: DeepSpeed found CUDA toolkit {toolkit}, and PyTorch was built with {torch_cuda}
    fixes:
      - text: Install or load CUDA toolkit {torch_cuda}, and set CUDA_HOME to its folder
      - text: If the two versions differ only in the minor number, skip DeepSpeed's check
        command: export DS_SKIP_CUDA_CHECK=1
    links: https://github.com/lsdefine/simple_GRPO/issues/7
    match: "deepspeed.ops.op_builder.builder.CUDAMismatchException: >- DeepSpeed Op Builder: Installed CUDA version 12.9 does not match the version torch was compiled with 12.4, unable to compile cuda/cpp extensions without a matching cuda version."

  - text:
      - cannot find -lcurand
      - cannot find -lcudart
    only: anywhere
    cause: setup.extension-build
    title: the linker cannot find the libraries of the CUDA toolkit
    fixes:
      - text: Give the linker the toolkit's folders; it reads LIBRARY_PATH, not LD_LIBRARY_PATH
        command: d=$(dirname "$(dirname "$(which nvcc)")"); export LIBRARY_PATH="$d/lib64:$d/lib:$LIBRARY_PATH"
      - text: If libcurand.so or libcudart.so is in neither folder, install the whole CUDA toolkit, not only nvcc
    links:
      - https://github.com/deepspeedai/DeepSpeed/issues/5659
      - https://github.com/deepspeedai/DeepSpeed/issues/889
    match: |
      /usr/bin/ld: cannot find -lcurand: No such file or directory
      RuntimeError: Error building extension 'cpu_adam'

  - text: CUDA_HOME does not exist, unable to compile CUDA op
    cause: setup.extension-build
    title: DeepSpeed needs the CUDA compiler nvcc, and found none
    note: PyTorch's own packages have no compiler. Transformers and Accelerate may import DeepSpeed only because it is installed.
    fixes:
      - text: Install or load a CUDA toolkit of PyTorch's CUDA version, then set CUDA_HOME to its folder
        command: export CUDA_HOME=$(dirname "$(dirname "$(which nvcc)")")
      - text: If the job does not use DeepSpeed, remove it
        command: pip uninstall deepspeed
    links: https://github.com/deepspeedai/DeepSpeed/issues/2772
    match: "deepspeed.ops.op_builder.builder.MissingCUDAException: CUDA_HOME does not exist, unable to compile CUDA op(s)"

  - text: train_batch_size is not equal to micro_batch_per_gpu
    regex: 'world_size ?(?<global_batch>\d+) != (?<micro_batch>\d+) \* (?<accumulation>\d+) \* (?<ranks>\d+)'
    cause: job.bad-arguments
    title: DeepSpeed's train_batch_size is {global_batch}, but the job has {micro_batch} samples x {accumulation} steps x {ranks} ranks
    fixes:
      - text: Start the job with deepspeed or torchrun, and call deepspeed.init_distributed() before the model loads, if you want several ranks. DeepSpeed sees only one
        when: ranks==1
      - text: Make train_batch_size equal to that product, or remove it from the DeepSpeed config so that it is computed
      - text: With Trainer, set train_batch_size, train_micro_batch_size_per_gpu and gradient_accumulation_steps to "auto"
        when: [trainer, transformers]
    links:
      - https://github.com/OpenRLHF/OpenRLHF/issues/346
      - https://github.com/hiyouga/LlamaFactory/issues/2574
    match: "AssertionError: Check batch related parameters. train_batch_size is not equal to micro_batch_per_gpu * gradient_acc_step * world_size 96 != 4 * 2 * 6"

  - text: stage3_prefetch_bucket_size
    regex: 'stage3_prefetch_bucket_size\s+Input should be a valid integer, got a number with a fractional part.*?input_value=(?<bucket>\d+)'
    cause: setup.version-mismatch
    title: DeepSpeed 0.15 needs a whole number for stage3_prefetch_bucket_size, and an older Transformers gives a fraction
    fixes:
      - text: Upgrade Transformers, which then rounds the value of "auto"
        command: pip install -U "transformers>=4.45"
      - text: 'Or write "stage3_prefetch_bucket_size": {bucket} in the DeepSpeed config'
      - text: Or go back to a DeepSpeed that takes the fraction
        command: pip install deepspeed==0.14.4
    links:
      - https://github.com/huggingface/transformers/pull/33402
      - https://github.com/hiyouga/LlamaFactory/issues/5252
    match: |
      Traceback (most recent call last):
        File "/app/fit.py", line 9, in main
      pydantic_core._pydantic_core.ValidationError: 1 validation error for DeepSpeedZeroConfig
      stage3_prefetch_bucket_size
        Input should be a valid integer, got a number with a fractional part [type=int_from_float, input_value=943718.4, input_type=float]

  - text:
      - still have inflight params
      - Cannot partition a param in flight
    cause: python.exception
    title: ZeRO-3 prefetched weights for a layer that then did not run
    note: This happens when the layers that run depend on the data, as in a mixture of experts, or change between training and evaluation.
    fixes:
      - text: Upgrade DeepSpeed, which has fixed several such cases
        command: pip install -U deepspeed
      - text: 'Set "stage3_prefetch_bucket_size": 0 in the DeepSpeed config to turn prefetching off, which is slower'
      - text: For a mixture of experts, pass the class of its block to deepspeed.utils.set_z3_leaf_modules
    links:
      - https://github.com/deepspeedai/DeepSpeed/pull/3884
      - https://github.com/deepspeedai/DeepSpeed/issues/5828
    match: "RuntimeError: still have inflight params [{'id': 3, 'status': 'INFLIGHT'}]"

  - text: zip() argument 2 is longer than argument 1
    frames: 'optim[/\\]lr_scheduler\.py'
    when: deepspeed
    cause: setup.version-mismatch
    title: DeepSpeed dropped an empty parameter group, and the scheduler of PyTorch 2.10 still counts it
    note: With LoRA, the group without weight decay is often empty.
    fixes:
      - text: Leave out empty groups before you build the optimizer and the scheduler
        command: groups = [g for g in groups if g["params"]]
      - text: Or go back to PyTorch 2.9, which does not compare the counts
    links: https://github.com/OpenRLHF/OpenRLHF/pull/1234
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/deepspeed/runtime/engine.py", line 9, in step
        File "/env/site-packages/torch/optim/lr_scheduler.py", line 9, in _update_lr
      ValueError: zip() argument 2 is longer than argument 1

  - text: expected a non-empty list of Tensors
    frames: 'zero[/\\]stage_1_and_2\.py in (?:__init__|flatten_dense_tensors_aligned)|zero[/\\]stage3\.py in (?:__init__|_create_fp\d+_partitions\w*)|bf16_optimizer\.py in _setup_for_real_optimizer'
    cause: python.exception
    title: DeepSpeed got a parameter group with nothing to train
    fixes:
      - text: Give the optimizer only parameters with requires_grad=True, and leave out every group that is then empty
      - text: If the job loads a LoRA adapter to train it further, pass is_trainable=True to PeftModel.from_pretrained
        when: lora
    links: https://github.com/deepspeedai/DeepSpeed/issues/4176
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/deepspeed/runtime/zero/stage_1_and_2.py", line 9, in flatten_dense_tensors_aligned
      RuntimeError: torch.cat(): expected a non-empty list of Tensors

  - text: Recomputed values for the following tensors have different metadata
    regex: 'recomputed metadata: \{''shape'': torch\.Size\(\[0\]\)'
    cause: model.autograd
    title: a weight was split between the ranks again before gradient checkpointing could use it
    note: ZeRO-3 does this to frozen weights, as with LoRA, where checkpointing is not re-entrant.
    fixes:
      - text: Use re-entrant checkpointing. With Trainer, pass this
        command: '--gradient_checkpointing_kwargs ''{"use_reentrant": true}'''
      - text: Or upgrade DeepSpeed, which now keeps frozen weights for the second pass
        command: pip install -U deepspeed
        unless: fsdp
      - text: Or use ZeRO stage 2
        unless: fsdp
    links:
      - https://github.com/deepspeedai/DeepSpeed/pull/8148
      - https://github.com/huggingface/trl/issues/5217
    match: |
      Traceback (most recent call last):
        File "/app/fit.py", line 9, in main
      torch.utils.checkpoint.CheckpointError: torch.utils.checkpoint: Recomputed values for the following tensors have different metadata than during the forward pass.
      tensor at position 3:
      saved metadata: {'shape': torch.Size([64]), 'dtype': torch.bfloat16}
      recomputed metadata: {'shape': torch.Size([0]), 'dtype': torch.bfloat16}

  - text: "Unsupported global: GLOBAL deepspeed."
    misleads: true
    cause: checkpoint.weights-only
    title: PyTorch 2.6 refuses the objects that DeepSpeed keeps in its checkpoints
    fixes:
      - text: Upgrade DeepSpeed, which then loads its own checkpoints in full
        command: pip install -U "deepspeed>=0.16"
      - text: Or, only if you trust the checkpoint, turn the check off. The file can then run any code
        command: export TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1
    links: https://github.com/axolotl-ai-cloud/axolotl/issues/2610
    match: "_pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported global: GLOBAL deepspeed.runtime.zero.config.ZeroStageEnum was not an allowed global by default."

  - text: No module named 'mpi4py'
    frames: 'in mpi_discovery'
    cause: dist.rendezvous
    title: DeepSpeed looked for MPI because no launcher had set RANK and WORLD_SIZE
    fixes:
      - text: Start the script with deepspeed or torchrun instead of python, even for one GPU
      - text: With accelerate launch, add this option
        command: "--use_deepspeed"
        when: accelerate
      - text: Only if you start the job with mpirun, install the module
        command: pip install mpi4py
    links: https://github.com/axolotl-ai-cloud/axolotl/issues/1211
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/deepspeed/comm/comm.py", line 9, in mpi_discovery
      ModuleNotFoundError: No module named 'mpi4py'

  - text: "'FieldInfo' object has no attribute"
    frames: 'deepspeed[/\\]runtime[/\\]config_utils\.py'
    cause: setup.version-mismatch
    title: this DeepSpeed was written for pydantic 1, and pydantic 2 is installed
    fixes:
      - text: Upgrade DeepSpeed
        command: pip install -U deepspeed
      - text: Or keep this DeepSpeed, and go back to pydantic 1
        command: pip install "pydantic<2"
    links:
      - https://github.com/NousResearch/Obsidian/pull/16
      - https://github.com/deepspeedai/DeepSpeed/issues/3963
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/deepspeed/runtime/config_utils.py", line 9, in get_config_default
      AttributeError: 'FieldInfo' object has no attribute 'required'

  - text: copying a param with shape torch.Size([0]) from checkpoint
    misleads: true
    cause: checkpoint.mismatch
    title: the checkpoint holds empty weights, saved while ZeRO-3 or FSDP had them split
    note: The trained values are not in this file. Keep the global_step folders, because ZeRO-3 stores the values there.
    fixes:
      - text: In the checkpoint's folder, join the parts, then load the result
        command: python zero_to_fp32.py . joined
        unless: fsdp
      - text: 'For later saves, set "stage3_gather_16bit_weights_on_model_save": true, and call trainer.save_model() or engine.save_16bit_model() on every rank'
        unless: fsdp
      - text: Under FSDP, gather a full state dict on every rank before you save
    links: https://github.com/huggingface/transformers/issues/20082
    match: "RuntimeError: Error(s) in loading state_dict for Net: size mismatch for fc.weight: copying a param with shape torch.Size([0]) from checkpoint, the shape in current model is torch.Size([8, 8])."

  - text: specified on host
    regex: 'No slot ''(?<slot>\d+)'' specified on host'
    cause: setup.bad-device-index
    title: the deepspeed launcher cannot find GPU {slot}, because it numbers the visible GPUs from 0
    fixes:
      - text: Unset CUDA_VISIBLE_DEVICES, and choose GPUs with an option of the launcher
        command: "--include localhost:{slot}"
        unless: slurm
      - text: Or keep CUDA_VISIBLE_DEVICES and start the job with torchrun
    links:
      - https://github.com/deepspeedai/DeepSpeed/issues/662
      - https://github.com/deepspeedai/DeepSpeed/issues/1331
    match: "ValueError: No slot '6' specified on host 'localhost'"

  - text: launcher 'pdsh' not installed
    cause: setup.missing-module
    title: the deepspeed launcher needs pdsh to reach other nodes
    fixes:
      - text: Install pdsh on the node that starts the job
        command: sudo apt-get install pdsh
      - text: Or start torchrun on each node, which needs no pdsh
    links: https://github.com/stanford-crfm/mistral/issues/38
    match: "RuntimeError: launcher 'pdsh' not installed."

  - text: You are using ZeRO-Offload with a client provided optimizer
    misleads: true
    cause: job.bad-arguments
    title: optimizer offload needs DeepSpeed's own CPU optimizer
    fixes:
      - text: Use deepspeed.ops.adam.DeepSpeedCPUAdam instead of your Adam or AdamW
      - text: Or keep your optimizer, which is slower, with this in the DeepSpeed config
        command: '"zero_force_ds_cpu_optimizer": false'
      - text: Or go back to the last DeepSpeed without this check
        command: pip install deepspeed==0.8.2
    links: https://github.com/huggingface/diffusers/issues/2776
    match: "deepspeed.runtime.zero.utils.ZeRORuntimeException: You are using ZeRO-Offload with a client provided optimizer (<class 'torch.optim.sgd.SGD'>)"

  - text: Type fp16 is not supported
    cause: setup.arch-mismatch
    title: DeepSpeed found no GPU on which it allows float16
    fixes:
      - text: If the log says that ds_accelerator is cpu, DeepSpeed did not see the GPU. Check that PyTorch does, and set DS_ACCELERATOR=cuda
      - text: On a Pascal GPU, such as a P100, allow it
        command: export DS_ALLOW_DEPRECATED_FP16=1
      - text: Or train in float32, with fp16 turned off in the DeepSpeed config and in the job's arguments
    links: https://github.com/deepspeedai/DeepSpeed/issues/6723
    match: "ValueError: Type fp16 is not supported."

  - text: Found `optimizer` configured in the DeepSpeed config, but no `scheduler`
    cause: job.bad-arguments
    title: the DeepSpeed config has an optimizer and no scheduler
    fixes:
      - text: Remove "optimizer" from the DeepSpeed config, so that Trainer makes both
      - text: Or add a "scheduler" to it
    match: "ValueError: Found `optimizer` configured in the DeepSpeed config, but no `scheduler`."

  - text: DeepSpeed config values that mismatch TrainingArguments
    regex: 'mismatch TrainingArguments(?:.*?- ds (?<setting>[\w.]+)=)?'
    misleads: true
    cause: job.bad-arguments
    title: the DeepSpeed config and Trainer's arguments disagree
    fixes:
      - text: In the DeepSpeed config, set {setting|each value that the message lists} to "auto"
    match: |
      ValueError: Please correct the following DeepSpeed config values that mismatch TrainingArguments values:
      - ds optimizer.params.lr=0.1 vs hf learning_rate=0.2

  - text: Padding_idx must be within num_embeddings
    confidence: possible
    cause: model.shape
    title: the embedding is smaller than the pad token's id
    fixes:
      - text: Start the job with the deepspeed launcher and pass every model through DeepSpeed's engine, or use ZeRO stage 2. Under ZeRO-3, a weight is empty outside the engine
      - text: Otherwise make pad_token_id smaller than vocab_size in the model's config, and use the model's own tokenizer
    links: [https://github.com/huggingface/transformers/issues/15244, https://github.com/OpenGVLab/InternVL/issues/179]
    match: "AssertionError: Padding_idx must be within num_embeddings"

  - text: ZeRO inference only makes sense with ZeRO Stage 3
    cause: job.bad-arguments
    title: DeepSpeed can evaluate without training only under ZeRO stage 3
    fixes:
      - text: Use a DeepSpeed config with ZeRO stage 3, or evaluate without DeepSpeed
    links: https://github.com/zai-org/ChatGLM3/issues/864
    match: "ValueError: ZeRO inference only makes sense with ZeRO Stage 3 - please adjust your config"
