incidents:
  - text: "undefined symbol: nccl"
    regex: 'libtorch_cuda\.so: undefined symbol: nccl'
    cause: setup.abi-mismatch
    title: PyTorch loaded an older NCCL than the one that it was built with
    note: The NCCL packages for different CUDA versions write the same file, so one can replace another.
    fixes:
      - text: Remove every NCCL package, then let pip reinstall the one that this PyTorch requires
        command: pip uninstall -y nvidia-nccl-cu11 nvidia-nccl-cu12 nvidia-nccl-cu13 && pip install torch
      - text: If it still fails, keep the system's NCCL out of the search path
        command: unset LD_LIBRARY_PATH LD_PRELOAD
    links:
      - https://github.com/pytorch/pytorch/issues/186591
      - https://github.com/pytorch/pytorch/issues/119932
    match: "ImportError: /env/site-packages/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommWindowRegister"

  - text: transport/nvls.cc
    regex: 'nvls\.cc:\d+ (?:\(\w+\) )?NCCL WARN Cuda failure'
    unless: 'out of memory'
    only: anywhere
    role: warning
    cause: hardware.nvlink
    title: NCCL could not set up NVLink SHARP (NVLS)
    note: This often follows a restart of the fabric manager while the GPUs were in use.
    fixes:
      - text: Run without NVLS, which can be slower
        command: export NCCL_NVLS_ENABLE=0
      - text: Ask the administrator to restart the node
    links:
      - https://github.com/NVIDIA/nccl/issues/976
      - https://github.com/NVIDIA/nccl/issues/1788
    match: gpu7:311:402 [2] transport/nvls.cc:190 NCCL WARN Cuda failure 1 'invalid argument'
