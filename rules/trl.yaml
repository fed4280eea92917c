# TRL. The messages are in trl/trainer and trl/generation.
causes:
  - id: job.bad-arguments
    rules:
      - text: [divisible by num_generations, divisible by the number of generation, must be divisible by the global batch size, requires at least 2 generations per prompt]
        only: exception
        confidence: certain
        title: the batch cannot be split evenly into groups of num_generations
        fixes:
          - text: Make the per-device batch size times the number of training GPUs a multiple of num_generations
          - text: Or set num_generations to a number of 2 or more that divides the batch
        match: ["ValueError: generation_batch_size (12) must be divisible by num_generations (8)."]
        no_match: ["num_generations: 8"]
      - text: [is not found in the vocabulary of the given, chat_template is not set, at least one example has no assistant tokens]
        only: exception
        title: the tokenizer lacks a token or a chat template that the settings need
        fixes:
          - text: Use the tokenizer of the model's instruct version, or set its chat_template and special tokens
        match: ["ValueError: Cannot use chat template functions because tokenizer.chat_template is not set and no template argument was passed!"]
        no_match: ["chat_template is not set, using the default"]
      # The error offers fail_with_unknown_args=False, which would drop the setting in silence.
      - text: "Unknown arguments from config file: "
        regex: 'config file: \[''--(?<key>[^'']+)'
        only: exception
        confidence: certain
        misleads: true
        title: the config file has the key {key}, which the program does not accept
        fixes:
          - text: Correct {key} to the name that the script's --help gives, or remove it. Do the same for any other key that the message lists
          - text: If the config was written for another release of TRL or Transformers, install that release
        match: ["ValueError: Unknown arguments from config file: ['--lerning_rate', '0.1']. Please remove them, add them to the dataclass, or set `fail_with_unknown_args=False`."]
        no_match: ["Unknown arguments from config file: none"]
      # A trainer's set-up raises ValueError itself only to refuse its arguments.
      - text: "ValueError: "
        frames: '[/\\]trl[/\\][\w/\\]+_(?:trainer|config|generation)\.py in (?:__init__|__post_init__|_init_vllm|_prepare_dataset)\n\s*raise (?!(?s:.*)\.py in )'
        unless: '(?i)upgrade|install|requires \S+ ?(?:>=|version)|generation'
        only: exception
        title: TRL refused the trainer's settings
        match:
          - |
            Traceback (most recent call last):
              File "/env/trl/trainer/sft_trainer.py", line 700, in __init__
                raise ValueError(
            ValueError: Packing is not supported for vision datasets.
        no_match:
          - |
            Traceback (most recent call last):
              File "/env/trl/trainer/sft_trainer.py", line 700, in __init__
                first, second = load()
            ValueError: too many values to unpack (expected 2)
      - text: ["to the SFTTrainer", "to the DPOTrainer", You passed `model_init_kwargs`, You passed model_kwargs]
        regex: '^ValueError: You passed '
        only: exception
        title: TRL refused the trainer's settings
        match: ["ValueError: You passed a `packing=True` argument to the SFTTrainer, with a collator that cannot pack."]
        no_match: ["TypeError: a list was given to the SFTTrainer"]

  - id: dist.rendezvous
    rules:
      # The request that failed is no download, though its error reads like one.
      - text: Max retries exceeded with url
        frames: 'vllm_client\.py in check_server\b'
        only: exception
        specificity: 9
        title: &no-server the trainer could not reach its vLLM server
        fixes: &server-fixes
          - text: Start the server first, on other GPUs, and check vllm_server_host and vllm_server_port
          - text: Or run vLLM inside the trainer, with vllm_mode="colocate"
        match:
          - |
            Traceback (most recent call last):
              File "/env/trl/extras/vllm_client.py", line 120, in check_server
                response = requests.get(url)
            requests.exceptions.ConnectionError: HTTPConnectionPool(host='0.0.0.0', port=8000): Max retries exceeded with url: /health/
        no_match: ["requests.exceptions.ConnectionError: HTTPSConnectionPool(host='example.org', port=443): Max retries exceeded with url: /a"]
      - text: [The vLLM server can't be reached at, waiting for vLLM server at]
        only: exception
        specificity: 2
        title: *no-server
        fixes: *server-fixes
        match: ["ConnectionError: The vLLM server can't be reached at 0.0.0.0:8000 after 240.0 seconds."]
        no_match: ["Server is not up yet. Retrying in 2.0 seconds..."]

  - id: dist.duplicate-gpu
    rules:
      - text: Attempting to use the same CUDA device
        title: the trainer and its vLLM server are on the same GPU
        fixes:
          - text: Give the trainer and the server separate GPUs with CUDA_VISIBLE_DEVICES, or use vllm_mode="colocate"
        match: ["RuntimeError: Attempting to use the same CUDA device (UUID: 00ff) for multiple distinct roles/ranks"]
        no_match: ["Attempting to use CUDA device 0"]

  - id: model.shape
    rules:
      - text: is too short and causes image placeholder tokens
        only: exception
        specificity: 2
        title: truncation to max_length cut off image tokens
        fixes:
          - text: Raise max_length, or set it to None
        match: ["ValueError: The current `max_length` (512) is too short and causes image placeholder tokens in `input_ids` to be truncated"]
        no_match: ["ValueError: the clip is too short"]

  - id: unknown
    rules:
      - text: "Exception: Request failed: 5"
        frames: 'vllm_client\.py in '
        only: exception
        role: exit
        title: the vLLM server failed, and its own error is not in this log
        fixes:
          - text: Give rerail the server's log too
        match:
          - |
            Traceback (most recent call last):
              File "/env/trl/generation/vllm_client.py", line 200, in generate
                raise Exception(f"Request failed: {response.status_code}, {response.text}")
            Exception: Request failed: 500, Internal Server Error
        no_match: ["Exception: Request failed: 500, Internal Server Error"]
