# TensorFlow's input pipeline. The messages are in tensorflow/core/kernels, core/util and python/training.
# TensorFlow 1 reads in threads, and may log their errors at level INFO with no traceback.
causes:
  - id: data.corrupt
    rules:
      - text:
          - Invalid JPEG data
          - "jpeg::Uncompress failed"
          - Invalid PNG data
          - Invalid PNG header
          - Invalid PNG. Failed to initialize
          - Invalid GIF data
          - Unknown image file format. One of
          - Expected image (JPEG, PNG, or GIF)
          - Unable to decode bytes as JPEG
          - Number of channels inherent in the image must be
          - Input size should match (header_size
          - Trying to decode BMP format using a wrong op
          - " Input is empty."
        regex: '(?:InvalidArgumentError\b|Error reported to Coordinator: )(?!.* Input is empty\.(?!.*Decode))'
        severe: true
        specificity: 1
        title: TensorFlow cannot decode an image
        fixes:
          - text: Find the file by calling tf.io.decode_image(tf.io.read_file(path)) on each one. A file named .jpg can be empty, or have another format
          - text: Convert that file or leave it out, then write any TFRecord files again
        match:
          - "INFO:tensorflow:Error reported to Coordinator: <class 'tensorflow.python.framework.errors_impl.InvalidArgumentError'>, Invalid JPEG data or crop window, data size 900"
          - "tensorflow.python.framework.errors_impl.InvalidArgumentError: Input is empty. [[{{node decode_image/DecodeImage}}]]"
        no_match: ["skipped 3 files with Invalid JPEG data"]
      - text: [corrupted record at, truncated record at]
        regex: 'DataLossError\b|Error reported to Coordinator: '
        severe: true
        specificity: 1
        title: a TFRecord file is damaged, or is not in TFRecord format
        fixes:
          - text: If the bad record is at position 0, check that the pattern matches only TFRecord files, and that compression_type is the one that they were written with
          - text: Otherwise copy or write the file again, and close the writer before anything reads it
        match:
          - "tensorflow.python.framework.errors_impl.DataLossError: corrupted record at 0"
          - "INFO:tensorflow:Error reported to Coordinator: <class 'tensorflow.python.framework.errors_impl.DataLossError'>, truncated record at 900"
        no_match: ["skipped a corrupted record at line 9"]
      - text: [Could not parse example input, Can't parse serialized Example, is required but could not be found, "Data types don't match. ", "values != expected"]
        regex: 'InvalidArgumentError\b|Error reported to Coordinator: '
        severe: true
        title: a record does not have the features that the parser expects
        fixes:
          - text: Print one record with tf.train.Example.FromString(), and give the parser the same names, types and lengths
          - text: Read a feature whose length varies with tf.io.VarLenFeature
        match: ["tensorflow.python.framework.errors_impl.InvalidArgumentError: Feature: label (data type: int64) is required but could not be found."]
        no_match: ["a compiler is required but could not be found"]
      - text: [" fields but have ", " is not a valid float", " is not a valid int32", " is not a valid int64", Unquoted fields cannot have quotes, StringToNumberOp could not correctly convert, "Header mismatch: Expected ", Bad audio format for WAV, Can only read 16-bit WAV files, Data too short when trying to read]
        regex: '(?:InvalidArgument|Unimplemented)Error\b|Error reported to Coordinator: '
        severe: true
        title: TensorFlow cannot decode a line of text or a sound file
        fixes:
          - text: For CSV, skip the header line, and check the separator and record_defaults; for sound, convert the files to 16-bit PCM WAV
        match:
          - "tensorflow.python.framework.errors_impl.InvalidArgumentError: Expect 5 fields but have 4 in record 0"
          - "tensorflow.python.framework.errors_impl.InvalidArgumentError: Header mismatch: Expected RIFF but found OggS"
        no_match: ["the cell is not a valid float, using 0"]

  - id: data.collate
    rules:
      # The queue closes when its readers fail, so their error is the cause where the log has it.
      - text: is closed and has insufficient elements
        regex: OutOfRangeError
        only: exception
        role: symptom
        title: TensorFlow's input queue closed before a batch was ready
        fixes:
          - text: Check that the input files exist and are not empty, and look above for "Error reported to Coordinator"
          - text: If the reader has num_epochs, run tf.local_variables_initializer() before the queues start
        candidates:
          - id: data.corrupt
          - id: data.missing-file
        match: ["tensorflow.python.framework.errors_impl.OutOfRangeError: FIFOQueue '_1_batch' is closed and has insufficient elements (requested 8, current size 0)"]
        no_match: ["W op_kernel.cc:90] Out of range: FIFOQueue '_1_batch' is closed and has insufficient elements"]

  - id: python.exception
    rules:
      - text: "Error reported to Coordinator: "
        unless: 'OutOfRangeError|CancelledError|End of sequence|StopIteration|insufficient elements|was cancelled'
        role: vague
        severe: true
        last_resort: true
        specificity: -5
        title: a thread of TensorFlow failed
        fixes:
          - text: Fix the error on this line first. It causes the later errors about a closed queue
        match: ["INFO:tensorflow:Error reported to Coordinator: <class 'ValueError'>, the box has no area"]
        no_match: ["INFO:tensorflow:Error reported to Coordinator: <class 'tensorflow.python.framework.errors_impl.CancelledError'>, Enqueue operation was cancelled"]
