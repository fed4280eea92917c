# Transformer Engine. The messages are in transformer_engine/common and transformer_engine/pytorch.
causes:
  - id: setup.arch-mismatch
    rules:
      - text: [No dot product attention backend is available, No dot product attention support for the provided inputs]
        only: exception
        title: Transformer Engine has no attention kernel for these inputs on this GPU
        fixes:
          - text: Let Transformer Engine choose among all its backends; in Megatron, also use --attention-backend auto
            command: unset NVTE_FLASH_ATTN NVTE_FUSED_ATTN NVTE_UNFUSED_ATTN
          - text: See why each backend was refused; often flash-attn is missing, or has an unsupported version
            command: export NVTE_DEBUG=1 NVTE_DEBUG_LEVEL=2
        candidates:
          - id: setup.version-mismatch
            check: The debug output says that the installed flash-attn or cuDNN is not supported
          - id: job.bad-arguments
            check: The debug output says that a setting, such as context parallelism, is not supported
        match: ["ValueError: No dot product attention backend is available for the provided inputs."]
        no_match: ["Selected backend = FusedAttention"]

  - id: model.shape
    rules:
      - text: FP8 execution requires
        regex: divisible by
        only: exception
        confidence: certain
        title: a tensor's size is not a multiple of what FP8 needs
        fixes:
          - text: Pad the sequence length and the layer's width to multiples of 16
        match: ["ValueError: FP8 execution requires the product of all dimensions except the last to be divisible by 8"]
        no_match: ["RuntimeError: FP8 execution requires a recipe"]

  - id: setup.missing-module
    rules:
      - text: [Found empty `transformer-engine` meta package, Could not find TE core package, Could not find shared object file for Transformer Engine]
        only: exception
        specificity: 2
        title: the compiled part of Transformer Engine is not installed
        fixes: &install
          - text: Install all its parts together (write jax instead of pytorch for JAX)
            command: python -m pip install --no-build-isolation 'transformer_engine[pytorch]'
        match: ["FileNotFoundError: Could not find shared object file for Transformer Engine torch lib."]
        no_match: ["Transformer Engine is not installed. Falling back to Torch Norm"]

  - id: setup.version-mismatch
    rules:
      - text: [Transformer Engine package version mismatch, TransformerEngine package version mismatch]
        only: exception
        specificity: 1
        confidence: certain
        title: the parts of Transformer Engine have different versions
        fixes: *install
        match: ["AssertionError: Transformer Engine package version mismatch. Found transformer-engine v2.3.0 and transformer-engine-cu12 v2.1.0."]
        no_match: ["Transformer Engine version 2.3.0"]

  - id: cuda.library-error
    rules:
      - text: ["CUBLAS Error: ", "CUDNN Error: ", "CUDA Error: ", "NVRTC Error: ", Unable to find suitable cuBLAS GEMM algorithm]
        regex: ':\d+ in function '
        unless: '(?i)out of memory'
        only: exception
        role: vague
        specificity: -3
        last_resort: true
        title: a call to CUDA or one of its libraries failed inside Transformer Engine
        candidates:
          - id: setup.arch-mismatch
            check: The FP8 recipe needs a newer GPU
          - id: setup.abi-mismatch
            check: Transformer Engine was built with another CUDA or cuDNN than the one that is loaded
        match: ["RuntimeError: /src/common/gemm.cu:90 in function gemm: CUBLAS Error: an unsupported value or parameter was passed to the function"]
        no_match: ["RuntimeError: /src/common/gemm.cu:90 in function gemm: CUDA Error: out of memory"]

  - id: setup.abi-mismatch
    rules:
      - text: Multiple libcudart libraries found
        only: exception
        title: the system can find two major versions of the CUDA runtime
        fixes:
          - text: Leave only PyTorch's version of CUDA on LD_LIBRARY_PATH and in the loader's cache
            command: ldconfig -p | grep libcudart
        match: ["RuntimeError: Multiple libcudart libraries found: libcudart.so.12 and libcudart.so.13"]
        no_match: ["Found libcudart.so.12"]
