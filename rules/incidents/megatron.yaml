incidents:
  - text: the custom CUDA extension fused_weight_gradient_mlp_cuda module is not found
    cause: setup.missing-module
    title: Megatron's fused gradient accumulation needs a kernel from Apex, which is not installed
    misleads: true
    fixes:
      - text: Turn that fusion off (gradient_accumulation_fusion=False in a configuration)
        command: --no-gradient-accumulation-fusion
      - text: Or build Apex with its kernels, in a clone of NVIDIA/apex
        command: APEX_CPP_EXT=1 APEX_CUDA_EXT=1 pip install --no-build-isolation .
    links: https://github.com/NVIDIA-NeMo/RL/pull/2039
    match: "RuntimeError: ColumnParallelLinear was called with gradient_accumulation_fusion set to True but the custom CUDA extension fused_weight_gradient_mlp_cuda module is not found."

  - text: No module named 'scaled_
    regex: 'No module named ''scaled_\w*softmax_cuda'
    cause: setup.missing-module
    title: Megatron's fused softmax is a kernel of Apex, which is not installed
    fixes:
      - text: Turn that fusion off
        command: --no-masked-softmax-fusion
      - text: Or build Apex with its kernels, in a clone of NVIDIA/apex
        command: APEX_CPP_EXT=1 APEX_CUDA_EXT=1 pip install --no-build-isolation .
    links: https://github.com/NVIDIA/Megatron-LM/issues/749
    match: "ModuleNotFoundError: No module named 'scaled_masked_softmax_cuda'"

  - text: persist_layer_norm not supported by torch LayerNorm
    cause: job.bad-arguments
    title: Megatron's default layer norm needs Apex or Transformer Engine
    fixes:
      - text: Use PyTorch's own layer norm
        command: --no-persist-layer-norm
    links: https://github.com/flagos-ai/Megatron-LM-FL/pull/124
    match: "AssertionError: persist_layer_norm not supported by torch LayerNorm"

  - text: is not supported in FusedLayerNorm
    cause: job.bad-arguments
    title: Megatron's local layers have no fused RMSNorm
    fixes:
      - text: Install Transformer Engine, and use its layers
        command: --transformer-impl transformer_engine
      - text: With --qk-layernorm, Transformer Engine must be 1.9 or newer
    links: https://github.com/NVIDIA/Megatron-LM/issues/1658
    match: "AssertionError: (RMSNorm) is not supported in FusedLayerNorm"

  - text: [Failed to compile the C++ dataset helper functions, Making C++ dataset helpers module failed]
    only: anywhere
    cause: setup.extension-build
    title: Megatron could not compile its helpers for datasets
    fixes: &helpers
      - text: Install pybind11 for the python3 on the PATH; the build also needs make, g++ and python3-config
        command: python3 -m pip install pybind11
      - text: Then run make once in megatron/core/datasets (megatron/data in older versions), on each node that has its own copy
    links: https://github.com/NVIDIA-NeMo/Speech/issues/3899
    match: "ERROR:megatron.core.datasets.utils:Failed to compile the C++ dataset helper functions"

  - text: [cannot import name 'helpers' from 'megatron, No module named 'megatron.core.datasets.helpers]
    cause: setup.extension-build
    specificity: 3
    title: Megatron's helpers for datasets are not compiled for this Python
    fixes: *helpers
    links: https://github.com/NVIDIA/Megatron-LM/issues/143
    match: "ModuleNotFoundError: No module named 'megatron.core.datasets.helpers_cpp'"

  - text: [_index.npy, _idx.npy]
    regex: '^FileNotFoundError: .*(?:-(?:document|sample|shuffle|dataset|dataset_sample)_index|_(?:doc|sample|shuffle)_idx)\.npy'
    cause: data.missing-file
    title: this node cannot see the dataset's index, which only rank 0 builds
    fixes:
      - text: Set --data-cache-path to a folder that all nodes share
      - text: With no shared folder, copy the cache from the first node to the same path on the others, and start again
    links: https://github.com/NVIDIA/Megatron-LM/issues/907
    match: "FileNotFoundError: [Errno 2] No such file or directory: 'cache/0a-GPTDataset-train-document_index.npy'"

  - text: and checkpointvalue
    regex: 'input value (?<current>\S+) and checkpointvalue (?<saved>\S+) for (?<setting>.+?) do not match'
    cause: checkpoint.mismatch
    title: the schedule's {setting} is {current} now, and {saved} in the checkpoint
    fixes:
      - text: To use the new schedule, for example for a longer run, add this flag
        command: --override-opt_param-scheduler
      - text: Or, to keep the checkpoint's schedule, add this flag
        command: --use-checkpoint-opt_param-scheduler
    links: https://github.com/NVIDIA-NeMo/RL/pull/3821
    match: "AssertionError: OptimizerParamScheduler: class input value 900 and checkpointvalue 600 for total number of iterations do not match"

  - text: last epoch number of samples exceeded max value
    cause: data.collate
    title: a split of the dataset has too few tokens for its samples
    fixes:
      - text: Use more data, or give validation and test a larger share in --split
      - text: For a trial on a tiny dataset, lower --seq-length and --train-iters
    links: https://github.com/deepspeedai/DeepSpeedExamples/issues/621
    match: "AssertionError: last epoch number of samples exceeded max value."
