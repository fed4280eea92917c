incidents:
  - text: You can't train a model that has been loaded with `device_map='auto'` in any distributed mode
    cause: model.device
    title: device_map="auto" spreads one model over the GPUs, but the launcher starts a process for each GPU
    fixes:
      - text: To train on every GPU in parallel, remove device_map from from_pretrained(). If the model does not fit on one, use FSDP or ZeRO-3
    links: https://github.com/huggingface/transformers/issues/31557
    match: "ValueError: You can't train a model that has been loaded with `device_map='auto'` in any distributed mode. Please rerun your script specifying `--num_processes=1` or by launching with `python {{myscript.py}}`."

  - text: [precision on a different device than the one you're training on, precision on multiple devices]
    cause: model.device
    title: the quantized model is not on the GPU that this process trains on
    misleads: true
    fixes:
      - text: Load one copy on each process's own GPU, by passing this to from_pretrained()
        command: 'device_map={"": accelerate.PartialState().local_process_index}'
      - text: To train on one GPU that is not the first, choose it with CUDA_VISIBLE_DEVICES before Python starts
    links: [https://github.com/huggingface/accelerate/issues/2713, https://github.com/huggingface/peft/issues/414]
    match: "ValueError: You can't train a model that has been loaded in 8-bit or 4-bit precision on a different device than the one you're training on."

  - text: You can't move a model that has some modules offloaded to cpu or disk
    cause: model.device
    title: device_map put part of the model on the CPU or the disk, and the code then tried to move the model
    fixes:
      - text: To train, remove device_map from from_pretrained(). If the model then does not fit, load it in 4 bits, or use FSDP or ZeRO-3
      - text: To only run the model, keep device_map and remove the call of to() or cuda()
    links: https://github.com/01-ai/Yi/issues/302
    match: "RuntimeError: You can't move a model that has some modules offloaded to cpu or disk."

  - text: We need an `offload_dir` to dispatch this model
    cause: model.device
    title: the model does not fit in the free memory, and has no folder to offload to
    fixes:
      - text: Pass offload_folder="offload" to from_pretrained(), for the adapter as well as for the model
      - text: To merge an adapter, load the model in 16 bits with device_map="cpu"
    links: https://github.com/hiyouga/LlamaFactory/issues/2802
    match: "ValueError: We need an `offload_dir` to dispatch this model according to this `device_map`, the following submodules need to be offloaded: model.norm."

  - text: is on the meta device, we need a `value` to put in on
    cause: model.device
    title: a weight was never loaded, or was offloaded
    fixes:
      - text: Load the model with the class that "architectures" names in its config.json, and check that the checkpoint has all its files
      - text: If the model has a new head, or does not fit on the GPU, load it without device_map="auto"
    links: [https://github.com/huggingface/transformers/issues/36766, https://github.com/shibing624/MedicalGPT/issues/272]
    match: "ValueError: weight is on the meta device, we need a `value` to put in on 0."

  - text: Could not find the transformer layer class
    cause: job.bad-arguments
    title: FSDP was told to wrap a layer class that this model does not have
    fixes:
      - text: Set fsdp_transformer_layer_cls_to_wrap to the class of the model's blocks, exactly as print(model) shows it, such as LlamaDecoderLayer
      - text: If you did not ask for FSDP, look for an old Accelerate config that turns it on. This shows the config in use
        command: accelerate env
    links: [https://github.com/tatsu-lab/stanford_alpaca/issues/58, https://github.com/axolotl-ai-cloud/axolotl/issues/394]
    match: "ValueError: Could not find the transformer layer class HeronBlock in the model."

  - text: [State` object has no attribute `distributed_type`, "'AcceleratorState' object has no attribute 'distributed_type'"]
    specificity: 1
    cause: job.bad-arguments
    title: creating new TrainingArguments reset an Accelerator that was still in use
    fixes:
      - text: Create the TrainingArguments first, and only once. Create the Trainer or the Accelerator after them
      - text: In a notebook, restart the kernel and run the cells in order
    links: https://github.com/huggingface/accelerate/issues/2786
    match: "AttributeError: `AcceleratorState` object has no attribute `distributed_type`. This happens if `AcceleratorState._reset_state()` was called and an `Accelerator` or `PartialState` was not reinitialized."

  - text: series doesn't support faster communication broadband via P2P or IB
    cause: dist.network
    title: Accelerate requires peer-to-peer copies and InfiniBand to be off on these GPUs
    misleads: true
    fixes:
      - text: Set both variables in the shell that starts the job
        command: export NCCL_P2P_DISABLE=1 NCCL_IB_DISABLE=1
    links: https://github.com/QwenLM/Qwen-VL/issues/447
    match: "NotImplementedError: Using RTX 4000 series doesn't support faster communication broadband via P2P or IB."

  - text: [You can't use batches of different size with `dispatch_batches=True`, Can only concatenate tensors but got]
    specificity: 1
    cause: data.collate
    title: with a streaming dataset, the first process reads every batch, and it cannot join batches of different sizes
    fixes:
      - text: Let each process read its own batches. With your own Accelerator, set this in DataLoaderConfiguration
        command: "--accelerator_config '{\"dispatch_batches\": false}'"
    links: [https://github.com/huggingface/transformers/issues/26548, https://github.com/huggingface/accelerate/issues/4111]
    match:
      - "RuntimeError: You can't use batches of different size with `dispatch_batches=True` or when using an `IterableDataset`."
      - "TypeError: Can only concatenate tensors but got <class 'str'>"

  - text: "Cache'>) passed to `_pad_across_processes`"
    cause: python.exception
    title: in evaluation the model returned its key-value cache, which cannot be gathered
    fixes:
      - text: Turn the cache off before you make the trainer
        command: model.config.use_cache = False
    links: [https://github.com/huggingface/accelerate/issues/3277, https://github.com/huggingface/transformers/issues/30631]
    match: "TypeError: Unsupported types (<class 'transformers.cache_utils.DynamicCache'>) passed to `_pad_across_processes`. Only nested list/tuple/dicts of objects that are valid for `is_torch_tensor` should be passed."
