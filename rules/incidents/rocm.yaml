incidents:
  - text:
      - HIPBLAS_STATUS_NOT_SUPPORTED
      - Attempting to use hipBLASLt on a
    regex: '^\w*(?:\.\w+)*Error'
    cause: cuda.library-error
    title: hipBLASLt does not support this AMD GPU or this operation
    fixes:
      - text: Make PyTorch use plain hipBLAS. This needs PyTorch 2.4 or newer
        command: export TORCH_BLAS_PREFER_HIPBLASLT=0
    links:
      - https://github.com/Comfy-Org/ComfyUI/issues/3698
      - https://github.com/pytorch/pytorch/issues/138067
    match: "RuntimeError: CUDA error: HIPBLAS_STATUS_NOT_SUPPORTED when calling `hipblasLtMatmulAlgoGetHeuristic(handle)`"

  - text:
      - "HIP error: invalid device function"
      - "HIP error: no kernel image is available"
      - hipErrorNoBinaryForGpu
    misleads: true
    cause: setup.arch-mismatch
    title: this build of PyTorch has no kernels for this AMD GPU
    fixes:
      - text: On a Radeon RX 6000 or another gfx103x, use the kernels of the most similar GPU
        command: export HSA_OVERRIDE_GFX_VERSION=10.3.0
      - text: On a Radeon RX 7000 or another gfx11xx, set this
        command: export HSA_OVERRIDE_GFX_VERSION=11.0.0
      - text: For any other GPU, install a ROCm build of PyTorch that supports it. If the CPU has an integrated GPU, hide that one with HIP_VISIBLE_DEVICES
    links:
      - https://github.com/ROCm/legacy-rocm-build/issues/2536
      - https://github.com/pytorch/pytorch/issues/164346
    match: "RuntimeError: HIP error: invalid device function"

  - text: miopenStatusInternalError
    cause: cuda.library-error
    title: MIOpen had an internal error, most often because it cannot use its cache
    note: The cache is a database in your home folder. It breaks on a network disk, or when many jobs share it.
    fixes:
      - text: Give the job its own cache on the local disk of each node
        command: export MIOPEN_USER_DB_PATH=$(mktemp -d); export MIOPEN_CUSTOM_CACHE_DIR=$MIOPEN_USER_DB_PATH
    links: https://github.com/ROCm/MIOpen/issues/1878
    match: "RuntimeError: miopenStatusInternalError"
