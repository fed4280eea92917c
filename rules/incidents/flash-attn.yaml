incidents:
  - text:
      - flash_attn_2_cuda
      - flash_attn_cuda
    regex: 'flash_attn(?:_2)?_cuda\S*: undefined symbol'
    cause: setup.abi-mismatch
    title: flash-attn was built for another version of PyTorch
    fixes:
      - text: Install flash-attn again without pip's cache, so that pip gets the build for this PyTorch
        command: pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation flash-attn
      - text: With PyTorch 2.6 or older, use the release before 2.8
        command: pip install --no-deps --no-cache-dir --no-build-isolation flash-attn==2.7.4.post1
        unless: torch>=2.7
      - text: If that fails too, compile it here, which needs nvcc and can take hours
        command: FLASH_ATTENTION_FORCE_BUILD=TRUE MAX_JOBS=4 pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation flash-attn
    links:
      - https://github.com/Dao-AILab/flash-attention/issues/1832
      - https://github.com/Dao-AILab/flash-attention/issues/1696
    match: "ImportError: /env/site-packages/flash_attn_2_cuda.cpython-312-x86_64-linux-gnu.so: undefined symbol: _ZN3c104cuda9SetDeviceEa"

  - text: flash_attn_2_cuda
    regex: 'version .GLIBC_(?<glibc>[\d.]+)'' not found \(.*flash_attn_2_cuda'
    cause: setup.abi-mismatch
    title: this build of flash-attn needs glibc {glibc}, and the system's is older
    fixes:
      - text: With PyTorch 2.6 or older, use a release that was built on an older system
        command: pip install --no-deps --no-cache-dir --no-build-isolation flash-attn==2.7.4.post1
        unless: torch>=2.7
      - text: Or compile it here, which needs nvcc and can take hours
        command: FLASH_ATTENTION_FORCE_BUILD=TRUE MAX_JOBS=4 pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation flash-attn
    links:
      - https://github.com/Dao-AILab/flash-attention/issues/1708
      - https://github.com/Eyeline-Labs/FlashDepth/issues/12
    match: "ImportError: /lib64/libc.so.6: version `GLIBC_2.32' not found (required by /env/site-packages/flash_attn_2_cuda.cpython-311-x86_64-linux-gnu.so)"

  - text: must have shape (batch_size + 1)
    regex: 'cu_seqlens_[qk] must have shape'
    cause: model.shape
    title: FlashAttention got sequence lengths that do not fit the batch
    note: Model code for an older Transformers often passes a 4D attention mask. FlashAttention needs the 2D padding mask.
    fixes:
      - text: Load the model with PyTorch's own attention, which takes both kinds of mask
        command: attn_implementation="sdpa"
      - text: Or install the version of Transformers that the model's code was written for
      - text: In your own call, pass the cumulative lengths as int32. They start with 0, so there is one more value than there are sequences
    links:
      - https://github.com/Dao-AILab/flash-attention/issues/742
      - https://github.com/Dao-AILab/flash-attention/issues/880
    match: "RuntimeError: cu_seqlens_q must have shape (batch_size + 1)"

  - text:
      - No module named 'dropout_layer_norm'
      - dropout_add_layer_norm is not installed
    cause: setup.missing-module
    title: flash-attn's fused layer norm must be built separately
    fixes:
      - text: Build it from flash-attn's source, which needs nvcc
        command: MAX_JOBS=4 pip install --no-build-isolation "git+https://github.com/Dao-AILab/flash-attention#subdirectory=csrc/layer_norm"
      - text: Or set fused_dropout_add_ln to False in the model's config
    links: https://github.com/Dao-AILab/flash-attention/issues/250
    match: "ModuleNotFoundError: No module named 'dropout_layer_norm'"

  - text:
      - No module named 'fused_dense_lib'
      - fused_dense is not installed
    cause: setup.missing-module
    title: flash-attn's fused dense layer must be built separately
    fixes:
      - text: Build it from flash-attn's source, which needs nvcc
        command: MAX_JOBS=4 pip install --no-build-isolation "git+https://github.com/Dao-AILab/flash-attention#subdirectory=csrc/fused_dense_lib"
      - text: Or set fused_mlp and fused_bias_fc to False in the model's config
    links: https://github.com/OpenGVLab/InternVL/issues/24
    match: "ModuleNotFoundError: No module named 'fused_dense_lib'"
