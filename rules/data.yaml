# Finding, fetching, decoding and batching the data.
#
# Loaders often print such an error for a sample that they skip, so most rules here match only
# exceptions.

causes:
  - id: data.missing-file
    title: a file or folder does not exist
    what: The job opened a path that does not exist on the machine where it runs.
    why: >-
      The path is mistyped, or relative to another working directory; the storage is not mounted on
      this node or in this container; an earlier step did not write it; or the folder for an output
      was never made.
    check: List the path on the node that failed, from the job's working directory
    retry: "no"
    fixes:
      - text: Use an absolute path, or stop Hydra from changing the working directory
        command: hydra.job.chdir=False
        when: hydra+relative-path
      - text: Create the folder first, with os.makedirs(folder, exist_ok=True). The job was trying to write this file
        when: writing
      - text: Start the job from the right folder, because the path is relative. Or use an absolute path
        when: relative-path
        unless: [writing, starting-program]
      - text: Check the path on the node that failed, and correct it or mount its storage there
        command: ls -ld {path}
        unless: [relative-path, writing, starting-program]
      - text: Install the program {path|that the job starts}, or put its folder on the job's PATH
        when: starting-program
      - text: Mount the folder in the container
        when: [docker, kubernetes]
        unless: starting-program
      - text: Correct the path in the job's settings, or run the step that downloads or prepares the file
        unless: [writing, starting-program]
    links:
      - https://hydra.cc/docs/1.3/upgrades/1.1_to_1.2/changes_to_job_working_dir
    rules:
      - text: "FileNotFoundError: [Errno 2] No such file or directory: '"
        regex: 'No such file or directory: ''(?<path>[^'']+)'''
        frames: '(?s)\A(?!.*(?: in _execute_child|triton/|torch/_inductor/|multiprocessing/(?:connection|synchronize|resource_sharer)\.py))'
        unless: '''/dev/shm/|\.so''|nvcc'''
        only: exception
        specificity: -1
        confidence: certain
        title: "{path} does not exist"
        match:
          - |
            Traceback (most recent call last):
              File "train.py", line 9, in load
                with open(path) as f:
            FileNotFoundError: [Errno 2] No such file or directory: 'corpus/valid.jsonl'
      - text: ["FileNotFoundError", "NotADirectoryError", "No such file or directory", "No such file or no access"]
        regex: '(?:(?:directory:|access:|Unable to find) [''"](?<path>[^''"]+)[''"]|name = ''(?<file>[^'']+)''|$)'
        frames: '(?s)\A(?!.*multiprocessing[/\\]connection\.py in SocketClient)'
        unless: 'shared object|shared memory|/dev/shm|torch_shm|fatal error: |Could not find module|Caught \w+ in |^[\w.]*ImportError'
        only: exception
        specificity: -3
        title: "{path|a file or folder} does not exist"
        match:
          - "FileNotFoundError: Dataset folder is missing"
          - "FileNotFoundError: Unable to find '/sets/valid.jsonl'"
        no_match:
          - "ImportError: libGL.so.1: cannot open shared object file: No such file or directory"
      # imread() returns None for a file that it cannot read, and the next call trips on that.
      - text: ["!_src.empty()", "!ssize.empty()", "!_img.empty()", "!buf.empty()"]
        unless: 'Caught \w+ in '
        only: exception
        title: OpenCV got an empty image, which imread() returns when a file does not exist
        fixes:
          - text: Print the path that imread() got, and correct its folder or extension; imread() returns None for a missing file
          - text: If the file exists, check that it is a valid image. On Windows, also use only ASCII letters in its path
        candidates:
          - id: data.corrupt
            check: The file exists, and other programs cannot open it either
        match:
          - |
            Traceback (most recent call last):
              File "tiles.py", line 9, in load
                return cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
            cv2.error: OpenCV(4.9.0) color.cpp:196: error: (-215:Assertion failed) !_src.empty() in function 'cvtColor'
      - text: "LibsndfileError: Error opening "
        regex: 'Error opening ''(?<path>[^'']+)'': System error'
        only: exception
        title: "{path} cannot be opened"
        match:
          - "soundfile.LibsndfileError: Error opening 'clips/17.flac': System error."
      - text: ": can't open file '"
        regex: 'can''t open file ''(?<path>[^'']*)'': \[Errno 2\]'
        confidence: certain
        title: the script {path} does not exist
        match:
          - "python3: can't open file '/home/a/trian.py': [Errno 2] No such file or directory"
      - text:
          - "Repo id must be in the form"
          - "Repo id must use alphanumeric chars"
          - "Incorrect path_or_model_id"
          - "does not appear to have a file named"
          - "Error no file named "
          - "Can't find 'adapter_config.json'"
        unless: 'huggingface\.co/\S+/(?:tree/)?(?:main|None)'
        only: exception
        title: the model's folder does not exist, or a file is missing from it
        fixes:
          - text: Give the absolute path of the folder that holds config.json and the weights. A path that does not exist is treated as a name on the Hub
          - text: If the folder has only adapter_config.json, it is a LoRA adapter; load it with PeftModel.from_pretrained(base_model, folder)
        match:
          - "huggingface_hub.errors.HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/base/final'."
      - text:
          - "does not exist"
          - "doesn't exist"
          - "not exist"
          - "not found"
          - "Cannot find"
          - "Can't find"
          - "Could not find"
          - "Couldn't find"
          - "is not a valid directory"
          - "is not a directory"
        regex: '^(?:Assertion|Value|Runtime|OS|IO)?(?:Error|Exception): (?i:(?:.{0,60}?\b(?:file|folder|directory|dir|path|dataset|checkpoint)\b|.{0,60}?[\s''"]?\.{0,2}/[\w.-]+/).{0,200}?(?:not exist|doesn''t exist|not found|not a (?:valid )?directory)|(?:cannot|can''t|could not|couldn''t) find (?:\w+ ){0,3}(?:file|folder|directory|checkpoint)\b)'
        unless: '\.so\b|CUDA|nvcc|version `|[Cc]olumn|\bkey\b|command not found'
        only: exception
        specificity: -3
        match:
          - "AssertionError: data path /sets/coco/train2017 does not exist"
          - "RuntimeError: Dataset not found. You can use download=True to download it"
        no_match:
          - "RuntimeError: operator torchvision::nms does not exist"
      - text: "AssertionError"
        frames: '(?m)^\s*assert \(?(?:(?:os\.path|osp|path|PathManager)\.(?:exists|isfile|isdir)\(|\S+\.(?:exists|is_file|is_dir)\(\))'
        only: exception
        specificity: -3
        match:
          - |
            Traceback (most recent call last):
              File "voc.py", line 18, in __init__
                assert os.path.isdir(root)
            AssertionError
      - text: ["Can't find a valid checkpoint at", "No valid checkpoint found in output directory"]
        title: there is no checkpoint to resume from
        fixes:
          - text: Choose a checkpoint-N that exists in the output folder. On a first run, remove the resume argument
        match:
          - "ValueError: No valid checkpoint found in output directory (out)"
      - text:
          - "Failed to find any matching files for"
          - "One or both of the .idx and .bin files cannot be found"
          - "EmptyDatasetError"
          - "DataFilesNotFoundError"
          - "open file failed because of errno 2 "
          - "No file or directory found at"
          - ": System error."
          - "!_src.empty() in function"
          - "!ssize.empty() in function"
        only: exception
        specificity: -1
        match:
          - "datasets.data_files.EmptyDatasetError: The directory at corpus doesn't contain any data files"
      - text: "Expected a string path to an existing deepspeed config"
        only: exception
        specificity: -1
        title: the DeepSpeed config file does not exist
        fixes:
          - text: Give deepspeed= the absolute path of the JSON file
        match:
          - "ValueError: Expected a string path to an existing deepspeed config, or a dictionary"
      - text: "Found no valid file for the classes"
        only: exception
        title: one of ImageFolder's class folders has no images
        fixes:
          - text: Move the folder that the message names out of the dataset; every folder counts as a class, also a hidden one such as .ipynb_checkpoints
          - text: If it is a real class, give its files one of the extensions that the message lists
        match:
          - "FileNotFoundError: Found no valid file for the classes .ipynb_checkpoints."
      - text: ["Found 0 files in subfolders", "Found 0 images in subfolders", "Couldn't find any class folder in"]
        only: exception
        specificity: -1
        title: ImageFolder found no images
        fixes:
          - text: Give ImageFolder the parent of the class folders (root, for root/cat/1.jpg), and check the file extensions
        match:
          - "RuntimeError: Found 0 files in subfolders of: data/train"
      - text: [" found at ", " found in ", " found under "]
        regex: '^\w*(?:Error|Exception): (?:=> )?[Nn]o (?:[\w.*]+ ){0,2}(?:checkpoints?|files?|weights|images|model) (?:was |were )?found (?:at|in|under) '
        only: exception
        specificity: -3
        match:
          - "RuntimeError: no checkpoint found in runs/base"
      - text: [".sh: No such file or directory", ".py: No such file or directory"]
        regex: '^(?:\S*sh|\S+: line \d+|.*execve\(\)): (?<path>\S+): No such file'
        unless: 'conda|profile|activate|modules|bashrc|env'
        role: symptom
        specificity: -2
        last_resort: true
        title: the script {path} does not exist
        match:
          - "job.sh: line 12: ./train.sh: No such file or directory"
        no_match:
          - "job.sh: line 3: /etc/profile.d/conda.sh: No such file or directory"

  - id: data.corrupt
    title: a sample or data file cannot be decoded
    fallout: the data could not be read
    what: A file was found, but its bytes are not what its reader expects.
    why: >-
      A download or copy did not finish, the file is an error page or a Git LFS pointer, an
      unrelated file is among the samples, or the file has a different encoding or format than
      expected.
    check: Open the same file by itself, outside the job
    retry: "no"
    fixes:
      - text: Check the file's real type with this command, then download it again or leave it out
        command: file {path}
      - text: Find the file by printing its path where it is read. Then download it again or leave it out
        unless: path
      - text: If the file is in the datasets cache, rebuild the cache with load_dataset(..., download_mode="force_redownload")
        when: in-datasets
    links:
      - https://github.com/pytorch/vision/issues/138
    rules:
      - text:
          - "cannot identify image file"
          - "UnidentifiedImageError"
          - "image file is truncated"
          - "broken data stream when reading image file"
          - "unrecognized data stream contents when reading image file"
          - "broken PNG file"
          - "Truncated File Read"
          - "Unsupported image file"
          - "Unknown image file format"
          - "Invalid JPEG data"
          - "jpeg::Uncompress failed"
          - "Image is incomplete or truncated"
        regex: '(?:image file (?:<[^>'']*name=)?''(?<path>[^'']+)''|$)'
        unless: 'Caught \w+ in '
        only: exception
        title: an image cannot be decoded
        match:
          - "PIL.UnidentifiedImageError: cannot identify image file 'cats/0041.jpg'"
      - text: ["DecompressionBombError", "Decompressed Data Too Large"]
        regex: '(?:image file (?:<[^>'']*name=)?''(?<path>[^'']+)''|$)'
        unless: 'Caught \w+ in '
        only: exception
        title: an image is larger than Pillow accepts
        fixes:
          - text: If you trust the data, raise PIL.Image.MAX_IMAGE_PIXELS, or PIL.PngImagePlugin.MAX_TEXT_CHUNK for a PNG's text
        match:
          - "PIL.Image.DecompressionBombError: Image size (400000000 pixels) exceeds limit"
      - text:
          - "Format not recognised"
          - "File contains data in an unknown format"
          - "Invalid data found when processing input"
          - "moov atom not found"
          - "cannot find video stream"
          - "Failed to decode audio"
          - "LibsndfileError: <exception str() failed>"
          - "Internal psf_fseek() failed"
          - "flac decoder lost sync"
          - "file does not start with RIFF id"
          - "Parquet magic bytes not found"
          - "Parquet file size is 0 bytes"
          - "Couldn't deserialize thrift"
          - "Not an Arrow file"
          - "Tried reading schema message"
          - "Expected to be able to read"
          - "CSV parse error"
          - "No columns to parse from file"
          - "file signature not found"
          - "truncated file: eof"
          - "bad object header version number"
          - "NetCDF: HDF error"
          - "NetCDF: Unknown file format"
          - "corrupted record at"
          - "truncated record at"
          - "MDB_CORRUPTED"
          - "MDB_INVALID"
          - "Index file doesn't match expected format"
          - "mmap length is greater than file size"
          - "Failed to interpret file"
          - "No data left in file"
          - "Failed to read all data for array"
          - "File not found or corrupted"
          - "BadZipFile"
          - "BadGzipFile"
          - "Not a gzipped file"
          - "CRC check failed"
          - "Compressed file ended before the end-of-stream marker"
          - "while decompressing data"
          - "zstd decompress"
          - "inflate() failed"
          - "Invalid IPC stream"
          - "Invalid data stream"
          - "error in flac decoder"
          - "DECORDError"
          - "ElementTree.ParseError"
          - "Cannot load file containing pickled data"
          - "tarfile.ReadError"
        unless: 'Caught \w+ in '
        only: exception
        specificity: -1
        match:
          - "pyarrow.lib.ArrowInvalid: Parquet magic bytes not found in footer."
          - "EOFError: Compressed file ended before the end-of-stream marker was reached"
      - text: "Error tokenizing data"
        unless: 'Caught \w+ in '
        only: exception
        specificity: -1
        title: a CSV file has rows with different numbers of fields
        fixes:
          - text: Pass the file's real separator as sep=. Check the line that the message names for an extra comma or quote
        match:
          - "pandas.errors.ParserError: Error tokenizing data. C error: Expected 2 fields in line 9, saw 3"
      - text: ["NonMatchingChecksumError", "NonMatchingSplitsSizesError"]
        unless: 'Caught \w+ in '
        only: exception
        specificity: -1
        title: the dataset's size does not match its description
        fixes:
          - text: Upgrade datasets, and pass download_mode="force_redownload" to load_dataset()
          - text: If you load only some of its files on purpose, pass verification_mode="no_checks"
        match:
          - "datasets.exceptions.NonMatchingSplitsSizesError: [{'expected': 10, 'recorded': 4}]"
      - text: ["Couldn't cast", "DatasetGenerationCastError", "JSON parse error"]
        unless: 'Caught \w+ in '
        only: exception
        specificity: -1
        title: the dataset's records are not all valid, or differ in columns or types
        fixes:
          - text: Give every record the same keys and types, with one JSON object per line. Or pass features= to load_dataset()
          - text: Name the files with data_files=, so that other files in the folder are not read
        match:
          - "TypeError: Couldn't cast array of type string to null"
      - text: "cannot reshape array of size"
        frames: ' in read_array\b'
        only: exception
        title: a NumPy file is incomplete
        match:
          - |
            Traceback (most recent call last):
              File "/env/numpy/lib/format.py", line 831, in read_array
                array.shape = shape
            ValueError: cannot reshape array of size 1008 into shape (64,64)
      - text: ["JSONDecodeError", "UnicodeDecodeError"]
        unless: 'Caught \w+ in |^requests\.'
        only: exception
        specificity: -2
        title: a file is not the text or JSON that its reader expects
        fixes:
          - text: Open the file with encoding="utf-8", or make UTF-8 the default for all files
            command: export PYTHONUTF8=1
            when: local-codec
            unless: windows
          - text: Open the file with encoding="utf-8", or set PYTHONUTF8=1
            when: local-codec+windows
          - text: Check the file's format, because it is not UTF-8. It may have another encoding, or be binary or compressed, which needs open(path, "rb")
            when: not-utf-8
          - text: If it is a pickle that Python 2 wrote, pass encoding="latin1" to pickle.load(), np.load() or torch.load()
            when: maybe-old-pickle
          - text: Call json.loads() on each line, because the file is in JSON Lines format
            when: json-lines
          - text: Look at the position that the message gives, then download or write the file again. It is empty, incomplete or not JSON
            unless: [local-codec, not-utf-8, json-lines]
        match:
          - "json.decoder.JSONDecodeError: Unterminated string starting at: line 1 column 88 (char 87)"
      - text: "JSON parse error: "
        regex: 'JSON parse error: (?!Column\().* in row \d'
        unless: 'Caught \w+ in '
        only: exception
        title: "{json_file|a data file} is not valid JSON or JSON Lines"
        fixes:
          - text: If it is JSON Lines, repair or remove the bad line. This prints the number of good lines before it
            command: python -m json.tool --json-lines --compact {json_file} | wc -l
          - text: If it is one JSON document, find the position of the error
            command: python -m json.tool {json_file} >/dev/null
          - text: Repair or remove the bad line. Each line must be one complete JSON object. In a large file, the row in the message counts from the start of a block, not of the file
            unless: json_file
          - text: Name the files with data_files=, so that other files in the folder are not read
        match:
          - "pyarrow.lib.ArrowInvalid: JSON parse error: Invalid value. in row 3"
        no_match:
          - "pyarrow.lib.ArrowInvalid: JSON parse error: Column(/id) changed from string to number in row 3"
      # pandas before 3.0 takes a path that does not exist for the JSON itself. datasets tries pandas
      # only after Arrow has failed, and then Arrow's error is the one that helps.
      - text: ["ValueError: Expected object or value", "ValueError: Trailing data", "Unexpected character found when decoding"]
        frames: '(?s)\A(?!.*packaged_modules[/\\]json[/\\])'
        only: exception
        title: pandas could not parse a file as JSON
        fixes:
          - text: For JSON Lines, pass lines=True to read_json
        candidates:
          - id: data.missing-file
            check: The path given to read_json does not exist
        match:
          - "ValueError: Trailing data"
        no_match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/datasets/packaged_modules/json/json.py", line 38, in pandas_read_json
                return pd.read_json(path_or_buf, **kwargs)
            ValueError: Trailing data
      - text: ["Ran out of input", "pickle data was truncated", "invalid load key"]
        frames: '(?m) in (?:__getitem__|_worker_loop|fetch|read_pickle)$|pickle\.loads?\((?!from_parent)'
        only: exception
        specificity: 1
        title: a pickled data file is incomplete, or is not a pickle
        match:
          - |
            Traceback (most recent call last):
              File "shards.py", line 30, in __getitem__
                return torch.load(self.files[i])
            EOFError: Ran out of input
      - text: ["PytorchStreamReader failed", "Error while deserializing header"]
        frames: '(?m) in (?:__getitem__|_worker_loop)$'
        only: exception
        specificity: 2
        title: a saved sample is incomplete or unreadable
        match:
          - |
            Traceback (most recent call last):
              File "shards.py", line 30, in __getitem__
                return torch.load(self.files[i])
            RuntimeError: PytorchStreamReader failed reading zip archive: failed finding central directory
      - text: "An error occurred while generating the dataset"
        only: exception
        role: vague
        confidence: possible
        title: the dataset could not be built from its files
        match:
          - "datasets.exceptions.DatasetGenerationError: An error occurred while generating the dataset"

  - id: data.collate
    title: samples cannot be put together as a batch
    what: The data loader could not stack its samples into tensors, or it had no samples.
    why: >-
      The default collate function needs every sample to have the same shape and keys, and no None.
      An empty dataset usually means a wrong folder, pattern or filter.
    check: Print len(dataset), and the shapes in a few samples
    retry: "no"
    fixes:
      - text: Make every sample have the same keys, types and shapes, or pass a collate_fn that pads them
    links:
      - https://pytorch.org/docs/1.9.0/data.html
    rules:
      - text: ["RuntimeError", "TypeError", "ValueError", "KeyError"]
        frames: '(?i)collat\w*\.py in | in \w*collat|\.collate_fn\('
        regex: 'stack expects|resize storage|Sizes of tensors|same number of dimensions|expected sequence of length|expected Tensor as element|inhomogeneous|Could not infer dtype|can''t be cast|has no len|^KeyError'
        only: exception
        specificity: 2
        title: samples in one batch differ in shape, type or keys
        fixes: &make_them_alike
          - text: Open each image with .convert("RGB"), because some have a different number of channels
            when: mixed-channels
          - text: Pad each batch with DataCollatorWithPadding(tokenizer); where the labels are sequences too, use DataCollatorForSeq2Seq
            when: transformers
            unless: mixed-channels
          - text: Tokenize with truncation=True, and drop text columns with map(..., remove_columns=dataset.column_names)
            when: transformers
            unless: mixed-channels
          - text: Resize, crop or pad the samples to one shape, or pass a collate_fn that does
            unless: mixed-channels
          - text: Or use a batch size of 1. Code that does not resize its samples often supports only that
            unless: [mixed-channels, transformers]
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/utils/data/_utils/collate.py", line 272, in collate_tensor_fn
                return torch.stack(batch, 0, out=out)
            RuntimeError: stack expects each tensor to be equal size, but got [3, 32, 32] at entry 0 and [1, 32, 32] at entry 5
      - text:
          - "each element in list of batch should be of equal size"
          - "Trying to resize storage that is not resizable"
          - "Unable to create tensor, you should probably activate"
          - "Cannot batch tensors with different shapes"
          - "Cannot add tensor to the batch"
          - "expected sequence of length"
        title: samples in one batch differ in shape
        fixes: *make_them_alike
        match:
          - "RuntimeError: each element in list of batch should be of equal size"
      - text: "You can't use batches of different size with"
        title: Accelerate cannot join batches of different lengths
        fixes:
          - text: 'Let each rank load its own batches, with accelerator_config={"dispatch_batches": False} in TrainingArguments; or pad to one length'
        match:
          - "RuntimeError: You can't use batches of different size with `dispatch_batches=True`"
      - text: "You should supply an encoding or a list of encodings to this method"
        title: the collator got samples with no input_ids
        fixes:
          - text: Give the trainer the tokenized dataset; for images or audio, pass a data_collator of your own
          - text: If the collator needs the raw columns, keep them
            command: --remove_unused_columns false
            when: trainer
        match:
          - "ValueError: You should supply an encoding or a list of encodings to this method that includes input_ids"
      - text: "Asking to pad but the tokenizer does not have a padding token"
        title: the tokenizer has no padding token
        fixes:
          - text: Set tokenizer.pad_token = tokenizer.eos_token, and model.config.pad_token_id to its id
        match:
          - "ValueError: Asking to pad but the tokenizer does not have a padding token."
      - text: "batch must contain tensors, numpy arrays, numbers, dicts or lists"
        confidence: certain
        title: a sample holds something that cannot be batched
        fixes:
          - text: Add transforms.ToTensor() to the dataset's transform, because a sample contains a PIL image
            when: found-image
          - text: Make __getitem__ always return a value, or filter out the samples that are None or contain None
            when: found-none
          - text: Return tensors, numbers or strings from __getitem__, or pass a collate_fn
            unless: [found-image, found-none]
        match:
          - "TypeError: default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists; found <class 'NoneType'>"
      - text:
          - "num_samples should be a positive integer value, but got num_samples=0"
          - "num_samples should be a positive integeral value"
          - "With n_samples=0,"
          - "datasets should not be an empty iterable"
          - "dataset is empty"
          - "dataloader is empty"
          - "returned 0 length"
          - "Total length of `DataLoader` across ranks is zero"
          - "empty dataset"
          - "No training samples found"
          - "No samples found"
          - "len(DataLoader) returns 0"
          - "Batch does not contain any data"
          - "Cannot find valid samples"
          - "a batch where every example is empty"
          - "corresponds to no data!"
        any_case: true
        only: exception
        specificity: 1
        title: the dataset is empty
        fixes:
          - text: Correct the dataset's folder, file pattern or split, and check that no filter removes every sample
          - text: If the project has a step that prepares the data or writes a list of files, run it first, and check that its output is not empty
        match:
          - "ValueError: num_samples should be a positive integer value, but got num_samples=0"
      - text:
          - "is out of bounds for size 0"
          - "No columns in the dataset match the model's forward method signature"
          - "The batch received was empty"
        any_case: true
        only: exception
        specificity: 1
        title: the dataset is empty, or Trainer dropped all its columns
        fixes:
          - text: Tokenize the dataset first, or stop Trainer from dropping the columns that forward() does not take
            command: --remove_unused_columns false
          - text: Check that the folder, split and filters leave some samples
        match:
          - "IndexError: Invalid key: 5 is out of bounds for size 0"
      # Old releases of PyTorch worded a failed stack as a failed cat.
      - text: "Sizes of tensors must match except in dimension 0. Got"
        regex: 'invalid argument 0: '
        frames: '\A\z|utils[/\\]data[/\\]dataloader\.py in '
        only: exception
        specificity: 1
        confidence: possible
        title: tensors that differ in shape were stacked, most often into a batch
        fixes: *make_them_alike
        match:
          - "RuntimeError: invalid argument 0: Sizes of tensors must match except in dimension 0. Got 240 and 256 in dimension 2"
      # With no traceback to say otherwise, it is the loader that stacks.
      - text: ["stack expects each tensor to be equal size", "] at entry 0 and ["]
        frames: '\A\z'
        only: exception
        confidence: possible
        title: tensors that differ in shape were stacked, most often into a batch
        fixes: *make_them_alike
        candidates:
          - id: model.shape
            check: The traceback does not pass through a collate function
        match:
          - "RuntimeError: stack expects each tensor to be equal size, but got [7] at entry 0 and [9] at entry 1"

  - id: data.multiprocessing
    title: a worker process could not start or receive its data
    what: Python could not start a worker, or could not pickle what it had to send to one.
    why: >-
      With the start methods spawn and forkserver, a worker imports the main script again and
      receives its dataset as a pickle. Lambdas, local functions, open files and locks cannot be
      pickled.
    check: Run with num_workers=0, or call pickle.dumps(dataset)
    retry: "no"
    explains: [data.worker-died]
    fixes:
      - text: Load the data in the main process
        command: --dataloader_num_workers 0
        when: trainer
      - text: Load the data in the main process, with num_workers=0 in the DataLoader
        unless: trainer
    links:
      - https://pytorch.org/docs/1.9.0/data.html
    rules:
      - text:
          - "An attempt has been made to start a new process before the"
          - "current process has finished its bootstrapping phase"
        confidence: certain
        title: the script starts workers without a __main__ guard
        fixes:
          - text: 'Move the script''s main code into a function, and call it under if __name__ == "__main__":'
        match:
          - "RuntimeError: An attempt has been made to start a new process before the current process has finished its bootstrapping phase."
      - text:
          - "Can't pickle "
          - "can't pickle "
          - "cannot pickle "
          - "Cannot pickle "
          - "Can't get local object"
          - "cannot be pickled"
          - "PicklingError"
          - "Could not pickle the task"
          - "cannot serialize '_io."
          - "Cowardly refusing to serialize non-leaf tensor"
        frames: '(?s)\A(?!.*torch[/\\]serialization\.py in _(?:legacy_)?save\b)'
        only: exception
        title: an object cannot be pickled for another process
        fixes: &make_it_picklable
          - text: Define functions and classes at the top level of a module; replace a lambda with a def or functools.partial
            unless: holds-handle
          - text: Open files, locks and connections in the worker, on first use, not in __init__
            unless: local-function
          - text: Or load the data in the main process
            command: --dataloader_num_workers 0
            when: trainer+dataloader
          - text: Or load the data in the main process, with num_workers=0 in the DataLoader
            when: [dataloader, windows]
            unless: trainer
          - text: Or, if a DataLoader starts the process, pass num_workers=0
            unless: [trainer, dataloader, windows, frame_line]
        match:
          - "AttributeError: Can't pickle local object 'build.<locals>.<lambda>'"
          - "TypeError: cannot pickle '_thread.lock' object"
        no_match:
          - |
            Traceback (most recent call last):
              File "/env/torch/serialization.py", line 589, in _save
                pickler.dump(obj)
            AttributeError: Can't pickle local object 'watch.<locals>.<lambda>'
      - text: "Can't get attribute "
        frames: 'multiprocessing/(?:spawn|queues|forkserver)\.py|multiprocessing\\(?:spawn|queues)\.py'
        only: exception
        specificity: 1
        title: a worker cannot import a class or function that it was sent
        fixes:
          - text: Move that class or function to a .py file and import it. A worker cannot see code in a notebook's cells or under if __name__ == "__main__"
          - text: Or load the data in the main process, with num_workers=0 in the DataLoader
        match:
          - |
            Traceback (most recent call last):
              File "/usr/lib/python3.11/multiprocessing/spawn.py", line 132, in _main
                self = reduction.pickle.load(from_parent)
            AttributeError: Can't get attribute 'Tiles' on <module '__main__' (built-in)>
      # The child's side of a parent that failed, or was killed, while sending.
      - text: ["Ran out of input", "pickle data was truncated"]
        frames: 'multiprocessing[/\\]spawn\.py in _main\n[^\n]*from_parent'
        only: exception
        specificity: 3
        title: a spawned worker received only part of its data from its parent
        fixes: *make_it_picklable
        candidates:
          - id: host.oom
        match:
          - |
            Traceback (most recent call last):
              File "/usr/lib/python3.11/multiprocessing/spawn.py", line 132, in _main
                self = reduction.pickle.load(from_parent)
            EOFError: Ran out of input
      - text:
          - "bad value(s) in fds_to_keep"
          - "is being shared with a process in a spawn context"
          - "should only be shared between processes through inheritance"
          - "cannot find context for 'fork'"
        only: exception
        title: the start method of the worker processes does not work here
        fixes:
          - text: Set the start method only once, under if __name__ == "__main__". Do not start workers from other workers
        match:
          - "ValueError: bad value(s) in fds_to_keep"
      - text: "context has already been set"
        only: exception
        title: the start method was set twice
        fixes:
          - text: Call set_start_method("spawn", force=True) under the __main__ guard, or use multiprocessing.get_context("spawn")
        match:
          - "RuntimeError: context has already been set"
      - text: "daemonic processes are not allowed to have children"
        only: exception
        title: a worker process tried to start workers of its own
        fixes:
          - text: Use num_workers=0 inside a pool's worker, or replace multiprocessing.Pool with concurrent.futures.ProcessPoolExecutor
        match:
          - "AssertionError: daemonic processes are not allowed to have children"
      # The parent's side of a spawned worker that failed while importing the script.
      - text: BrokenPipeError
        frames: 'multiprocessing[/\\]reduction\.py in dump\b'
        only: exception
        role: vague
        specificity: -1
        last_resort: true
        title: a spawned worker ended before it had received its data
        fixes:
          - text: 'Move the script''s main code into a function, and call it under if __name__ == "__main__":'
          - text: Or load the data in the main process, with num_workers=0 in the DataLoader
        candidates:
          - id: host.oom
        match:
          - |
            Traceback (most recent call last):
              File "C:\env\lib\multiprocessing\reduction.py", line 60, in dump
            BrokenPipeError: [Errno 32] Broken pipe

  - id: data.worker-died
    title: a data loader worker died, and the log does not show why
    fallout: a data loader worker died
    what: A process that loads data exited, aborted or stopped answering.
    why: >-
      A worker that is killed or crashes in native code cannot send its error back. The usual reasons
      are host memory, shared memory, a decoder that crashes on one sample, and CUDA after a fork.
    check: Run with num_workers=0, so that the error is raised in the main process
    retry: same
    fixes:
      - text: Load the data in the main process. That avoids the crash, or shows the real error
        command: --dataloader_num_workers 0
        when: trainer
      - text: Set num_workers=0 in the DataLoader. That avoids the crash, or shows the real error
        unless: trainer
      - text: 'Put the script''s main code under if __name__ == "__main__":'
        when: windows
      - text: If RAM ran out, use fewer workers or ask for more RAM. To check, search the kernel log
        command: dmesg -T | grep -i 'killed process'
        unless: windows
      - text: If shared memory is small, increase it (in Docker, with --shm-size=16g). This shows its size
        command: df -h /dev/shm
        unless: windows
    links:
      - https://pytorch.org/docs/1.9.0/data.html
    rules:
      - text: "DataLoader worker (pid"
        regex: 'exited unexpectedly|killed by signal: (?!Killed|Bus error|Segmentation|Illegal|Floating|Hangup|Interrupt)'
        role: symptom
        candidates: &silent_ends
          - id: host.oom
          - id: host.shm
        match:
          - "RuntimeError: DataLoader worker (pid(s) 4410, 4411) exited unexpectedly"
          - "RuntimeError: DataLoader worker (pid 4410) is killed by signal: Terminated."
        no_match:
          - "RuntimeError: DataLoader worker (pid 4410) is killed by signal: Killed."
      - text: "DataLoader timed out after"
        role: symptom
        title: a data loader worker gave no batch in time
        fixes:
          - text: If the storage is only slow, raise the DataLoader's timeout
          - text: If a worker is stuck, pass multiprocessing_context="spawn", or num_workers=0
        match:
          - "RuntimeError: DataLoader timed out after 120 seconds"
      - text:
          - "Pin memory thread exited unexpectedly"
          - "A process in the process pool was terminated abruptly"
          - "TerminatedWorkerError"
        role: symptom
        candidates: *silent_ends
        match:
          - "RuntimeError: Pin memory thread exited unexpectedly"
      - text: "One of the subprocesses has abruptly died during map operation"
        role: symptom
        candidates: *silent_ends
        fixes:
          - text: Run map() without num_proc. That avoids the crash, or shows the real error
          - text: If RAM ran out, lower num_proc and writer_batch_size
        match:
          - "RuntimeError: One of the subprocesses has abruptly died during map operation."
      - text: [ConnectionResetError, ConnectionRefusedError, BrokenPipeError, EOFError, FileNotFoundError]
        regex: '^\w+(?:: \[Errno \d+\] [A-Za-z ]+)?(?:$| )'
        frames: '(?s)utils[/\\]data[/\\].*multiprocessing[/\\]connection\.py in '
        only: exception
        role: symptom
        candidates: *silent_ends
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/utils/data/dataloader.py", line 1133, in _try_get_data
              File "/usr/lib/python3.11/multiprocessing/connection.py", line 630, in SocketClient
            FileNotFoundError: [Errno 2] No such file or directory

  - id: data.download
    title: a server refused a request, or could not be reached
    fallout: files could not be downloaded
    what: The job asked a server for a model, data or a service, and did not get it.
    why: >-
      Compute nodes often have no route to the internet. Otherwise the token is missing or lacks
      access, the name is wrong, many ranks hit a rate limit together, or the server had a fault.
    check: Fetch the same address with curl, from the node that failed
    retry: same
    fixes:
      - text: Turn offline mode off for one run on a machine with internet access, because the files are not in the cache
        command: unset HF_HUB_OFFLINE TRANSFORMERS_OFFLINE HF_DATASETS_OFFLINE
        when: hub-offline
      - text: Download without Xet
        command: export HF_HUB_DISABLE_XET=1
        when: hub-xet
      - text: Give a slow download more time
        command: export HF_HUB_DOWNLOAD_TIMEOUT=120
        when: hub+read-timeout
      - text: Download the files once on a machine with internet access. Then use a local folder, or use the cache with this setting
        command: export HF_HUB_OFFLINE=1
        when: [hub, transformers]
        unless: hub-offline
      - text: If this node reaches the internet only through a proxy or mirror, set HTTPS_PROXY, or HF_ENDPOINT for the Hub
        unless: hub-offline
      - text: Copy what the job needs to local storage before it starts
        unless: [hub, transformers]
    links:
      - https://huggingface.co/docs/huggingface_hub/main/package_reference/environment_variables
    rules:
      - text:
          - "GatedRepoError"
          - "Cannot access gated repo"
          - "is a gated repository"
          - "You are trying to access a gated repo"
          - "is a gated dataset"
          - "LocalTokenNotFoundError"
          - "Invalid user token"
        only: exception
        specificity: 2
        confidence: certain
        retry: "no"
        title: the Hugging Face Hub needs a token that has access
        fixes:
          - text: Accept the terms on the repository's page, then log in (with huggingface-cli login before huggingface_hub 0.34)
            command: hf auth login
          - text: In a batch job or container, set HF_TOKEN; a fine-grained token must be allowed to read gated repositories
        match:
          - "OSError: You are trying to access a gated repo."
      - text:
          - "RepositoryNotFoundError"
          - "RevisionNotFoundError"
          - "Repository Not Found for url"
          - "Entry Not Found for url"
          - "is not a local folder and is not a valid model identifier"
          - "doesn't exist on the Hub"
          - "is not a local folder or a valid repository name"
          - "is not a valid git identifier"
          - "does not appear to have a file named"
        unless: 'OSError: [./~]'
        only: exception
        specificity: 1
        retry: "no"
        title: the Hub has no such repository or file, or it is private
        fixes:
          - text: Check the name and revision; for a private repository set HF_TOKEN
        candidates:
          - id: data.missing-file
            check: You meant a local folder, and it does not exist in the job's working directory
        match:
          - "OSError: acme/tiny-lm is not a local folder and is not a valid model identifier listed on 'https://huggingface.co/models'"
      - text: ["429 Client Error", "HTTP Error 429", "429 Too Many Requests", "(SlowDown)"]
        only: exception
        specificity: 2
        confidence: certain
        title: the server is limiting the rate of requests
        fixes:
          - text: Log in, and download on one rank while the others wait
        match:
          - "requests.exceptions.HTTPError: 429 Client Error: Too Many Requests for url: https://hub.example/config.json"
      - text: ["CERTIFICATE_VERIFY_FAILED", "certificate verify failed"]
        only: exception
        specificity: 2
        retry: "no"
        title: the server's certificate could not be verified
        fixes:
          - text: Set SSL_CERT_FILE and REQUESTS_CA_BUNDLE to the file with your site's certificates, often in /etc/ssl/certs
          - text: Or update Python's own certificates
            command: python -m pip install -U certifi
        match:
          - "urllib.error.URLError: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed>"
      - text:
          - "Unable to locate credentials"
          - "DefaultCredentialsError"
          - "(AccessDenied)"
          - "(ExpiredToken)"
          - "(InvalidAccessKeyId)"
          - "(SignatureDoesNotMatch)"
          - "(NoSuchKey)"
          - "(NoSuchBucket)"
          - "An error occurred (40"
          - "401 Client Error"
          - "403 Client Error"
          - "404 Client Error"
          - "HTTP Error 401"
          - "HTTP Error 403"
          - "HTTP Error 404"
          - "Client error '40"
          - "403 Forbidden"
        only: exception
        retry: "no"
        title: the server refused the request
        fixes:
          - text: Check the address, and that the job has credentials that are still valid
        match:
          - "botocore.exceptions.NoCredentialsError: Unable to locate credentials"
      - text: ["CommError", "Run initialization has timed out", "Error communicating with wandb process"]
        regex: 'wandb|Run initialization'
        only: exception
        title: Weights & Biases refused or could not be reached
        fixes:
          - text: Log offline, and upload later with wandb sync
            command: export WANDB_MODE=offline
        match:
          - "wandb.errors.CommError: Run initialization has timed out after 90.0 sec."
      - text:
          - "We couldn't connect to '"
          - "Couldn't reach "
          - "There was a specific connection error when trying to load"
          - "LocalEntryNotFoundError"
          - "OfflineModeIsEnabled"
          - "HfHubHTTPError"
          - "cannot find the requested files in the"
          - "Consistency check failed: file should be of size"
          - "CAS service error"
          - "An error occurred while downloading using `hf_transfer`"
          - "Max retries exceeded with url"
          - "Failed to establish a new connection"
          - "ConnectionPool(host="
          - " Server Error: "
          - "urllib.error."
          - "urllib3.exceptions."
          - "requests.exceptions."
          - "http.client.RemoteDisconnected"
          - "IncompleteRead("
          - "httpx.Connect"
          - "httpx.Read"
          - "httpx.RemoteProtocolError"
          - "httpx.HTTPStatusError"
          - "httpx.ProxyError"
          - "httpcore.Connect"
          - "httpcore.Read"
          - "aiohttp.client_exceptions."
          - "FSTimeoutError"
          - "botocore.exceptions."
          - "google.api_core.exceptions."
          - "URL fetch failure on"
          - "FileURLRetrievalError"
          - "Error downloading "
          - "daily quota of the file"
          - "AWS Error "
          - "ssl.SSLError"
          - "ssl.SSLEOFError"
          - "openai.RateLimitError"
          - "openai.APIConnectionError"
          - "openai.APITimeoutError"
          - "openai.AuthenticationError"
        unless: 'Caught \w+ in '
        only: exception
        specificity: -1
        match:
          - "OSError: We couldn't connect to 'https://huggingface.co' to load this file."
          - "urllib.error.URLError: <urlopen error [Errno -3] Temporary failure in name resolution>"
      # The first link of a chain that an HTTP client goes on to wrap.
      - text:
          - "Connection refused"
          - "Connection reset by peer"
          - "timed out"
          - "Network is unreachable"
          - "No route to host"
          - "Name or service not known"
          - "Temporary failure in name resolution"
          - "ssl.SSL"
        frames: '(?:urllib3?|httpcore\d?|aiohttp|botocore)[/\\]|http[/\\]client\.py'
        only: exception
        specificity: -1
        match:
          - |
            Traceback (most recent call last):
              File "/env/urllib3/util/connection.py", line 73, in create_connection
                sock.connect(sa)
            OSError: [Errno 101] Network is unreachable
      - text: ["Can't load tokenizer for", "Can't load the configuration of", "Can't load config for", "Can't load the model for", "Can't load weights for", "Can't load image processor for"]
        only: exception
        role: vague
        confidence: possible
        title: a pretrained model's files were found neither on disk nor on the Hub
        fixes:
          - text: Check the name, or give the absolute path of a folder that holds these files. A checkpoint folder often has no tokenizer files
          - text: If a local folder has the same name as the Hub repository, rename it
          - text: If the node has no network, download the files elsewhere and pass their folder
        candidates:
          - id: data.missing-file
        match:
          - "OSError: Can't load tokenizer for 'acme/tiny-lm'. If you were trying to load it from 'https://huggingface.co/models', make sure you don't have a local directory with the same name."

signs:
  # Clients that retry say so; if they give up, an exception follows.
  - text:
      - "thrown while requesting"
      - "Retrying (Retry(total="
      - "entering retry loop"
      - "Error while calling W&B API"
      - "Trying to resume download"
    unless: '^[\w.:]*Error\b'
    role: benign
    match:
      - "wandb: Network error (ReadTimeout), entering retry loop."

  # datasets logs this before it raises the error, and only this line names the file.
  - role: context
    text: ["Failed to load JSON from file '", "Failed to read file '"]
    regex: 'file ''(?<json_file>[^'']+)'' with error <class [^>]*>: JSON parse error'
    match: "Failed to load JSON from file '/sets/a.jsonl' with error <class 'pyarrow.lib.ArrowInvalid'>: JSON parse error: Invalid value. in row 3"

  - role: situation
    tag: relative-path
    when: data.missing-file
    regex: 'directory: [''"](?![/\\~]|[A-Za-z]:)'
    match: "FileNotFoundError: [Errno 2] No such file or directory: 'corpus/a.txt'"
  - role: situation
    tag: writing
    when: data.missing-file
    frames: 'open\([^\n]*[''"][wa][bt+]?[''"][^\n]*\n?\z| in (?:savefig|to_csv|savez?)\n'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/notes/log.py", line 9, in note
          with open(path, "w") as out:
      FileNotFoundError: [Errno 2] No such file or directory: 'out/a.txt'
  - role: situation
    tag: starting-program
    when: data.missing-file
    frames: ' in _execute_child\b'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/subprocess.py", line 9, in _execute_child
      FileNotFoundError: [Errno 2] No such file or directory: 'ffmpeg'
  - role: situation
    tag: in-datasets
    when: data.corrupt
    frames: '-packages[/\\]datasets[/\\]'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/datasets/table.py", line 9, in read
      pyarrow.lib.ArrowInvalid: Not an Arrow file
  - role: situation
    tag: local-codec
    when: data.corrupt
    regex: '''(?:ascii|charmap|gbk|cp\d+)'' codec can''t decode'
    match: "UnicodeDecodeError: 'ascii' codec can't decode byte 0xe2 in position 4"
  - role: situation
    tag: not-utf-8
    when: data.corrupt
    regex: '''utf-?8'' codec can''t decode'
    match: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0x80 in position 0"
  - role: situation
    tag: json-lines
    when: data.corrupt
    regex: 'JSONDecodeError: Extra data'
    match: "json.decoder.JSONDecodeError: Extra data: line 2 column 1 (char 9)"
  - role: situation
    tag: mixed-channels
    when: data.collate
    regex: 'but got \[[134](, \d+, \d+)\] at entry \d+ and \[[134]\1\]|Got (?:[14] and 3|3 and [14]) in dimension 1\b'
    match: "RuntimeError: stack expects each tensor to be equal size, but got [3, 8, 8] at entry 0 and [1, 8, 8] at entry 2"
  - role: situation
    tag: found-image
    when: data.collate
    regex: 'found <class ''PIL\.'
    match: "TypeError: batch must contain tensors, numpy arrays, numbers, dicts or lists; found <class 'PIL.Image.Image'>"
  - role: situation
    tag: found-none
    when: data.collate
    regex: 'found <class ''NoneType'''
    match: "TypeError: batch must contain tensors, numpy arrays, numbers, dicts or lists; found <class 'NoneType'>"
  - role: situation
    tag: local-function
    when: data.multiprocessing
    regex: '(?:pickle|get) local object|<lambda>'
    match: "AttributeError: Can't pickle local object 'build.<locals>.<lambda>'"
  - role: situation
    tag: holds-handle
    when: data.multiprocessing
    regex: '(?i)pickle ''?(?:_thread|_io|Environment|sqlite3|socket)|h5py objects'
    match: "TypeError: cannot pickle '_thread.lock' object"
  - role: situation
    tag: hub
    when: data.download
    regex: 'huggingface|HfHub|LocalEntryNotFound'
    match: "OSError: We couldn't connect to 'https://huggingface.co' to load this file."
  - role: situation
    tag: hub-offline
    when: data.download
    regex: 'OfflineModeIsEnabled|[Oo]ffline mode is enabled|outgoing traffic has been disabled'
    match: "huggingface_hub.errors.OfflineModeIsEnabled: offline mode is enabled"
  - role: situation
    tag: hub-xet
    when: data.download
    regex: 'CAS service error|xethub'
    match: "RuntimeError: Data processing error: CAS service error"
  - role: situation
    tag: read-timeout
    when: data.download
    regex: 'Read timed out|ReadTimeout'
    match: "requests.exceptions.ReadTimeout: Read timed out."

  - role: situation
    tag: writing
    when: data.missing-file
    regex: 'Unable to (?:synchronously )?create file|non-existent directory|Parent directory \S+ does not exist'
    match: "FileNotFoundError: [Errno 2] Unable to create file"
  - role: situation
    tag: maybe-old-pickle
    when: data.corrupt
    regex: '''ascii'' codec can''t decode'
    match: "UnicodeDecodeError: 'ascii' codec can't decode byte 0x8b in position 6"
  - role: situation
    tag: starting-program
    when: data.missing-file
    regex: 'No such file or directory: ''(?:java|ffmpeg|ffprobe|sox|espeak(?:-ng)?|git|wget|unzip|perl|colmap)'''
    match: "FileNotFoundError: [Errno 2] No such file or directory: 'ffprobe'"
