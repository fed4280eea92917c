incidents:
  - text: ["deserializing header: HeaderTooLarge", "deserializing header: header too large"]
    cause: checkpoint.corrupt
    title: the file is not in safetensors format; most often it is a Git LFS pointer
    fixes:
      - text: If the file has only about 130 bytes, download the real weights. Run this in the model's folder
        command: git lfs install && git lfs pull
      - text: If the file is large, download it again. Renaming a file from torch.save() does not convert it to safetensors
    links: https://github.com/microsoft/OmniParser/issues/34
    match:
      - "safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge"
      - "safetensors_rust.SafetensorError: Error while deserializing header: header too large"

  - text: [MetadataIncompleteBuffer, "incomplete metadata, file not fully covered", "deserializing header: HeaderTooSmall", "deserializing header: header too small"]
    cause: checkpoint.corrupt
    title: a safetensors file is incomplete
    fixes:
      - text: For a downloaded model, check the free disk space, then pass force_download=True to from_pretrained() once
      - text: If it is your own checkpoint, resume from the one before it. The job stopped while it was saving this one
    links: https://github.com/lyogavin/airllm/issues/137
    match: "safetensors_rust.SafetensorError: Error while deserializing header: MetadataIncompleteBuffer"

  - text: Some tensors share memory, this will lead to duplicate memory on disk
    cause: job.bad-arguments
    title: safetensors cannot save weights that are tied to each other
    misleads: true
    fixes:
      - text: Save in PyTorch's format. Transformers 5 no longer has this option
        command: --save_safetensors false
        when: trainer
        unless: transformers>=5
      - text: If your own module wraps the model, save with safetensors.torch.save_model() instead of save_file(). With Trainer, do that in its _save() method
      - text: With accelerator.save_state(), pass safe_serialization=False
        unless: trainer
    links: https://github.com/Improbable-AI/curiosity_redteam/issues/6
    match: "RuntimeError: Some tensors share memory, this will lead to duplicate memory on disk and potential differences when loading them again: [{'head.weight', 'embed.weight'}]."

  - text: You are trying to save a non contiguous tensor
    cause: job.bad-arguments
    title: safetensors cannot save a weight that is not contiguous
    fixes:
      - text: Make the weights contiguous once, right after you load the model
        command: "for p in model.parameters(): p.data = p.data.contiguous()"
    links: https://github.com/huggingface/transformers/issues/28293
    match: "ValueError: You are trying to save a non contiguous tensor: `stem.weight` which is not allowed."
