# Errors that a program prints as one line before it exits, with no traceback.
causes:
  - id: setup.arch-mismatch
    rules:
      # FlashAttention's CHECK_CUDA prints this and exits. https://github.com/facebookresearch/xformers/issues/1323
      - text: _launch_template.h
        regex: 'CUDA error \(.*hopper[/\\]flash_\w+_launch_template\.h:\d+\): (?:invalid argument|no kernel image)'
        specificity: 6
        title: a FlashAttention 3 kernel, made for Hopper GPUs, does not run here
        fixes:
          - text: Use PyTorch's own attention (sdpa) instead of xformers, or install an xformers made for this GPU
        candidates:
          - id: cuda.launch-config
            check: The GPU is an H100 or H200, and a smaller batch works
        match: ["CUDA error (/src/flash-attention/hopper/flash_bwd_launch_template.h:90): invalid argument"]
        no_match: ["In file included from /src/flash-attention/hopper/flash_bwd_launch_template.h:90"]
      - text: No operator found for `memory_efficient_attention
        unless: 'build with CUDA support|\(too (?:old|new)\)|device=cpu'
        only: exception
        confidence: possible
        title: xformers has no attention kernel for these inputs on this GPU
        fixes:
          - text: Use PyTorch's own attention (sdpa), or change what the message lists as not supported
        candidates:
          - id: model.dtype
          - id: setup.abi-mismatch
        match: ["NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs:"]
        no_match: ["Using memory_efficient_attention"]

  - id: cuda.library-error
    rules:
      # The check macros of extensions print the place, then the runtime's words, and exit.
      - text: ["CUDA error (/", "CUDA error at ", "CUDA Error: ", "GPUassert: ", "Cuda error in file"]
        regex: '^(?:CUDA error (?:\(|at )\S+:\d+|CUDA Error: .* at \S+:\d+|GPUassert: |Cuda error in file)'
        unless: '(?i)out of memory|no error|cudaSuccess'
        role: symptom
        confidence: possible
        title: a call to the GPU runtime failed inside an extension
        fixes:
          - text: Check that the extension in the message was built for this GPU and this CUDA
        candidates:
          - id: setup.arch-mismatch
          - id: cuda.launch-config
        match: ["CUDA error (/src/scan/scan.cu:40): invalid argument"]
        no_match: ["GPUassert: no error scan.cu 40"]
      # bitsandbytes prints the runtime's words, then the place, and exits.
      - text: [csrc/ops.cu, csrc/pythonInterface.c, 'csrc\ops.cu']
        regex: '^Error [a-z][\w ,-]+ at line \d+ in file \S+\.(?:cu|cpp|c|hip)\s*$'
        unless: 'out of memory'
        role: vague
        confidence: possible
        title: a call to the GPU runtime failed inside bitsandbytes
        fixes:
          - text: Check that bitsandbytes was built for this GPU and this CUDA
            command: python -m bitsandbytes
        candidates:
          - id: setup.arch-mismatch
          - id: cuda.launch-config
        match: ["Error invalid argument at line 90 in file /src/csrc/pythonInterface.cpp"]
        no_match: ["Error unknown key at line 9 in file /etc/job.yaml"]

  - id: host.native-crash
    rules:
      # Ray marks a fatal line with C.
      - text: ["Check failed: ", An unexpected system state has occurred]
        regex: '(?:^|\d C \d+ \d+\] (?:\(\w+\) )?)\w+\.(?:cc|h):\d+: +(?:Check failed|An unexpected system state)'
        unless: 'GCS|[Rr]egister|Address already in use|No space left|Too many open|temporarily unavailable'
        role: vague
        title: an internal check of Ray failed, and Ray aborted
        fixes:
          - text: Look for an earlier error in Ray's session_latest/logs folder, and try a newer Ray
        match: ["[2026-02-01 09:00:00,000 C 51 51] reference_count.cc:90:  Check failed: it != refs_.end()"]
        no_match: ["Check failed: the validation set has no labels, skipping it"]
      # glog and Abseil abort after any line of level F. The line's own words may name a better cause.
      - text: ["*** Check failure stack trace", F tensorflow/, F ./tensorflow/, F external/, "Non-OK-status: "]
        regex: 'Check failure stack trace|(?:^|: )F \S+:\d+\]|^F\d{4} '
        unless: '(?i)distributed service|coordination|heartbeat'
        role: symptom
        title: native code reported a fatal error and aborted
        fixes:
          - text: Read the log line with level F (fatal). It names the file and the check that failed
        match:
          - "2026-02-01 09:00:00.000000: F external/xla/xla/shape.cc:90] Unexpected layout"
          - "F0201 09:00:00.000000 51 solver.cpp:90] Unknown policy\n*** Check failure stack trace: ***"
        no_match: ["2026-02-01 09:00:00.000000: I external/xla/xla/service.cc:90] XLA service initialized"]

  # Programs that catch an error, log its message and exit. Work after the line shows that they went on.
  - id: setup.version-mismatch
    rules:
      - text: [but Transformers does not recognize this architecture]
        regex: '\b(?:ERROR|CRITICAL|FATAL|Error|Failed)\b.*has model type `(?<model_type>[^`]+)`'
        title: the installed Transformers does not know the model type {model_type}
        fixes:
          - text: Upgrade Transformers to the version that the model's page asks for
            command: python -m pip install -U transformers
        match: ["CRITICAL load: The checkpoint you are trying to load has model type `newnet` but Transformers does not recognize this architecture."]
        no_match: ["WARNING: The checkpoint has model type `newnet` but Transformers does not recognize this architecture."]
      - text: [is required for a normal functioning of this module, did not match any variant of untagged enum, are not supported for now. Supported architectures]
        regex: '\b(?:ERROR|CRITICAL|FATAL)\b'
        role: vague
        match: ["ERROR: tokenizers>=0.21 is required for a normal functioning of this module, but found tokenizers==0.19.1."]
        no_match: ["WARNING: tokenizers>=0.21 is required for a normal functioning of this module"]

  - id: data.download
    rules:
      - text: [You are trying to access a gated repo, is not a local folder and is not a valid model identifier]
        regex: '\b(?:ERROR|CRITICAL|FATAL)\b'
        role: vague
        title: the Hub refused access to the model, or has no model with that name
        fixes:
          - text: Check the name, and set HF_TOKEN to a token that may read the model
        match: ["ERROR: could not load the model: You are trying to access a gated repo."]
        no_match: ["WARNING: You are trying to access a gated repo."]

  - id: checkpoint.mismatch
    rules:
      - text: Error(s) in loading state_dict for
        regex: '\b(?:CRITICAL|FATAL)\b'
        role: vague
        match: ["CRITICAL resume: Error(s) in loading state_dict for Net:"]
        no_match: ["WARNING resume: Error(s) in loading state_dict for Net:"]
