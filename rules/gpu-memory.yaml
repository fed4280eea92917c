# Every rule is under gpu-memory.exhausted; the arithmetic then tells the family's causes apart.
causes:
  - id: gpu-memory.exhausted
    title: the GPU ran out of memory
    retry: smaller
    derails: true
    arithmetic: gpu-memory
    explains: [cuda.library-error, dist.network, model.compile]
    what: >-
      An allocation on the GPU failed, and the job itself was using most of its memory. Libraries
      such as cuBLAS, cuDNN and NCCL report the same problem with their own messages, which give no
      sizes.
    why: >-
      Weights, gradients and optimizer state take a fixed amount of memory, about 16 bytes per
      parameter with Adam. Activations take more, and grow with the batch and the sequence length.
      An error in the optimizer or while loading means that the fixed part is too large. An error in
      forward or backward points to the activations. A trainer that skips the batch often fails
      later with a different error.
    check: The error goes away when you halve the batch
    facts:
      - '(?:Tried to allocate|trying to allocate|Trying to allocate|Attempting to allocate|failed to allocate|Out of memory allocating|Failed to CUDA calloc(?: async)?) (?<requested_bytes>\d[\d,.]* ?(?:[KMGTPE]i?B?|bytes|B))'
      - '\(?GPU (?<gpu>\d+)(?:;| has)'
      - 'total capaci?ty of (?<total_bytes>[\d.]+ \w+) of which (?<free_bytes>[\d.]+ \w+) is free'
      - '(?<total_bytes>[\d.]+ \w+) total capacity'
      - '; (?<free_bytes>[\d.]+ \w+) free'
      - '(?<allocated_bytes>[\d.]+ \w+) (?:already allocated|is allocated by PyTorch)'
      - '(?<reserved_bytes>[\d.]+ \w+) reserved in total'
      - '(?<cached_bytes>[\d.]+ \w+) (?:cached\)|is reserved by PyTorch but unallocated)'
      - '(?<allowed_bytes>[\d.]+ \w+) allowed;'
      - 'this process has (?<process_bytes>[\d.]+ \w+) memory in use'
      - 'Process (?<each_pid>\d+) has (?<each_bytes>[\d.]+ \w+) memory in use'
      - 'try setting (?:\w+=)?(?<hint>expandable_segments|max_split_size_mb)'
      # The pluggable allocator that wraps cudaMallocAsync.
      - 'Currently allocated *: (?<allocated_bytes>[\d.]+ \w+) Requested *: (?<requested_bytes>[\d.]+ \w+) Device limit *: (?<total_bytes>[\d.]+ \w+) Free \(according to \w+\): (?<free_bytes>[\d.]+ \w+)'
    fixes:
      # These first ones need figures that only the hook can give.
      - text: Pass fused=True to the optimizer, so that its step makes no temporary copy; training then needs {with_fused_bytes} before activations
        unless: trainer
      - text: Use the fused optimizer, whose step makes no temporary copy; training then needs {with_fused_bytes} before activations
        command: --optim adamw_torch_fused
        when: trainer
      - text: Pass gradient_as_bucket_view=True to DDP, so that it keeps no copy of the gradients; training then needs {with_bucket_views_bytes} before activations
      - text: Keep the optimizer's state in 8 bits, as bitsandbytes.optim.AdamW8bit does; training then needs {with_8bit_optimizer_bytes} before activations
        unless: trainer
      - text: Keep the optimizer's state in 8 bits, with bitsandbytes; training then needs {with_8bit_optimizer_bytes} before activations
        command: --optim adamw_bnb_8bit
        when: trainer
      - text: Shard the model over {shards} GPUs, with FSDP or ZeRO-3; each then needs {with_shards_bytes} before activations
      - text: Shard the model over {times_the_gpus} times as many GPUs; each then needs {with_shards_bytes} before activations
      - text: Freeze the weights in 16 bits and train LoRA adapters, which needs about {with_lora_bytes} before activations
      - text: Freeze the weights in 4 bits and train LoRA adapters (QLoRA), which needs about {with_qlora_bytes} before activations
      - text: Keep the weights in 16 bits, where they take {with_16bit_weights_bytes}. That is enough to run the model, or to train LoRA adapters
      - text: Keep the weights in 4 bits, where they take about {with_4bit_weights_bytes}. That is enough to run the model, or to train LoRA adapters
      - text: Split the model over several GPUs before you move it, with FSDP or ZeRO-3. Training all of it with Adam takes at least four times the {all_weights_bytes} of its weights
      - text: Keep only tensor.item() or tensor.detach().cpu() in `{holder}`, or empty it. It grows with each step
        when: holder_bytes+holder_tensors_a_step
      - text: If `{holder}` collects results, keep only tensor.item() or tensor.detach().cpu() in it
        when: in_evaluation+holder_file
      - text: Truncate or leave out the longest samples; batches up to the shape [{largest_shape_before}] did fit
      - text: Keep only tensor.item() or tensor.detach() in `{holder}`, in case its autograd graphs are filling the GPU
        when: holder_tensors_a_step
        unless: holder_bytes
      - text: &batch-fits Lower per_device_train_batch_size to {batch_fits}, and multiply gradient_accumulation_steps by {accumulate_times}
        command: --per_device_train_batch_size {batch_fits} --gradient_accumulation_steps {accumulation_fits}
        when: [trainer, batch-flag]
      - text: *batch-fits
        when: [trainer, batch-flag]
      - text: Lower the DataLoader's batch_size to {batch_fits}, and multiply Trainer's accumulate_grad_batches by {accumulate_times}
        when: lightning
      - text: Lower the batch from {batch_size} to {batch_fits}, and accumulate gradients over {accumulate_times} times as many batches
        unless: [trainer, batch-flag, lightning]
      - text: Free some RAM or increase the paging file, and use fewer loader workers. The GPU had enough free memory for this request
        when: [had-room+windows, had-room+wsl]
      - text: Look for another process that uses the GPU for a short time. The GPU had enough free memory for this request
        command: nvidia-smi --query-compute-apps=pid,name,used_memory --format=csv -l 1
        when: had-room
        unless: [windows, wsl]
      - text: Raise or remove the job's own limit, torch.cuda.set_per_process_memory_fraction()
        when: allowed_bytes
      - text: Move the logits to the CPU after each batch. Otherwise Trainer keeps the logits of the whole evaluation set on the GPU
        command: --eval_accumulation_steps 1
        when: keeping-logits
      - text: Give Trainer a preprocess_logits_for_metrics that returns logits.argmax(-1), so that it keeps much less data
        when: keeping-logits
      - text: Lower the batch size for evaluation, which is where the job failed
        command: --per_device_eval_batch_size 1
        when: trainer+evaluating
        unless: keeping-logits
      - text: With compute_metrics, move the predictions to the CPU after each batch
        command: --eval_accumulation_steps 1
        when: trainer+evaluating
      - text: Run the evaluation loop under torch.no_grad(), and keep only loss.item() or tensor.cpu() from each batch. The job failed in evaluation
        when: evaluating
        unless: [trainer, lightning]
      - text: Lower the batch size of the evaluation data
        when: evaluating
        unless: trainer
      - text: Do not keep GPU tensors from validation_step. Log numbers, or move outputs with .cpu()
        when: lightning+evaluating
      - text: Generate for fewer prompts at once, and lower max_new_tokens, num_beams or the prompt's length. The job failed while generating
        when: generating
      - text: Load the model in 16 bits, with from_pretrained(..., dtype=torch.bfloat16); before Transformers 4.56 the name is torch_dtype
        when: [transformers+loading, transformers+generating]
        unless: [quantized, resuming, half-precision]
      - text: Load the checkpoint into RAM, with torch.load(path, map_location="cpu"), and del it after load_state_dict()
        when: resuming
        unless: trainer
      - text: If you pass resume_from_checkpoint, do not also load the weights yourself, and upgrade Transformers. The job failed while reading a checkpoint
        when: trainer+resuming
      - text: Load the weights in 4 bits, with quantization_config=BitsAndBytesConfig(load_in_4bit=True); to train them, add LoRA
        when: transformers+loading
        unless: [quantized, zero3, resuming]
      - text: Build TrainingArguments before from_pretrained(), so that ZeRO-3 splits the weights as they load
        when: zero3+transformers+loading
      - text: Use 16-bit weights or a smaller model, or split the model over several GPUs. The weights alone do not fit, so a smaller batch will not help
        when: loading
        unless: [resuming, all_weights_bytes]
      - text: Check that each rank loads onto its own GPU; call torch.cuda.set_device(local_rank) first
        when: torchrun+loading
      - text: Save a sharded checkpoint, or gather the weights on the CPU (FSDP's offload_to_cpu=True). The job failed while saving
        when: saving
      - text: The optimizer's state does not fit, so a smaller batch will not help. Keep the state in 8 bits, which needs bitsandbytes
        command: --optim paged_adamw_8bit
        when: trainer+in-optimizer
        unless: [deepspeed, fixed_bytes]
      - text: Use bitsandbytes.optim.AdamW8bit or Adafactor. The optimizer's state does not fit, so a smaller batch will not help
        when: in-optimizer
        unless: [trainer, deepspeed, fixed_bytes]
      - text: Delete the model's outputs with del before optimizer.step(), or lower the batch size. The optimizer's state fits, but other tensors take its space
        when: in-optimizer+fixed_bytes
        unless: no_batch_fits
      - text: Pass foreach=False to the optimizer, so that it does not copy all parameters at once
        when: foreach-step
        unless: [trainer, no_batch_fits]
      - text: Let JAX use more than its default 75% of the GPU memory (newer releases call this XLA_CLIENT_MEM_FRACTION)
        command: export XLA_PYTHON_CLIENT_MEM_FRACTION=0.95
        when: jax
        unless: [tpu, library-alloc]
      - text: Stop JAX from reserving GPU memory at the start, so that some is left for the GPU's libraries
        command: export XLA_PYTHON_CLIENT_PREALLOCATE=false
        when: jax+library-alloc
      - text: Stop TensorFlow from taking all the GPU memory, so that some is left for the GPU's libraries
        command: export TF_FORCE_GPU_ALLOW_GROWTH=true
        when: tensorflow+library-alloc
      # One text is shown once, so the second of these is for a batch that is odd or not known.
      - text: &halve Halve per_device_train_batch_size and double gradient_accumulation_steps
        command: --per_device_train_batch_size {half_batch_size} --gradient_accumulation_steps {double_accumulation|2}
        when: [trainer, batch-flag]
        unless: [outside-step, batch_fits]
      - text: *halve
        when: [trainer, batch-flag]
        unless: [outside-step, batch_size==1, batch_fits]
      - text: Halve --max-tokens (or --batch-size) and double --update-freq
        when: fairseq
        unless: outside-step
      - text: Halve the DataLoader's batch_size, and double Trainer's accumulate_grad_batches
        when: lightning
        unless: [outside-step, batch_size==1, batch_fits]
      - text: Halve --train_batch_size and double --gradient_accumulation_steps
        when: simpletuner
        unless: outside-step
      - text: Lower --micro-batch-size, or add --recompute-activations
        when: megatron
        unless: outside-step
      - text: Lower vLLM's gpu_memory_utilization, max_num_seqs or max_model_len
        when: vllm
        unless: loading
      - text: Split the model over more GPUs with tensor_parallel_size, or use a quantized one
        when: vllm+loading
      - text: Halve the batch, and accumulate gradients over two steps; if the batch is 1 already, lower the image size or sequence length
        unless: [has-batch-setting, outside-step, batch-flag, batch_size==1, batch_fits, holder_bytes+holder_tensors_a_step]
      - text: See whether another process uses the GPU. If so, choose a free GPU with CUDA_VISIBLE_DEVICES
        command: nvidia-smi
        unless: [total_bytes, guarded, tpu, vllm, outside-step]
      - text: Look for a token id or label that is too large for its embedding or last layer. cuBLAS gives the same error for that
        when: cublas-handle
        unless: [jax, tensorflow]
      - text: Load the model with attn_implementation="sdpa", so that it does not build the whole attention matrix
        when: transformers+plain-attention
      - text: Compute the loss in chunks, because the logits are the largest tensor. This needs liger-kernel
        command: --use_liger_kernel true
        when: trainer+in-loss
        unless: [outside-step, apple]
      - text: Turn on gradient checkpointing, which is slower but needs less memory
        command: --gradient_checkpointing true
        when: trainer
        unless: [outside-step, recomputing]
      - text: Shorten the sequences (max_length), since the batch cannot be smaller
        when: batch_size==1
        unless: outside-step
      - text: Train in 16 bits
        command: --bf16 true
        when: trainer
        unless: [outside-step, half-precision, deepspeed]
      - text: Train in 16 bits, with Trainer(precision="bf16-mixed")
        when: lightning
        unless: [outside-step, half-precision]
      - text: Train in 16 bits with torch.autocast, and recompute activations with torch.utils.checkpoint
        unless: [has-batch-setting, jax, tensorflow, outside-step, half-precision, recomputing]
      - text: Recompute activations with jax.checkpoint, and free old buffers with jit's donate_argnums
        when: jax
        unless: [tensorflow, outside-step]
      - text: Train in 16 bits, with keras.mixed_precision.set_global_policy("mixed_float16")
        when: tensorflow
        unless: [jax, outside-step]
      - text: In the DeepSpeed config, use ZeRO stage 3, or set offload_optimizer's device to cpu
        when: deepspeed
        unless: [zero3, evaluating, generating, saving]
      - text: In the DeepSpeed config, set the device of offload_optimizer and offload_param to cpu, if you have not yet
        when: zero3
        unless: [evaluating, generating, saving]
      - text: Keep LoRA's frozen weights in 4 bits, with BitsAndBytesConfig(load_in_4bit=True)
        when: lora
        unless: [quantized, zero3, outside-step]
      - text: If memory grows with each step, add up loss.item(), not the loss tensor
        unless: [has-batch-setting, outside-step, batch-flag, batch_fits, holder]
      - text: Split the model's state over several GPUs, with FSDP or ZeRO
        when: [in-optimizer, batch_size==1]
        unless: [deepspeed, zero3, fsdp, with_shards_bytes, all_weights_bytes]
      - text: Train fewer parameters, with LoRA or frozen layers
        when: [in-optimizer, no_batch_fits]
        unless: [lora, loading, with_lora_bytes, with_qlora_bytes]
      - text: Or let rerail halve the batch for you
        rerail_options: --restarts 3 --shrink
        unless: [outside-step, batch_size==1, vllm, holder_bytes+holder_tensors_a_step]
    links:
      - https://github.com/pytorch/pytorch/blob/main/c10/cuda/CUDACachingAllocator.cpp
    rules:
      - text: &allocator-errors [CUDA out of memory. Tried, HIP out of memory. Tried, XPU out of memory. Tried, NPU out of memory. Tried, would exceed allowed memory]
        unless: '\d \w+ allowed;'
        confidence: certain
        specificity: 5
        title: the job's own tensors do not fit in the GPU's {total_bytes}
        candidates: &no-figures
          - id: gpu-memory.neighbor
        match:
          - "RuntimeError: CUDA out of memory. Tried to allocate 48.00 MiB (GPU 0; 7.93 GiB total capacity; 7.21 GiB already allocated; 20.56 MiB free; 31.20 MiB cached)"
          - "RuntimeError: CUDA out of memory. Tried to allocate 1.10 GiB (GPU 2; 15.78 GiB total capacity; 13.70 GiB already allocated; 401.75 MiB free; 14.02 GiB reserved in total by PyTorch)"
          - "torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 63.98 GiB of which 1.21 GiB is free. Of the allocated memory 60.11 GiB is allocated by PyTorch, and 1.80 GiB is reserved by PyTorch but unallocated."
          - "torch.cuda.OutOfMemoryError: Allocation on device 0 would exceed allowed memory. (out of memory)"
      - text: *allocator-errors
        regex: '\d \w+ allowed;'
        confidence: certain
        specificity: 5
        title: the job's own tensors do not fit in the {allowed_bytes} that it may use
        candidates: *no-figures
        match: "RuntimeError: CUDA out of memory. Tried to allocate 64.00 MiB (GPU 0; 15.78 GiB total capacity; 3.90 GiB already allocated; 10.75 GiB free; 3.94 GiB allowed; 3.91 GiB reserved in total by PyTorch)"
      - text: [CUDA out of memory, HIP out of memory, MPS backend out of memory, cuda.OutOfMemoryError, torch.OutOfMemoryError]
        unless: '(?i)\b(?:if|avoid|prevent|may|might|could|case of)\b[^.]*out of memory|except |raise '
        specificity: 4
        candidates: *no-figures
        match: ["torch.OutOfMemoryError: Allocation on device", "RuntimeError: CUDA out of memory."]
        no_match: ["Lower the batch size if you see CUDA out of memory."]
      - text: [": out of memory", "'out of memory'", "\"out of memory\"", "(out of memory)", "error out of memory", "Error out of memory"]
        regex: '(?i)cuda|\bhip\b|THC|nccl|triton|\.cu\b|GPU|cudnn|bitsandbytes'
        unless: 'cudaHostAlloc|cudaMallocHost|cudaHostRegister|cuMemHostAlloc|CachingHostAllocator|Memory cgroup|Killed process'
        specificity: 3
        candidates: *no-figures
        match:
          - "RuntimeError: CUDA error: out of memory"
          - "THCudaCheck FAIL file=/src/aten/src/THC/THCGeneral.cpp line=50 error=2 : out of memory"
          - "RuntimeError: Triton Error [CUDA]: out of memory"
          - |
            torch.distributed.DistBackendError: NCCL error in: NCCLUtils.hpp:275, unhandled cuda error
            Last error:
            Cuda failure 2 'out of memory'
        no_match: ["sort: out of memory"]
      - text: [CUDA_ERROR_OUT_OF_MEMORY, cudaErrorMemoryAllocation, hipErrorOutOfMemory, CUBLAS_STATUS_ALLOC_FAILED, CUDNN_STATUS_ALLOC_FAILED, CUSPARSE_STATUS_ALLOC_FAILED, CUSOLVER_STATUS_ALLOC_FAILED, CUFFT_ALLOC_FAILED, HIPBLAS_STATUS_ALLOC_FAILED, DEVICE_ALLOCATION_FAILED, Failed to CUDA calloc, HSA_STATUS_ERROR_OUT_OF_RESOURCES]
        title: a GPU library could not get memory
        specificity: 2
        candidates: *no-figures
        match:
          - "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"
          - "numba.cuda.cudadrv.driver.CudaAPIError: [2] Call to cuMemAlloc results in CUDA_ERROR_OUT_OF_MEMORY"
      - text: [OOM when allocating tensor, Out of memory while trying to allocate, Error allocating device buffer, Ran out of memory in memory space, Out of memory allocating, "ResourceExhaustedError", "RESOURCE_EXHAUSTED: Out of memory", Dst tensor is not initialized, "RESOURCE_EXHAUSTED: Failed to allocate"]
        unless: 'allocator (?:cpu|mklcpu)|device:CPU:0 by allocator|Too many open|No space left|[Qq]uota'
        title: the model and batch do not fit on the accelerator
        candidates: *no-figures
        match:
          - "jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 4294967296 bytes."
          - "tensorflow.python.framework.errors_impl.ResourceExhaustedError: OOM when allocating tensor with shape[64,512,56,56] and type float"
          - "cupy.cuda.memory.OutOfMemoryError: Out of memory allocating 8,000,000,000 bytes (allocated so far: 512 bytes)."
      - text: [No available memory for the cache blocks, KV cache is needed, that can be stored in KV cache, Not enough memory. Please try to increase --mem-fraction]
        title: no GPU memory is left for the KV cache
        fixes:
          - text: Lower max_model_len to {cache_tokens} or less, which is what the cache can hold
          - text: Lower max_model_len to the longest prompt and answer that you need
            unless: cache_tokens
          - text: Or give the engine more GPU memory, by raising gpu_memory_utilization towards 0.95
            unless: sglang-cache
          - text: Give the engine more GPU memory, by raising --mem-fraction-static
            when: sglang-cache
          - text: Or split the model over more GPUs, with tensor_parallel_size
            unless: sglang-cache
        match: ["ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`."]
      - text: ["No executable batch size found"]
        only: exception
        retry: "no"
        fixes:
          - text: Shorten the sequences, turn on gradient checkpointing, or train with LoRA. Even a batch of one does not fit
            unless: no_batch_fits
        match: ["RuntimeError: No executable batch size found, reached zero."]
      - text: "Some modules are dispatched on the CPU or the disk"
        only: exception
        retry: "no"
        title: the quantized model does not fit on the GPU
        fixes:
          - text: Remove any earlier model from the GPU, and load in 4 bits, not 8. Or use a smaller model
          - text: 'If the model should fit, pass device_map={"": 0} instead of "auto", which leaves some memory unused'
          - text: For inference only, set llm_int8_enable_fp32_cpu_offload=True in BitsAndBytesConfig
        match:
          - "ValueError: Some modules are dispatched on the CPU or the disk. Make sure you have enough GPU RAM to fit the quantized model."
      - text: [ran out of memory, "OOM: Ran out of memory", "OOM in all workers", "recover from OOM"]
        role: warning
        unless: 'may indicate that there could be performance gains|not a failure'
        title: the GPU ran out of memory, and the trainer skipped the batch
        match:
          - "| WARNING: ran out of memory, skipping batch"
      - text: ["cublas runtime error : resource allocation failed", "bad_alloc: out_of_memory", "Out of memory error on GPU", "(2 vs. 0)  out of memory", "Failed to allocate memory for requested buffer", "RESOURCE_EXHAUSTED: Attempting to ", "RESOURCE_EXHAUSTED: Error loading program", UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY]
        specificity: 2
        candidates: *no-figures
        match:
          - "RuntimeError: cublas runtime error : resource allocation failed at THCGeneral.cpp:411"
          - "F0301 10:00:00.000000 88 syncedmem.cpp:71] Check failed: error == cudaSuccess (2 vs. 0)  out of memory"
      # The allocator asks NVML who holds the card only while writing its out-of-memory message.
      - text: INTERNAL ASSERT FAILED at
        regex: 'NVML_SUCCESS == r INTERNAL ASSERT FAILED at \S*CUDACachingAllocator'
        only: exception
        title: the GPU ran out of memory, and PyTorch could not get the details from the driver
        candidates: *no-figures
        match: ['RuntimeError: NVML_SUCCESS == r INTERNAL ASSERT FAILED at "../c10/cuda/CUDACachingAllocator.cpp":830']
      - text: " out of memory"
        regex: '(?i)\b(?:cuda|gpu|hip)\b.{0,40} out of memory'
        unless: '(?i)\b(?:if|avoid|may|might|could)\b[^.]*out of memory|Host(?:Alloc|Register)|MallocHost'
        only: exception
        candidates: *no-figures
        match: ["RuntimeError: cuda failed with error 2 out of memory."]

  - id: gpu-memory.neighbor
    title: another process holds {other_percent}% of GPU {gpu|memory}
    retry: when-free
    derails: true
    what: >-
      The job ran out of GPU memory while other processes were using at least 15% of it. Without
      them, there would have been enough.
    why: >-
      Nothing stops two programs from using one GPU. The other one may be a colleague's job, a
      notebook, or a rank left over from an earlier run. It may also be a rank of this job that
      loaded a checkpoint or used CUDA before it chose its device, and so put tensors on GPU 0.
    check: Run nvidia-smi on that machine, and see whether another process uses the GPU
    fixes:
      - text: 'Call torch.cuda.set_device(local_rank) first, and load checkpoints with map_location="cpu". The other process is rank {other_rank} of this job'
      - text: See what process {other_pid} is
        command: ps -fp {other_pid}
      - text: See which processes use the GPU
        command: nvidia-smi
        unless: other_pid
      - text: See which processes use the GPU
        command: rocm-smi --showpids
        when: amd
        unless: other_pid
      - text: If the other process is yours and not a rank of this job, stop it. Or choose a free GPU with CUDA_VISIBLE_DEVICES
        unless: other_rank
      - text: If the other process is a rank of this job, call torch.cuda.set_device(local_rank) first, and load checkpoints with map_location="cpu"
        when: torchrun
        unless: other_command
      - text: Or let rerail wait until enough memory is free
        rerail_options: --wait-for-memory {needed_bytes}
        unless: other_rank
    links:
      - https://github.com/pytorch/pytorch/blob/main/c10/cuda/CUDACachingAllocator.cpp
    rules:
      - text: on startup is less than desired GPU memory utilization
        title: part of the GPU was already taken when vLLM started
        fixes:
          - text: Lower gpu_memory_utilization to less than the fraction of GPU memory that is free
          - text: Or stop the process that uses the rest, if it is an earlier run of yours
            command: nvidia-smi
        match: ["ValueError: Free memory on device (11.2/79.1 GiB) on startup is less than desired GPU memory utilization (0.9, 71.19 GiB)."]

  - id: gpu-memory.fragmented
    title: "{cached_bytes|much} of GPU memory is cached in pieces too small to use"
    retry: same
    remedy: expand-segments
    derails: true
    what: >-
      PyTorch had enough unused memory in its cache, at least 15% of the GPU, but no single piece
      was large enough for the request.
    why: >-
      PyTorch's allocator puts several tensors in one segment of memory, and can release a segment
      only when all of it is free. Batches of different sizes leave tensors spread over many
      segments.
    check: The error goes away with PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
    fixes:
      - text: Let PyTorch grow its memory segments, so that it leaves fewer small pieces
        command: export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
        unless: windows
      - text: Stop large blocks from being split; this also works before PyTorch 2.1 and on Windows
        command: export PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:128
        when: [windows, reserved_bytes]
      - text: Pad or bucket batches to a few sizes, and run the largest first
    links:
      - https://github.com/pytorch/pytorch/blob/main/c10/cuda/CUDACachingAllocator.cpp

  - id: gpu-memory.oversized
    title: one tensor of {requested_bytes|this size} is larger than the whole GPU
    retry: smaller
    derails: true
    what: One allocation asked for more than the GPU's total memory.
    why: >-
      Some tensor grows with the square of an input, as attention scores and pairwise distances do,
      or two shapes were broadcast against each other by mistake, as (N, 1) and (N,) are.
    check: Compare the size in the message with the GPU's total memory
    fixes:
      - text: Give Trainer a preprocess_logits_for_metrics that returns logits.argmax(-1). Without it, Trainer joins the logits of the whole evaluation set
        when: keeping-logits
      - text: Load the model with attn_implementation="sdpa", so that it does not build the whole attention matrix
        when: transformers+plain-attention
      - text: Use torch.nn.functional.scaled_dot_product_attention, which does not build the whole attention matrix
        when: plain-attention
        unless: transformers
      - text: Reduce the input's length or resolution, or lower the batch size. Check that every input is truncated
      - text: Look at that line for shapes such as (N, 1) and (N,), which broadcast to (N, N); otherwise compute it in chunks
        unless: [plain-attention, keeping-logits]
    links:
      - https://github.com/pytorch/pytorch/blob/main/c10/cuda/CUDACachingAllocator.cpp
    rules:
      - text: Tried to allocate more than 1EB
        specificity: 6
        confidence: certain
        title: the job asked for one tensor of more than an exabyte
        fixes:
          - text: Check that all ranks make the same collective calls in the same order. This size was read from bad data
            when: [nccl, torchrun]
          - text: Look at that line for a size that is negative, has overflowed or was never set
        match: ["torch.OutOfMemoryError: CUDA out of memory. Tried to allocate more than 1EB memory."]

  - id: gpu-memory.leak
    title: GPU memory grew step after step until it ran out
    retry: same
    arithmetic: gpu-memory
    explains: [gpu-memory.exhausted, gpu-memory.fragmented]
    what: >-
      The job fit on the GPU at first, then used more and more memory as it trained. A log does not
      show this, but rerail run measures it.
    why: >-
      Something keeps tensors from earlier steps alive, often with their whole autograd graph: a
      loss added to a total or appended to a list, a metric that is never reset, a hidden state that
      is never detached.
    check: Print torch.cuda.memory_allocated() every hundred steps, and see whether it grows
    fixes:
      - text: Keep only tensor.item() or tensor.detach().cpu() in `{holder}`, or empty it after each step
      - text: Keep loss.item() or tensor.detach().cpu(), not the tensor itself, in totals, lists and logs
        unless: holder
      - text: Reset metrics each epoch, and evaluate under torch.no_grad()
        unless: holder
      - text: Keep plain numbers, not device arrays, in lists and logs, and build the model once, outside the loop
        when: [jax, tensorflow]
      - text: To see what holds the memory, call torch.cuda.memory._record_memory_history(), and later _dump_snapshot()
        unless: holder_bytes
    links:
      - https://github.com/pytorch/pytorch/blob/main/torch/cuda/memory.py

signs:
  - role: situation
    tag: tried-every-batch
    when: gpu-memory.exhausted
    regex: 'No executable batch size found'
    match: "RuntimeError: No executable batch size found, reached zero."
  # Where no batch fits, no fix may ask for a smaller one: not a site's, and not the error's own.
  - role: situation
    when: [no_batch_fits, tried-every-batch]
    rules_out: '(?i)\b(?:halv|lower|reduc|decreas|shrink|smaller(?! batch will not))\w*\b[^;.]{0,40}(?:batch|max.tokens)|batch.size[ =]\d|--shrink'
    match: "RuntimeError: No executable batch size found, reached zero."
  - role: situation
    tag: keeping-logits
    when: gpu-memory.exhausted
    frames: '(?m)trainer_pt_utils\.py in (?:nested_concat|torch_pad_and_concatenate)$'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/trainer_pt_utils.py", line 9, in nested_concat
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: resuming
    when: gpu-memory.exhausted
    frames: '(?m)torch[/\\]serialization\.py in load$| in _load_optimizer_and_scheduler$'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/serialization.py", line 9, in load
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: foreach-step
    when: gpu-memory.exhausted
    frames: ' in _multi_tensor_'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/optim/adam.py", line 9, in _multi_tensor_adam
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: plain-attention
    when: gpu-memory.exhausted
    frames: ' in eager_attention_forward\b|(?m:^\s*(?:attn_weights|attention_scores|attention_probs|attn) = .*(?:matmul|softmax|einsum|bmm| @ ))'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/models/llama/modeling_llama.py", line 9, in eager_attention_forward
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: in-loss
    when: gpu-memory.exhausted
    frames: ' in ForCausalLMLoss\b|logits\.float\(\)|\bshift_logits\b'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/loss/loss_utils.py", line 9, in ForCausalLMLoss
      RuntimeError: CUDA out of memory.
  - role: situation
    tag: library-alloc
    when: gpu-memory.exhausted
    regex: '_ALLOC_FAILED|CUDA_ERROR_OUT_OF_MEMORY'
    match: "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED"
  - role: situation
    tag: tpu
    when: gpu-memory.exhausted
    regex: 'memory space (?:hbm|vmem)|\bTPU\b'
    match: "jax.errors.JaxRuntimeError: RESOURCE_EXHAUSTED: Ran out of memory in memory space hbm."
  # Under a GiB was asked for, and two or more were free.
  - role: situation
    tag: had-room
    when: gpu-memory.exhausted
    regex: 'Tried to allocate [\d.]+ [KM]iB.*?(?:of which|;) (?:[2-9]|[1-9]\d+)\.\d+ GiB (?:is )?free'
    unless: ' allowed;'
    match: "RuntimeError: CUDA out of memory. Tried to allocate 20.00 MiB (GPU 0; 12.00 GiB total capacity; 4.00 GiB already allocated; 7.00 GiB free)"
  - role: situation
    when: gpu-memory.exhausted
    regex: '(?:stored in KV cache \(|estimated maximum model length is )(?<cache_tokens>\d+)'
    match: "ValueError: The model's max seq len (8192) is larger than the maximum number of tokens that can be stored in KV cache (2048)."
  - role: situation
    tag: sglang-cache
    when: gpu-memory.exhausted
    regex: 'increase --mem-fraction'
    match: "RuntimeError: Not enough memory. Please try to increase --mem-fraction-static."
  - role: situation
    tag: cublas-handle
    when: gpu-memory.exhausted
    regex: 'CUBLAS_STATUS_ALLOC_FAILED when calling .cublasCreate'
    match: "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"
