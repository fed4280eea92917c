# vLLM and SGLang, the engines that generate samples in reinforcement learning.
causes:
  - id: job.bad-arguments
    rules:
      - text: Expandable segments are not compatible with memory pool
        only: exception
        confidence: certain
        title: vLLM's sleep mode does not work with expandable segments
        fixes:
          - text: Remove expandable_segments:True from the allocator's settings, also in the job's script
            command: unset PYTORCH_CUDA_ALLOC_CONF PYTORCH_ALLOC_CONF
        match: ["AssertionError: Expandable segments are not compatible with memory pool."]
        no_match: ["UserWarning: expandable_segments not supported on this platform"]
      - text: [is longer than the model's context length, exceeds the model's maximum context length, "model's maximum context length is", is greater than the derived context_length, is too long to fit into the model]
        only: exception
        title: a request is longer than the engine's context
        fixes:
          - text: Shorten the prompt or the response, or raise max_model_len (context_length in SGLang) within the model's limit
        match: ["ValueError: The input (9000 tokens) is longer than the model's context length (8192 tokens)."]
        no_match: ["context length: 8192"]
      - text: [Unknown quantization method, does not match the quantization method specified, is not supported for quantization method, is not aligned with the quantized weight shape, is not divisible by weight quantization block, is greater than max_lora_rank, is not valid for this configuration. Reason, does not support the deployment configuration]
        unless: '(?i)capability'
        only: exception
        title: the engine's settings do not fit this model
        fixes:
          - text: Change the quantization, dtype, backend, LoRA rank or parallel size that the message names
        match: ["ValueError: LoRA rank 64 is greater than max_lora_rank 16."]
        no_match: ["quantization method: awq"]
      # These files only check settings, so a refusal that is raised there is about one.
      - text: [ValueError, AssertionError]
        frames: '(?:vllm/(?:config(?:/\w+)?|sampling_params)|sglang/srt/(?:server_args|arg_groups/\w+))\.py in \S+\n\s*(?:raise|assert) (?!(?s:.*)\.py in )'
        unless: RayTaskError
        only: exception
        specificity: -4
        title: the engine refused its settings
        match:
          - |
            Traceback (most recent call last):
              File "/env/vllm/sampling_params.py", line 400, in _verify_args
                raise ValueError(
            ValueError: top_p must be in (0, 1], got 0.0.
        no_match: ["ValueError: top_p must be in (0, 1], got 0.0."]

  - id: gpu-memory.neighbor
    rules:
      - text: [Error in memory profiling. Initial free memory, The memory capacity is unbalanced]
        only: exception
        title: another process used the GPU while the engine measured its memory
        fixes:
          - text: Give the engine GPUs of its own, or start it when the memory use of the other processes is stable
        match: ["AssertionError: Error in memory profiling. Initial free memory 40.1 GiB, current free memory 52.0 GiB."]
        no_match: ["Memory profiling takes 3.10 seconds"]

  - id: gpu-memory.exhausted
    rules:
      - text: [Prefill out of memory, Decode out of memory, Out of memory. Try to lower your batch size]
        only: exception
        title: SGLang's KV cache is full
        fixes:
          - text: Lower --max-running-requests or --chunked-prefill-size
        match: ["RuntimeError: Prefill out of memory. Try to lower your batch size."]
        no_match: ["Decode out of memory happened. #retracted_reqs: 2"]

  - id: setup.arch-mismatch
    rules:
      - text: [No valid attention backend found for, requires SM>=, Cannot use FA version, FlashInfer requires GPUs with sm]
        only: exception
        title: the engine's attention backend does not run on this GPU
        fixes:
          - text: Choose another backend with --attention-backend; the message says why this one was refused
        candidates:
          - id: job.bad-arguments
            check: The reason that the message gives is a dtype or a head size
        match: ["AssertionError: FlashAttention v3 Backend requires SM>=80 and SM<=90."]
        no_match: ["Cannot use FA version 2 is not supported due to FA2 is only supported on newer devices"]

  - id: setup.version-mismatch
    rules:
      - text: [was supported in vLLM until, is already used by a Transformers config, has no SGlang implementation, is less than the minimum required version]
        only: exception
        title: the engine's version does not fit the model or another package
        fixes:
          - text: Install the engine in a fresh environment, and let it choose its own Transformers and kernels
        match: ["ValueError: 'toy' is already used by a Transformers config, pick another name."]
        no_match: ["ValueError: the name is already used by a layer"]

  - id: dist.timeout
    rules:
      - text: [Timed out waiting for engine core processes to start, Timed out waiting for engines to send]
        only: exception
        role: symptom
        title: vLLM's engine did not start in time
        fixes:
          - text: If the weights were still loading, give it more time
            command: export VLLM_ENGINE_READY_TIMEOUT_S=1800
        match: ["TimeoutError: Timed out waiting for engine core processes to start."]
        no_match: ["Waiting for 1 local, 0 remote core engine proc(s) to start."]

  - id: unknown
    rules:
      - text: [Initialization failed. Please see the error messages above, failed to be inspected. Please check the logs, scheduler died during initialization, please check the stack trace above for the root cause]
        only: exception
        role: exit
        title: a process of the engine failed, and its own error is not in this log
        match: ["RuntimeError: Initialization failed. Please see the error messages above."]
        no_match: ["RuntimeError: initialization of the sampler failed"]
      - text: Received sigquit from a child process
        role: exit
        teardown: true
        title: a process of SGLang failed, and its own error is not in this log
        match: ["[2026-02-01 09:00:00] Received sigquit from a child process. It usually means the child failed."]
        no_match: ["Started a child process"]
      - text: [EngineCore failed to start, EngineCore encountered a fatal error, WorkerProc failed to start]
        role: exit
        specificity: -1
        names_rank: false
        title: a process of the engine failed, and its own error is not in this log
        match: ["ERROR 02-01 09:00:00 [core.py:90] EngineCore failed to start."]
        no_match: ["INFO 02-01 09:00:00 [core.py:90] EngineCore waiting for work."]

  - id: dist.peer-died
    rules:
      # A real death raises EngineDeadError as well.
      - text: died unexpectedly, shutting down client
        role: warning
        title: vLLM's engine ended before its client
        note: vLLM also prints this when a script that worked exits without closing the engine.
        match: ["ERROR 02-01 09:00:00 [core_client.py:90] Engine core proc EngineCore died unexpectedly, shutting down client."]
        no_match: ["Worker proc VllmWorker-0 died unexpectedly, shutting down executor."]

  - id: cuda.library-error
    rules:
      # SGLang wraps any error of the capture in these words, so a known error comes first.
      - text: [Capture cuda graph failed, Capture prefill CUDA graph failed]
        unless: 'gloo|NCCL'
        only: exception
        role: vague
        specificity: -6
        last_resort: true
        confidence: possible
        title: SGLang could not record its CUDA graphs
        fixes:
          - text: Leave more memory for the graphs, with a lower --mem-fraction-static or --cuda-graph-max-bs
          - text: Or turn the graphs off with the option that the message gives; if it still fails, the error will be clearer
        candidates:
          - id: gpu-memory.exhausted
            check: It starts with a lower --mem-fraction-static
        match: ["Exception: Capture cuda graph failed: invalid argument"]
        no_match: ["Capture cuda graph begin. This can take up to several minutes."]

  - id: job.hang
    rules:
      - text: " watchdog timeout (self.watchdog_timeout="
        unless: soft=True
        severe: true
        title: SGLang's watchdog saw no progress
        fixes:
          - text: If it was compiling kernels or loading weights, raise --watchdog-timeout
        match: ["[2026-02-01 09:00:00 TP0] Scheduler watchdog timeout (self.watchdog_timeout=300, self.soft=False)"]
        no_match: ["[2026-02-01 09:00:00 TP0] Scheduler watchdog timeout (self.watchdog_timeout=30, self.soft=True)"]

  - id: checkpoint.mismatch
    rules:
      # The engines look up each of the checkpoint's names among the model's parameters.
      - text: "KeyError: '"
        regex: '^KeyError: ''(?<key>[\w.]*\.\d+\.[\w.]*(?:weight|bias|qzeros|g_idx|scale)[\w.]*)'
        only: exception
        role: vague
        title: the model and its weights disagree about {key}
        fixes:
          - text: Check that the quantization setting matches the checkpoint, and merge any LoRA adapter into the weights
        candidates:
          - id: setup.version-mismatch
            check: A newer version of the engine supports this model or its quantization
        match: ["KeyError: 'blocks.3.mlp.up.weight_scale'"]
        no_match: ["KeyError: 'class_weight'"]

  - id: host.limit
    rules:
      - text: "pidfd_getfd: Operation not permitted"
        retry: "no"
        title: the container does not let processes share GPU memory that is in expandable segments
        fixes:
          - text: Remove expandable_segments:True from the allocator's settings, also in the job's script
            command: unset PYTORCH_CUDA_ALLOC_CONF PYTORCH_ALLOC_CONF
          - text: Or start the container with --cap-add SYS_PTRACE
        match: ["RuntimeError: pidfd_getfd: Operation not permitted"]
        no_match: ["RuntimeError: chown: Operation not permitted"]
