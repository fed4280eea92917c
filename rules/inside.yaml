# Words for what the hook saw in the frames of an error. src/diagnose/inside.c and odd_tensor.c give
# each event and its facts. An event with `confirmed_by` applies only to those causes.
signs:
  - event: bad-sample
    role: context
    note: The error came while {dataset} was loading sample {sample_index}.
    rules_out: ^Find the sample that
    fixes:
      - text: Check the real type of the file of sample {sample_index}, then download it again or leave it out
        command: file {sample_path}
        when: data.corrupt
      - text: Repair sample {sample_index} of {dataset}, or leave it out. dataset[{sample_index}] gives the same error without training
        when: data.corrupt
        unless: sample_path
      - text: See how sample {sample_index} of {dataset} differs from the others, which loaded correctly. dataset[{sample_index}] runs the same code without training
        when: [python.exception+step>0, model.shape+step>0, model.index+step>0]
      - text: Restore {sample_path}, or leave sample {sample_index} out. The other samples loaded correctly
        when: data.missing-file+step>0

  - event: sample-in-wrapper
    role: context
    note: That is index {outer_index} of the {outer_dataset} that wraps it.

  - event: sample-file
    role: context
    note: Its file is {sample_path}
    rules_out: '(?i)print(ing)? (the|its) path'

  - event: bad-batch
    role: context
    note: The batch had the samples {batch_samples} of {dataset}.

  - event: odd-sample
    role: context
    note: In sample {sample_index} of {dataset}, {sample_part} is {sample_form}. In most of the batch it is {usual_form}.
    fixes:
      - text: Make {sample_part} of sample {sample_index} match the other samples, or leave that sample out
        when: data.collate
        unless: mixed-channels

  - event: odd-sample-with-no-index
    role: context
    note: At position {sample_position} of the batch, {sample_part} is {sample_form}. In most of the batch it is {usual_form}.

  - event: more-odd-samples
    role: context
    note: It differs in {more_odd_samples} more of the batch's samples too.

  - event: samples-all-differ
    role: context
    confirmed_by: data.collate
    note: "The samples of the batch differ in {sample_part}. It is: {sample_forms}."

  # CUDA reports a kernel's error at some later line, whose tensors have nothing to do with it.
  - event: tensors
    role: context
    confirmed_by: [model.*, python.exception, gpu-memory.*, setup.version-mismatch]

  - event: batch-in-use
    role: context
    note: The last batch that the loop took has the samples {batch_samples} of {dataset}.
    fixes:
      - text: Check the labels of that batch; one of its samples has {target}
        when: model.index
      - text: See how the samples of that batch differ from the others, because earlier batches worked
        when: [model.index+step>0, model.shape+step>0]
        unless: [target, evaluating]

  - event: tensor-on-cpu
    role: context
    confirmed_by: model.device
    note: "{odd_tensor} is on the CPU, and {usual_tensor} is on {usual_device}."
    fixes:
      - text: Keep layers in nn.ModuleList or nn.ModuleDict, not in a plain list or dict. This {module_class} is not registered in {unregistered_in}, so .to() did not move it
        when: odd_is_weight
      - text: Move the weights of the module {module} with model.to("{usual_device}"), after you have added every layer
        when: odd_is_weight
        unless: unregistered_in
      - text: Register {odd_tensor} with register_buffer(). It is a plain attribute now, so model.to() does not move it
        when: odd_is_attribute
      - text: "Move it before this line: {odd_tensor} = {odd_tensor}.to(\"{usual_device}\")"
        when: odd_is_variable
      - text: Move the input of the module {module} with .to("{usual_device}"). That returns a copy, so keep the result
        when: odd_is_input
      - text: Move the tensor that this line passes as {odd_tensor} with .to("{usual_device}")
        when: odd_is_inner

  - event: tensor-on-meta
    role: context
    confirmed_by: model.device
    note: "{odd_tensor} is a meta tensor, which has no data, and {usual_tensor} is on {usual_device}."

  - event: tensors-on-two-gpus
    role: context
    confirmed_by: model.device
    note: "{odd_tensor} is on {odd_device}, and {usual_tensor} is on {usual_device}."

  - event: tensor-of-other-type
    role: context
    confirmed_by: model.dtype
    note: "{odd_tensor} is {odd_dtype}, and {usual_tensor} is {usual_dtype}."
    fixes:
      - text: Convert the module {module} with .to(torch.{usual_dtype}), or remove the line that made it {odd_dtype}
        when: odd_is_weight
      - text: "Convert it before this line: {odd_tensor} = {odd_tensor}.to(torch.{usual_dtype})"
        when: [odd_is_variable, odd_is_attribute]
      - text: Convert the input of the module {module} with .to(torch.{usual_dtype})
        when: odd_is_input
      - text: Convert the tensor that this line passes as {odd_tensor} with .to(torch.{usual_dtype})
        when: odd_is_inner

  - event: linear-of-other-size
    role: context
    confirmed_by: model.shape
    note: The module {module} takes {layer_takes} features, and its input has {layer_given}.
    rules_out: '^The layer takes |^Print x\.shape'
    fixes:
      - text: Build the module {module} with in_features={layer_given}, or give it an input whose last dimension is {layer_takes}
        unless: step>0
      - text: Find out why this input has {layer_given} features. The model has already trained with {layer_takes}
        when: step>0

  - event: embedding-too-small
    role: context
    confirmed_by: model.index
    note: The module {module} has {table_rows} rows, so each id in its input must be below {table_rows}, and not negative.

  # src/diagnose/rescued.c gives this one. A process that is killed outright saves nothing, and
  # neither does one whose GPU has failed.
  - event: work-lost
    role: context
    confirmed_by:
      - python.exception
      - data.*
      - dist.*
      - gpu-memory.*
      - model.shape
      - model.dtype
      - model.device
      - model.index
      - model.autograd
      - job.hang
      - job.time-limit
      - job.preempted
    note: >-
      This attempt ran for {ran_seconds}, and what it did since its last checkpoint is lost.
      `rerail run --rescue` saves the last completed step when a job fails.
