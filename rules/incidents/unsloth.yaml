incidents:
  - text: ["('<EOS_TOKEN>') is not found in the vocabulary", "('<PAD_TOKEN>') is not found in the vocabulary"]
    cause: job.bad-arguments
    title: TRL was imported before Unsloth could patch it
    misleads: true
    fixes:
      - text: Put this above the imports of trl, transformers and peft
        command: import unsloth
    links: https://github.com/unslothai/unsloth/issues/2797
    match: "ValueError: The specified `eos_token` ('<EOS_TOKEN>') is not found in the vocabulary of the given `processing_class` (LlamaTokenizerFast)."

  - text: "Unsloth: All labels in your dataset are -100"
    cause: data.collate
    title: train_on_responses_only found no answer in any sample
    fixes:
      - text: Print one formatted sample. Copy instruction_part and response_part from it exactly, with their line breaks
      - text: If the prompts are long, raise max_seq_length, so that the answers are not cut off
    links: https://github.com/unslothai/unsloth/issues/3323
    match: "ZeroDivisionError: Unsloth: All labels in your dataset are -100. Training losses will be all 0."

  - text: ["Unsloth: Logits are empty from", "EmptyLogits'>) passed to"]
    cause: job.bad-arguments
    title: Unsloth returns no logits unless you ask for them
    misleads: true
    fixes:
      - text: Set this before the job starts. The logits take more memory
        command: export UNSLOTH_RETURN_LOGITS=1
      - text: If that is set already, upgrade Unsloth. Some releases ignored it
        command: pip install -U unsloth unsloth_zoo
    links: [https://github.com/unslothai/unsloth/issues/1567, https://github.com/unslothai/unsloth-zoo/issues/223]
    match: "TypeError: Unsupported types (<class 'unsloth_compiled_module_llama.EmptyLogits'>) passed to `_pad_across_processes`."

  - text: ["NameError: name '", "No module named 'Unsloth", "No module named 'unsloth_compiled"]
    frames: '(?:unsloth_compiled_cache|[/\\]unsloth(?:_zoo)?)[/\\]\S*\.py in .*\n(?:(?!.*\.py in ).*\n|.*importlib.*\n)*\z'
    cause: setup.version-mismatch
    title: the code that Unsloth generates does not fit the installed Transformers, TRL or PEFT
    fixes:
      - text: Upgrade Unsloth's two packages together. In a notebook, restart the kernel after that
        command: pip install -U unsloth unsloth_zoo
      - text: If it still fails, remove the folder unsloth_compiled_cache. Unsloth writes it again
    links: https://github.com/unslothai/unsloth/issues/3600
    match: |
      Traceback (most recent call last):
        File "/work/unsloth_compiled_cache/UnslothSFTTrainer.py", line 9, in __init__
      NameError: name 'helper' is not defined
    no_match: |
      Traceback (most recent call last):
        File "/work/unsloth_compiled_cache/UnslothGRPOTrainer.py", line 9, in _calculate_rewards
        File "/work/fit.py", line 9, in reward
      NameError: name 'helper' is not defined

  - text: ["Unsloth: Please file a bug report", _unsloth_]
    regex: 'Error patching|_unsloth_\w+\(\) (?:takes|got|missing)'
    frames: '\A(?!(?s:.*)transformers[/\\]trainer\.py)'
    cause: setup.version-mismatch
    title: Unsloth's patches do not fit the installed TRL or Transformers
    fixes:
      - text: Upgrade Unsloth
        command: pip install -U unsloth unsloth_zoo
      - text: Or go back to the TRL and Transformers that were newest when your Unsloth came out
    links: [https://github.com/unslothai/unsloth/issues/1700, https://github.com/unslothai/unsloth/issues/2148]
    match: "RuntimeError: Unsloth: Please file a bug report! Error patching DPOTrainer"
