incidents:
  - text:
      - No execution plans support the graph
      - No valid execution plans built
      - No execution plans built successfully
    unless: '^(?:jax|jaxlib)\.|XlaRuntimeError'
    cause: cuda.library-error
    title: cuDNN's attention has no kernel for these inputs
    note: PyTorch 2.5.0 chose cuDNN for attention on some GPUs, and 2.5.1 stopped doing so.
    fixes:
      - text: Turn off cuDNN's attention at the top of the script; PyTorch then uses its other kernels
        command: torch.backends.cuda.enable_cudnn_sdp(False)
      - text: If you have PyTorch 2.5.0, upgrade it
        command: pip install torch==2.5.1 torchvision==0.20.1
        unless: torch>=2.5.1
    links: https://github.com/ostris/ai-toolkit/issues/203
    match: "RuntimeError: cuDNN Frontend error: [cudnn_frontend] Error: No execution plans support the graph."

  - text: No available kernel.
    regex: 'No available kernel\.\s+Aborting execution'
    cause: setup.arch-mismatch
    title: the code allows only attention kernels that cannot run with this GPU or these inputs
    note: The flash kernel needs an Ampere or newer GPU, 16-bit inputs and no mask. The warnings above the error say what is missing.
    fixes:
      - text: Remove the "with sdp_kernel(...)" or "with sdpa_kernel(...)" around the call, so that PyTorch chooses the kernel
      - text: Or turn off the model's own option for flash attention
    links:
      - https://github.com/facebookresearch/sam2/issues/57
      - https://github.com/lucidrains/x-transformers/issues/143
    match: "RuntimeError: No available kernel. Aborting execution."

  - text: "undefined symbol: iJIT_"
    cause: setup.abi-mismatch
    title: this conda build of PyTorch does not work with MKL 2024.1 or newer
    fixes:
      - text: Go back to the MKL that it was built for
        command: conda install mkl=2024.0
    links: https://github.com/pytorch/pytorch/issues/123097
    match: "ImportError: /env/site-packages/torch/lib/libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent"

  - text: cannot enable executable stack as shared object requires
    regex: '(?<library>[^\s/]+\.so[\d.]*): cannot enable executable stack'
    cause: setup.abi-mismatch
    title: glibc 2.41 refuses to load {library}, which asks for an executable stack
    fixes:
      - text: Upgrade the package that holds {library}
      - text: Or clear that request in the file, with patchelf 0.18 or newer
        command: find "$(python -c 'import sys; print(sys.prefix)')" -name {library} -exec patchelf --clear-execstack '{}' +
    links:
      - https://github.com/conda-forge/pytorch-cpu-feedstock/issues/350
      - https://github.com/karma211225/KarmaLoop/issues/3
    match: "ImportError: libtorch_cpu.so: cannot enable executable stack as shared object requires: Invalid argument"

  - text: fbgemm.dll
    regex: 'WinError 126\].*fbgemm\.dll'
    cause: setup.missing-library
    title: PyTorch 2.4.0 for Windows needs libomp140.x86_64.dll, which it does not include
    fixes:
      - text: Install PyTorch 2.4.1 or newer, as pytorch.org/get-started/locally shows
      - text: Or install the MSVC C++ build tools with the Visual Studio installer; they include that file
    links:
      - https://github.com/pytorch/pytorch/issues/131662
      - https://github.com/kohya-ss/sd-scripts/issues/1597
    match: 'OSError: [WinError 126] The specified module could not be found. Error loading "C:\env\torch\lib\fbgemm.dll" or one of its dependencies.'

  - text: is not compatible with the current PyTorch installation
    regex: 'CUDA capability sm_(?<capability>1[02]0) is not compatible'
    only: anywhere
    cause: setup.arch-mismatch
    title: this build of PyTorch has no kernels for Blackwell GPUs (sm_{capability})
    fixes:
      - text: Install PyTorch 2.7 or newer in a build for CUDA 12.8 (cu128) or newer, as pytorch.org/get-started/locally shows
      - text: Then install flash-attn, xformers and other compiled packages again
    links: https://github.com/Hellod035/LeggedLab/issues/26
    match: |
      NVIDIA B200 with CUDA capability sm_100 is not compatible with the current PyTorch installation.
      RuntimeError: CUDA error: no kernel image is available for execution on the device

  - text: list index out of range
    frames: 'in _get_cuda_arch_flags'
    cause: setup.extension-build
    title: PyTorch saw no GPU while it built an extension, so it does not know which GPU to build for
    fixes:
      - text: Build where a GPU is visible, or list the GPU architectures. This list is for A100, RTX 30, RTX 40 and H100
        command: export TORCH_CUDA_ARCH_LIST="8.0;8.6;8.9;9.0"
    links: https://github.com/tianweiy/CenterPoint/issues/234
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/utils/cpp_extension.py", line 9, in _get_cuda_arch_flags
      IndexError: list index out of range

  - text:
      - "fatal error: THC/THC"
      - "fatal error: TH/TH.h"
    only: anywhere
    cause: setup.extension-build
    title: this extension uses the THC headers, which PyTorch 1.11 removed
    fixes:
      - text: In the extension's source, replace "#include <THC/THC.h>" with "#include <ATen/cuda/CUDAContext.h>", delete "extern THCState *state;", and replace THCudaCheck with AT_CUDA_CHECK
      - text: Or build it with PyTorch 1.10 or older
    links:
      - https://github.com/open-mmlab/OpenPCDet/issues/900
      - https://github.com/CoinCheung/pytorch-loss/pull/37
    match: "src/pool.cpp:3:10: fatal error: THC/THC.h: No such file or directory"

  - text: Got unsupported ScalarType BFloat16
    cause: model.dtype
    title: NumPy has no bfloat16 type
    fixes:
      - text: Convert the tensor to float32 first, which loses nothing
        command: tensor.detach().float().cpu().numpy()
    links: https://github.com/locuslab/open-unlearning/pull/156
    match: "TypeError: Got unsupported ScalarType BFloat16"

  - text: cudnn RNN backward can only be called in training mode
    cause: model.autograd
    title: backward ran through an RNN that was in eval mode
    fixes:
      - text: Call model.train() before the forward pass; look for a validation or sampling step that leaves the model in eval mode
      - text: If you need gradients in eval mode, run the forward pass without cuDNN
        command: "with torch.backends.cudnn.flags(enabled=False):"
    links:
      - https://github.com/wiseodd/controlled-text-generation/issues/24
      - https://github.com/meta-pytorch/captum/issues/1159
    match: "RuntimeError: cudnn RNN backward can only be called in training mode"

  - text: "'lengths' argument should be a 1D CPU int64 tensor"
    unless: 'but got [02-9]D'
    cause: model.device
    title: pack_padded_sequence needs its lengths on the CPU
    fixes:
      - text: Pass lengths.cpu() to pack_padded_sequence, and leave the data on the GPU
    links: https://github.com/bentrevett/pytorch-sentiment-analysis/issues/93
    match: "RuntimeError: 'lengths' argument should be a 1D CPU int64 tensor, but got 1D cuda:0 Long tensor"

  - text: device type for generator but found
    regex: 'Expected a ''(?<wanted>\w+)'' device type for generator but found ''(?<found>\w+)'''
    cause: model.device
    title: a random generator is on {found}, but the random tensor is on {wanted}
    fixes:
      - text: If the script calls torch.set_default_tensor_type or torch.set_default_device, remove that call and move tensors with .to(device)
      - text: Or give the DataLoader, or the call that failed, a generator on that device
        command: generator=torch.Generator(device="{wanted}")
    links:
      - https://github.com/pytorch/pytorch/issues/98792
      - https://github.com/huggingface/accelerate/pull/1627
    match: "RuntimeError: Expected a 'cuda' device type for generator but found 'cpu'"

  - text: only dense CPU tensors can be pinned
    regex: 'cannot pin ''torch\.cuda\.|cannot pin ''CUDA'
    cause: model.device
    title: the loader tried to pin a batch that is already on the GPU
    fixes:
      - text: Keep the samples on the CPU in the dataset and collate_fn, and move each batch in the training loop
      - text: Or turn pinning off
        command: "--dataloader_pin_memory false"
        when: trainer
      - text: Or pass pin_memory=False to the DataLoader
        unless: trainer
    links: https://github.com/DavidWBressler/GCNN/issues/2
    match: "RuntimeError: cannot pin 'torch.cuda.LongTensor' only dense CPU tensors can be pinned"

  - text: If capturable=False, state_steps should not be CUDA tensors
    cause: setup.version-mismatch
    title: PyTorch 1.12.0 cannot resume Adam from a checkpoint
    fixes:
      - text: Upgrade to the release that fixed it
        command: pip install torch==1.12.1 torchvision==0.13.1
      - text: Or, after optimizer.load_state_dict(), move the step counts to the CPU
        command: 'for s in optimizer.state.values(): s["step"] = s["step"].cpu()'
    links:
      - https://github.com/pytorch/pytorch/issues/80809
      - https://github.com/awslabs/sockeye/issues/1067
    match: "AssertionError: If capturable=False, state_steps should not be CUDA tensors."

  - text: Tensors of the same index must be on the same device and the same dtype
    cause: model.device
    title: the optimizer's state and its parameters differ in type or device
    fixes:
      - text: Move and cast the model first; only then build the optimizer and load its state
      - text: Under FSDP, load the model in float32 and let mixed precision cast it
        when: [fsdp, trainer]
      - text: If the script calls torch.set_default_dtype, remove that call, or pass foreach=False to the optimizer
    links:
      - https://github.com/pytorch/pytorch/issues/127197
      - https://github.com/thaipduong/LieGroupHamDL/issues/2
    match: "RuntimeError: Tensors of the same index must be on the same device and the same dtype except `step` tensors that can be CPU and float32/64 notwithstanding"

  - text: optimizer got an empty parameter list
    cause: python.exception
    title: the optimizer got no parameters to train
    fixes:
      - text: Check that some parameters have requires_grad=True, and that any filter by name finds them
      - text: Keep layers in nn.ModuleList and weights in nn.Parameter; model.parameters() does not see a plain list
      - text: If you pass a generator or a filter, wrap it in list(), since it can be read only once
    links:
      - https://github.com/lxztju/pytorch_classification/issues/13
      - https://github.com/YanaiEliyahu/AdasOptimizer/issues/2
    match: "ValueError: optimizer got an empty parameter list"

  - text: value cannot be converted to type
    regex: 'converted to type (?:at|c10)::(?:Half|BFloat16) without overflow'
    cause: model.dtype
    title: a constant is too large for a 16-bit tensor
    note: The largest float16 value is 65504, so the usual mask value of -1e9 does not fit.
    fixes:
      - text: Use the smallest value of the tensor's own type as the mask value
        command: scores.masked_fill(mask, torch.finfo(scores.dtype).min)
      - text: Or, if the job uses float16, use bfloat16, which has a much larger range
    links:
      - https://github.com/NVIDIA/apex/issues/1052
      - https://github.com/QwenLM/Qwen/issues/32
    match: "RuntimeError: value cannot be converted to type at::Half without overflow"

  - text: '"triu_tril_cuda_template" not implemented for ''BFloat16'''
    cause: model.dtype
    title: PyTorch before 2.1 has no triu or tril for bfloat16 on the GPU
    fixes:
      - text: Upgrade PyTorch
        command: pip install "torch>=2.1"
      - text: Or build the mask in float32, and cast it after the call to triu
    links:
      - https://github.com/pytorch/pytorch/issues/101932
      - https://github.com/meta-llama/llama3/issues/80
    match: 'RuntimeError: "triu_tril_cuda_template" not implemented for ''BFloat16'''

  - text: not implemented for 'Half'
    regex: '"(?<operation>\w*(?:_cpu\w*|KernelImpl))" not implemented for ''Half'''
    cause: model.dtype
    title: a float16 layer ran on the CPU, where this PyTorch has no {operation} for it
    fixes:
      - text: If the job should use a GPU, check that torch.cuda.is_available() is True, and move the model with .to("cuda")
      - text: To run on the CPU, use float32; remove .half() or call model.float()
    links:
      - https://github.com/huggingface/transformers/issues/27769
      - https://github.com/zai-org/VisualGLM-6B/issues/30
    match:
      - 'RuntimeError: "addmm_impl_cpu_" not implemented for ''Half'''
      - 'RuntimeError: "LayerNormKernelImpl" not implemented for ''Half'''

  - text: '"nll_loss'
    regex: '"nll_loss\w*" not implemented for ''(?<label_type>Int|Short|Char|Bool|Float|Double)'''
    cause: model.dtype
    title: the class labels are {label_type}, and the loss needs int64
    fixes:
      - text: Pass labels.long() to the loss
      - text: If the labels are not class numbers, use another loss, such as BCEWithLogitsLoss or MSELoss
    links:
      - https://github.com/wenet-e2e/wekws/pull/141
      - https://github.com/Topdu/OpenOCR/issues/68
    match: 'RuntimeError: "nll_loss_forward_reduce_cuda_kernel_2d_index" not implemented for ''Int'''

  - text: multi-target not supported
    cause: model.shape
    title: the loss needs one class number for each sample, and the labels have an extra dimension
    fixes:
      - text: For labels of shape (N, 1), pass labels.squeeze(1); for one-hot labels, pass labels.argmax(1)
      - text: If a sample can have several classes, use BCEWithLogitsLoss with float labels
    links: https://github.com/ms-dot-k/Visual-Audio-Memory/issues/5
    match: "RuntimeError: 0D or 1D target tensor expected, multi-target not supported"

  - text: only batches of spatial targets supported
    cause: model.shape
    title: the loss needs masks of shape (N, H, W) that hold class numbers
    fixes:
      - text: For masks of shape (N, 1, H, W), pass masks.squeeze(1)
      - text: If the masks are color images, convert each color to its class number, in one channel
    links:
      - https://github.com/torchgeo/terratorch/pull/753
      - https://github.com/elnino9ykl/ERF-PSPNet/issues/3
    match: "RuntimeError: only batches of spatial targets supported (3D tensors) but got targets of size: : [8, 1, 64, 64]"

  - text:
      - must be the same as input size
      - that is different to the input size
    regex: '[Tt]arget size \(torch\.Size\((?<target_shape>\[[\d, ]*\])\)\) .*?input size \(torch\.Size\((?<output_shape>\[[\d, ]*\])\)'
    cause: model.shape
    title: the loss needs labels of the output's shape {output_shape}, and got {target_shape}
    fixes:
      - text: If they differ only by a dimension of size 1, reshape the labels
        command: labels = labels.float().view_as(output)
      - text: If the labels are class numbers and the output has a score for each class, use CrossEntropyLoss with labels.long()
      - text: Otherwise give the last layer as many outputs as each label has values; load a mask in one channel
    links:
      - https://github.com/FernandoLpz/Text-Classification-LSTMs-PyTorch/issues/9
      - https://github.com/milesial/Pytorch-UNet/issues/244
    match: "ValueError: Target size (torch.Size([12])) must be the same as input size (torch.Size([12, 1]))"

  - text: indices should be either on cpu or on the same device as the indexed tensor
    cause: model.device
    title: a tensor was indexed with a tensor on another device
    note: PyTorch allowed this before 1.13, so older code often does it.
    fixes:
      - text: At the failing line, move the index to the tensor's device
        command: x[index.to(x.device)]
    links:
      - https://github.com/WongKinYiu/yolov7/issues/1224
      - https://github.com/Chris-hughes10/Yolov7-training/pull/5
    match: "RuntimeError: indices should be either on cpu or on the same device as the indexed tensor (cpu)"

  - text: result type Float can't be cast to the desired output type
    frames: '\.clamp_\(|in build_targets'
    cause: model.dtype
    title: clamp_ got a float limit for an integer tensor, which PyTorch 1.12 refuses
    fixes:
      - text: Make the limits integers; in YOLO's loss.py write gj.clamp_(0, int(gain[3]) - 1), and the same for gi
    links:
      - https://github.com/ppogg/YOLOv5-Lite/issues/215
      - https://github.com/ultralytics/yolov5/issues/8644
    match: |
      Traceback (most recent call last):
        File "/app/loss.py", line 9, in build_targets
      RuntimeError: result type Float can't be cast to the desired output type long int

  - text: The specified number of total steps is
    regex: 'Tried to step \d+ times\. The specified number of total steps is (?<total_steps>\d+)'
    cause: python.exception
    title: OneCycleLR was planned for {total_steps} steps, and the job took more
    fixes:
      - text: Set total_steps to the real number of scheduler.step() calls, which is usually epochs * len(loader)
      - text: If you resumed to train for longer, build a new scheduler for the added steps; the saved one keeps the old total
    links: https://github.com/vLAR-group/GrowSP/issues/11
    match: "ValueError: Tried to step 501 times. The specified number of total steps is 500"

  - text: param 'initial_lr' is not specified
    cause: checkpoint.mismatch
    title: a scheduler was given last_epoch, and the optimizer has no saved learning rate
    fixes:
      - text: To resume, build the scheduler without last_epoch, then load the saved states of the optimizer and the scheduler
      - text: For a new run, pass last_epoch=-1, not 0
      - text: If only the weights were saved, add this before you build the scheduler
        command: 'for g in optimizer.param_groups: g.setdefault("initial_lr", g["lr"])'
    links:
      - https://github.com/mozilla/TTS/issues/57
      - https://github.com/real-stanford/universal_manipulation_interface/issues/70
    match: 'KeyError: "param ''initial_lr'' is not specified in param_groups[0] when resuming an optimizer"'

  - text: (graph leaves) support the deepcopy protocol
    cause: model.autograd
    title: deepcopy cannot copy a tensor that was computed from other tensors
    fixes:
      - text: If the model uses torch.nn.utils.weight_norm, use torch.nn.utils.parametrizations.weight_norm instead
      - text: If the model keeps an output or a loss as an attribute, store tensor.detach(), or copy the model before its first forward pass
    links:
      - https://github.com/pytorch/pytorch/issues/102981
      - https://github.com/descriptinc/descript-audio-codec/issues/81
    match: "RuntimeError: Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol at the moment"

  - text: "HTTP Error 403: rate limit exceeded"
    frames: 'in _validate_not_a_forked_repo'
    cause: data.download
    title: GitHub refused torch.hub's check of the repository, after too many requests
    fixes:
      - text: Set GITHUB_TOKEN to a token of yours, which raises the limit
      - text: Or, if you trust the repository and the branch that you name, skip the check in torch.hub.load
        command: skip_validation=True
    links: https://github.com/pytorch/vision/issues/4156
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/hub.py", line 9, in _validate_not_a_forked_repo
      urllib.error.HTTPError: HTTP Error 403: rate limit exceeded

  - text: torchtext
    regex: 'torchtext\.so: undefined symbol'
    cause: setup.abi-mismatch
    title: torchtext was built for another PyTorch; its last release, 0.18, is for PyTorch 2.3
    fixes:
      - text: Install the last pair that works together
        command: pip install torch==2.3.1 torchtext==0.18.0
      - text: If the job does not use torchtext, remove it
        command: pip uninstall torchtext
    links:
      - https://github.com/pytorch/text/issues/2272
      - https://github.com/opendatalab/MinerU/issues/815
    match: "OSError: /env/site-packages/torchtext/lib/libtorchtext.so: undefined symbol: _ZN5torch3jit17parseSchemaOrNameERKSs"

  - text: Could not load libtorchcodec
    misleads: true
    cause: setup.missing-library
    title: TorchCodec cannot load FFmpeg's libraries, or was built for another PyTorch
    fixes:
      - text: Install FFmpeg with its shared libraries; a single ffmpeg program is not enough
        command: conda install -c conda-forge "ffmpeg<8"
      - text: "Install the torchcodec for your PyTorch: 0.2 for PyTorch 2.6, 0.5 for 2.7, 0.7 for 2.8, and 0.9 for 2.9"
    links:
      - https://github.com/huggingface/lerobot/issues/964
      - https://github.com/liuzhao1225/YouDub-webui/issues/78
    match: "RuntimeError: Could not load libtorchcodec. Likely causes: 1. FFmpeg is not properly installed in your environment."

  - text: 'Legacy autograd function with non-static forward'
    cause: setup.version-mismatch
    title: this autograd Function is written in a style that PyTorch 1.5 removed
    fixes:
      - text: Put @staticmethod on its forward() and backward(), keep state on ctx, and call it as MyFunction.apply(x) with no instance
      - text: If it needs no gradient, like SSD's Detect, call its .forward(...) directly
      - text: Or run the code with PyTorch 1.4 or older
    links: https://github.com/josipd/torch-two-sample/pull/6
    match: 'RuntimeError: Legacy autograd function with non-static forward method is deprecated.'

  - text: 'Integer division of tensors using div or / is no longer supported'
    cause: setup.version-mismatch
    title: PyTorch 1.6 refuses / between integer tensors
    fixes:
      - text: For an index or a length, write a // b
      - text: For a fraction, write torch.true_divide(a, b)
    links: https://github.com/SeanNaren/deepspeech.pytorch/pull/586
    match: 'RuntimeError: Integer division of tensors using div or / is no longer supported'

  - text: 'Expected object of scalar type B'
    regex: 'type (?:Byte but got scalar type Bool|Bool but got scalar type Byte)'
    cause: model.dtype
    title: the code mixes uint8 masks with bool masks
    fixes:
      - text: Convert the uint8 mask with .bool() at the failing line; since PyTorch 1.2 a comparison gives bool
      - text: Or use the PyTorch that the code was written for, which is 1.1 or older for uint8 masks
    links:
      - https://github.com/jackie840129/STE-NVAN/issues/11
      - https://github.com/fastai/fastai/issues/2295
    match: 'RuntimeError: Expected object of scalar type Bool but got scalar type Byte for argument #2 ''other'''

  - text: ['object cannot be interpreted as an integer', 'integer argument expected, got float', 'slice indices must be integers', 'must be tuple of ints, but found element of type float', 'must be tuple of ints, not float']
    regex: 'float|slice indices'
    cause: python.exception
    title: a float was used where a whole number is needed
    fixes:
      - text: Divide with // instead of /, or wrap the value in int(); code for Python 2 expects / to give a whole number
    links: https://github.com/marvis/pytorch-yolo2/issues/129
    match: 'TypeError: ''float'' object cannot be interpreted as an integer'

  - text: ') must be Tensor, not str'
    note: 'Since Transformers 4.0 a model returns a dictionary, and unpacking it gives the keys.'
    cause: python.exception
    title: a layer got the name of a model output instead of its tensor
    fixes:
      - text: If the line before it unpacks a Transformers model, as in _, pooled = self.bert(...), pass return_dict=False to that call
      - text: Or read the output by name, as output.last_hidden_state or output.pooler_output
    links: https://github.com/huggingface/transformers/issues/8879
    match: 'TypeError: dropout(): argument ''input'' (position 1) must be Tensor, not str'

  - text: 'CUFFT_INTERNAL_ERROR'
    cause: cuda.library-error
    title: cuFFT failed, as it does with CUDA 11.7 and older on RTX 40, L4 and H100 GPUs
    fixes:
      - text: Install a PyTorch build for CUDA 11.8 (cu118) or newer, as pytorch.org/get-started/locally shows
      - text: If you have such a build already, try a smaller batch. cuFFT gives the same error when the GPU memory is full
    links:
      - https://github.com/pytorch/pytorch/issues/88038
      - https://github.com/haoheliu/AudioLDM/issues/49
    match: 'RuntimeError: cuFFT error: CUFFT_INTERNAL_ERROR'

  - text: 'cuda runtime error (11) : invalid argument'
    regex: 'THCGeneral'
    cause: setup.arch-mismatch
    title: this old PyTorch was probably built for a CUDA version that does not support the GPU
    fixes:
      - text: Install a PyTorch build for CUDA 10 or newer on an RTX 20 GPU, and for CUDA 11 or newer on an RTX 30
      - text: Or set torch.backends.cudnn.benchmark = False
    links:
      - https://github.com/csjunxu/Noisy-As-Clean-TIP2020/issues/1
      - https://github.com/fastai/fastai/issues/1566
    match: 'RuntimeError: cuda runtime error (11) : invalid argument at /src/THC/THCGeneral.cpp:405'

  - text: 'derivative for aten::_scaled_dot_product'
    cause: model.autograd
    title: the fast attention kernels have no second derivative
    fixes:
      - text: Run the forward pass with the plain kernel, which needs more memory; this is for PyTorch 2.3 and newer
        command: 'with torch.nn.attention.sdpa_kernel(torch.nn.attention.SDPBackend.MATH):'
      - text: On an older PyTorch, turn the fast kernels off
        command: torch.backends.cuda.enable_flash_sdp(False); torch.backends.cuda.enable_mem_efficient_sdp(False)
    links:
      - https://github.com/learnables/learn2learn/issues/429
      - https://github.com/pytorch/pytorch/issues/116350
    match: 'RuntimeError: derivative for aten::_scaled_dot_product_flash_attention_backward is not implemented'

  - text: 'to a single memory location'
    cause: model.autograd
    title: an operation writes to a tensor that shares memory with itself or with its input
    fixes:
      - text: If the tensor comes from expand() or meshgrid(), add .clone() where it is made
      - text: If it is on both sides, as in x[x] = y, clone the index or the right side
    links:
      - https://github.com/huangleiBuaa/IterNorm-pytorch/issues/2
      - https://github.com/khorrams/IGOS_pp/issues/2
    match: 'RuntimeError: unsupported operation: more than one element of the written-to tensor refers to a single memory location.'

  - text: ['stride in the given numpy array is negative', 'strides of a given numpy array are negative']
    cause: python.exception
    title: a flipped NumPy array cannot become a tensor
    fixes:
      - text: Add .copy() after the flip, as in image[:, :, ::-1].copy()
    links: https://github.com/lilab-bcb/harmony-pytorch/pull/4
    match: 'ValueError: At least one stride in the given numpy array is negative'

  - text: ['input is not positive-definite', 'singular U.']
    regex: '(?i)cholesky'
    cause: model.nan
    title: a matrix is not positive definite, but the operation requires that
    fixes:
      - text: Add a small value to its diagonal; in GPTQ raise the damping (percdamp or damp_percent), and use more calibration samples
      - text: Compute it in float64, and check it for NaN
    links: https://github.com/intel/neural-compressor/pull/1965
    match: 'torch._C._LinAlgError: linalg.cholesky: The factorization could not be completed because the input is not positive-definite'

  - text: 'is not JSON serializable'
    regex: 'type ''?(?:float\d\d|u?int\d+|bool_|ndarray|Tensor)\b'
    cause: python.exception
    title: a NumPy or tensor value was written as JSON
    fixes:
      - text: Convert the value with float() or .item(), or an array with .tolist(), before it is logged or saved
    links: https://github.com/huggingface/transformers/pull/10632
    match: 'TypeError: Object of type float32 is not JSON serializable'

  - text: '_causal'''
    regex: '(?:: |Layer\.|[dD]ecoder\.|[eE]ncoder\.)forward\(\) got an unexpected keyword argument ''(?<argument>(?:tgt_|memory_)?is_causal)'''
    frames: '\A\z|nn[/\\]modules[/\\]transformer\.py'
    cause: setup.version-mismatch
    title: since PyTorch 2.0, the Transformer modules pass {argument} to their layers
    fixes:
      - text: Add {argument}=False, or **kwargs, to your layer's forward()
      - text: Or use PyTorch 1.13 or older
    links: https://github.com/gzerveas/mvts_transformer/issues/68
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/modules/transformer.py", line 9, in forward
          output = mod(output, src_mask=mask, is_causal=is_causal)
      TypeError: forward() got an unexpected keyword argument 'is_causal'

  - text: '!block->expandable_segment_ INTERNAL ASSERT'
    cause: job.bad-arguments
    title: this PyTorch cannot use expandable_segments and max_split_size_mb together
    fixes:
      - text: Remove max_split_size_mb from the setting
        command: export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True
      - text: Or upgrade to PyTorch 2.3 or newer
    links: https://github.com/pytorch/pytorch/pull/120022
    match: 'RuntimeError: !block->expandable_segment_ INTERNAL ASSERT FAILED at "CUDACachingAllocator.cpp":2549'

  - text: 'this operation is not deterministic because it uses CuBLAS'
    cause: job.bad-arguments
    title: deterministic results need a fixed cuBLAS workspace
    fixes:
      - text: Set this before Python starts
        command: export CUBLAS_WORKSPACE_CONFIG=:4096:8
    links: https://github.com/Lightning-AI/litgpt/pull/2124
    match: 'RuntimeError: Deterministic behavior was enabled, but this operation is not deterministic because it uses CuBLAS and you have CUDA >= 10.2.'

  - text: 'forward() missing '
    frames: 'parallel_apply\.py in _worker\n(?:(?!.*\.py in (?!_\w*call)).*\n)*\z'
    cause: python.exception
    title: forward() got too few arguments, which can happen when DataParallel gives a GPU no samples
    fixes:
      - text: Make every batch a multiple of the number of GPUs, the last one too; in training, pass drop_last=True
      - text: Or use one GPU
        command: export CUDA_VISIBLE_DEVICES=0
      - text: If it also fails on one GPU, add the argument that the message names to the call
    links:
      - https://github.com/Eromera/erfnet_pytorch/issues/2
      - https://github.com/huggingface/transformers/issues/632
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/parallel/parallel_apply.py", line 9, in _worker
          output = module(*input, **kwargs)
      TypeError: forward() missing 1 required positional argument: 'x'
