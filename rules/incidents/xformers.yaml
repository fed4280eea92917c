incidents:
  - text: third_party/flash-attention/hopper
    regex: 'CUDA error \(.*xformers.*launch_template\.h:\d+\): (?:invalid argument|no kernel image)'
    only: anywhere
    cause: setup.arch-mismatch
    title: xformers chose its Hopper kernel on a GPU that cannot run it
    note: xformers 0.0.31 does this on Blackwell GPUs, such as the RTX 50 series.
    fixes:
      - text: Turn xformers off and use PyTorch's own attention, sdpa; in the kohya scripts, replace --xformers with --sdpa
      - text: Or keep xformers and turn off that kernel, at the top of the script
        command: import xformers.ops; xformers.ops.fmha._set_use_fa3(False)
    links: https://github.com/Akegarasu/lora-scripts/issues/701
    match: "CUDA error (/src/xformers/third_party/flash-attention/hopper/flash_fwd_launch_template.h:201): invalid argument"

  - text: wasn't build with CUDA support
    regex: 'No operator found for `memory_efficient_attention'
    cause: setup.abi-mismatch
    title: xformers could not load its kernels, because it was built for another PyTorch or CUDA
    fixes:
      - text: Install the xformers that was built for this PyTorch, from the same source as PyTorch
        command: pip install -U xformers "torch==$(python -c 'import torch; print(torch.__version__)')"
      - text: Or remove xformers; most libraries then use PyTorch's own attention
        command: pip uninstall xformers
    links:
      - https://github.com/yufu-wang/PromptHMR/issues/4
      - https://github.com/kijai/ComfyUI-DepthAnythingV2/issues/27
    match: "NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs: `cutlassF` is not supported because: xFormers wasn't build with CUDA support"

  - text: "device=cpu (supported: {'cuda'})"
    regex: 'No operator found for `memory_efficient_attention'
    unless: 'wasn''t build with CUDA support'
    cause: model.device
    title: xformers got tensors on the CPU, and it runs only on a GPU
    fixes:
      - text: Move the model and its input to the GPU with .to("cuda")
      - text: To run on the CPU, remove xformers; DINOv2 also has a switch for it
        command: export XFORMERS_DISABLED=1
    links: https://github.com/facebookresearch/xformers/issues/1143
    match: "NotImplementedError: No operator found for `memory_efficient_attention_forward` with inputs: `cutlassF` is not supported because: device=cpu (supported: {'cuda'})"

  - text: Requires Flash-Attention version >=
    regex: 'version >=[\w.]+,<=(?<newest>\d[\w.]*\w) but got (?<installed>\d[\w.]*\w)'
    cause: setup.version-mismatch
    title: this xformers accepts flash-attn up to {newest}, and {installed} is installed
    fixes:
      - text: Install a flash-attn that xformers accepts
        command: pip install --no-deps --no-build-isolation flash-attn=={newest}
      - text: Or upgrade xformers, which may also upgrade PyTorch
        command: pip install -U xformers
    links: https://github.com/huggingface/diffusers/issues/11805
    match: "ImportError: Requires Flash-Attention version >=2.7.1,<=2.8.2 but got 2.8.3."
