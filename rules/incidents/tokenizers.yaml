# The tokenizers package, and the tokenizer classes and chat templates of Transformers.
incidents:
  - text: data did not match any variant of untagged enum
    cause: setup.version-mismatch
    title: this tokenizer.json was written by a newer version of tokenizers
    fixes:
      - text: Upgrade both packages together, because Transformers pins tokenizers
        command: pip install -U "transformers>=4.45,<5" tokenizers
      - text: If they are new already, download the model's tokenizer.json again; its authors may have fixed it
    links: [https://github.com/huggingface/transformers/issues/31789, https://github.com/m87-labs/moondream/issues/242]
    match: "Exception: data did not match any variant of untagged enum ModelWrapper at line 900 column 3"

  - text: Tokenizer class TokenizersBackend does not exist or is not currently imported
    specificity: 1
    cause: setup.version-mismatch
    title: Transformers 5 saved this tokenizer, and Transformers 4 is reading it
    fixes:
      - text: Upgrade Transformers
        command: pip install -U "transformers>=5"
      - text: Or keep Transformers 4, and load the tokenizer from the base model if training added no tokens
    links: https://github.com/jingyaogong/minimind/issues/578
    match: "ValueError: Tokenizer class TokenizersBackend does not exist or is not currently imported."

  - text: does not exist or is not currently imported
    regex: 'Tokenizer class (?<tokenizer>\w+) does not exist'
    cause: setup.version-mismatch
    title: this Transformers has no tokenizer class {tokenizer}
    fixes:
      - text: If the model is newer than Transformers, upgrade
        command: pip install -U transformers sentencepiece
      - text: If the model brings its own tokenization_*.py, pass trust_remote_code=True to AutoTokenizer. That runs the model's code, so do it only if you trust it
      - text: Check the spelling of tokenizer_class in tokenizer_config.json. Early LLaMA copies have LLaMATokenizer instead of LlamaTokenizer
    links: https://github.com/QwenLM/Qwen3/issues/34
    match: "ValueError: Tokenizer class HeronTokenizer does not exist or is not currently imported."

  - text: [Couldn't instantiate the backend tokenizer from one of, and Tiktoken failed, Converting from Tiktoken failed]
    cause: setup.missing-module
    title: Transformers could not convert the model's tokenizer
    fixes:
      - text: Install what the conversion needs. In a notebook, restart the kernel after that
        command: pip install sentencepiece protobuf tiktoken
      - text: If you have them, check that the folder holds tokenizer.json or tokenizer.model, and not a small Git LFS pointer
    links: [https://github.com/HRNPH/AIwaifu/issues/40, https://github.com/genomicepidemiology/PathogenFinder2/issues/13]
    match:
      - "ValueError: Couldn't instantiate the backend tokenizer from one of: (1) a `tokenizers` library serialization file"
      - "ValueError: Converting from SentencePiece and Tiktoken failed, if a converter for SentencePiece is available"

  - text: Asking to pad but the tokenizer does not have a padding token
    cause: data.collate
    title: the tokenizer has no pad token
    fixes:
      - text: Pad with a token that the model already has. If your collator masks the labels that equal the pad token, use an unused special token instead of eos_token
        command: tokenizer.pad_token = tokenizer.eos_token
      - text: If you add a new token for it, also call model.resize_token_embeddings(len(tokenizer))
    links: https://github.com/stanford-crfm/BioMedLM/issues/4
    match: "ValueError: Asking to pad but the tokenizer does not have a padding token."

  - text: [TextEncodeInput must be Union, TextInputSequence must be str, text input must be of type `str`, text input must of type `str`]
    cause: data.corrupt
    title: the tokenizer was given something that is not a string
    fixes:
      - text: Look for None, NaN or numbers in the text column. Empty cells of a CSV file give them. Fix or filter those rows
      - text: If you pass a whole column of pandas or datasets, wrap it in list()
    links: https://github.com/Lightning-AI/litgpt/issues/1759
    match: "TypeError: TextEncodeInput must be Union[TextInputSequence, Tuple[InputSequence, InputSequence]]"

  - text: [out of range integral type conversion attempted, can't convert negative int to unsigned, piece id is out of range]
    frames: '(?m)\A\s*\z|tokenization_\w+\.py in (?:_?decode|batch_decode)$'
    cause: model.index
    title: the tokenizer was asked to decode an id that it does not have, most often the padding value -100
    fixes:
      - text: Before you decode, replace -100 in the predictions as well as in the labels
        command: preds = numpy.where(preds != -100, preds, tokenizer.pad_token_id)
    links: https://github.com/huggingface/transformers/issues/22634
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/tokenization_utils_fast.py", line 9, in _decode
      OverflowError: out of range integral type conversion attempted

  - text: [because tokenizer.chat_template is not set, because this processor does not have a chat template]
    cause: job.bad-arguments
    title: the tokenizer has no chat template; base models often have none
    fixes:
      - text: Use the model's Instruct version, or copy chat_template from its tokenizer to yours
      - text: With TRL's SFTTrainer, set chat_template_path to a model that has a template
      - text: If the model's folder has chat_template.jinja, upgrade Transformers. This version is too old to read that file
    links: https://github.com/sgl-project/sglang/issues/3385
    match: "ValueError: Cannot use chat template functions because tokenizer.chat_template is not set and no template argument was passed!"

  - text: [onversation roles must alternate, "TemplateError: System role not supported"]
    cause: data.corrupt
    title: the model's chat template refused the roles of a conversation
    fixes:
      - text: If the conversation has a system message, move its text to the start of the first user message
      - text: Start with a user message, and join messages that follow each other with the same role. Name the roles user and assistant
    links: https://github.com/EricLBuehler/mistral.rs/issues/45
    match: "jinja2.exceptions.TemplateError: Conversation roles must alternate user/assistant/user/assistant/..."

  - text: ["UndefinedError: '", "TypeError: can only concatenate str (not "]
    regex: 'has no attribute ''(?:content|role)''|\(not "(?:NoneType|list|dict|int|float)"\)'
    frames: '(?s) in apply_chat_template\n.*<template> in '
    cause: data.corrupt
    title: a chat message does not have the role and content that the chat template needs
    fixes:
      - text: Make every message a dict with the keys role and content, both strings. Repair or filter out the samples in which one is missing or null
      - text: If your messages use other keys, such as from and value, rename them to role and content
    match:
      - |
        Traceback (most recent call last):
          File "/env/site-packages/transformers/tokenization_utils_base.py", line 1640, in apply_chat_template
            rendered_chat, generation_indices = render_jinja_template(
          File "<template>", line 4, in top-level template code
        jinja2.exceptions.UndefinedError: 'dict object' has no attribute 'content'
      - |
        Traceback (most recent call last):
          File "/env/site-packages/transformers/tokenization_utils_base.py", line 1640, in apply_chat_template
            rendered_chat, generation_indices = render_jinja_template(
          File "<template>", line 4, in top-level template code
        TypeError: can only concatenate str (not "NoneType") to str
    no_match: "jinja2.exceptions.UndefinedError: 'dict object' has no attribute 'content'"

  - text: "'list' object has no attribute 'keys'"
    frames: in _set_model_specific_special_tokens
    cause: setup.version-mismatch
    title: the tokenizer was saved by Transformers 5, and Transformers 4 cannot read it
    fixes:
      - text: Load it with Transformers 5
        command: pip install -U "transformers>=5"
      - text: Or, if training added no tokens and kept the chat template, load the tokenizer from the base model
    links: https://github.com/ml-explore/mlx-lm/issues/661
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/tokenization_utils_base.py", line 9, in _set_model_specific_special_tokens
      AttributeError: 'list' object has no attribute 'keys'

  - text: "TypeError: not a string"
    regex: '^TypeError: not a string$'
    frames: '\A\s*\z|LoadFromFile'
    confidence: possible
    cause: data.missing-file
    title: SentencePiece was given no tokenizer.model
    fixes:
      - text: Load the tokenizer with AutoTokenizer and without use_fast=False. Llama 3 and many other models have only tokenizer.json
      - text: If the base model has a tokenizer.model or spiece.model, copy it into the folder that you load
    links: [https://github.com/krafton-ai/KORani/issues/1, https://github.com/huggingface/transformers/issues/30607]
    match:
      - "TypeError: not a string"
      - "Traceback (most recent call last):\n  File \"/env/site-packages/sentencepiece/__init__.py\", line 9, in LoadFromFile\nTypeError: not a string\n"

  - text: ["model_proto->ParseFromArray(", "could not parse ModelProto from"]
    cause: checkpoint.corrupt
    title: the tokenizer's file is not a SentencePiece model
    fixes:
      - text: Download tokenizer.model again. A file of about 130 bytes is only a Git LFS pointer, and git lfs pull gets the real one
      - text: For Llama 3, whose file has another format, load the model's Transformers version with AutoTokenizer
    links: [https://github.com/google/sentencepiece/issues/1054, https://github.com/meta-llama/llama3/issues/392]
    match:
      - "RuntimeError: Internal: could not parse ModelProto from m/tokenizer.model"
      - "RuntimeError: Internal: src/sentencepiece_processor.cc(9) [model_proto->ParseFromArray(serialized.data(), serialized.size())]"

  - text: maximum recursion depth exceeded
    frames: 'in unk_token_id\b'
    cause: setup.version-mismatch
    title: the tokenizer's unk_token is not in its vocabulary
    fixes:
      - text: For an early copy of LLaMA, pass unk_token="<unk>", bos_token="<s>" and eos_token="</s>" to from_pretrained()
      - text: Or take the tokenizer's files from a newer copy of the same model
    links: https://github.com/huggingface/transformers/issues/22762
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/tokenization_utils_base.py", line 9, in unk_token_id
      RecursionError: maximum recursion depth exceeded

  - text: Tokenizer class LLaMATokenizer does not exist
    specificity: 1
    cause: setup.version-mismatch
    title: this copy of LLaMA uses an old spelling of the tokenizer's class name
    fixes:
      - text: In the model's tokenizer_config.json, change LLaMATokenizer to LlamaTokenizer
      - text: Or load it with LlamaTokenizer.from_pretrained() instead of AutoTokenizer
    links: https://github.com/SCIR-HI/Huatuo-Llama-Med-Chinese/issues/86
    match: "ValueError: Tokenizer class LLaMATokenizer does not exist or is not currently imported."
