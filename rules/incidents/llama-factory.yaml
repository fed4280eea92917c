incidents:
  - text: Cannot find valid samples, check `data/README.md`
    cause: data.collate
    title: LLaMA-Factory dropped every sample of the dataset
    fixes:
      - text: In dataset_info.json, make formatting, columns and tags fit your records. Messages with role and content need sharegpt formatting and their own tags
      - text: For plain text with no answers, set stage to pt, and give enough text to fill cutoff_len
    links: [https://github.com/hiyouga/LlamaFactory/issues/3943, https://github.com/hiyouga/LlamaFactory/issues/7065]
    match: "RuntimeError: Cannot find valid samples, check `data/README.md` for the data format."

  - text: " in dataset_info.json"
    regex: 'Undefined dataset (?<dataset>.+) in dataset_info\.json'
    cause: job.bad-arguments
    title: dataset_info.json has no entry named {dataset}
    fixes:
      - text: Set dataset to the name of an entry, not to a file's path. Add an entry with file_name for your own data
      - text: If the entry is there, set dataset_dir to the folder of that dataset_info.json
    links: [https://github.com/hiyouga/LlamaFactory/issues/5341, https://github.com/hiyouga/LlamaFactory/issues/7703]
    match: "ValueError: Undefined dataset birds.json in dataset_info.json."

  - text: "dataset_info.json due to [Errno 2]"
    cause: data.missing-file
    title: LLaMA-Factory did not find dataset_info.json
    fixes:
      - text: Start the job in LLaMA-Factory's top folder, or set dataset_dir to the full path of the folder that holds the file
    links: https://github.com/hiyouga/LlamaFactory/issues/2118
    match: "ValueError: Cannot open data/dataset_info.json due to [Errno 2] No such file or directory: 'data/dataset_info.json'."

  - text: [does not match the number of <, is less than the number of <]
    regex: 'the number of (?<placeholder><(?<medium>image|video|audio)>) tokens'
    cause: data.corrupt
    title: a sample does not have one {placeholder} for each {medium}
    fixes:
      - text: Put one {placeholder} into the messages for each entry of the sample's {medium}s list, and none anywhere else
      - text: Make that field a list even for one file, and name it under columns in dataset_info.json
    links: https://github.com/hiyouga/LlamaFactory/issues/5883
    match: "ValueError: The number of images does not match the number of <image> tokens in [{'content': 'What is this?'}]."

  - text: Processor was not found, please check and update your
    cause: job.bad-arguments
    title: the template is for a multimodal model, and the model's processor did not load
    fixes:
      - text: For a model that reads only text, choose a text template
      - text: Otherwise look for "Failed to load processor" above. Most often Transformers is too old, or the folder lacks preprocessor_config.json
      - text: For InternVL and LLaVA, use the repository whose name ends in -hf
    links: [https://github.com/hiyouga/LlamaFactory/issues/7897, https://github.com/hiyouga/LlamaFactory/issues/7472]
    match: "ValueError: Processor was not found, please check and update your model file."

  - text: "KeyError: '"
    regex: 'KeyError: ''(?<key>[^'']+)'''
    frames: 'llamafactory[/\\]data[/\\](?:converter|aligner)\.py'
    cause: job.bad-arguments
    title: the dataset's records have no field {key}, which dataset_info.json expects
    fixes:
      - text: In the dataset's entry, give your own field names under columns. Records that hold a list of messages need sharegpt formatting
      - text: For messages with role and content, also set role_tag, content_tag, user_tag and assistant_tag under tags
    links: [https://github.com/hiyouga/LlamaFactory/issues/7577, https://github.com/hiyouga/LlamaFactory/issues/6924]
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/llamafactory/data/converter.py", line 9, in __call__
      KeyError: 'instruction'

  - text: "ValueError: Template "
    regex: '^ValueError: Template (?<template>[\w.-]+) does not exist'
    cause: job.bad-arguments
    title: this LLaMA-Factory has no template named {template}
    fixes:
      - text: If the model is new, update LLaMA-Factory with git pull, and run pip install -e . in its folder
      - text: Otherwise use the name in the Template column of its README
    links: https://github.com/hiyouga/LlamaFactory/issues/7894
    match: "ValueError: Template heron does not exist."

  - text: ["Please launch distributed training with `llamafactory-cli`", "Please use `FORCE_TORCHRUN=1` to launch"]
    cause: job.bad-arguments
    title: LLaMA-Factory must be started by a launcher for this job
    fixes:
      - text: Start the job with llamafactory-cli train instead of python, and set this first
        command: export FORCE_TORCHRUN=1
      - text: Or, without DeepSpeed, let it see only one GPU
        command: export CUDA_VISIBLE_DEVICES=0
    links: https://github.com/hiyouga/LlamaFactory/issues/6766
    match: "ValueError: Please launch distributed training with `llamafactory-cli` or `torchrun`."
