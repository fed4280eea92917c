# Reading saved weights and training state.

causes:
  - id: checkpoint.corrupt
    title: a checkpoint is incomplete or unreadable
    fallout: a checkpoint could not be read
    what: The file exists, but it is not a complete checkpoint.
    why: >-
      The job that wrote it was killed or ran out of disk, several ranks wrote the same path, a
      download stopped early, or the file is a Git LFS pointer or an error page.
    check: Compare the file's size with the other checkpoints, and look at its first bytes
    retry: "no"
    fixes:
      - text: Download the real weights, because this file is only a Git LFS pointer. Run this in the model's folder
        command: git lfs install && git lfs pull
        when: lfs-pointer
      - text: Download the file again from the direct link. What was saved is a web page, not the weights
        when: web-page
      - text: Download the model again with from_pretrained(..., force_download=True). In a cloned folder, run git lfs pull
        when: from-pretrained
        unless: [lfs-pointer, web-page]
      - text: Give the path of the weights file. This file starts like JSON, so it is a config and not a checkpoint
        when: json-file
      - text: Set resume_from_checkpoint to the checkpoint-N before the newest one. The newest was probably not saved completely
        when: trainer
        unless: from-pretrained
      - text: Download or copy the file again, and compare its size with the original. Or resume from the checkpoint before it
        unless: [trainer, from-pretrained, lfs-pointer, web-page]
      - text: If your job wrote the file, save from rank 0 only, under a temporary name, and rename the file when it is complete
        unless: [trainer, lightning, from-pretrained, lfs-pointer, web-page]
    links:
      - https://docs.pytorch.org/docs/stable/notes/serialization.html
    rules:
      - text:
          - "PytorchStreamReader failed"
          - "error while deserializing"
          - "The file might be corrupted"
          - "Invalid magic number; corrupt file?"
          - "Expected hasRecord(\"version\") to be true"
          - "could not parse ModelProto from"
          - "storage has wrong size"
          - "storage has wrong byte size"
          - "does not contain the valid metadata"
          - "Unable to load weights from pytorch checkpoint file"
          - "Unable to load weights from checkpoint file"
          - "You seem to have cloned a repository without having git-lfs installed"
          - "not an sstable (bad magic number)"
          - "Checksum does not match: stored"
          - "invalid hash value (expected"
          - "SHA256 checksum does not"
        any_case: true
        unless: 'Warning: '
        match:
          - "RuntimeError: PytorchStreamReader failed reading zip archive: failed finding central directory"
          - "safetensors_rust.SafetensorError: Error while deserializing header: MetadataIncompleteBuffer"
      - text: "is a zip archive (did you mean to use torch.jit.load()?)"
        any_case: true
        unless: 'Warning: '
        title: the checkpoint is in a format that this old PyTorch cannot read
        fixes:
          - text: Upgrade to PyTorch 1.6 or later. Or save the file again in the newer PyTorch, with _use_new_zipfile_serialization=False
        match:
          - "RuntimeError: last.pt is a zip archive (did you mean to use torch.jit.load()?)"
      # Not a pickle at all, although the message is mostly about weights_only.
      - text: "Unsupported operand "
        regex: '(?:Unpickl\w+|[Ww]eights.?[Oo]nly).*Unsupported operand (?!149)\d+'
        only: exception
        specificity: 2
        title: the file is not a PyTorch checkpoint
        misleads: true
        candidates:
          - id: checkpoint.weights-only
        match:
          - "_pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported operand 118"
      - text:
          - "EOFError"
          - "pickle data was truncated"
          - "invalid load key"
          - "could not find MARK"
          - "unpickling stack underflow"
          - "OSError: [Errno 22] Invalid argument"
          - "BadZipFile"
          - "tarfile.ReadError"
          - "filename 'storages' not found"
          - "file signature not found"
          - "truncated file: eof"
          - "JSONDecodeError"
          - "UnicodeDecodeError"
        frames: '(?s)\A(?!.* in (?:__getitem__|_worker_loop)\b).*(?:torch[/\\]serialization\.py in (?:load|_load|_legacy_load)| in (?:_?load_(?:from_)?checkpoint\w*|load_from_json|load_weights|load_model|get_checkpoint_shard_files|read_metadata)\b)'
        only: exception
        specificity: 2
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/serialization.py", line 1004, in _legacy_load
                magic_number = pickle_module.load(f, **pickle_load_args)
            EOFError: Ran out of input
          - |
            Traceback (most recent call last):
              File "/env/transformers/trainer_callback.py", line 150, in load_from_json
                return cls(**json.loads(text))
            json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)
      - text: ["EOFError: Ran out of input", "pickle data was truncated", "invalid load key"]
        only: exception
        specificity: -1
        confidence: possible
        title: a pickle file is incomplete, or is not a pickle
        keep_general: true
        fixes:
          - text: If the file is a cache that the job builds, move it away so that it is built again. It is empty or incomplete
            when: ran-out
          - text: If this happens when DataLoader workers start, on Windows or macOS, pass num_workers=0
            when: [ran-out, pickle-cut]
            unless: frame_line
        candidates:
          - id: data.corrupt
          - id: data.multiprocessing
        match:
          - "_pickle.UnpicklingError: invalid load key, 'v'."

  - id: checkpoint.mismatch
    title: the checkpoint does not fit the model or optimizer
    what: The checkpoint was read, but its names, shapes or layout do not match this job.
    why: >-
      It was saved from another architecture, vocabulary or number of classes, from a wrapped model
      (DDP adds "module.", torch.compile "_orig_mod."), or by a different number of ranks.
    check: Compare the checkpoint's keys and shapes with model.state_dict()
    retry: "no"
    fixes:
      - text: Build the model with the same config and library version that saved the checkpoint
      - text: If the job resumed by accident from an old run, give it a new output folder
        unless: from-pretrained
    links:
      - https://docs.pytorch.org/docs/stable/notes/serialization.html
    rules:
      - text: ["key(s) in state_dict: \"module.", "key(s) in state_dict: \"_orig_mod."]
        regex: 'Missing key.*Unexpected key'
        unless: 'Missing key\(s\) in state_dict: "(module|_orig_mod)\..*Unexpected key\(s\) in state_dict: "\1\.'
        specificity: 3
        only: exception
        confidence: certain
        title: the names in the checkpoint and in the model differ by a prefix that a wrapper adds
        fixes:
          - text: 'Remove the prefix before loading: state = {{k.removeprefix("module.").removeprefix("_orig_mod."): v for k, v in state.items()}'
          - text: From now on, save the unwrapped model's state_dict(), which is model.module under DDP or DataParallel
        match:
          - "RuntimeError: Error(s) in loading state_dict for Net: Missing key(s) in state_dict: \"fc.weight\". Unexpected key(s) in state_dict: \"module.fc.weight\"."
      - text: ": copying a param with shape"
        regex: 'size mismatch for (?<parameter>\S+): copying a param with shape (?:torch\.Size\()?(?<saved>\[[^\]]*\])\)? from checkpoint, the shape in current model is (?:torch\.Size\()?(?<current>\[[^\]]*\])'
        specificity: 2
        only: exception
        confidence: certain
        title: the shapes in the checkpoint do not match the model
        note: "{parameter} is {saved} in the checkpoint and {current} in the model."
        misleads: true
        fixes:
          - text: Load the weights before DeepSpeed starts, or inside deepspeed.zero.GatheredParameters. ZeRO-3 has already split this model
            when: model-empty
          - text: Call model.resize_token_embeddings({saved_tokens}) before you load the checkpoint, which has {saved_tokens} tokens
          - text: Use the tokenizer that was saved with the checkpoint, and set vocab_size to match it
            when: saved_tokens
          - text: Load the adapter onto the base model that it was trained on, with the r of its adapter_config.json
            when: adapter-shape
            unless: model-empty
          - text: To use the trained head, build the model with {saved_classes} outputs (num_labels or num_classes)
          - text: If you want to train a new head for other classes, pass ignore_mismatched_sizes=True to from_pretrained()
            when: transformers+saved_classes
          - text: If you want to train a new head for other classes, load the weights first, and then replace the last layer
            when: saved_classes
            unless: transformers
          - text: Build the model with the config that the checkpoint was saved with, so that {parameter} is {saved}
            unless: [model-empty, saved_tokens, saved_classes, adapter-shape]
          - text: Or use the checkpoint that was made for this size and version of the model
            unless: [model-empty, saved_tokens, saved_classes, adapter-shape]
        match:
          - "RuntimeError: Error(s) in loading state_dict for Net: size mismatch for head.bias: copying a param with shape torch.Size([1000]) from checkpoint, the shape in current model is torch.Size([10])."
      - text:
          - "Error(s) in loading state_dict for"
          - "Missing key(s) in state_dict"
          - "Unexpected key(s) in state_dict"
          - ": copying a param with shape"
        specificity: 1
        only: exception
        confidence: certain
        title: the checkpoint does not fit the model
        fixes:
          - text: Load only the weights, with load_state_dict(checkpoint["{weights_entry}"]). The file is a whole training checkpoint
          - text: Load the weights into model.module, or load them before you wrap the model in DDP or DataParallel. They were saved without the wrapper
            when: model-wrapped
          - text: Remove the extra keys from the state dict, or pass strict=False. They are only buffers that this version of the library does not load
            when: stale-buffers
          - text: Load this LoRA adapter with PeftModel.from_pretrained(base_model, folder)
            when: adapter-keys
          - text: Build the same architecture, with the same config and library version, that saved the checkpoint
            unless: [weights_entry, model-wrapped, stale-buffers, adapter-keys]
          - text: If the missing and unexpected names differ only by a prefix, rename the checkpoint's keys before loading
            when: keys-differ
            unless: [weights_entry, model-wrapped, adapter-keys]
          - text: Or use the checkpoint that was made for this size and version of the model
            unless: [weights_entry, model-wrapped, stale-buffers, adapter-keys]
          - text: If the extra keys belong to parts that you do not use, remove them before loading. No weight is missing
            when: only-extra-keys
            unless: [weights_entry, stale-buffers, adapter-keys]
        match:
          - "RuntimeError: Error(s) in loading state_dict for Net: Missing key(s) in state_dict: \"norm.weight\"."
      - text: "You set `ignore_mismatched_sizes` to `False`"
        specificity: 1
        only: exception
        confidence: certain
        title: the checkpoint does not fit the model
        fixes:
          - text: Load the model with the config that it was saved with. The report above the error lists the layers whose shapes differ
          - text: Only if those layers are a classifier that you will train from the start, pass ignore_mismatched_sizes=True
        match:
          - "RuntimeError: You set `ignore_mismatched_sizes` to `False`, thus raising an error."
      - text:
          - "loaded state dict contains a parameter group that doesn't match"
          - "loaded state dict has a different number of parameter groups"
          - "is not specified in param_groups"
          - "does not match; please reset the optimizer"
        confidence: certain
        title: the checkpoint's optimizer state does not fit this optimizer
        fixes:
          - text: Give the optimizer the same parameters and groups as the saved run had, with the same layers frozen
          - text: Or load only the weights. The optimizer then starts with a new state
            unless: fairseq
          - text: Or load only the weights. The optimizer then starts with a new state
            command: --reset-optimizer
            when: fairseq
        match:
          - "ValueError: loaded state dict has a different number of parameter groups"
      - text:
          - "Trying to restore optimizer state but checkpoint contains only the model"
          - "Trying to restore training state but checkpoint contains only the model"
        confidence: certain
        title: the checkpoint holds weights only, so training cannot resume from it
        fixes:
          - text: Load the weights with load_from_checkpoint(), and do not pass ckpt_path to fit(). The optimizer then starts with a new state
          - text: From now on, use ModelCheckpoint(save_weights_only=False)
        match:
          - "KeyError: 'Trying to restore optimizer state but checkpoint contains only the model.'"
      - text: "The checkpoint being loaded used a DP world size of"
        regex: 'DP world size of (?<saved>\d+) but the current world size is (?<current>\d+)'
        confidence: certain
        title: the checkpoint was saved by {saved} ranks, and this job has {current}
        fixes:
          - text: Resume on {saved} ranks, or convert the checkpoint with DeepSpeed's ds_to_universal.py
        match:
          - "ZeRORuntimeException: The checkpoint being loaded used a DP world size of 16 but the current world size is 8."
      - text:
          - "Missing key in checkpoint state_dict"
          - "Size mismatch between saved"
          - "Global shape mismatch for loaded"
          - "value from checkpoint ("
          - "and checkpointvalue"
          - "Loading a checkpoint for MP="
          - "Trying to set a tensor of shape"
          - "The state dictionary of the model you are trying to load is corrupted"
          - "issues during automatic conversion of the weights"
          - "Cannot load model parameters from checkpoint"
          - "weights were not initialized from checkpoint"
          - "There is no module or parameter named"
          - "While copying the parameter named"
          - "\" in state_dict'"
          - "Restoring from checkpoint failed"
          - "not found in checkpoint"
          - "is only supported when using PyTorch FSDP"
          - "The source state dict is empty"
          - "TorchScript archives are no longer supported by torch.load"
          - "You are trying to load a weight file containing"
          - "Layer count mismatch when loading weights"
          - "Cannot assign value to variable"
          - "Attempted to load weight ("
          - "objects could not be loaded"
          - "ScopeParamNotFoundError"
          - "is not compatible with the stored shape"
          - "tree structures do not match"
        only: exception
        specificity: 1
        match:
          - "RuntimeError: Missing key in checkpoint state_dict: model.norm.weight."
      - text: "Expected state_dict to be dict-like"
        only: exception
        specificity: 1
        title: the file holds a whole model, not a state dict
        fixes:
          - text: Use what torch.load() returns as the model, or pass its .state_dict() to load_state_dict()
        match:
          - "TypeError: Expected state_dict to be dict-like, got <class 'Net'>."
      - text: "KeyError: '"
        regex: '^KeyError: ''(?<key>(?:\w+_)?state_dict|pytorch-lightning_version|optimizer_states|param_groups)'''
        only: exception
        title: the checkpoint has no entry {key}
        fixes:
          - text: If the file has only weights, pass all of it to model.load_state_dict(), without ["{key}"]
          - text: Otherwise print the loaded checkpoint's keys(), and use the name that it was saved with
          - text: Check that this is the right kind of file. To resume, you need a checkpoint from this program, not pretrained weights
        match:
          - "KeyError: 'model_state_dict'"
      - text: ["KeyError: ", "Can't get attribute "]
        frames: '(?s)\A(?!.* in (?:__getitem__|_worker_loop)\n).* in (?:_?load_(?:state_dict|checkpoint|weights|pretrained\w*)|_load_from_state_dict|resume\w*|find_class)\b'
        only: exception
        specificity: -1
        fixes:
          - text: Import or define {missing_class} in the module where it was when the file was saved, or use the library version that saved it. The file is a whole pickled model
          - text: Print the loaded checkpoint's keys(), and use the names that it was saved with
            unless: missing_class
        candidates:
          - id: python.exception
        match:
          - |
            Traceback (most recent call last):
              File "train.py", line 40, in load_checkpoint
                scaler.load_state_dict(saved["scaler"])
            KeyError: 'scaler'

  - id: checkpoint.weights-only
    title: torch.load refused an object in the checkpoint
    what: The checkpoint contains an object that is not a tensor or a plain value, so the safe loader stopped.
    why: >-
      Since PyTorch 2.6, torch.load defaults to weights_only=True, because unpickling an arbitrary
      object can run any code. Older checkpoints often hold argparse, NumPy or OmegaConf objects.
    check: List the objects with torch.serialization.get_unsafe_globals_in_checkpoint(path)
    retry: "no"
    facts:
      - 'Unsupported global: GLOBAL (?<object>[\w.]*\w)'
    fixes:
      - text: If you trust the file, pass weights_only=False to torch.load(). The file can then run any code
      - text: If a library calls torch.load(), and you trust the file, set this variable
        command: export TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1
      - text: Or allow only that class, with torch.serialization.add_safe_globals([{object}])
    links:
      - https://docs.pytorch.org/docs/stable/generated/torch.load.html
    rules:
      - text: ["Unsupported global: GLOBAL ", "WeightsUnpickler error: Unsupported class"]
        specificity: 1
        confidence: certain
        keep_general: true
        match:
          - "_pickle.UnpicklingError: Weights only load failed. WeightsUnpickler error: Unsupported global: GLOBAL argparse.Namespace was not an allowed global by default."
      - text: ["Weights only load failed", "WeightsUnpickler error", "Cannot use ``weights_only=True`` with"]
        keep_general: true
        candidates:
          - id: checkpoint.corrupt
        match:
          - "_pickle.UnpicklingError: Weights only load failed. Re-running `torch.load` with `weights_only` set to `False` will likely succeed."
        no_match:
          - "train.py:31: FutureWarning: You are using `torch.load` with `weights_only=False` (the current default value)."

signs:
  - role: situation
    tag: lfs-pointer
    when: checkpoint.corrupt
    regex: 'invalid load key, ''v''|Unsupported operand 118\b|git-lfs'
    match: "_pickle.UnpicklingError: invalid load key, 'v'."
  - role: situation
    tag: json-file
    when: checkpoint.corrupt
    regex: 'invalid load key, ''[{\[]''|Unsupported operand (?:123|91)\b'
    match: "_pickle.UnpicklingError: invalid load key, '{'."
  - role: situation
    tag: web-page
    when: checkpoint.corrupt
    regex: 'invalid load key, ''<''|Unsupported operand 60\b'
    match: "_pickle.UnpicklingError: invalid load key, '<'."
  - role: situation
    tag: from-pretrained
    when: [checkpoint.corrupt, checkpoint.mismatch]
    frames: '(?m) in from_pretrained$'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/modeling_utils.py", line 9, in from_pretrained
      OSError: Unable to load weights from pytorch checkpoint file
  - role: situation
    tag: model-empty
    when: checkpoint.mismatch
    regex: 'in current model is torch\.Size\(\[0\]\)'
    match: "RuntimeError: size mismatch for a.weight: copying a param with shape torch.Size([8, 4]) from checkpoint, the shape in current model is torch.Size([0])."
  # Only the number of rows differs.
  - role: situation
    when: checkpoint.mismatch
    regex: 'for \S*(?:embed_tokens|word_embeddings|tok_embeddings|embed_in|\bwte|\bshared|lm_head)\b(?!\S*lora_)\S*: copying a param with shape torch\.Size\(\[(?<saved_tokens>[1-9]\d*)(, \d+)\]\)[^\[]*\[\d+\2\]'
    match: "RuntimeError: size mismatch for wte.weight: copying a param with shape torch.Size([900, 8]) from checkpoint, the shape in current model is torch.Size([800, 8])."
  - role: situation
    when: checkpoint.mismatch
    regex: '\A(?:(?!size mismatch)(?s:.))*size mismatch for (?:\S*\.)?(?:classifier|classification_head|fc|heads?|score|cls_score|out_proj|linear)\b\S*: copying a param with shape torch\.Size\(\[(?<saved_classes>[1-9]\d*)((?:, \d+)*)\]\)[^\[]*\[[1-9]\d*\2\]'
    unless: 'size mismatch for \S*(?:lora_|attn|attention|mlp)'
    match: "RuntimeError: size mismatch for fc.bias: copying a param with shape torch.Size([1000]) from checkpoint, the shape in current model is torch.Size([10])."
  - role: situation
    tag: adapter-shape
    when: checkpoint.mismatch
    regex: 'size mismatch for \S*lora_'
    match: "RuntimeError: size mismatch for q.lora_A.weight: copying a param with shape torch.Size([8, 4]) from checkpoint, the shape in current model is torch.Size([2, 4])."
  - role: situation
    when: checkpoint.mismatch
    regex: 'Unexpected key\(s\) in state_dict: (?:"[\w-]+", )*"(?<weights_entry>(?:model_)?state_dict|model|model_state|net)"'
    match: "RuntimeError: Unexpected key(s) in state_dict: \"epoch\", \"state_dict\"."
  - role: situation
    tag: model-wrapped
    when: checkpoint.mismatch
    regex: 'Missing key\(s\) in state_dict: "module\.(?s:.*)Unexpected key\(s\) in state_dict: "(?!module\.)'
    match: "RuntimeError: Missing key(s) in state_dict: \"module.fc.bias\". Unexpected key(s) in state_dict: \"fc.bias\"."
  - role: situation
    tag: stale-buffers
    when: checkpoint.mismatch
    regex: 'Unexpected key\(s\) in state_dict: (?:"[\w.]*\.(?:position_ids|inv_freq|masked_bias|num_batches_tracked)"(?:, )?)++\.'
    unless: 'Missing key|size mismatch'
    match: "RuntimeError: Unexpected key(s) in state_dict: \"text.embeddings.position_ids\"."
  - role: situation
    tag: adapter-keys
    when: checkpoint.mismatch
    regex: 'Unexpected key\(s\) in state_dict: "base_model\.model\.[\w.]*lora_'
    match: "RuntimeError: Unexpected key(s) in state_dict: \"base_model.model.q.lora_A.weight\"."
  - role: situation
    tag: keys-differ
    when: checkpoint.mismatch
    regex: 'Missing key\(s\)(?s:.*)Unexpected key\(s\)'
    match: "RuntimeError: Missing key(s) in state_dict: \"fc.bias\". Unexpected key(s) in state_dict: \"net.fc.bias\"."
  - role: situation
    when: checkpoint.mismatch
    regex: 'Can''t get attribute ''(?<missing_class>\w+)'''
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/serialization.py", line 9, in find_class
      AttributeError: Can't get attribute 'Net' on <module '__main__'>
  - role: situation
    tag: ran-out
    when: checkpoint.corrupt
    regex: 'Ran out of input'
    match: "EOFError: Ran out of input"
  - role: situation
    tag: pickle-cut
    when: checkpoint.corrupt
    regex: 'pickle data was truncated'
    match: "_pickle.UnpicklingError: pickle data was truncated"
  - role: situation
    tag: only-extra-keys
    when: checkpoint.mismatch
    regex: 'in loading state_dict for \w+:\s+Unexpected key'
    unless: 'Missing key|size mismatch'
    match: "RuntimeError: Error(s) in loading state_dict for Net: Unexpected key(s) in state_dict: \"aux.bias\"."
