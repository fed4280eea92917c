signs:
  - {role: context, tag: reward-std-nan, text: ["'reward_std': nan", "'reward_std': 'nan'"], match: "{'reward': 1.0, 'reward_std': nan}"}

incidents:
  - text: probability tensor contains either `inf`, `nan` or element < 0
    when: reward-std-nan
    specificity: 1
    cause: model.nan
    title: reward_std was NaN, and that step made the weights NaN
    note: GRPO divides by the standard deviation of the rewards for one prompt. With a single completion, that is NaN.
    fixes:
      - text: Set num_generations to 2 or more
      - text: If it is 2 or more already, check that no reward function returns NaN
    links: https://github.com/StarsfieldAI/R1-V/issues/69
    match: |
      {'reward': 1.0, 'reward_std': nan}
      RuntimeError: probability tensor contains either `inf`, `nan` or element < 0

  - text: [divisible by the number of generations per prompt, must be divisible by num_generations]
    regex: '(?:per prompt|num_generations) \((?<generations>\d+)\)'
    cause: job.bad-arguments
    title: the batch cannot be split evenly into groups of {generations} completions
    note: Here the batch size counts completions, not prompts.
    fixes:
      - text: Make the per-device batch size times the number of training GPUs a multiple of {generations}. Newer TRL counts gradient_accumulation_steps too
      - text: Or set num_generations to a number of 2 or more that divides the batch
    links: [https://github.com/huggingface/open-r1/issues/249, https://github.com/huggingface/trl/issues/3061]
    match:
      - "ValueError: The global train batch size (3 x 2) must be evenly divisible by the number of generations per prompt (4)."
      - "ValueError: generation_batch_size (6) must be divisible by num_generations (4)."

  - text: The vLLM server can't be reached at
    cause: dist.rendezvous
    title: the trainer found no vLLM server
    fixes:
      - text: Start the server first, on GPUs that training does not use. If it starts slowly, raise vllm_server_timeout
      - text: Or run vLLM inside the training processes
        command: --vllm_mode colocate
    links: https://github.com/huggingface/open-r1/issues/568
    match: "ConnectionError: The vLLM server can't be reached at http://localhost:8000 after 240.0 seconds."

  - text: "KeyError: 'text'"
    frames: 'trl[/\\]trainer[/\\]|UnslothSFTTrainer'
    cause: job.bad-arguments
    title: SFTTrainer looks for a column named text, and the dataset has none
    fixes:
      - text: Set dataset_text_field in SFTConfig to your text column
      - text: For chat data, name the column messages, with role and content in each message. Columns named prompt and completion work too
    links: https://github.com/huggingface/trl/issues/2541
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/trl/trainer/sft_trainer.py", line 9, in tokenize
      KeyError: 'text'

  - text: but at least one example has no assistant tokens
    cause: job.bad-arguments
    title: assistant_only_loss found no assistant tokens in a sample
    fixes:
      - text: Set chat_template_path to a template that marks the answers with {% generation %} tags. Newer TRL has such templates for common models
      - text: Or split each sample into prompt and completion, and turn assistant_only_loss off. The loss then covers only the completion
    links: https://github.com/huggingface/trl/issues/4879
    match: "RuntimeError: You're using `assistant_only_loss=True`, but at least one example has no assistant tokens."

  - text: "' object has no attribute '"
    regex: '''\w*Train\w*Arguments?'' object has no attribute ''(?:model_init_kwargs|ref_model_init_kwargs|padding_value|generate_during_eval|dataset_num_proc|disable_dropout|max_length)'''
    frames: 'trl[/\\]trainer[/\\]|Unsloth\w+Trainer'
    specificity: 1
    cause: setup.version-mismatch
    title: a TRL trainer was given TrainingArguments instead of its own config
    fixes:
      - text: Create the arguments with the trainer's own class, such as DPOConfig for DPOTrainer or SFTConfig for SFTTrainer. It takes the same options
    links: https://github.com/huggingface/trl/issues/2291
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/trl/trainer/dpo_trainer.py", line 9, in __init__
      AttributeError: 'TrainingArguments' object has no attribute 'model_init_kwargs'

  - text: ["'generator' object has no attribute 'generate'", "get_batch_samples() takes 3 positional arguments but 4 were given"]
    regex: '''generate''|(?:DPO|KTO|CPO|ORPO|BCO)\w*\.get_batch_samples'
    frames: 'transformers[/\\]trainer\.py'
    specificity: 1
    cause: setup.version-mismatch
    title: an older TRL and Transformers 4.46 or later both have a get_batch_samples(), for different things
    fixes:
      - text: Upgrade TRL
        command: pip install -U "trl>=0.12"
      - text: Or keep TRL, and go back to the last Transformers without that method
        command: pip install transformers==4.45.2
    links: https://github.com/huggingface/trl/issues/2292
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/trainer.py", line 9, in _inner_training_loop
      AttributeError: 'generator' object has no attribute 'generate'

  - text: is not defined
    regex: 'name ''(?<name>PeftModel|PeftConfig)'' is not'
    frames: '\A\s*\z|[/\\]trl[/\\]'
    confidence: possible
    cause: setup.missing-module
    title: "{name} comes from PEFT, which was missing when Python started"
    fixes:
      - text: Install Accelerate. In a notebook, restart the kernel after that
        command: python -m pip install peft
      - text: If the line is in your own code, import {name} from peft
    links: [https://github.com/huggingface/trl/issues/667, https://github.com/huggingface/trl/issues/735]
    match: "NameError: name 'PeftConfig' is not defined"
    no_match: |
      Traceback (most recent call last):
        File "/work/fit.py", line 9, in main
      NameError: name 'PeftModel' is not defined

  - text: ["but you didn't pass a ", "You need to provide either "]
    regex: 'dataset_text_field'
    misleads: true
    cause: job.bad-arguments
    title: SFTTrainer does not know which column holds the text
    fixes:
      - text: Set dataset_text_field to that column's name in SFTConfig, or give the trainer a formatting_func
      - text: 'If the dataset is tokenized already, set dataset_kwargs={"skip_prepare_dataset": True} in SFTConfig'
      - text: If the script worked before, go back to the TRL that it was written for
        command: pip install "trl<=0.9.6"
    links: https://github.com/FLock-io/testnet-training-node-quickstart/pull/14
    match: "ValueError: You passed `packing=False` to the SFTTrainer/SFTConfig, but you didn't pass a `dataset_text_field` or `formatting_func` argument."

  - text: Could not find response key
    cause: data.collate
    title: the collator did not find the response template among a sample's tokens
    fixes:
      - text: Give response_template as token ids, copied from a whole tokenized sample. The same words can get different ids when they stand alone
      - text: If truncation cuts off the answer, raise max_seq_length
    links: [https://github.com/huggingface/trl/issues/598, https://github.com/huggingface/trl/pull/622]
    match: "RuntimeError: Could not find response key [7, 8] in token IDs tensor([1, 2])"

  - text: ["But your model is already instantiated", "but your model is already instantiated"]
    cause: job.bad-arguments
    title: model_init_kwargs was given with a model that is already loaded
    fixes:
      - text: Remove model_init_kwargs, or give the trainer the model's name instead of the model
    match: "ValueError: You passed `model_init_kwargs` to the `GRPOConfig`, but your model is already instantiated."

  - text: [are not used by the HfArgumentParser, "Unknown arguments from config file: "]
    regex: '''--max_seq_length\b'
    frames: '[/\\]trl[/\\]'
    misleads: true
    cause: job.bad-arguments
    title: TRL 0.20 removed max_seq_length, which is now named max_length
    fixes:
      - text: Write max_length in the config file or the command, with the same value
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/trl/scripts/utils.py", line 354, in parse_args_and_config
          raise ValueError(
      ValueError: Unknown arguments from config file: ['--max_seq_length', '512']. Please remove them
