incidents:
  - text: DataParallel' object has no attribute
    regex: '''(?<wrapper>(?:Distributed)?DataParallel)'' object has no attribute ''(?<attribute>[a-zA-Z]\w*)'''
    unless: 'attribute ''module'''
    misleads: true
    cause: python.exception
    title: "{attribute} belongs to the model inside {wrapper}, not to the wrapper"
    fixes:
      - text: Use .module to get the attribute. For the forward pass, keep calling the wrapper itself
        command: model.module.{attribute}
      - text: With Accelerate, write this, which also works on one GPU
        command: accelerator.unwrap_model(model).{attribute}
        when: accelerate
    links:
      - https://github.com/Project-MONAI/GenerativeModels/issues/354
      - https://github.com/jytime/Mask_RCNN_Pytorch/issues/2
    match: "AttributeError: 'DistributedDataParallel' object has no attribute 'encode'"

  - text: StopIteration
    regex: '^StopIteration'
    frames: 'parallel[/\\]parallel_apply\.py'
    cause: python.exception
    title: the model asked for its parameters inside DataParallel, where the copies have none
    fixes:
      - text: In forward, replace next(self.parameters()) with an input tensor or a named weight, to get the device or the type
      - text: Or use DistributedDataParallel, started with torchrun, or only one GPU
        command: export CUDA_VISIBLE_DEVICES=0
    links:
      - https://github.com/pytorch/pytorch/issues/40457
      - https://github.com/huggingface/transformers/pull/10215
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/parallel/parallel_apply.py", line 9, in _worker
        File "/app/net.py", line 9, in forward
          p = next(self.parameters())
      StopIteration

  - text:
      - Must flatten tensors with uniform `requires_grad`
      - "`FlatParameter` requires uniform `requires_grad`"
    cause: job.bad-arguments
    title: FSDP put frozen and trainable parameters into one unit
    fixes:
      - text: Pass use_orig_params=True to FSDP, which needs PyTorch 2.1; in Accelerate's config, set fsdp_use_orig_params to true
      - text: Or wrap the trainable layers separately from the frozen ones; for LoRA, use fsdp_auto_wrap_policy from peft.utils.other
    links:
      - https://github.com/pytorch/pytorch/pull/98221
      - https://github.com/huggingface/peft/issues/1702
    match: "ValueError: Must flatten tensors with uniform `requires_grad` when `use_orig_params=False`"

  - text:
      - Must flatten tensors with uniform dtype
      - "`FlatParameter` requires uniform dtype"
    cause: model.dtype
    title: FSDP needs one type for all the parameters of a unit
    fixes:
      - text: Cast the whole model to one type after you add adapters or new layers, and before FSDP wraps it
      - text: With 4-bit weights, set bnb_4bit_quant_storage to that same type
    links: https://github.com/pytorch/pytorch/pull/97667
    match: "ValueError: Must flatten tensors with uniform dtype but got torch.bfloat16 and torch.float32"

  - text: got mixed torch.Tensor and DTensor
    misleads: true
    cause: model.device
    title: an operation got a weight that is still split between the ranks
    note: fully_shard gathers weights only when their module is called. It does not gather them for model.forward(x), for other methods, or when code uses a weight directly.
    fixes:
      - text: Call model(x); for another method, such as generate, use torch.distributed.fsdp.register_fsdp_forward_method
      - text: If it happens in backward with activation checkpointing, upgrade PyTorch, which has fixed such a case
      - text: Build the optimizer after fully_shard, and load weights with set_model_state_dict from torch.distributed.checkpoint.state_dict
    links:
      - https://github.com/pytorch/pytorch/issues/153354
      - https://github.com/pytorch/pytorch/pull/171779
    match: "RuntimeError: aten.mm.default: got mixed torch.Tensor and DTensor, need to convert all torch.Tensor to DTensor before calling distributed operators!"

  - text:
      - No backend type associated with device type cpu
      - Tensors must be CUDA and dense
    cause: model.device
    title: a CPU tensor was given to an NCCL collective
    fixes:
      - text: Move the value to the GPU before self.log(..., sync_dist=True), and create metrics in __init__ so that they move with the model
        when: lightning
      - text: Move the tensor to this rank's GPU before the collective
        unless: lightning
      - text: Or add a backend for CPU tensors in init_process_group
        command: backend="cpu:gloo,cuda:nccl"
    links:
      - https://github.com/Lightning-AI/pytorch-lightning/issues/18803
      - https://github.com/meteofrance/py4cast/issues/5
    match: "RuntimeError: No backend type associated with device type cpu"

  - text: ["module 'torch.distributed' has no attribute '", "from 'torch.distributed'"]
    regex: '(?:no attribute|import name) ''(?:init_process_group|is_initialized|get_rank|get_world_size|ReduceOp|ProcessGroup|barrier|group)'''
    specificity: 6
    cause: setup.no-nccl
    title: this build of PyTorch has no distributed package
    fixes:
      - text: Run the job on Linux or under WSL2. Jetson builds, and older Windows and macOS builds, lack this package
      - text: "Or train in one process: turn the script's distributed mode off, and skip such calls where torch.distributed.is_available() is False"
      - text: On Windows, PyTorch 1.7 and later have it, with backend="gloo"
    links: [https://github.com/ultralytics/yolov3/issues/336, https://github.com/pytorch/examples/issues/467]
    match:
      - "AttributeError: module 'torch.distributed' has no attribute 'is_initialized'"
    no_match: "AttributeError: module 'torch.distributed' has no attribute 'is_initialised'"

  - text: use_libuv was requested but PyTorch was buil
    cause: dist.rendezvous
    title: this Windows build of PyTorch lacks libuv, which its store uses from 2.4
    fixes:
      - text: Use the older store
        command: set USE_LIBUV=0
      - text: If torchrun ignores that variable, go back to PyTorch 2.3, in the build for your CUDA version, as pytorch.org/get-started/previous-versions shows
      - text: With one GPU, start the script with python, and turn its distributed mode off
    links: https://github.com/tanshuai0219/EDTalk/issues/24
    match: "RuntimeError: use_libuv was requested but PyTorch was build without libuv support"

  - text: "No rendezvous handler for "
    regex: 'handler for (?<scheme>env|tcp)://'
    cause: dist.rendezvous
    title: this PyTorch is too old for {scheme}:// on Windows
    fixes:
      - text: Upgrade PyTorch to 1.8 or later, and use backend="gloo"
      - text: "Or train without DDP: on one GPU, or with DataParallel"
      - text: Or run the job on Linux or under WSL2
    links: https://github.com/Lightning-AI/pytorch-lightning/issues/5358
    match: "RuntimeError: No rendezvous handler for tcp://"

  - text: SyncBatchNorm is only supported within
    cause: dist.not-initialized
    title: SyncBatchNorm ran without DistributedDataParallel
    fixes:
      - text: On one GPU, use BatchNorm instead of SyncBatchNorm (BN instead of SyncBN in a config file)
      - text: Or start the job with its distributed launcher
    links: https://github.com/open-mmlab/mmsegmentation/issues/354
    match: "AttributeError: SyncBatchNorm is only supported within torch.nn.parallel.DistributedDataParallel"

  - text: "KeyError: 'SLURM_"
    regex: '''(?<variable>SLURM_(?:PROCID|NTASKS|LOCALID|NODELIST))'''
    cause: dist.rendezvous
    title: the script reads {variable}, but it was not started by Slurm
    fixes:
      - text: Without Slurm, choose the script's other launcher, such as --launcher pytorch, and start it with torchrun
      - text: Under Slurm, start it with srun
    match: "KeyError: 'SLURM_PROCID'"
