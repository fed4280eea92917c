incidents:
  - text: "remaining_argv: ['"
    regex: 'remaining_argv: \[''(?<flag>--[\w-]+)'
    cause: job.bad-arguments
    title: this ms-swift does not know {flag}
    fixes:
      - text: If the flag is from the newest documentation, upgrade ms-swift. Otherwise look up its name in the documentation of your release
        command: pip install -U ms-swift
    links: https://github.com/modelscope/ms-swift/issues/2713
    match: "ValueError: remaining_argv: ['--new_option', '1']"

  - text: "remaining_argv: ['"
    regex: '''(?<flag>--(?:sft|train|tuner)_type)'''
    specificity: 1
    cause: job.bad-arguments
    title: "{flag} belongs to another release of ms-swift"
    fixes:
      - text: Write --sft_type for ms-swift 2, --train_type for 3, and --tuner_type for 4. This shows your version
        command: pip show ms-swift
    links: [https://github.com/modelscope/ms-swift/issues/3763, https://github.com/modelscope/ms-swift/issues/7836]
    match: "ValueError: remaining_argv: ['--train_type', 'full']"

  - text: ["remaining_argv: ['", "HfArgumentParser: ['"]
    regex: '\[''(?: |\\\\)(?:--[\w-]+)?'''
    cause: job.bad-arguments
    title: a backslash that should continue the command line became an argument
    fixes:
      - text: Remove the spaces after each backslash at a line's end. On one line, or on Windows, remove the backslashes
    links: https://github.com/modelscope/ms-swift/issues/5765
    match: "ValueError: remaining_argv: [' ']"

  - text: [Please explicitly pass the model_type, "Failed to automatically match `model_type`", "Failed to automatically match `template_type`"]
    cause: job.bad-arguments
    title: ms-swift cannot tell the kind of model from its folder
    fixes:
      - text: Pass --model_type, and --template if it asks for one. Use the values of your model's base model
    links: https://github.com/modelscope/ms-swift/issues/2891
    match: "ValueError: Please explicitly pass the model_type. For reference, the available model_types: ['llama', 'yi']."

  - text: [Failed to retrieve the dataset. You can avoid this issue by, Please check if the max_length is appropriate]
    cause: data.collate
    title: ms-swift could not encode several samples in a row
    fixes:
      - text: If the warnings above say MaxLengthError, raise --max_length, or make the images smaller with MAX_PIXELS and the videos shorter with FPS_MAX_FRAMES
      - text: Otherwise fix the error in those warnings. A wrong image path gives this message too
    links: [https://github.com/modelscope/ms-swift/issues/7845, https://github.com/modelscope/ms-swift/issues/1263]
    match: "ValueError: Failed to retrieve the dataset. You can avoid this issue by increasing `max_length` or modifying the `truncation_strategy`."
