incidents:
  - text: Cannot re-initialize CUDA in forked subprocess
    frames: '[/\\]vllm[/\\]'
    cause: cuda.fork
    title: vLLM forked its workers after this process had used CUDA
    misleads: true
    fixes:
      - text: Make vLLM spawn its workers, and put the script's main code under if __name__ == "__main__"
        command: export VLLM_WORKER_MULTIPROC_METHOD=spawn
    links: https://github.com/vllm-project/vllm/issues/7151
    match: |
      Traceback (most recent call last):
        File "/env/vllm/v1/worker/gpu_worker.py", line 9, in init_device
      RuntimeError: Cannot re-initialize CUDA in forked subprocess.

  - text: [that can be stored in KV cache, the estimated maximum model length is]
    regex: '(?:stored in KV cache \(|maximum model length is )(?<fitting_length>\d+)'
    cause: gpu-memory.exhausted
    title: vLLM's KV cache holds only {fitting_length} tokens, which is less than max_model_len
    fixes:
      - text: If a prompt and its answer fit in {fitting_length} tokens, set max_model_len to that
        command: --max-model-len {fitting_length}
        unless: verl
      - text: If a prompt and its answer fit in {fitting_length} tokens, set max_model_len to that
        command: actor_rollout_ref.rollout.max_model_len={fitting_length}
        when: verl
      - text: Or raise gpu_memory_utilization, or spread the model with a larger tensor parallel size
    links: https://github.com/QwenLM/Qwen3/issues/295
    match: "ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (9000)."

  - text: No available memory for the cache blocks
    cause: gpu-memory.exhausted
    title: the weights fill vLLM's share of the GPU, and leave nothing for the KV cache
    fixes:
      - text: Raise actor_rollout_ref.rollout.gpu_memory_utilization, or actor_rollout_ref.rollout.tensor_model_parallel_size
        when: verl
      - text: Spread the weights over more GPUs with a larger tensor_parallel_size
        unless: verl
      - text: Lower max_model_len and max_num_seqs, and set enforce_eager, so that vLLM needs less memory for itself
    links: https://github.com/vllm-project/vllm/issues/10439
    match: "ValueError: No available memory for the cache blocks."

  - text: on startup is less than desired GPU memory utilization
    regex: '\((?<free_gib>[\d.]+)/(?<total_gib>[\d.]+) GiB\)'
    cause: gpu-memory.neighbor
    title: vLLM needs more GPU memory than the {free_gib} GiB that are free
    fixes:
      - text: Set gpu_memory_utilization below {free_gib} / {total_gib}. It is a fraction of the total GPU memory, not of the free memory
      - text: Or give vLLM a GPU of its own; this shows what holds the memory, often an engine from an earlier run
        command: nvidia-smi
    links: https://github.com/vllm-project/vllm/issues/20305
    match: "ValueError: Free memory on device (30.5/79.1 GiB) on startup is less than desired GPU memory utilization (0.9, 71.19 GiB)."

  - text: cumem_allocator.cpp
    regex: 'out of memory at \S*cumem_allocator'
    cause: gpu-memory.exhausted
    title: vLLM could not get its GPU memory back after sleep mode
    fixes:
      - text: Lower vLLM's gpu_memory_utilization, since training still holds a part of the GPU when vLLM wakes
      - text: Move the training state to the CPU during the rollout
        command: actor_rollout_ref.actor.fsdp_config.param_offload=True actor_rollout_ref.actor.fsdp_config.optimizer_offload=True
        when: verl
        unless: megatron
      - text: Call torch.cuda.empty_cache() in the training process before wake_up()
        unless: verl
    links: https://github.com/verl-project/verl/issues/302
    match: "RuntimeError: CUDA Error: out of memory at /src/csrc/cumem_allocator.cpp:90"

  - text: "custom_all_reduce.cuh:"
    regex: 'Failed: .*custom_all_reduce\.cuh:\d+ ''(?:invalid argument|peer access|invalid resource|invalid device|operation not)'
    only: anywhere
    cause: cuda.library-error
    title: the engine's own all-reduce could not share memory between the GPUs
    fixes:
      - text: If expandable_segments:True is set, remove it
        command: unset PYTORCH_CUDA_ALLOC_CONF PYTORCH_ALLOC_CONF
      - text: Or let NCCL do the all-reduce (disable_custom_all_reduce=True in Python)
        command: --disable-custom-all-reduce
    links: https://github.com/vllm-project/vllm/issues/5613
    match: "Failed: Cuda error /src/csrc/custom_all_reduce.cuh:90 'invalid argument'"

  - text: "'aimv2' is already used by a Transformers config"
    cause: setup.version-mismatch
    title: Transformers 4.54 added a model name that this older vLLM registers too
    fixes:
      - text: Go back to an older Transformers
        command: pip install 'transformers<4.54'
      - text: Or upgrade vLLM, which also changes PyTorch
        command: pip install 'vllm>=0.10'
    links: https://github.com/vllm-project/vllm/issues/22178
    match: "ValueError: 'aimv2' is already used by a Transformers config, pick another name."

  - text: has no attribute all_special_tokens_extended
    cause: setup.version-mismatch
    title: Transformers 5 removed an attribute of tokenizers that this vLLM reads
    misleads: true
    fixes:
      - text: Go back to Transformers 4
        command: pip install 'transformers<5'
      - text: Or upgrade vLLM, which also changes PyTorch
        command: pip install -U vllm
    links: https://github.com/QwenLM/Qwen3-VL/issues/2058
    match: "AttributeError: ToyTokenizer has no attribute all_special_tokens_extended"

  - text: cannot import name 'GuidedDecodingParams' from 'vllm
    cause: setup.version-mismatch
    title: vLLM 0.12 replaced GuidedDecodingParams with StructuredOutputsParams
    fixes:
      - text: Upgrade the package that imports it, most often TRL
        command: pip install -U trl
      - text: Or go back to a vLLM that has it
        command: pip install 'vllm<0.12'
    links: https://github.com/huggingface/trl/issues/4617
    match: "ImportError: cannot import name 'GuidedDecodingParams' from 'vllm.sampling_params'"

  - text: No module named 'vllm.lora.models'
    cause: setup.version-mismatch
    title: vLLM 0.13 renamed vllm.lora.models to vllm.lora.lora_model
    fixes:
      - text: Go back to a vLLM that has the old name
        command: pip install 'vllm<0.13'
      - text: Or upgrade the package that imports it, such as verl or Unsloth
    links: https://github.com/microsoft/agent-lightning/issues/437
    match: "ModuleNotFoundError: No module named 'vllm.lora.models'"

  - text: No module named 'vllm._C'
    cause: setup.missing-module
    title: the vLLM that Python found has no compiled part
    fixes:
      - text: Run the job outside vLLM's source folder, which hides the installed package; this shows which one is found
        command: python -c 'import vllm; print(vllm.__file__)'
        unless: windows
      - text: Install vLLM in WSL, because it does not run on Windows itself
        when: windows
      - text: To work on the source, install it from its folder
        command: VLLM_USE_PRECOMPILED=1 pip install -e .
        unless: windows
    links: https://github.com/vllm-project/vllm/issues/4229
    match: "ModuleNotFoundError: No module named 'vllm._C'"

  - text: " is out of vocabulary"
    regex: 'Token id (?<token>\d+) is out of vocabulary'
    cause: model.index
    title: vLLM got the token {token}, which its tokenizer does not have
    note: Models such as Qwen have more outputs than the tokenizer has tokens. The model can sample such an id, and the job then sends it back in the next turn.
    fixes:
      - text: If you pass token ids, turn this check off with skip_tokenizer_init=True in LLM()
      - text: Or remove ids of len(tokenizer) and above from an answer before it goes into the next prompt
      - text: If the first request fails, use the model's own tokenizer and chat template
    links: https://github.com/OpenRLHF/OpenRLHF/issues/1117
    match: "ValueError: Token id 50300 is out of vocabulary"

  - text: but envs.VLLM_USE_V1=False
    cause: job.bad-arguments
    title: the job needs vLLM's V1 engine, which is turned off
    misleads: true
    fixes:
      - text: Turn the V1 engine on; with Ray, do so before ray start, or in the env_vars of runtime_env
        command: export VLLM_USE_V1=1
    links: https://github.com/rllm-org/rllm/issues/262
    match: "ValueError: Using V1 AsyncLLMEngine, but envs.VLLM_USE_V1=False. This should not happen."

  - text: "'LLMEngine' object has no attribute 'model_executor'"
    cause: setup.version-mismatch
    title: vLLM's V1 engine keeps the model in another process
    fixes:
      - text: Keep the engine in this process
        command: export VLLM_ENABLE_V1_MULTIPROCESSING=0
      - text: Or reach the model through llm.apply_model() or llm.collective_rpc()
    links: https://github.com/huggingface/trl/issues/3859
    match: "AttributeError: 'LLMEngine' object has no attribute 'model_executor'"

  - text: AssertionError
    frames: 'assert "factor" in rope_scaling'
    cause: setup.version-mismatch
    title: this vLLM cannot read the rope_scaling that Transformers gives it
    fixes:
      - text: Upgrade vLLM; do not add a factor to the model's config.json
        command: pip install 'vllm>=0.6.3'
    links: https://github.com/vllm-project/vllm/issues/8281
    match: |
      Traceback (most recent call last):
        File "/env/vllm/config.py", line 9, in _get_and_verify_max_len
          assert "factor" in rope_scaling
      AssertionError

  - text: Could not find nvcc and default cuda_home
    cause: setup.extension-build
    title: FlashInfer compiles its kernels at run time, and found no nvcc
    fixes:
      - text: If vLLM's sampler called it, use PyTorch's sampler
        command: export VLLM_USE_FLASHINFER_SAMPLER=0
      - text: Or load a CUDA toolkit, and set CUDA_HOME to it
      - text: Or install flashinfer-cubin and flashinfer-jit-cache, in the same version as flashinfer-python
    links: https://github.com/NVIDIA-NeMo/Gym/pull/1405
    match: "RuntimeError: Could not find nvcc and default cuda_home='/usr/local/cuda' doesn't exist"

  - text: Failed to infer device type
    cause: setup.no-gpu
    title: vLLM found no GPU through NVML
    fixes:
      - text: Check that this process sees a GPU; a container needs --gpus all, and a Ray actor needs num_gpus
        command: nvidia-smi
      - text: If the process sees a GPU, remove the old pynvml, which may hide the right module
        command: pip uninstall pynvml && pip install --force-reinstall nvidia-ml-py
      - text: Make vLLM print why it refused each platform
        command: export VLLM_LOGGING_LEVEL=DEBUG
    links: https://github.com/ai-dynamo/dynamo/issues/391
    match: "RuntimeError: Failed to infer device type"

  - text: is smaller than max_model_len
    regex: 'max_num_batched_tokens \(\d+\) is smaller than max_model_len \((?<model_length>\d+)\)'
    cause: job.bad-arguments
    title: without chunked prefill, one batch of vLLM must hold {model_length} tokens
    fixes:
      - text: Raise the limit of a batch
        command: actor_rollout_ref.rollout.max_num_batched_tokens={model_length}
        when: verl
      - text: Raise the limit of a batch
        command: --max-num-batched-tokens {model_length}
        unless: verl
      - text: Or set max_model_len to the longest prompt plus answer that you need
    links: https://github.com/verl-project/verl/pull/7632
    match: "ValueError: max_num_batched_tokens (8192) is smaller than max_model_len (12000)."

  - text: must be divisible by tensor parallel size
    regex: 'heads \((?<heads>\d+)\) must be divisible by tensor parallel size \((?<gpus>\d+)'
    cause: job.bad-arguments
    title: the model's {heads} attention heads cannot be split evenly among {gpus} GPUs
    fixes:
      - text: Set tensor_parallel_size to a number that divides {heads}
      - text: Or split the model by layers
        command: "--tensor-parallel-size 1 --pipeline-parallel-size {gpus}"
        unless: verl
    links: [https://github.com/MIV-XJTU/FSDrive/issues/21, https://github.com/vllm-project/vllm/issues/4232]
    match: "ValueError: Total number of attention heads (20) must be divisible by tensor parallel size (3)."

  - text: are not supported for now
    regex: 'Model architectures \[''(?<architecture>\w+)'
    role: vague
    last_resort: true
    confidence: possible
    cause: setup.version-mismatch
    title: this vLLM could not load the architecture {architecture}
    fixes:
      - text: If the model is newer than vLLM, upgrade vLLM. This also changes PyTorch
        command: pip install -U vllm
      - text: If vLLM does support {architecture}, fix the earlier error in the log, which made its import fail
    links: https://github.com/vllm-project/vllm/issues/9713
    match: "ValueError: Model architectures ['HeronForCausalLM'] are not supported for now."

  - text: Bfloat16 is only supported on GPUs with compute capability
    cause: setup.arch-mismatch
    title: this GPU is too old for bfloat16
    fixes:
      - text: Use float16 (dtype="half" in Python)
        command: "--dtype half"
    match: "ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0."
