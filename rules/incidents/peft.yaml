incidents:
  - text: does not require grad and does not have a grad_fn
    when: [lora, inputs-frozen]
    specificity: 1
    cause: model.autograd
    title: no gradient reaches the adapter, because the embeddings are frozen and gradient checkpointing is on
    fixes:
      - text: Call this before get_peft_model()
        command: model.enable_input_require_grads()
      - text: Or use non-reentrant checkpointing
        command: "--gradient_checkpointing_kwargs '{\"use_reentrant\": false}'"
      - text: If you load a saved adapter to train it, pass is_trainable=True to PeftModel.from_pretrained()
    links: [https://github.com/lm-sys/FastChat/pull/1489, https://github.com/huggingface/peft/issues/1142]
    match:
      - |
        trainable params: 4 || all params: 400 || trainable%: 1.0
        RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn
      - |
        UserWarning: None of the inputs have requires_grad=True. Gradients will be None
        RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn

  # A backward pass has no frames of PEFT, and most jobs do not print their trainable parameters.
  - text: does not require grad and does not have a grad_fn
    frames: 'transformers[/\\]trainer\.py in training_step'
    cause: model.autograd
    title: the loss does not depend on any trainable weight
    fixes:
      - text: If you use gradient checkpointing with LoRA or frozen embeddings, call this before training
        command: model.enable_input_require_grads()
      - text: If you load a saved adapter to train it, pass is_trainable=True to PeftModel.from_pretrained()
      - text: If you compute the loss yourself, check that it does not pass through argmax(), item() or detach()
    links: https://github.com/datawhalechina/self-llm/issues/172
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/trainer.py", line 9, in training_step
      RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn

  - text: ": copying a param with shape"
    regex: 'size mismatch for \S*(?:embed_tokens|word_embeddings|wte|embed_in|tok_embeddings|lm_head|shared)(?:\.(?:base_layer|original_module|modules_to_save\.\w+))?\.weight: copying a param with shape torch\.Size\(\[(?<saved_rows>[1-9]\d*), (\d+)\]\) from checkpoint, the shape in current model is torch\.Size\(\[(?<model_rows>[1-9]\d*), \2\]\)'
    specificity: 1
    cause: checkpoint.mismatch
    title: the checkpoint has a vocabulary of {saved_rows} tokens, and the model has {model_rows}
    note: Training changed the number of tokens. The rows for those tokens contain trained weights, so do not skip them.
    fixes:
      - text: Resize the base model before you load the checkpoint or the adapter
        command: model.resize_token_embeddings({saved_rows})
      - text: Load the tokenizer that was saved with the checkpoint too
    links: [https://github.com/huggingface/peft/pull/2290, https://github.com/huggingface/transformers/issues/36550]
    match: "RuntimeError: Error(s) in loading state_dict for PeftModel: size mismatch for base_model.model.lm_head.weight: copying a param with shape torch.Size([1004, 64]) from checkpoint, the shape in current model is torch.Size([1000, 64])."
    no_match: "RuntimeError: Error(s) in loading state_dict for PeftModel: size mismatch for base_model.model.lm_head.weight: copying a param with shape torch.Size([1004, 32]) from checkpoint, the shape in current model is torch.Size([1000, 64])."

  - text: ": copying a param with shape torch.Size([0]) from checkpoint"
    regex: 'size mismatch for \S*(?:lora_\w+|modules_to_save)\S*: copying a param with shape torch\.Size\(\[0\]\)'
    specificity: 2
    cause: checkpoint.mismatch
    title: the adapter was saved under ZeRO-3 without gathering its weights, so the file holds empty tensors
    fixes:
      - text: Keep the checkpoint's global_step folder. Rebuild the weights from it with the zero_to_fp32.py that DeepSpeed wrote beside it
      - text: From now on, set stage3_gather_16bit_weights_on_model_save to true in the DeepSpeed config, and call trainer.save_model() on every rank
    links: [https://github.com/hiyouga/LlamaFactory/issues/446, https://github.com/huggingface/peft/issues/2450]
    match: "RuntimeError: Error(s) in loading state_dict for PeftModel: size mismatch for base_model.model.up.lora_B.default.weight: copying a param with shape torch.Size([0]) from checkpoint, the shape in current model is torch.Size([64, 8])."

  - text: ["deserializing header: InvalidHeaderDeserialization", "deserializing header: invalid JSON in header"]
    frames: 'in load_peft_weights'
    cause: checkpoint.corrupt
    title: the adapter file was saved with no weights in it
    note: An older checkpoint of the run may still have the weights. If every adapter file has only a few bytes, you must train again.
    fixes:
      - text: In the training script, remove the lines that replace model.state_dict with get_peft_model_state_dict
      - text: Do not save through a torch.compile() wrapper
    links: https://github.com/huggingface/transformers/issues/27397
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/peft/utils/save_and_load.py", line 9, in load_peft_weights
      safetensors_rust.SafetensorError: Error while deserializing header: InvalidHeaderDeserialization

  - text: got an unexpected keyword argument
    regex: '__init__\(\) got an unexpected keyword argument ''(?<key>(?!enable_lora|merge_weights)\w+)'''
    frames: '(?m)peft[/\\](?:utils[/\\])?config\.py in (?:from_pretrained|from_peft_type)$'
    cause: setup.version-mismatch
    title: a newer PEFT saved this adapter, and this one does not know {key}
    fixes:
      - text: Upgrade PEFT
        command: pip install -U peft
      - text: Or, if {key} is null or false in adapter_config.json, remove it from a copy of that file
    links: https://github.com/huggingface/peft/issues/2275
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/peft/config.py", line 9, in from_peft_type
      TypeError: LoraConfig.__init__() got an unexpected keyword argument 'corda_config'

  - text: [not found in the base model, Please specify `target_modules`]
    cause: job.bad-arguments
    title: LoRA's target_modules name no layer of this model
    fixes:
      - text: Apply LoRA to every linear layer (in LLaMA-Factory, set lora_target to all)
        command: target_modules="all-linear"
      - text: Or take the names from print(model). A regular expression must be one string, not a list
      - text: If you load a saved adapter, use the base model that its adapter_config.json names
    links: [https://github.com/huggingface/peft/issues/1206, https://github.com/hiyouga/LlamaFactory/issues/3597]
    match: "ValueError: Target modules {'query'} not found in the base model. Please check the target modules and try again."

  - text: is not supported. Currently, only
    regex: 'Target module (?<layer>\w+)'
    cause: job.bad-arguments
    title: LoRA's target_modules match a {layer}, which LoRA cannot adapt
    fixes:
      - text: Name only the linear layers inside it. A name matches the end of a module's path, so a short one can match a whole block
      - text: If it belongs to a vision or audio tower, limit target_modules to the language model with a regular expression
    links: [https://github.com/hiyouga/LlamaFactory/issues/2, https://github.com/microsoft/LoRA/issues/192]
    match: "ValueError: Target module HeronMLP() is not supported. Currently, only the following modules are supported: `torch.nn.Linear`."

  - text: Target module QuantLinear() is not supported
    specificity: 1
    cause: setup.version-mismatch
    title: PEFT does not recognize this model's GPTQ layers
    fixes:
      - text: Upgrade these packages together
        command: pip install -U peft optimum transformers
      - text: Or train on the model that is not quantized, loaded in 4 bits by bitsandbytes
    links: https://github.com/QwenLM/Qwen/issues/610
    match: "ValueError: Target module QuantLinear() is not supported. Currently, only the following modules are supported: `torch.nn.Linear`."

  - text: Can't find 'adapter_config.json' at
    regex: 'adapter_config\.json'' at ''(?<path>[^'']*)'''
    cause: data.missing-file
    title: "{path} holds no PEFT adapter"
    fixes:
      - text: Give the folder that has adapter_config.json. If the run did not finish, that is one of its checkpoint-N folders
      - text: If the folder has config.json, it holds a whole model. Load it with from_pretrained() of Transformers, without PEFT
    links: https://github.com/datawhalechina/self-llm/issues/175
    match: "ValueError: Can't find 'adapter_config.json' at 'runs/first'"

  - text: You cannot perform fine-tuning on purely quantized models
    cause: job.bad-arguments
    title: a quantized model can train only through an adapter
    fixes:
      - text: Add LoRA with get_peft_model() before you make the trainer, or give the trainer a peft_config. Do not merge the adapter before training
      - text: Or, to train all weights, load a model that is not quantized, without load_in_4bit or load_in_8bit
    links: https://github.com/unslothai/unsloth/issues/241
    match: "ValueError: You cannot perform fine-tuning on purely quantized models."

  - text: forward() got an unexpected keyword argument
    regex: 'keyword argument ''(?<argument>input_ids|inputs_embeds|decoder_input_ids|labels)'''
    frames: 'peft[/\\]peft_model\.py'
    cause: job.bad-arguments
    title: the adapter's task_type does not fit the model, so PEFT passed it {argument}
    fixes:
      - text: Remove task_type from LoraConfig if this is a vision or speech model, or one with no head. Otherwise set the task_type that matches the model's class
    links: [https://github.com/huggingface/peft/issues/1988, https://github.com/ContextualAI/gritlm/pull/21]
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/peft/peft_model.py", line 9, in forward
      TypeError: HeronModel.forward() got an unexpected keyword argument 'input_ids'

  - text: not found in the base model
    regex: 'Target modules ?\(\['
    specificity: 1
    cause: job.bad-arguments
    title: target_modules is a list inside a tuple
    fixes:
      - text: Remove the comma after the list's closing bracket, on the line that sets the target modules
    links: https://github.com/JIA-Lab-research/LongLoRA/issues/54
    match:
      - "ValueError: Target modules (['up', 'down'],) not found in the base model."
      - "ValueError: Target modules(['up', 'down'])not found in the base model."

  - text: ["Cannot merge LORA layers when the model is", "Cannot merge LoRA layers when the model is"]
    cause: job.bad-arguments
    title: PEFT cannot merge an adapter into this quantized model
    fixes:
      - text: Load the base model again in 16 bits, with no quantization. Then load the adapter, and merge
      - text: To only run the model, leave out merge_and_unload()
    links: https://github.com/artidoro/qlora/issues/29
    match: "ValueError: Cannot merge LORA layers when the model is loaded in 8-bit mode"

signs:
  - {role: context, tag: inputs-frozen, text: None of the inputs have requires_grad=True, match: "UserWarning: None of the inputs have requires_grad=True. Gradients will be None"}
