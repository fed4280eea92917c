# The code that a model brings with it, as ChatGLM, Baichuan, Qwen and LLaVA do. It is not upgraded when Transformers is.
incidents:
  - text: Tokenizer' object has no attribute '
    regex: '''(?<tokenizer>\w+Tokenizer)'' object has no attribute ''(?<attribute>sp_model|sp_tokenizer|(?<=GLMTokenizer'' object has no attribute '')tokenizer)'''
    specificity: 1
    cause: setup.version-mismatch
    title: the code of {tokenizer} was written for Transformers 4.33 or older
    note: From 4.34, the base class reads the vocabulary while it starts. This tokenizer loads its vocabulary only after that.
    fixes:
      - text: Go back to Transformers 4.33
        command: pip install transformers==4.33.3
      - text: Or, in the model's tokenization_*.py, move the lines that set self.{attribute} above the call of super().__init__()
      - text: Or download the model's newest .py files into its folder; its authors may have fixed them
    links: [https://github.com/baichuan-inc/Baichuan2/issues/269, https://github.com/huggingface/transformers/issues/26882]
    match:
      - "AttributeError: 'HeronTokenizer' object has no attribute 'sp_model'"
      - "AttributeError: 'ChatGLMTokenizer' object has no attribute 'tokenizer'"
    no_match: "AttributeError: 'BertTokenizer' object has no attribute 'tokenizer'"

  - text: "_pad() got an unexpected keyword argument 'padding_side'"
    specificity: 1
    cause: setup.version-mismatch
    title: the model's tokenizer was written for Transformers 4.44 or older
    fixes:
      - text: Go back to Transformers 4.33
        command: pip install transformers==4.44.2
      - text: Or add padding_side=None to the arguments of _pad() in the model's tokenization_*.py
      - text: Or download the model's newest .py files into its folder; its authors may have fixed them
    links: [https://github.com/modelscope/ms-swift/issues/2151, https://github.com/Kwai-Kolors/Kolors/pull/197]
    match: "TypeError: HeronTokenizer._pad() got an unexpected keyword argument 'padding_side'"

  - text: ["can't set attribute '", "Tokenizer' object has no setter"]
    regex: '(?:attribute|property) ''(?<token>(?:eos|pad|unk|bos)_token)'''
    cause: setup.version-mismatch
    title: the model's tokenizer does not let Transformers set {token}
    fixes:
      - text: Download the model's newest tokenization_*.py into the folder that you load
      - text: Or, if training added no tokens, load the tokenizer from the base model and not from the checkpoint
      - text: Or remove eos_token, pad_token and unk_token from a copy of the checkpoint's tokenizer_config.json
    links: [https://github.com/liucongg/ChatGLM-Finetuning/issues/121, https://github.com/zai-org/ChatGLM3/issues/746]
    match:
      - "AttributeError: can't set attribute 'pad_token'"
      - "AttributeError: property 'eos_token' of 'HeronTokenizer' object has no setter"

  - text: has no attribute '_extract_past_from_model_output'
    specificity: 1
    cause: setup.version-mismatch
    title: the model's code calls a method that Transformers 4.49 removed
    fixes:
      - text: Go back to MarkupSafe 2.0
        command: pip install transformers==4.48.3
      - text: Or download the model's newest .py files into its folder; its authors may have fixed them
    links: https://github.com/zai-org/GLM-4/issues/716
    match: "AttributeError: 'HeronForConditionalGeneration' object has no attribute '_extract_past_from_model_output'"

  - text: too many values to unpack (expected 2)
    frames: 'cache_k, cache_v = kv_cache'
    cause: setup.version-mismatch
    title: this copy of ChatGLM's code expects the cache format of Transformers before 4.42
    fixes:
      - text: Go back to a release that it was written for
        command: pip install transformers==4.40.2
      - text: Or download the model's newest .py files into its folder; its authors may have fixed them
    links: [https://github.com/zai-org/ChatGLM3/issues/1300, https://github.com/huggingface/transformers/issues/32226]
    match: |
      Traceback (most recent call last):
        File "/m/modeling_chatglm.py", line 9, in forward
          cache_k, cache_v = kv_cache
      ValueError: too many values to unpack (expected 2)

  - text: too many values to unpack (expected 2)
    frames: '= self\._extract_past_from_model_output\('
    cause: setup.version-mismatch
    title: the model's code expects the cache format of Transformers 4.42 to 4.48
    fixes:
      - text: Install a release in that range
        command: pip install transformers==4.44.2
    links: [https://github.com/THUDM/LongWriter/issues/6, https://github.com/zai-org/GLM-4/issues/623]
    match: |
      Traceback (most recent call last):
        File "/m/modeling_chatglm.py", line 9, in _update_model_kwargs_for_generation
          cache_name, cache = self._extract_past_from_model_output(outputs)
      ValueError: too many values to unpack (expected 2)

  - text: " is not in list"
    regex: '^ValueError: (?<token>1[35]000[014]) is not in list'
    confidence: possible
    cause: setup.version-mismatch
    title: the input lacks ChatGLM-6B's special token {token}
    fixes:
      - text: Take the model's code, tokenizer and weights from one revision. Early ones number the special tokens from 150000, and later ones from 130000
      - text: If the script has such numbers in it, change them to those in the model's config.json
      - text: Tokenize with add_special_tokens=True, and do not cut off the end of the prompt, where these tokens are
    links: [https://github.com/lich99/ChatGLM-finetune-LoRA/issues/28, https://github.com/SCIR-HI/Med-ChatGLM/issues/9]
    match: "ValueError: 150004 is not in list"
    no_match: "ValueError: 150104 is not in list"

  - text: "_set_gradient_checkpointing() got an unexpected keyword argument 'enable'"
    specificity: 1
    cause: setup.version-mismatch
    title: the model's _set_gradient_checkpointing() has the arguments of an older release
    fixes:
      - text: For a language model, upgrade Transformers. Later releases accept the old form again
        command: pip install "transformers>=4.36,<5"
      - text: For a model that is built on Diffusers, go back to a release that calls the old form
        command: pip install diffusers==0.31.0
    links: [https://github.com/tianweiy/CausVid/issues/63, https://github.com/huggingface/transformers/issues/27596]
    match: "TypeError: HeronModel._set_gradient_checkpointing() got an unexpected keyword argument 'enable'"

  - text: forward() got an unexpected keyword argument 'cache_position'
    specificity: 1
    cause: setup.version-mismatch
    title: this forward() was written for a Transformers that had no cache_position
    fixes:
      - text: If the project has its own model code, as LLaVA does, go back to the release before cache_position
        command: pip install transformers==4.37.2
      - text: Or add cache_position=None to the arguments of that forward()
    links: [https://github.com/haotian-liu/LLaVA/issues/1218, https://github.com/haotian-liu/LLaVA/issues/1448]
    match: "TypeError: HeronForCausalLM.forward() got an unexpected keyword argument 'cache_position'"

  - text: "'llava' is already used by a Transformers config"
    specificity: 1
    cause: setup.version-mismatch
    title: this copy of LLaVA registers a name that Transformers has had since 4.36
    fixes:
      - text: Go back to the release that LLaVA's code was written for
        command: pip install transformers==4.31.0
      - text: Or pass exist_ok=True to AutoConfig.register("llava", ...) in llava_llama.py
    links: https://github.com/JIA-Lab-research/LISA/issues/109
    match: "ValueError: 'llava' is already used by a Transformers config, pick another name."

  - text: "' object has no attribute 'generate'"
    regex: '''(?<model>\w+(?:ForCausalLM|LMHeadModel|ForConditionalGeneration))'' object'
    confidence: possible
    cause: setup.version-mismatch
    title: "{model} has no generate(), which newer Transformers gives only to classes that inherit GenerationMixin"
    fixes:
      - text: If the class comes from a project or with the model, go back to an older Transformers
        command: pip install "transformers<4.50"
      - text: Or add transformers.GenerationMixin to the bases of {model}, after PreTrainedModel
    links: [https://github.com/modelscope/ms-swift/issues/4324, https://github.com/foundation-model-stack/foundation-model-stack/pull/418]
    match: "AttributeError: 'HeronForCausalLM' object has no attribute 'generate'"
    no_match: "AttributeError: 'Heron' object has no attribute 'generate'"

  - text: ["requires you to execute the", "contains custom code which must be executed"]
    misleads: true
    cause: job.bad-arguments
    title: the model comes with its own code, and the job has not allowed that code to run
    fixes:
      - text: If you trust the model's authors, pass trust_remote_code=True to each from_pretrained(), also for the tokenizer and the config. Their code then runs on your machine
    match: "ValueError: Loading lab/heron requires you to execute the configuration file in that repo on your local machine."

  - text: from 'llava.model'
    regex: 'import name ''(?<name>Llava\w+)'''
    specificity: 1
    confidence: possible
    cause: setup.version-mismatch
    title: LLaVA could not import {name}, and it hid the real error
    fixes:
      - text: To see the real error, remove the try and except around the imports in llava/model/__init__.py
      - text: If that error is in flash-attn, build it again for your PyTorch
        command: pip install flash-attn --no-build-isolation --no-cache-dir --force-reinstall --no-deps
      - text: For LLaVA 1.5 and 1.6, install releases that fit each other
        command: pip install transformers==4.37.2 accelerate==0.28.0 deepspeed==0.14.4
    links: https://github.com/haotian-liu/LLaVA/issues/1101
    match: "ImportError: cannot import name 'LlavaLlamaForCausalLM' from 'llava.model' (/work/llava/model/__init__.py)"

  - text: must match the size of tensor b
    regex: 'dimension 0'
    frames: '(?s)in generate\b.*[/\\](?:med|xbert)\.py in forward'
    specificity: 6
    cause: setup.version-mismatch
    title: BLIP's code and this Transformers both repeat the image for each beam
    fixes:
      - text: Go back to a Transformers that does not repeat the image
        command: pip install transformers==4.16.0
      - text: Or, in BLIP's generate(), remove the call of repeat_interleave(num_beams, dim=0)
      - text: Or set num_beams to 1, which gives different captions
    links: [https://github.com/salesforce/BLIP/issues/165, https://github.com/kohya-ss/sd-scripts/issues/1149]
    match: |
      Traceback (most recent call last):
        File "/work/models/blip.py", line 9, in generate
        File "/work/models/med.py", line 9, in forward
      RuntimeError: The size of tensor a (4) must match the size of tensor b (16) at non-singleton dimension 0

  - text: Adding unknown special tokens is not supported
    cause: job.bad-arguments
    title: the tokenizer of the first Qwen models takes no new special tokens
    fixes:
      - text: Remove the call of add_special_tokens(), and pad with a token that it has
        command: tokenizer.pad_token_id = tokenizer.eod_id
      - text: In LLaMA-Factory, set template to qwen
    links: https://github.com/QwenLM/Qwen-VL/issues/228
    match: "ValueError: Adding unknown special tokens is not supported"

  - text: has no attribute 'z_loss_weight'
    specificity: 1
    cause: setup.version-mismatch
    title: this copy of Baichuan's config lacks z_loss_weight
    fixes:
      - text: 'Add "z_loss_weight": 0 to the model''s config.json. That is the value that its authors use for fine-tuning'
      - text: Or download the model's newest configuration_baichuan.py
    links: [https://github.com/baichuan-inc/Baichuan2/issues/325, https://github.com/hiyouga/LlamaFactory/issues/2179]
    match: "AttributeError: 'BaichuanConfig' object has no attribute 'z_loss_weight'"

  - text: Library cudart is not initialized
    cause: setup.missing-library
    title: cpm_kernels, which ChatGLM's quantization uses, did not find the CUDA runtime
    fixes:
      - text: Install a CUDA toolkit of PyTorch's CUDA version (cudatoolkit in conda), and put its libraries on LD_LIBRARY_PATH, or on PATH in Windows
      - text: Or load the model without quantize() and --quantization_bit; it then needs more GPU memory
    links: https://github.com/ssbuild/chatglm_finetuning/issues/96
    match: "RuntimeError: Library cudart is not initialized"

  - text: RotaryEmbedding.forward() got an unexpected keyword argument 'seq_len'
    specificity: 1
    cause: setup.version-mismatch
    title: this attention code was written for an older rotary embedding
    fixes:
      - text: Go back to a Transformers that takes seq_len
        command: pip install transformers==4.37.2
      - text: Or change the call to self.rotary_emb(value_states, position_ids)
    links: [https://github.com/axolotl-ai-cloud/axolotl/issues/1423, https://github.com/PositionalHidden/PositionalHidden/issues/7]
    match: "TypeError: LlamaRotaryEmbedding.forward() got an unexpected keyword argument 'seq_len'"

  - text: "' object has no attribute '"
    regex: '''(?:Llama|Mistral|Mixtral|Qwen2|Gemma2?|Phi3)Attention'' object has no attribute ''(?<attribute>rotary_emb|num_heads|num_key_value_heads|hidden_size)'''
    frames: '\A\s*\z|(?<!\bself)\.(?:rotary_emb|num_heads)\b'
    confidence: possible
    specificity: 1
    cause: setup.version-mismatch
    title: Transformers 4.48 removed {attribute} from its attention layers
    fixes:
      - text: Go back to Transformers 4.47, or to the version that the project asks for
        command: pip install transformers==4.47.1
      - text: Or read the sizes from the layer's config, and take rotary_emb from the model
    links: [https://github.com/OpenGVLab/OmniQuant/issues/103, https://github.com/huggingface/transformers/issues/41876]
    match: "AttributeError: 'MistralAttention' object has no attribute 'num_heads'"
