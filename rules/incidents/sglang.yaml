incidents:
  - text: "libnuma.so.1: cannot open shared object file"
    cause: setup.missing-library
    specificity: 3
    title: the system library libnuma is not installed
    misleads: true
    fixes:
      - text: Install libnuma; on Red Hat systems the package is numactl-libs
        command: sudo apt-get install libnuma1
      - text: Or, without root, install it in the conda environment
        command: conda install -c conda-forge libnuma
    links: https://github.com/sgl-project/sglang/pull/12119
    match: "ImportError: libnuma.so.1: cannot open shared object file: No such file or directory"

  - text: "undefined symbol: "
    regex: 'sgl_kernel[/\\]\S+\.so: undefined symbol: _Z'
    cause: setup.abi-mismatch
    title: SGLang's kernels were built for another version of PyTorch
    misleads: true
    fixes:
      - text: Install SGLang in a fresh environment, and keep the PyTorch and kernels that it chooses; vLLM often needs another PyTorch
      - text: Or install the exact versions that SGLang needs, which this command lists
        command: pip check
    links: https://github.com/sgl-project/sglang/pull/13948
    match: "ImportError: /env/sgl_kernel/sm90/common_ops.abi3.so: undefined symbol: _ZN3c104cuda4stepEv"

  - text: The memory capacity is unbalanced
    cause: gpu-memory.neighbor
    title: SGLang's GPUs do not have the same amount of free memory
    fixes:
      - text: If training shares these GPUs on purpose, turn the check off; older versions read the second variable
        command: export SGLANG_ENABLE_TP_MEMORY_INBALANCE_CHECK=0 SGL_DISABLE_TP_MEMORY_INBALANCE_CHECK=1
      - text: Otherwise see what holds memory on one of them
        command: nvidia-smi
    links: https://github.com/verl-project/verl/pull/1105
    match: "ValueError: The memory capacity is unbalanced. Some GPUs may be occupied by other processes."

  - text: TorchMemorySaver is disabled for the current process because expandable_segments
    cause: job.bad-arguments
    title: SGLang's memory saver does not work with expandable segments
    fixes:
      - text: Remove expandable_segments:True from the allocator's settings, also in the job's script
        command: unset PYTORCH_CUDA_ALLOC_CONF PYTORCH_ALLOC_CONF
    links: https://github.com/fzyzcjy/torch_memory_saver/issues/24
    match: "RuntimeError: TorchMemorySaver is disabled for the current process because expandable_segments is not supported yet."

  - text: "[torch_memory_saver.cpp] CUresult error"
    regex: 'CUresult error(?: +result=|: )2\b'
    only: anywhere
    cause: gpu-memory.exhausted
    title: SGLang could not get its GPU memory back after training
    fixes:
      - text: Lower actor_rollout_ref.rollout.gpu_memory_utilization, and turn on the actor's param_offload and optimizer_offload
        when: verl
      - text: Lower mem_fraction_static, and move the training state to the CPU before the rollout
        unless: verl
    links: https://github.com/zhaochenyang20/Awesome-ML-SYS-Tutorial/issues/106
    match: "[torch_memory_saver.cpp] CUresult error  result=2 file=csrc/core.cpp func=cu_mem_create line=90"

  - text: Not enough memory. Please try to increase --mem-fraction-static
    cause: gpu-memory.exhausted
    title: the weights fill SGLang's share of the GPU, and leave nothing for the KV cache
    fixes:
      - text: Raise SGLang's share. In verl, the setting is actor_rollout_ref.rollout.gpu_memory_utilization
        when: verl
      - text: If a larger share then runs out of memory, spread the weights over more GPUs with --tp-size
    links: https://github.com/sgl-project/sglang/issues/322
    match: "RuntimeError: Not enough memory. Please try to increase --mem-fraction-static."
