incidents:
  - text: Dataset scripts are no longer supported
    cause: setup.version-mismatch
    title: datasets 4 no longer runs loading scripts
    fixes:
      - text: Go back to datasets 3. It asks for trust_remote_code=True, which runs the dataset's own code
        command: pip install "datasets<4"
      - text: Or load the Hub's Parquet copy, if it has one, with revision="refs/convert/parquet"
    links: https://github.com/huggingface/datasets/issues/7693
    match: "RuntimeError: Dataset scripts are no longer supported, but found birds.py"

  - text: ["'**' can only be an entire path component", Loading a dataset cached in a LocalFileSystem is not supported]
    frames: '[/\\]datasets[/\\]|\A\s*\z'
    cause: setup.version-mismatch
    title: this old datasets does not work with a newer fsspec
    fixes:
      - text: Upgrade datasets. Loading scripts still work in versions before 4. In a notebook, restart the kernel after that
        command: pip install -U "datasets>=2.16,<4" fsspec
      - text: Or keep datasets, and go back to an older fsspec
        command: pip install fsspec==2023.9.2
    links: [https://github.com/huggingface/datasets/issues/6352, https://github.com/googlecolab/colabtools/issues/5338]
    match:
      - |
        Traceback (most recent call last):
          File "/env/site-packages/datasets/data_files.py", line 9, in resolve_pattern
        ValueError: Invalid pattern: '**' can only be an entire path component
      - "NotImplementedError: Loading a dataset cached in a LocalFileSystem is not supported."

  - text: "' not found. Available feature types"
    regex: 'Feature type ''(?<feature>\w+)'' not found'
    cause: setup.version-mismatch
    title: a newer datasets wrote this data, with the feature type {feature}
    fixes:
      - text: Upgrade datasets. The type List needs 4.0
        command: pip install -U datasets
      - text: If you must keep the older datasets, use a separate cache. A newer version may have written only the cache, not the data
        command: export HF_DATASETS_CACHE=~/.cache/huggingface/datasets-old
    links: https://github.com/huggingface/lerobot/issues/1571
    match: "ValueError: Feature type 'List' not found. Available feature types: ['Value', 'Sequence']"

  - text: Unable to avoid copy while creating an array as requested
    frames: 'datasets[/\\](?:formatting|features)[/\\]'
    specificity: 1
    cause: setup.version-mismatch
    title: this old datasets does not work with NumPy 2
    misleads: true
    fixes:
      - text: Upgrade datasets
        command: pip install -U "datasets>=3,<4"
      - text: Or go back to NumPy 1
        command: pip install "numpy<2"
    links: https://github.com/ylacombe/finetune-hf-vits/issues/44
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/datasets/formatting/formatting.py", line 9, in _arrow_array_to_numpy
      ValueError: Unable to avoid copy while creating an array as requested.

  - text: audio data, please install 'torchcodec'
    cause: setup.missing-module
    title: datasets 4 reads audio with torchcodec
    fixes:
      - text: Install FFmpeg, and the torchcodec release that is made for your PyTorch. The README of torchcodec lists the versions
      - text: Or go back to datasets 3, which needs neither
        command: pip install "datasets[audio]<4"
    links: https://github.com/huggingface/datasets/issues/7678
    match: "ImportError: To support decoding audio data, please install 'torchcodec'."

  - text: Could not load libtorchcodec
    frames: 'datasets[/\\]features[/\\]'
    specificity: 1
    cause: setup.missing-library
    title: datasets 4 reads audio and video with torchcodec, which did not load
    fixes:
      - text: Install FFmpeg with its shared libraries
        command: conda install -c conda-forge "ffmpeg<8"
      - text: Install the torchcodec release that is made for your PyTorch. The README of torchcodec lists the versions
      - text: Or go back to datasets 3, which does not use it
        command: pip install "datasets[audio]<4"
    links: https://github.com/huggingface/datasets/issues/7707
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/datasets/features/audio.py", line 9, in decode_example
      RuntimeError: Could not load libtorchcodec. Likely causes:

  - text: is out of bounds for size 0
    regex: 'Invalid key: \d+'
    when: trainer
    cause: data.collate
    title: Trainer dropped every column, so the dataset looks empty
    fixes:
      - text: If your collator or a wrapped model needs columns that forward() does not name, keep them
        command: --remove_unused_columns false
      - text: Otherwise tokenize the dataset first, so that it has input_ids and labels
    links: [https://github.com/huggingface/datasets/issues/5946, https://github.com/huggingface/transformers/issues/29458]
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/trainer.py", line 9, in _inner_training_loop
      IndexError: Invalid key: 41 is out of bounds for size 0

  - text: " but got length "
    regex: 'ArrowInvalid: Column \d+ named (?<column>\S+) expected length \d+ but got length'
    cause: data.collate
    title: a batched map() gave {column} a different number of rows than the other columns have
    fixes:
      - text: If the function splits or joins samples, drop the old columns in that map()
        command: remove_columns=dataset.column_names
      - text: If it was written for one sample at a time, remove batched=True
    links: https://github.com/huggingface/datasets/issues/1817
    match: "pyarrow.lib.ArrowInvalid: Column 2 named input_ids expected length 1000 but got length 312"

  - text: offset overflow while concatenating arrays
    frames: '[/\\]datasets[/\\]'
    cause: data.corrupt
    title: one batch of a column is over Arrow's limit of 2 GB
    fixes:
      - text: In map(), write fewer rows at a time
        command: batch_size=100, writer_batch_size=100
      - text: If it fails while it loads one big JSON file, split that into several, or convert it to JSON Lines
    links: [https://github.com/hiyouga/LlamaFactory/issues/7526, https://github.com/huggingface/datasets/issues/6206]
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/datasets/arrow_writer.py", line 9, in write_table
      pyarrow.lib.ArrowInvalid: offset overflow while concatenating arrays

  - text: ["JSON parse error: Column(/"]
    regex: 'Column\((?<column>/[^)]*)\) changed from (?<first_type>\w+) to (?<later_type>\w+)'
    cause: data.corrupt
    title: the field {column} is a {first_type} in some records and a {later_type} in others
    fixes:
      - text: Give that field one type in every record. Store a field whose form varies as a JSON string
    links: https://github.com/huggingface/datasets/issues/6460
    match: "pyarrow.lib.ArrowInvalid: JSON parse error: Column(/answer) changed from string to number in row 12"

  - text: [cannot mix list and non-list, cannot mix struct and non-struct, "Column() changed from object to array"]
    cause: data.corrupt
    title: a field of the data does not have the same type in every record
    fixes:
      - text: Give each field one type. In chat data, content must be a string in every message, or a list in every message
      - text: If the file is one big JSON list, check that it is valid JSON. If you convert it to JSON Lines, the error names the field
    links: [https://github.com/tloen/alpaca-lora/issues/239, https://github.com/huggingface/datasets/issues/7322]
    match: "pyarrow.lib.ArrowInvalid: cannot mix list and non-list, non-null values"

  - text: Couldn't cast array of type
    regex: 'Couldn''t cast array of type .+ to null\b'
    cause: data.corrupt
    title: a column was empty in the first rows, so datasets gave it the type null
    fixes:
      - text: Set the types, with features=Features(...) in load_dataset() or map()
    links: [https://github.com/huggingface/datasets/issues/5525, https://github.com/huggingface/datasets/issues/7222]
    match: "TypeError: Couldn't cast array of type string to null"

  - text: [All the data files must have the same columns, because column names don't match]
    cause: data.corrupt
    title: the dataset's files do not all have the same columns
    fixes:
      - text: Load only the files that belong together, with data_files= or data_dir=. A folder may also hold files that are not data
      - text: If you need them all, load each kind by itself and join them with concatenate_datasets()
    links: https://github.com/ibrahimethemhamamci/CT-CLIP/issues/9
    match: "datasets.exceptions.DatasetGenerationCastError: An error occurred while generating the dataset All the data files must have the same columns, but at some point there are 1 new columns ({'score'})"

  - text: [NonMatchingSplitsSizesError, ExpectedMoreSplits]
    cause: data.corrupt
    title: the splits or sizes of the data do not match the dataset card
    fixes:
      - text: Upgrade datasets. Older releases mix up a dataset's configurations
        command: pip install -U "datasets>=2.20"
      - text: If a download did not finish, pass download_mode="force_redownload" once
      - text: Only if you chose some of the files on purpose, pass verification_mode="no_checks"
    links: [https://github.com/EleutherAI/lm-evaluation-harness/issues/1311, https://github.com/huggingface/datasets/pull/6925]
    match: "datasets.exceptions.NonMatchingSplitsSizesError: [{'expected': SplitInfo(name='train', num_examples=90), 'recorded': SplitInfo(name='train', num_examples=30)}]"

  - text: One of the subprocesses has abruptly died during map operation
    cause: data.worker-died
    title: a worker of Dataset.map() died, most often for lack of RAM
    fixes:
      - text: Use fewer workers, or one to see the real error. The option is num_proc, dataset_num_proc or preprocessing_num_workers
      - text: For large samples, also lower batch_size and writer_batch_size in map()
      - text: On Windows, put the script's main code under if __name__ == "__main__"
        when: windows
    links: [https://github.com/hiyouga/LlamaFactory/issues/1914, https://github.com/unslothai/unsloth/issues/2693]
    match: "RuntimeError: One of the subprocesses has abruptly died during map operation.To debug the error, disable multiprocessing."
