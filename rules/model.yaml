# The model's own arithmetic: shapes, types, devices, indexes, gradients and compilation.

causes:
  - id: model.shape
    title: tensor shapes do not fit an operation
    what: An operation was given tensors whose sizes or number of dimensions it cannot combine.
    why: >-
      A layer was built for another input size, dimensions are in the wrong order, or labels and
      outputs differ in length. If it fails only after many steps, one batch is unusual: a smaller
      last batch, a batch of one that was squeezed, or a sample that is too long.
    check: Print the shapes of the tensors at the failing line
    retry: "no"
    fixes:
      - text: Use this weight only through its module's forward(), or inside deepspeed.zero.GatheredParameters. ZeRO-3 has split it over the ranks
        when: zero3
      - text: Compare each tensor's .shape at the failing line with what the layer expects
      - text: If earlier steps worked, drop the last batch, which may be smaller than the others
        command: --dataloader_drop_last true
        when: trainer+in-forward
        unless: [zero3, loading]
      - text: If earlier steps worked, pass drop_last=True to the DataLoader, because the last batch may be smaller than the others
        when: in-forward
        unless: [trainer, jax, tensorflow, vllm, zero3, loading]
    links:
      - https://github.com/pytorch/pytorch/blob/0b4ba994954aad0750a314af7d917933d3cbe786/docs/source/notes/broadcasting.rst
    rules:
      - text: ["mat1 and mat2 shapes cannot be multiplied", "size mismatch, m1: "]
        regex: '(?:multiplied \(|m1: \[)(?<left>\d+ ?x ?(?<features>\d+))(?: and |\], m2: \[)(?<right>(?<in_features>\d+) ?x ?\d+)[\])]'
        specificity: 1
        confidence: certain
        title: matrices of {left} and {right} cannot be multiplied
        fixes:
          - text: Load the model with the quantization_config that it was saved with, and merge LoRA only into a 16-bit copy. This is a packed 4-bit weight
            when: [in_features==1+quantized, in_features==1+lora]
          - text: The layer takes {in_features} features and got {features}. Build it with in_features={features}, or give it the input size that it was built for
          - text: After convolutions, flatten with x.flatten(1), so that the batch stays the first dimension
            unless: transformers
        match:
          - "RuntimeError: mat1 and mat2 shapes cannot be multiplied (64x784 and 512x10)"
          - "RuntimeError: size mismatch, m1: [8 x 1152], m2: [512 x 10]"
      - text: "mat1 dim 1 must match mat2 dim 0"
        specificity: 1
        title: a linear layer got a different number of features than it was built for
        fixes:
          - text: Print x.shape before the layer, and build it with that last size as in_features
          - text: Or give the model the input size that it was built for
        match:
          - "RuntimeError: mat1 dim 1 must match mat2 dim 0"
      - text: "running_mean should contain"
        regex: 'should contain (?<channels>\d+) elements not (?<expected>\d+)'
        specificity: 1
        title: batch normalization was built for {expected} channels and got {channels}
        fixes:
          - text: Build it with num_features={channels}, the number of channels that the layer before it gives
          - text: If the input is (batch, length, channels), put the channels second, with x.transpose(1, 2)
        match:
          - "RuntimeError: running_mean should contain 48 elements not 24"
      - text: "must be equal to input_size"
        regex: 'Expected (?<expected>\d+), got (?<features>\d+)'
        specificity: 1
        title: a recurrent layer takes {expected} features and got {features}
        fixes:
          - text: Build the layer with input_size={features}, or prepare the data with {expected} features
          - text: If {features} is the sequence's length, put the features last, with x.transpose(1, 2)
        match:
          - "RuntimeError: input.size(-1) must be equal to input_size. Expected 40, got 13"
      - text: "Given normalized_shape="
        specificity: 1
        only: exception
        title: layer normalization got an input whose last dimension has the wrong size
        fixes:
          - text: Set the model's hidden size to the size of the input's last dimension. The usual cause is an encoder or checkpoint of a different size
          - text: If the channels are not last, move them there first, as with x.permute(0, 2, 3, 1)
        match:
          - "RuntimeError: Given normalized_shape=[512], expected input with shape [*, 512], but got input of size[2, 9, 768]"
      - text: "weight tensor should be defined either for all"
        specificity: 1
        only: exception
        title: the number of class weights in the loss differs from the model's number of classes
        fixes:
          - text: Give the loss one weight for each output class, including the background. Change the list when you change num_classes
        match:
          - "RuntimeError: weight tensor should be defined either for all 5 classes or no classes but got weight tensor of shape: [19]"
      - text: ["doesn't match model (", "Input height ("]
        regex: '(?i)Input (?:image )?(?:size|height|width) \(.*match model \((?<model_size>\d+)'
        specificity: 1
        only: exception
        title: the image is not the size that this vision transformer was built for
        fixes:
          - text: Resize the images to the model's size, {model_size}
          - text: Or build the model for your size, with img_size in timm.create_model()
            unless: transformers
          - text: Or pass interpolate_pos_encoding=True when you call the model
            when: transformers
        match:
          - "AssertionError: Input image size (256*256) doesn't match model (224*224)."
      - text:
          - "cannot reshape tensor of 0 elements"
          - "on tensor with no elements because"
          - "Expected reduction dim to be specified for input.numel() == 0"
          - "to have non-zero size."
          - "zero-size array to reduction operation"
        specificity: 1
        only: exception
        title: an operation got an empty tensor
        fixes:
          - text: Find the sample that has no boxes, labels or tokens, and correct it or leave it out of the dataset
          - text: If an empty result is normal here, such as no detections, skip this step when x.numel() == 0
        match:
          - "RuntimeError: cannot reshape tensor of 0 elements into shape [0, -1]"
      - text: "zero-dimensional tensor (at position"
        specificity: 1
        only: exception
        title: torch.cat() got scalar tensors, which have no dimension
        fixes:
          - text: Join them with torch.stack(), or give each a dimension with unsqueeze(0)
        match:
          - "RuntimeError: zero-dimensional tensor (at position 0) cannot be concatenated"
      - text: "Length of all samples has to be greater than 0"
        only: exception
        title: a batch holds a sequence of length 0
        fixes:
          - text: Leave out samples that are empty after tokenizing or subsampling, such as blank lines and very short clips
        match:
          - "RuntimeError: Length of all samples has to be greater than 0, but found an element in 'lengths' that is <= 0"
      - text: "must be sorted in decreasing order"
        only: exception
        title: pack_padded_sequence got sequences that are not sorted by length
        fixes:
          - text: Pass enforce_sorted=False to pack_padded_sequence()
        match:
          - "RuntimeError: `lengths` array must be sorted in decreasing order when `enforce_sorted` is True."
      - text: ["iteration over a 0-d tensor", "len() of a 0-d tensor"]
        only: exception
        title: a tensor that holds one number was used as a sequence
        fixes:
          - text: Pass a dim to squeeze(), because without it a batch dimension of size 1 is removed too. Or use x.reshape(-1)
          - text: If the line unpacks a result, the function returns only one value here, such as the loss
        match:
          - "TypeError: iteration over a 0-d tensor"
      - text: ") must match the size of tensor b ("
        regex: 'tensor a \((?<left>\d+)\) must match the size of tensor b \((?<right>\d+)\) at non-singleton dimension (?<dimension>\d+)'
        specificity: 1
        confidence: certain
        title: sizes {left} and {right} do not match in dimension {dimension}
        fixes:
          - text: Use the weight inside deepspeed.zero.GatheredParameters, or use ZeRO stage 2. Under ZeRO-3 it is empty on this rank
            when: [left==0, right==0]
          - text: If these are outputs and labels, give the last layer one output for each label value, so that both have the same shape
            when: in-criterion
          - text: Make both tensors the same size in dimension {dimension}; for images, resize or pad to a multiple of the model's total stride
            when: dimension>=2
            unless: [left==0, right==0, transformers, in-criterion]
          - text: If these are the channels, open every image with .convert("RGB"), and give Normalize one mean for each channel
            when: [left==4+right==3, left==3+right==4]
            unless: [transformers, in-criterion]
          - text: If {left} or {right} is the model's longest input, truncate to it with the tokenizer's truncation=True and max_length
            when: transformers+dimension>=1
            unless: [left==0, right==0]
          - text: If {left} or {right} is the batch size, take it from x.size(0), not from a constant, or drop the incomplete last batch
            when: dimension==0
            unless: [left==0, right==0]
          - text: Find which tensor has {left} and which has {right}, and correct the layer or reshape that made the wrong one
            unless: [left==0, right==0, in-criterion]
        match:
          - "RuntimeError: The size of tensor a (700) must match the size of tensor b (512) at non-singleton dimension 1"
      - text: [") must match the size of tensor b (", ") must match the existing size ("]
        regex: '(?:tensor a|expanded size of the tensor) \((?<length>\d+)\) must match the (?:size of tensor b|existing size) \((?<limit>\d+)\) at non-singleton dimension 1'
        frames: 'position_embed|positional_embed|buffered_token_type_ids'
        when: [transformers]
        specificity: 2
        title: an input of {length} tokens does not fit the model's {limit} positions
        fixes:
          - text: Cut inputs to what the model takes, with tokenizer(text, truncation=True, max_length={limit})
        match:
          - |
            Traceback (most recent call last):
              File "/env/site-packages/transformers/models/bert/modeling_bert.py", line 99, in forward
                embeddings += position_embeddings
            RuntimeError: The size of tensor a (700) must match the size of tensor b (512) at non-singleton dimension 1
        no_match:
          - "RuntimeError: The size of tensor a (700) must match the size of tensor b (512) at non-singleton dimension 1"
      - text: "' is invalid for input of size"
        regex: 'shape ''(?<shape>\[[^\]]*\])'' is invalid for input of size (?<elements>\d+)'
        specificity: 1
        confidence: certain
        title: "{elements} elements cannot be viewed as {shape}"
        fixes:
          - text: Look for an empty batch, or under ZeRO-3 gather the weight first. The tensor is empty
            when: elements==0
          - text: Do not write fixed sizes in view(). Use x.flatten(1) or x.view(x.size(0), -1), and give the next layer the matching size
            unless: [elements==0, in-transformers]
          - text: Or resize the input to the size that the model was built for
            unless: [elements==0, in-transformers]
          - text: Check that the config's head counts and hidden size match the checkpoint, and that labels are as long as input_ids
            when: in-transformers
            unless: elements==0
        match:
          - "RuntimeError: shape '[-1, 400]' is invalid for input of size 9216"
      - text: " channels, but got "
        regex: 'to have (?<expected>\d+) channels, but got (?<channels>\d+) channels'
        specificity: 1
        confidence: certain
        title: a convolution takes {expected} channels and got {channels}
        fixes:
          - text: Convert every image with .convert("RGB"), or build the first convolution with in_channels={channels}
            when: [expected==3+channels==1, expected==3+channels==4]
          - text: Convert the images to grayscale, or build the first convolution with in_channels=3
            when: expected==1+channels==3
          - text: If {channels} is the image's height, move the channels first, with x.permute(0, 3, 1, 2)
            when: channels>4
          - text: Build that convolution with in_channels={channels}, or give it {expected} channels
            unless: [expected==3+channels==1, expected==3+channels==4, expected==1+channels==3]
        match:
          - "RuntimeError: Given groups=1, weight of size [64, 3, 7, 7], expected input[8, 4, 224, 224] to have 3 channels, but got 4 channels instead"
      - text: "Expected more than 1 value per channel when training"
        title: batch normalization got a batch of one
        fixes:
          - text: Drop the last batch, which can have one sample
            command: --dataloader_drop_last true
            when: trainer
          - text: Pass drop_last=True to the DataLoader, and use a batch size of 2 or more on each GPU
            unless: trainer
          - text: For inference, call model.eval() first
        match:
          - "ValueError: Expected more than 1 value per channel when training, got input size torch.Size([1, 256])"
      - text: "view size is not compatible with input tensor's size and stride"
        title: view() was called on a tensor that is not contiguous
        fixes:
          - text: Use .reshape(...) instead of .view(...)
        match:
          - "RuntimeError: view size is not compatible with input tensor's size and stride (at least one dimension spans across two contiguous subspaces)."
      - text:
          - "mat1 and mat2 shapes cannot be multiplied"
          - "mat1 dim 1 must match mat2 dim 0"
          - "size mismatch, m1: "
          - "must match the size of tensor b"
          - "must match the existing size ("
          - "is invalid for input of size"
          - "Tensors must have same number of dimensions"
          - "Expected size for first two dimensions of batch2 tensor"
          - "doesn't match the broadcast shape"
          - "does not match the shape of the indexed tensor"
          - "Given normalized_shape="
          - "running_mean should contain"
          - "must be equal to input_size"
          - "multi-target not supported"
          - "only batches of spatial targets supported"
          - "input and target batch or spatial sizes don't match"
          - "must be the same as input size"
          - "Please ensure they have the same size"
        unless: 'Warning: '
        match:
          - "RuntimeError: Tensors must have same number of dimensions: got 2 and 3"
        no_match:
          - "loss.py:535: UserWarning: Using a target size (torch.Size([8])) that is different to the input size (torch.Size([8, 1])). Please ensure they have the same size."
      - text: "Sizes of tensors must match except in dimension"
        unless: 'Warning: '
        title: tensors that are joined differ in size
        fixes:
          - text: In a U-Net, resize or pad the input so that its height and width are multiples of 32, or 64 for diffusion
            unless: transformers
          - text: Pad or crop the tensors to one size before torch.cat(), and check its dim
        match:
          - "RuntimeError: Sizes of tensors must match except in dimension 1. Expected size 24 but got size 25 for tensor number 1 in the list."
      - text: ["Kernel size can't be greater than actual input size", "Output size is too small"]
        unless: 'Warning: '
        title: the input is too small for the model's convolutions and pooling
        fixes:
          - text: Resize or pad the input to a larger size, and leave out samples that are nearly empty; or remove a pooling layer
        match:
          - "RuntimeError: Given input size: (512x1x1). Calculated output size: (512x0x0). Output size is too small"
      - text: ["(batched) input to conv", "-dimensional input for "]
        unless: 'Warning: '
        title: a convolution got an input with the wrong number of dimensions
        fixes:
          - text: Give Conv2d the shape (batch, channels, height, width). Add a missing dimension with unsqueeze(), and do not flatten before the convolution
        match:
          - "RuntimeError: Expected 3D (unbatched) or 4D (batched) input to conv2d, but got input of size: [32, 784]"
      - text: "to match target batch_size ("
        unless: 'Warning: '
        title: the outputs and the labels have different numbers of rows
        fixes:
          - text: For a language model, make labels as long as input_ids. For one label per text, use AutoModelForSequenceClassification
            when: transformers
          - text: "Keep the batch as the first dimension: flatten with x.flatten(1), not x.view(-1, n)"
          - text: For a label at each position, pass logits.reshape(-1, classes) and labels.reshape(-1)
        match:
          - "ValueError: Expected input batch_size (32) to match target batch_size (16)."
      - text:
          # PyTorch and its libraries
          - "size mismatch"
          - "Size mismatch"
          - "shape mismatch"
          - "Shape mismatch"
          - "dimension specified as "
          - "Dimension specified as "
          - "too many indices for "
          - "number of dims don't match in permute"
          - "number of dimensions in the tensor input does not match"
          - "Number of dimensions of repeat dims"
          - "the number of sizes provided ("
          - "cannot reshape "
          - "stack expects each tensor to be equal size"
          - "split_with_sizes expects split_sizes to sum"
          - "don't multiply up to the size of dim"
          - "einsum(): "
          - "inconsistent tensor size"
          - "Expected input to be 2D or 3D"
          - "Expected input to be 1D or 2D"
          - " dimensions, got "
          - "-D input, hx "
          - "Expected 4-dimensional"
          - "Expected 2D (unbatched)"
          - "Expected tensor to have size"
          - "should be the same as input size"
          - "expects a tensor with <= 2 dimensions"
          - "D input (got "
          - "D tensor, but got"
          - "must be a 3D tensor"
          - "must be a matrix"
          - "weight tensor should be defined either for all"
          - "Expected weight to be a vector of size"
          - "Expected number of channels in input to be divisible"
          - "must have the same number of spatial dimensions"
          - "Padding size should be less than the corresponding input dimension"
          - "Index tensor must have the same number of dimensions"
          - "Size does not match at dimension"
          - "was expecting embedding dimension of"
          - "The shape of the 2D attn_mask is"
          - "The shape of the 3D attn_mask is"
          - "expecting key_padding_mask shape of"
          - "Expected reduction dim "
          - "Attempting to broadcast a dimension of length"
          - "a and b must have same reduction dim"
          - "expected shape compatible with"
          - "Mismatch in shape: grad_output"
          - "must have shape ("
          - "to have the same shape"
          - "must have the same shape"
          - "EinopsError"
          - "Attention mask should be of size"
          - "Attention weights should be of size"
          - "doesn't match model ("
          - "Wrong shape for input_ids"
          - "Input and output sizes should be greater than 0"
          - "both arguments to matmul need to be at least 1D"
          - "cannot be concatenated"
          - "to have the same dimension as tensor for"
          - "Expected more than 1 spatial element"
          - "is invalid for input with "
          - "-dimensional tensor, but got "
          - "to have non-zero size for non-batch dimensions"
          - "must be a 2D tensor"
          # NumPy, scikit-learn
          - "could not be broadcast together"
          - "could not broadcast input array from shape"
          - "non-broadcastable output operand"
          - "has a mismatch in its core dimension"
          - " not aligned: "
          - "all the input array dimensions"
          - "all the input arrays must have same number of dimensions"
          - "all input arrays must have the same shape"
          - "axes don't match array"
          - "is out of bounds for array of dimension"
          - "boolean index did not match indexed array"
          - "inconsistent numbers of samples"
          - "has an inhomogeneous shape"
          - "Found array with dim "
          - "Expected 2D array, got"
          # JAX, TensorFlow, Keras
          - "incompatible shapes"
          - "dot_general requires contracting dimensions"
          - "Cannot concatenate arrays with shapes"
          - "Dimensions must be equal"
          - "Dimensions of inputs should match"
          - "Matrix size-incompatible"
          - "Input to reshape is a tensor with"
          - "Negative dimension size caused by"
          - "must have the same rank"
          - "Shape must be rank"
          - "required broadcastable shapes"
          - "Cannot feed value of shape"
          - "Error when checking input"
          - "Error when checking target"
          - "Invalid input shape for input"
          - "Data cardinality is ambiguous"
          - "requires inputs with matching shapes"
        any_case: true
        only: exception
        specificity: -1
        match:
          - "ValueError: operands could not be broadcast together with shapes (10,3) (10,)"
      - text: ["is incompatible with the layer", "is incompatible with layer"]
        any_case: true
        only: exception
        specificity: -1
        title: a Keras layer got an input with a different shape than it was built for
        fixes:
          - text: Set the model's input shape to the shape of one sample, without the batch. To make a batch from one sample, use x[None]
        match:
          - "ValueError: Input 0 of layer \"dense\" is incompatible with the layer: expected shape=(None, 8), found shape=(None, 6)"
      - text: [") are incompatible", "logits and labels must"]
        any_case: true
        only: exception
        specificity: -1
        title: the labels do not have the shape that the loss expects
        fixes:
          - text: Use sparse_categorical_crossentropy for integer labels, and categorical_crossentropy for one-hot labels
          - text: Give the last layer one unit for each class, or a single unit for binary_crossentropy
        match:
          - "ValueError: Shapes (None, 1) and (None, 10) are incompatible"
      - text: "Expected target size "
        any_case: true
        only: exception
        specificity: -1
        title: the loss reads the classes from the wrong dimension
        fixes:
          - text: Put the classes second, with logits.transpose(1, 2); or flatten to (rows, classes) and (rows,)
        match:
          - "RuntimeError: Expected target size [8, 100], got [8, 20]"
      - text: "Dimension out of range"
        any_case: true
        only: exception
        specificity: -1
        title: a tensor has fewer dimensions than the operation needs
        fixes:
          - text: Keep the batch dimension. Add it with unsqueeze(0), and pass a dim to squeeze(), which otherwise removes a batch of size 1
          - text: Give the loss raw outputs of shape (batch, classes), not their argmax
            when: in-criterion
        match:
          - "IndexError: Dimension out of range (expected to be in range of [-1, 0], but got 1)"
      - text: ["elements cannot be converted to Scalar", "only one element tensors can be converted to Python scalars"]
        any_case: true
        only: exception
        specificity: -1
        title: a tensor with several values was used as one number
        fixes:
          - text: Reduce it with .mean() before .item(), or use .tolist(); join a list of tensors with torch.stack()
        match:
          - "ValueError: only one element tensors can be converted to Python scalars"
      - text: ["Expected hidden size ", "Expected hidden[0] size "]
        any_case: true
        only: exception
        specificity: -1
        title: a recurrent layer's hidden state does not fit the batch
        fixes:
          - text: Give the hidden state the shape (layers * directions, batch, hidden), with this input's batch size, or do not pass one. Also check batch_first
        match:
          - "RuntimeError: Expected hidden[0] size (2, 7, 64), got [2, 32, 64]"
      - text: "Image features and image tokens do not match"
        any_case: true
        only: exception
        specificity: -1
        title: the number of image tokens in the text does not match the images
        fixes:
          - text: Raise max_length (cutoff_len in LLaMA-Factory), or use smaller images (max_pixels). Truncation has probably removed image tokens
          - text: Build the text with the model's own processor and chat template, with one image tag for each image
        match:
          - "ValueError: Image features and image tokens do not match: tokens: 500, features 576"
      - text: ["weight' must be 2-D", "weight should have at least three dimensions"]
        any_case: true
        only: exception
        specificity: -1
        title: a layer's weight is still split over the ranks
        fixes:
          - text: Under ZeRO-3, pass every model, also a reference or reward model, through DeepSpeed's or Accelerate's prepare; or use ZeRO stage 2
            unless: fsdp
          - text: Under FSDP, call the wrapped model itself, not one of its layers; run generate() inside FSDP.summon_full_params(model)
            unless: zero3
        match:
          - "RuntimeError: 'weight' must be 2-D"
      # A script's or library's own check, in its own words.
      - text: [shape, Shape, "torch.Size(", dimension, "D input", "D tensor", " dims"]
        regex: '(?i)^(?:Runtime|Value|Assertion)Error: .{0,200}?(?:\b(?:shapes?|dimensions?|dims)\b.{0,80}\b(?:mismatch|(?:not|n''t|must|should) match|but (?:got|is|has|found|received)|incompatible)|\b(?:expected|unexpected|invalid|wrong|mismatch\w*|incompatible)\b.{0,40}(?:\bshapes?\b|\b\dD (?:input|tensor)|torch\.Size\())'
        unless: '(?i)checkpoint|state.dict|Caught \w+ in '
        only: exception
        specificity: -4
        match:
          - "ValueError: expected a mask of shape (8, 64), but got (8, 32)"
        no_match:
          - "ValueError: unknown option shape_loss"

  - id: model.dtype
    title: tensor types do not fit an operation
    what: An operation was given tensors of different types, or of a type that it does not support.
    why: >-
      NumPy makes float64 where models use float32, labels and indexes must be integers, and in
      mixed precision an input or a layer may be left outside autocast.
    check: Print the dtype of the tensors at the failing line
    retry: "no"
    fixes:
      - text: Convert the labels with labels.long(), because the loss needs integer class labels
        when: wants-long
      - text: For class numbers, give the loss labels of shape (batch,). Labels with the output's shape are treated as probabilities, and need .float()
        when: soft-labels
      - text: Convert the labels or inputs with .float(); BCE and MSE losses and linear layers do not accept integers
        when: wants-float
      - text: Convert the input with .float(), or the array with astype("float32"). NumPy data is float64 by default
        when: has-double
      - text: Load the whole model in one type, as from_pretrained(..., dtype=torch.bfloat16); before Transformers 4.56 the name is torch_dtype
        when: transformers+has-16-bit
      - text: "Train in the same type that the model was loaded in: bf16 for bfloat16, and not fp16"
        when: trainer+has-16-bit
      - text: Run the forward pass and the loss inside torch.autocast("cuda", dtype=torch.bfloat16), or float16 for Half
        when: has-16-bit
        unless: [trainer, lightning]
      - text: Or run it all in float32; remove .half(), and turn the script's fp16 or mixed precision option off
        when: has-16-bit
        unless: [trainer, transformers, jax, tensorflow]
      - text: Cast the input to the weights' type, with x.to(next(model.parameters()).dtype)
        unless: [jax, tensorflow, wants-long, wants-float, has-double, soft-labels]
      - text: Cast both tensors to one type, with astype() or tf.cast()
        when: [jax, tensorflow]
    links:
      - https://pytorch.org/docs/stable/tensor_attributes
    rules:
      - text: "must have the same dtype, but got "
        regex: 'same dtype, but got (?<left>\w+) and (?<right>\w+)'
        specificity: 1
        confidence: certain
        title: an operation got both {left} and {right} tensors
        match:
          - "RuntimeError: mat1 and mat2 must have the same dtype, but got Float and BFloat16"
      - text: "expected scalar type "
        any_case: true
        regex: '(?i)expected scalar type (?:torch\.)?(?<expected>\w+) but found (?:torch\.)?(?<found>[\w:]+)'
        specificity: 1
        confidence: certain
        title: an operation expected {expected} and got {found}
        match:
          - "RuntimeError: expected scalar type Long but found Int"
      - text: ["Attempting to unscale FP16 gradients", "_amp_foreach_non_finite_check_and_unscale_cuda\" not implemented"]
        specificity: 1
        title: the gradient scaler needs float32 weights, and these are 16-bit
        fixes:
          - text: "Keep the trainable weights in float32: for each parameter with requires_grad, set p.data = p.data.float()"
            when: lora
          - text: Load the model in float32, with no .half() or dtype=torch.float16; mixed precision does the casting itself
            unless: lora
          - text: Or train in bfloat16, which needs no scaler, on an Ampere or newer GPU; turn fp16 off and bf16 on
        match:
          - "ValueError: Attempting to unscale FP16 gradients."
      - text: ["FlashAttention only support fp16 and bf16", "FlashAttention only supports fp16"]
        confidence: certain
        title: FlashAttention needs 16-bit inputs
        fixes:
          - text: Load the model with from_pretrained(..., dtype=torch.bfloat16); before Transformers 4.56 the name is torch_dtype
            when: transformers
          - text: Train in 16 bits
            command: --bf16 true
            when: trainer
            unless: half-precision
          - text: Run the forward pass inside torch.autocast("cuda", dtype=torch.bfloat16), or cast q, k and v
            unless: trainer
        match:
          - "RuntimeError: FlashAttention only support fp16 and bf16 data type"
      - text: "\" not implemented for '"
        regex: '"(?<operation>[^"]+)" not implemented for ''(?<found>\w+)'''
        title: "{operation} does not take {found} tensors"
        fixes:
          - text: Convert the labels with labels.long(), because the loss needs integer class labels
            when: wants-long
          - text: Move the model and inputs to the GPU, or load the model in float32. The usual cause is float16 on the CPU
            when: no-half-kernel
          - text: Convert the tensor with .float() for this operation; a newer PyTorch may support {found} here
            unless: wants-long
        match:
          - "RuntimeError: \"LayerNormKernelImpl\" not implemented for 'Half'"
      - text:
          - ") and weight type ("
          - ") and bias type ("
          - "must have the same dtype"
          - "to have the same dtype"
          - "Expected object of scalar type"
          - "can't be cast to the desired output type"
          - "Got unsupported ScalarType"
          - "expected target dtype to be"
        match:
          - "RuntimeError: Input type (torch.cuda.DoubleTensor) and weight type (torch.cuda.FloatTensor) should be the same"
      - text: "to have one of the following scalar types"
        title: an embedding got ids that are not integers
        fixes:
          - text: Convert the ids with .long(), and do not cast them with the rest of the batch; an empty list also becomes a float tensor
        match:
          - "RuntimeError: Expected tensor for argument #1 'indices' to have one of the following scalar types: Long, Int; but got torch.FloatTensor instead"
      - text:
          - "same dtype"
          - "Found dtype "
          - "does not match weight dtype"
          - "Both operands must be same"
          - "must be same dtype"
          - "input dtype must be"
          - "expected dtype "
          - "expected scalar type"
          - "to have scalar type"
          - "to have the same type as tensor for"
          - "Expected object of type torch."
          - "mixed dtype (CPU)"
          - "source and destination dtypes match"
          - "Expected self.dtype to be equal to src.dtype"
          - "could not infer output dtype"
          - "Can only calculate the mean of floating types"
          - "Expected attn_mask dtype"
          - "invalid dtype for bias"
          - "Expected floating point type for target"
          - "Tensors of floating point"
          - "cannot be converted to type"
          - "must have the same type as input tensor"
          - "Promotion for Float8 Types is not supported"
          - "Cannot cast array data from"
          - "Cannot cast ufunc"
          - "that does not match type"
          - "was expected to be a "
          - "Tensor conversion requested dtype"
          - "not in list of allowed values"
          - "is not a valid JAX array type"
          - "MPS framework doesn't support float64"
          - "Unsupported dtype"
          - "unsupported scalarType"
          - "must have the type torch."
          - "- expected type torch."
          - "must be of type torch."
        any_case: true
        only: exception
        specificity: -1
        match:
          - "RuntimeError: Found dtype Long but expected Float"
      - text:
          - "only supports boolean masks"
          - "expected condition to be a boolean tensor"
          - "with a bool tensor is not supported"
        any_case: true
        only: exception
        specificity: -1
        title: a mask has the wrong type
        fixes:
          - text: Convert the mask with .bool(), and invert it with ~mask, not 1 - mask
        match:
          - "RuntimeError: masked_fill_ only supports boolean masks, but got mask with dtype float"
      - text: ["can't convert np.ndarray of type", "Failed to convert a NumPy array to a Tensor"]
        any_case: true
        only: exception
        specificity: -1
        title: an array holds objects, text or a type that tensors do not have
        fixes:
          - text: Convert it with astype("float32"); first encode any text column, and pad rows to one length
        match:
          - "TypeError: can't convert np.ndarray of type numpy.object_."
      - text: ["Must flatten tensors with uniform dtype", "FSDP expects uniform original parameter dtype"]
        any_case: true
        only: exception
        specificity: -1
        title: FSDP got parameters of several types
        fixes:
          - text: Cast the whole model with model.to(torch.bfloat16) after adding LoRA and before wrapping it
          - text: With 4-bit weights, set bnb_4bit_quant_storage to the model's type in BitsAndBytesConfig
        match:
          - "ValueError: Must flatten tensors with uniform dtype but got torch.bfloat16 and torch.float32"
      - text: "can't be cast to the desired output type"
        regex: 'result type Float can.t be cast to the desired output type (?:long|Long|__int64|Int|int)'
        specificity: 1
        only: exception
        title: a float result was written into an integer tensor
        fixes:
          - text: If the line is a loss such as BCEWithLogitsLoss, pass labels.float()
          - text: If the line calls clamp_(), make its limits integers; in YOLO's loss.py write gain = torch.ones(7, device=targets.device).long()
            unless: in-loss-module
          - text: If the line has /= or *=, write x = x / y, or use // for a whole number
            unless: in-loss-module
        match:
          - "RuntimeError: result type Float can't be cast to the desired output type __int64"
      - text: "are unsafe to autocast"
        any_case: true
        only: exception
        specificity: -1
        title: BCELoss cannot run in mixed precision
        fixes:
          - text: Remove the last sigmoid, and use BCEWithLogitsLoss
        match:
          - "RuntimeError: torch.nn.functional.binary_cross_entropy and torch.nn.BCELoss are unsafe to autocast."
      - text:
          - "tensors used as indices must be"
          - "one_hot is only applicable to index tensor"
          - "arrays used as indices must be of integer"
        any_case: true
        only: exception
        specificity: -1
        title: an index is not an integer
        fixes:
          - text: Convert the index with .long(), or an array with astype(int)
        match:
          - "IndexError: tensors used as indices must be long, int, byte or bool tensors"

  - id: model.device
    title: tensors are on different devices
    what: >-
      An operation was given tensors on two devices, a GPU tensor where the CPU is needed, or a meta
      tensor, which has a shape and no data.
    why: >-
      An input or a tensor made inside forward was not moved, a layer is kept in a plain list where
      model.to() does not see it, or device_map spread the model while the code assumes one GPU.
    check: Print the device of the tensors at the failing line
    retry: "no"
    fixes:
      - text: 'Load the model on one GPU, with device_map={"": local_rank} or no device_map, instead of "auto". It is now spread over several GPUs'
        when: transformers+two-gpus
      - text: To use only one GPU, hide the others
        command: export CUDA_VISIBLE_DEVICES=0
        when: two-gpus
        unless: [torchrun, deepspeed]
      - text: Do not hard-code a GPU inside forward(). Use x.device, and under DDP call torch.cuda.set_device(local_rank) first
        when: two-gpus
      - text: Move the model to the GPU before you create the optimizer and load its state
        when: in-optimizer
      - text: Move the tokenizer's output to the model, with inputs = inputs.to(model.device)
        when: transformers
        unless: [two-gpus, trainer, in-optimizer]
      - text: Move the model and every input and label to one device; x.to(device) returns a copy, so write x = x.to(device)
        unless: [two-gpus, in-optimizer, jax]
      - text: Make new tensors in forward() with device=x.device, and keep layers in nn.ModuleList and constants in register_buffer
        unless: [in-optimizer, jax]
      - text: Put all the arguments on the same devices, with jax.device_put
        when: jax
    links:
      - https://pytorch.org/docs/stable/tensor_attributes
    rules:
      - text: "but found at least two devices, "
        regex: 'at least two devices, (?<left>[\w:]+) and (?<right>[\w:]+)'
        specificity: 2
        confidence: certain
        title: an operation got tensors on both {left} and {right}
        match:
          - "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:1 and cpu!"
      - text: "Expected all tensors to be on the same device"
        specificity: 1
        confidence: certain
        match:
          - "RuntimeError: Expected all tensors to be on the same device, but got mat2 is on cpu, different from other tensors on cuda:0"
      # The same words report a type mismatch; here only one side is on the GPU.
      - text: [") and weight type (", ") and bias type (", "Expected object of type torch."]
        regex: 'type \(?torch\.(?:cuda\.\w+\)? (?:and \w+|but found) type \(?torch\.\w+Tensor|\w+Tensor\)? (?:and \w+|but found) type \(?torch\.cuda)|\(CPU\w+\) and \w+ type \((?:CUDA|torch\.cuda)|\(CUDA\w+\) and \w+ type \(CPU|\(MPS\w+\) and \w+ type \(torch'
        specificity: 2
        confidence: certain
        title: the input and the weights are on different devices
        fixes:
          - text: The weights are on the CPU. Call model.to(device), and keep layers in nn.ModuleList. Do not keep them in a plain list, or create them inside forward()
            when: input-on-gpu
          - text: Move the input, which is on the CPU, with x = x.to(device). Keep the result, because to() returns a copy
            unless: input-on-gpu
        match:
          - "RuntimeError: Input type (torch.FloatTensor) and weight type (torch.cuda.FloatTensor) should be the same"
          - "RuntimeError: Input type (torch.cuda.FloatTensor) and weight type (torch.FloatTensor) should be the same"
        no_match:
          - "RuntimeError: Input type (torch.cuda.HalfTensor) and weight type (torch.cuda.FloatTensor) should be the same"
      - text: ["device type tensor to numpy", "can't convert CUDA tensor to numpy"]
        title: a tensor on the GPU was passed to NumPy
        fixes:
          - text: Copy it to the CPU first, with x.detach().cpu().numpy(); do the same for each tensor in a list
        match:
          - "TypeError: can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu() to copy the tensor to host memory first."
      - text:
          - "Cannot copy out of meta tensor"
          - "cannot be called on meta tensors"
          - "is on the meta device, we need a"
          - "the expected device meta"
          - "Tensor on device meta is not on"
          - "run this operator with Meta tensors"
          - "from the 'Meta' backend"
        title: a tensor is on the meta device, and has no data
        fixes:
          - text: Check the log for missing keys, and check that the checkpoint is for this model class. Some weights were never loaded
          - text: If device_map="auto" offloaded layers, do not call .to(); or load without device_map and low_cpu_mem_usage
            when: [transformers, accelerate]
          - text: For a model that you built on meta, load all its weights with load_state_dict(state, assign=True) before moving it
            unless: transformers
        match:
          - "NotImplementedError: Cannot copy out of meta tensor; no data!"
      - text: "trying to offload the whole model to the disk"
        title: the model fits neither on the GPU nor in RAM
        fixes:
          - text: Free GPU memory and RAM, or load the model in 16 or 4 bits; check that the job sees a GPU
        match:
          - "ValueError: You are trying to offload the whole model to the disk. Please use the `disk_offload` function instead."
      - text:
          - "on the same device"
          - "on same device"
          - "all tensors must be on devices[0]"
          - "All tensors must be on devices[0]"
          - "the same device as"
          - "on different devices"
          - "on different GPUs"
          - "is not on the expected device"
          - "Expected object of backend "
          - "Expected object of device type "
          - "indices should be either on cpu"
          - "must be on the current device"
          - "is on CPU, but expected"
          - "is on CPU, expected"
          - "must be a CUDA tensor"
          - "must be on CUDA"
          - "Expected a cuda device, but got"
          - ".is_cuda() to be true"
          - "' device type for generator but found"
          - "should be a 1D CPU int64 tensor"
          - "cannot be accessed from Triton (cpu tensor?)"
          - "Unhandled FakeTensor Device Propagation"
          - "found two different devices"
          - "Placeholder storage has not been allocated on MPS"
          - "only work with single-device/multiple-device GPU modules"
          - "Inconsistent compute device and `device_id`"
          - "must be on the original device"
          - "Tensor is on CPU"
          - "on the meta device"
          - "Received incompatible devices for"
          - "not at the same device"
          - "to a storage on different device"
          - "need to be on the same GPU"
          - "state_steps should not be CUDA tensors"
          - "must be CUDA tensors"
        only: exception
        match:
          - "RuntimeError: weight must be a CUDA tensor"
      - text:
          - "You can't move a model that has some modules offloaded"
          - "bitsandbytes models. Please use the model as it is"
        only: exception
        title: a quantized or offloaded model cannot be moved
        fixes:
          - text: 'Remove the .to() or .cuda() call, and choose the GPU with device_map={"": 0} in from_pretrained()'
          - text: If a library makes the call, upgrade Transformers, Accelerate and bitsandbytes together
            command: python -m pip install -U transformers accelerate bitsandbytes
        match:
          - "RuntimeError: You can't move a model that has some modules offloaded to cpu or disk."
      - text:
          - "that has been loaded with `device_map='auto'`"
          - "precision on a different device than the one you're training on"
        only: exception
        title: device_map spread the model over the GPUs, but each rank needs its own copy
        fixes:
          - text: 'Load the model with device_map={"": accelerate.PartialState().local_process_index}'
          - text: Or keep device_map="auto", and start one process with plain python
        match:
          - "ValueError: You can't train a model that has been loaded with `device_map='auto'` in any distributed mode."
      - text: ["No backend type associated with device type cpu", "must be CUDA and dense"]
        only: exception
        title: a collective got a CPU tensor, which NCCL cannot send
        fixes:
          - text: Move the tensor or metric to this rank's GPU before the collective, or before logging it with sync_dist=True
          - text: Or add a CPU backend, with init_process_group("cpu:gloo,cuda:nccl")
        match:
          - "RuntimeError: No backend type associated with device type cpu"
      - text: ["Input and hidden tensors are not at the same device", "Input and parameter tensors are not at the same device"]
        specificity: 1
        only: exception
        title: a recurrent layer's input, state and weights are not on one device
        fixes:
          - text: Make the hidden state on the input's device, as torch.zeros(..., device=x.device), and move the input with x = x.to(device)
          - text: If the weights are on the CPU, call model.to(device)
        match:
          - "RuntimeError: Input and hidden tensors are not at the same device, found input tensor at cuda:0 and hidden tensor at cpu"
      - text: "RNG state must be a torch.ByteTensor"
        only: exception
        title: the saved state of the random generator is not on the CPU
        fixes:
          - text: Load the checkpoint with map_location="cpu", or pass state.cpu() to set_rng_state()
        match:
          - "TypeError: RNG state must be a torch.ByteTensor"
      - text: "is not currently implemented for the MPS device"
        only: exception
        title: this operation cannot run on Apple's GPU
        fixes:
          - text: Run such operations on the CPU; set this before Python starts
            command: export PYTORCH_ENABLE_MPS_FALLBACK=1
          - text: Or upgrade PyTorch, which adds operations in each release
        match:
          - "NotImplementedError: The operator 'aten::roll' is not currently implemented for the MPS device."
      - text: "must have its parameters and buffers on device"
        only: exception
        title: the model is not on DataParallel's first GPU
        fixes:
          - text: Move the model to the first of device_ids, with model.to(device_ids[0]), and load it without device_map
        match:
          - "RuntimeError: module must have its parameters and buffers on device cuda:0 (device_ids[0]) but found one of them on device: cpu"
      - text: "only dense CPU tensors can be pinned"
        only: exception
        title: the loader was asked to pin tensors that are already on the GPU
        fixes:
          - text: Return CPU tensors from the dataset and the collator, and do not make CUDA the default device
          - text: Or turn pinning off
            command: --dataloader_pin_memory false
            when: trainer
          - text: Or pass pin_memory=False to the DataLoader
            unless: trainer
        match:
          - "RuntimeError: cannot pin 'torch.cuda.FloatTensor' only dense CPU tensors can be pinned"
      - text: [" device ", " device:"]
        regex: '(?i)expected .{0,40}\bdevice:? \W?(?:cpu|cuda|meta|mps)\b.{0,20}\bgot (?:device )?\W?(?:cpu|cuda|meta|mps)\b'
        only: exception
        match:
          - "RuntimeError: expected device cuda:0 but got device cpu"

  - id: model.index
    title: an index is out of range
    what: A tensor or array was indexed past its end. On a GPU the same mistake is a device-side assert.
    why: >-
      A label is not below the number of classes, a token id is not below the vocabulary's size, a
      sequence is longer than the position table, or the array is empty.
    check: Print the smallest and largest index, and the size that they index
    retry: "no"
    fixes:
      - text: Skip samples or batches that have no items. This tensor is empty
        when: empty-axis
      - text: Keep the index below that dimension's size; indexes and labels start at 0, so n classes end at n - 1
        unless: empty-axis
      - text: With your own data, set the number of classes, points or frames in the config to what the data has
        unless: [empty-axis, transformers]
    links:
      - https://github.com/huggingface/transformers/issues/30211
    rules:
      - text: " is out of bounds."
        regex: 'Target (?<target>-?\d+) is out of bounds'
        specificity: 1
        confidence: certain
        title: label {target} is outside the model's classes
        fixes: &labels
          - text: Give from_pretrained the number of classes, as num_labels
            when: [transformers]
          - text: Number labels from 0 to classes - 1, or give the last layer more outputs
          - text: Set labels that should be skipped to the loss's ignore_index, which is -100 by default
        match:
          - "IndexError: Target 10 is out of bounds."
      - text:
          - "Class values must be smaller than num_classes"
          - "Class values must be non-negative"
          - "cur_target >= 0 && cur_target < n_classes' failed"
          - "which is outside the valid range of [0,"
        title: a label is outside the model's classes
        fixes: *labels
        match:
          - "RuntimeError: Class values must be smaller than num_classes."
      - text: ["index out of range in self", "index out of range: Tried to access index"]
        confidence: certain
        title: an id is beyond the end of an embedding table or tensor
        fixes:
          - text: After adding tokens, such as a pad token, call model.resize_token_embeddings(len(tokenizer))
            when: transformers
            unless: in-positions
          - text: Cut inputs to the model's longest sequence, with truncation=True and max_length
            when: [transformers, in-positions]
          - text: Make num_embeddings larger than the largest id, and check that no id is negative
            unless: in-positions
        match:
          - "IndexError: index out of range in self"
      - text:
          - "is out of bounds for dimension"
          - "is out of bounds for axis"
          - "is out of bounds for size"
          - "out of range for tensor of size"
          - ") exceeds dimension size ("
          - "Invalid index in gather"
          - "Invalid index in scatter"
          - " is not in [0, "
          - "index out of bounds: "
          - "start out of range (expected"
          - "Encountered an index error"
        unless: 'Assertion `'
        only: exception
        match:
          - "IndexError: index 12 is out of bounds for dimension 0 with size 12"
        no_match:
          - "IndexError: list index out of range"
      - text: "piece id is out of range"
        unless: 'Assertion `'
        only: exception
        title: the tokenizer was asked to decode an id that it does not have
        fixes:
          - text: Replace -100 in the labels and predictions with tokenizer.pad_token_id before decoding, and use the model's own tokenizer
        match:
          - "IndexError: piece id is out of range."
      - text: ["all elements of input should be between 0 and 1", "all elements of target should be between 0 and 1"]
        unless: 'Assertion `'
        only: exception
        title: binary cross-entropy got a value outside 0 to 1, or NaN
        fixes:
          - text: Use BCEWithLogitsLoss on the raw outputs, and scale the targets to 0 to 1
          - text: If training went well at first, lower the learning rate, because the outputs have become NaN
        match:
          - "RuntimeError: all elements of input should be between 0 and 1"
      - text: ["selected index k out of range", "k not in range for dimension"]
        unless: 'Assertion `'
        only: exception
        title: topk asked for more values than there are
        fixes:
          - text: Use k = min(k, x.size(dim)); top-5 accuracy needs at least five classes
        match:
          - "RuntimeError: selected index k out of range"
      - text: "invalid index of a 0-dim tensor"
        unless: 'Assertion `'
        only: exception
        title: a tensor that holds one number was indexed
        fixes:
          - text: Write loss.item() instead of loss.data[0]
        match:
          - "IndexError: invalid index of a 0-dim tensor."

  - id: model.autograd
    title: the backward pass cannot run on this graph
    what: Autograd found that the graph behind the loss is missing, freed or changed.
    why: >-
      Backward needs the tensors that forward saved, unchanged, and frees them when it ends. There
      is no graph if the loss was detached or every parameter is frozen.
    check: Run one step under torch.autograd.set_detect_anomaly(True)
    retry: "no"
    fixes:
      - text: To find the line in forward that caused this, run once with torch.autograd.set_detect_anomaly(True)
      - text: Use jax.lax.scan, or fori_loop with fixed bounds, instead of while_loop
        when: jax
    links:
      - https://github.com/pytorch/pytorch/blob/003dc3e14b5f200fdeff33edf90016b833087e87/docs/source/notes/autograd.rst
    rules:
      - text:
          - "has been modified by an inplace operation"
          - "is a view and is being modified inplace"
          - "is a view and its base or another view of its base has been modified inplace"
          - "leaf variable has been moved into the graph interior"
        confidence: certain
        title: a tensor that backward needs was changed in place
        fixes:
          - text: Write x = x + y instead of x += y, remove inplace=True, and call clone() before you assign to a slice
          - text: With two losses, as in a GAN, finish both backward passes before either optimizer steps; PyTorch 1.4 and older did not check this
          - text: If DDP runs a model with BatchNorm twice before backward, pass broadcast_buffers=False
            when: [torchrun, nccl]
          - text: To find the line in forward that caused this, run once with torch.autograd.set_detect_anomaly(True)
        match:
          - "RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.FloatTensor [4, 8]] is at version 2; expected version 1 instead."
      - text: ["is being used in an in-place operation", "has been used in an in-place operation"]
        confidence: certain
        title: a parameter was changed in place
        fixes:
          - text: Change parameters inside "with torch.no_grad():", or work on x.clone()
        match:
          - "RuntimeError: a leaf Variable that requires grad is being used in an in-place operation."
      - text: "Trying to backward through the graph a second time"
        confidence: certain
        title: backward ran twice through the same graph
        fixes:
          - text: Detach every tensor that you keep from one step to the next, as in state = state.detach(); in a GAN, pass fake.detach() to the discriminator
          - text: Compute everything that the loss depends on inside the loop. With several losses, add them up and call backward once
        match:
          - "RuntimeError: Trying to backward through the graph a second time (or directly access saved tensors after they have already been freed)."
      - text:
          - "does not require grad and does not have a grad_fn"
          - "One of the differentiated Tensors"
          - "none of output has requires_grad=True"
        title: the loss is not connected to any trainable parameter
        fixes:
          - text: With gradient checkpointing and frozen embeddings, call model.enable_input_require_grads(), or checkpoint with use_reentrant=False
            when: [transformers, lora, recomputing]
          - text: Load an adapter for training with PeftModel.from_pretrained(..., is_trainable=True)
            when: lora
          - text: Remove any detach(), item(), argmax, torch.tensor() or no_grad between the model and the loss
          - text: Check that some parameters have requires_grad=True
        match:
          - "RuntimeError: element 0 of tensors does not require grad and does not have a grad_fn"
      - text: "No gradients provided for any variable"
        title: the loss is not connected to any trainable parameter
        fixes:
          - text: Pass the labels to fit(), and compute the loss inside the GradientTape, with TensorFlow operations only and no argmax or NumPy
        match:
          - "ValueError: No gradients provided for any variable"
      - text: "No inf checks were recorded"
        title: none of the optimizer's parameters got a gradient
        fixes:
          - text: Create the optimizer after the model is final, from parameters with requires_grad=True, and call scaler.scale(loss).backward() before scaler.step()
          - text: Load an adapter for training with PeftModel.from_pretrained(..., is_trainable=True)
            when: [transformers, lora]
        match:
          - "AssertionError: No inf checks were recorded for this optimizer."
      - text:
          - "Recomputed values for the following tensors have different metadata"
          - "A different number of tensors was saved during the original forward and recomputation"
          - "torch.utils.checkpoint.CheckpointError"
          - "Checkpointing is not compatible with .grad()"
        specificity: 1
        title: activation checkpointing got different tensors when it ran the forward pass again
        fixes:
          - text: Make the checkpointed code repeatable, with no cache (use_cache=False) or changing state
          - text: With ZeRO-3, try use_reentrant=True
            when: [deepspeed]
        match:
          - "torch.utils.checkpoint.CheckpointError: torch.utils.checkpoint: Recomputed values for the following tensors have different metadata than during the forward pass."
      - text:
          - "Only Tensors created explicitly by the user (graph leaves)"
          - "cudnn RNN backward can only be called in training mode"
          - "returned an incorrect number of gradients"
          - "cannot register a hook on a tensor that doesn't require gradient"
          - "RuntimeError: derivative for "
          - "the derivative for '"
          - "Reverse-mode differentiation does not work for"
        only: exception
        title: autograd refused an operation
        match:
          - "RuntimeError: function MaskBackward returned an incorrect number of gradients"
      - text: "returned an incorrect number of gradients"
        regex: 'function (?<function>\w+?)(?:Backward)? returned an incorrect number of gradients \(expected (?<expected>\d+), got \d+\)'
        specificity: 1
        only: exception
        title: the backward() of {function} does not return one value for each input
        fixes:
          - text: Make {function}.backward() return {expected} values, one for each argument of forward() after ctx; return None for those that need no gradient
        match:
          - "RuntimeError: function ScaleBackward returned an incorrect number of gradients (expected 3, got 2)"
      - text: "returned an invalid gradient at index"
        only: exception
        title: a backward() returned a gradient that does not fit its input
        fixes:
          - text: In a custom Function, return each gradient with the shape, type and device of its input, in the order of forward()'s arguments
          - text: If it is a compiled extension, build it again from the version that this project includes
        match:
          - "RuntimeError: Function ScaleBackward returned an invalid gradient at index 0 - got [4] but expected shape compatible with [4, 2]"
      - text: "cannot register a hook on a tensor that doesn't require gradient"
        specificity: 1
        only: exception
        title: a gradient hook was put on a tensor that has no gradient
        fixes:
          - text: Register the hook only if x.requires_grad, which is False in evaluation and for frozen layers
          - text: If you need that gradient, as for Grad-CAM, run the forward pass outside torch.no_grad(), with x.requires_grad_()
        match:
          - "RuntimeError: cannot register a hook on a tensor that doesn't require gradient"
      - text: ["can't optimize a non-leaf Tensor", "you can only change requires_grad flags of leaf variables"]
        only: exception
        title: a computed tensor was used as a parameter
        fixes:
          - text: Create the parameter with nn.Parameter(x.detach()), after any .to(device) or arithmetic
        match:
          - "ValueError: can't optimize a non-leaf Tensor"
      - text:
          - "Inference tensors cannot be saved for backward"
          - "Cannot set version_counter for inference tensor"
          - "Inference tensors do not track version counter"
          - "Inplace update to inference tensor outside InferenceMode"
        only: exception
        title: a tensor from inference mode was used outside it
        fixes:
          - text: Pass inference_mode=False to Trainer
            when: lightning
          - text: Use torch.no_grad() instead of torch.inference_mode(), or clone() the tensor outside it
        match:
          - "RuntimeError: Inference tensors cannot be saved for backward."
      - text: ["Can't call numpy() on Tensor that requires grad", "Can't call numpy() on Variable that requires grad"]
        only: exception
        title: a tensor that has a gradient was passed to NumPy
        fixes:
          - text: Use x.detach().cpu().numpy(); if the value is part of the loss, compute it with torch operations instead
        match:
          - "RuntimeError: Can't call numpy() on Tensor that requires grad."
      - text: "grad can be implicitly created only for scalar outputs"
        only: exception
        title: backward was called on a loss with several values
        fixes:
          - text: Call loss.mean().backward(); DataParallel and reduction="none" both give several values
        match:
          - "RuntimeError: grad can be implicitly created only for scalar outputs"

  - id: model.nan
    title: the loss or gradients became NaN or infinite
    what: The loss or the gradients are no longer finite numbers. The job may continue, but it learns nothing more, and it may fail later because of this.
    why: >-
      float16 overflows above 65,504. Otherwise the learning rate is too high, an input holds NaN,
      every label in a batch is masked, or the code takes log(0) or divides by zero.
    check: Look at the loss and gradient norm over the steps before the failure
    retry: "no"
    facts:
      - 'Error: Rank (?<rank>\d+)[:,] '
      - '\bnode:? (?<host>[\w.-]*\w)(?:, device|\s*$)'
    fixes:
      - text: If the job trains in float16, turn fp16 off and use bfloat16
        command: --bf16 true
        when: trainer
        unless: bf16
      - text: If the job trains in float16, use Trainer(precision="bf16-mixed")
        when: lightning
        unless: bf16
      - text: If the job runs in float16, turn mixed precision (amp or fp16) off, or use bfloat16
        unless: [trainer, lightning, bf16]
      - text: Lower the learning rate, use a warm-up and clip the gradients. Resume from a checkpoint from before the loss rose
      - text: Check the batch for NaN, and for samples whose labels are all masked, which truncation can cause
        unless: last_finite
      - text: To stop at the first operation that gives NaN, run once with this setting
        command: export JAX_DEBUG_NANS=1
        when: jax
    links:
      - https://github.com/facebookresearch/mae/issues/65
    rules:
      - text: "' returned nan values in its "
        regex: 'Function ''(?<operation>[^'']+)'' returned nan'
        confidence: certain
        title: "{operation} gave NaN gradients"
        fixes:
          - text: Keep the input of sqrt, log, pow or a division away from zero, with x.clamp(min=1e-6); torch.where does not protect the gradient
          - text: If the job trains in float16, use bfloat16; with a gradient scaler, turn anomaly detection off, since some overflow is normal
            unless: bf16
        match:
          - "RuntimeError: Function 'SqrtBackward0' returned nan values in its 0th output."
      - text:
          - "Current loss scale already at minimum"
          - "Minimum loss scale reached"
        confidence: certain
        title: float16 gradients overflow even at the smallest loss scale
        fixes:
          - text: "Train in bfloat16: set bf16.enabled to true and fp16.enabled to false in the DeepSpeed config, and pass the same to the trainer"
            when: deepspeed
          - text: Train in bfloat16 or float32 instead of float16
            unless: deepspeed
          - text: If the GPU has no bfloat16, lower the learning rate, and go back to a checkpoint from before the overflows
        match:
          - "Exception: Current loss scale already at minimum - cannot decrease scale anymore. Exiting run."
      - text: "probability tensor contains either `inf`, `nan` or element < 0"
        unless: 'Assertion `'
        title: sampling got probabilities that are NaN or infinite
        fixes:
          - text: Go back to {checkpoint|a checkpoint from before the NaN}, and check the batches near {since} for NaN. The problem began in training, not in sampling
          - text: Load the model in bfloat16 or float32, not float16
          - text: Keep temperature well above 0, or pass do_sample=False
            unless: since
          - text: If this began during training, lower the learning rate, because the weights have diverged
        match:
          - "RuntimeError: probability tensor contains either `inf`, `nan` or element < 0"
      - text:
          - "found NaN in local"
          - "found Inf in local"
          - "NaN loss during training"
          - "Loss became infinite or NaN"
          - "Training has diverged"
          - "Loss is nan, stopping"
          - "Loss is NaN, stopping"
          - "Loss is inf, stopping"
          - "Loss diverged, stop"
          - "NaN detected in loss"
          - "Invalid loss, terminating training"
        severe: true
        match:
          - "Loss is nan, stopping training"
          - "AssertionError: Rank 3: found NaN in local forward loss calculation"
      - text: [" nan", "(nan", "[nan", " NaN", "NaN ", " NAN", " Nan", "non-finite", "not finite", " infs ", " Inf ", " infinite", " infinity"]
        regex: '^[\w.]*(?:Error|Exception): .{0,400}?\b(?i:nans?|non-finite|not finite|infs?|is infinite|contains infinity)\b'
        unless: '^(?:[\w.]*(?:Key|Type|Attribute|Name|Import|NotFound|OS|Process|Index)Error)|Caught \w+ in |JSON|Assertion `'
        only: exception
        specificity: -2
        title: a value became NaN or infinite
        match:
          - "ValueError: Input contains NaN."
          - "RuntimeError: The total norm of order 2.0 for gradients from `parameters` is non-finite, so it cannot be clipped."
          - "ValueError: Expected parameter scale of distribution Normal to satisfy the constraint GreaterThan(lower_bound=0.0), but found invalid values: tensor([nan, nan])"
        no_match:
          - "KeyError: nan"
          - "ValueError: unknown model nanogpt"
      - text:
          - "FloatingPointError"
          - "matrix contains invalid numeric entries"
          - "to satisfy the constraint Real()"
          - "to satisfy the constraint Simplex()"
          - "to satisfy the constraint IndependentConstraint(Real()"
        only: exception
        specificity: -1
        title: a value became NaN or infinite
        match:
          - "FloatingPointError: gradients are Nan/Inf"
      - text: "AssertionError"
        frames: '(?m)^\s*assert \(boxes[12]\[:, 2:\] >= boxes[12]\[:, :2\]\)'
        only: exception
        title: a box has no valid size, most often because the model's outputs became NaN
        fixes:
          - text: Turn mixed precision (amp or fp16) off
          - text: Lower the learning rate
          - text: Set num_classes to the largest label plus one, and check that every box has a positive width and height
        match:
          - |
            Traceback (most recent call last):
              File "util/box_ops.py", line 9, in generalized_box_iou
                assert (boxes1[:, 2:] >= boxes1[:, :2]).all()
            AssertionError
      - text: "AssertionError"
        frames: '(?m)^\s*assert (?:not .*is_?nan|.*isfinite)\('
        only: exception
        specificity: -2
        title: the job's own check found NaN or infinite values
        match:
          - |
            Traceback (most recent call last):
              File "train.py", line 61, in step
                assert not torch.isnan(loss)
            AssertionError
      # A script's own check, which then exits without a traceback.
      - text: ["NaN loss detected", "NaN loss encountered", "Loss is NaN", "loss is NaN", "Loss is nan", "loss is nan", "NaN detected"]
        regex: '(?i)\b(?:stop|abort|exit|terminat|halt)'
        unless: '(?i)\bskip|\bif\b'
        severe: true
        specificity: -1
        match:
          - "NaN loss detected at step 50, aborting"
        no_match:
          - "NaN loss detected at step 50, skipping the batch"
      - text: ZeroDivisionError
        frames: 'apex[/\\]amp[/\\](?:scaler|_process_optimizer)\.py in (?!(?s:.*)\.py in )'
        only: exception
        title: the gradients overflowed at every step, until the loss scale fell to zero
        match:
          - |
            Traceback (most recent call last):
              File "/env/apex/amp/scaler.py", line 117, in unscale
                1./scale)
            ZeroDivisionError: float division by zero
        no_match: ["ZeroDivisionError: float division by zero"]

  - id: model.compile
    title: compiling the model failed
    fallout: compilation failed
    what: torch.compile, Inductor, Triton, XLA or TorchScript could not turn the model into kernels.
    why: >-
      The model uses something that the compiler cannot trace or translate, the machine lacks the C
      compiler or headers that it calls, or its cache was damaged by jobs that share it.
    check: Run without compilation, with TORCHDYNAMO_DISABLE=1
    retry: "no"
    fixes:
      - text: Run without torch.compile; if it still fails, the error will be clearer
        command: export TORCHDYNAMO_DISABLE=1
        unless: [jax, tensorflow, vllm, triton-kernel]
      - text: Run without compilation
        command: --enforce-eager
        when: vllm
      - text: Run without jit; if it still fails, the error will be clearer
        command: export JAX_DISABLE_JIT=1
        when: jax
      - text: Run without XLA, by passing jit_compile=False
        when: tensorflow
      - text: Install the Triton release that your PyTorch requires, and a release of the kernel's library that supports it
        when: triton-kernel
      - text: If it compiled before, try fresh caches on a local disk
        command: export TORCHINDUCTOR_CACHE_DIR=$(mktemp -d) TRITON_CACHE_DIR=$(mktemp -d)
        unless: [jax, tensorflow]
    links:
      - https://pytorch.org/docs/stable/torch.compiler_troubleshooting
    rules:
      - text:
          - "No working C++ compiler found"
          - "InvalidCxxCompiler"
          - "Compiler: cl is not found"
        title: compiling the model needs a C and C++ compiler, and none was found
        fixes:
          - text: Install gcc and g++ (build-essential), or load their module, and set these variables
            command: export CC=gcc CXX=g++
            unless: windows
          - text: Install Visual Studio's C++ build tools, and start the job from its x64 Native Tools prompt
            when: windows
          - text: Or run without torch.compile
            command: export TORCHDYNAMO_DISABLE=1
            unless: windows
        match:
          - "torch._inductor.exc.InvalidCxxCompiler: No working C++ compiler found in torch._inductor.config.cpp.cxx: (None, 'g++')"
      - text: "returned non-zero exit status"
        frames: 'triton/(?:runtime|common)/build\.py'
        only: exception
        specificity: 1
        title: Triton could not build its launcher
        fixes:
          - text: If the compiler's error above names Python.h, install Python's headers
            command: sudo apt-get install python{version_python|3}-dev
          - text: If it cannot find -lcuda, add the folder that has libcuda.so to LIBRARY_PATH
        match:
          - |
            Traceback (most recent call last):
              File "/env/triton/runtime/build.py", line 48, in _build
                ret = subprocess.check_call(cc_cmd)
            subprocess.CalledProcessError: Command '['/usr/bin/gcc', 'main.c']' returned non-zero exit status 1.
      # These wrap whatever went wrong inside, so any rule for that comes first.
      - text:
          - "torch._dynamo.exc."
          - "torch._inductor.exc."
          - "BackendCompilerFailed"
          - "InductorError"
          - "LoweringException"
          - "CppCompileError"
          - "GuardOnDataDependentSymNode"
          - "ConstraintViolationError"
          - "accessing tensor output of CUDAGraphs that has been overwritten"
          - "CompilationError"
          - "CompileTimeAssertionFailure"
          - "PassManager::run failed"
          - "PTXASError"
          - "Internal Triton PTX codegen error"
          - "torch.jit.frontend."
          - "Tracing failed sanity checks"
          - "Could not export Python function call"
          - "nvrtc: error"
          - "Mosaic failed to compile"
          - "during context [hlo verifier]"
          - "failed to legalize operation"
          - "JIT compilation failed"
          - "ptxas exited with non-zero error code"
          - "Detected unsupported operations when trying to compile graph"
        only: exception
        specificity: -2
        match:
          - "torch._dynamo.exc.BackendCompilerFailed: backend='inductor' raised: AssertionError"
          - "triton.compiler.errors.CompilationError: at 14:8:"
      - text: ["Dynamo is not supported on Python", "not yet supported for torch.compile"]
        only: exception
        specificity: -2
        title: this PyTorch cannot compile on this Python or system
        fixes:
          - text: Upgrade PyTorch, use an older Python, or remove the torch.compile() call
        match:
          - "RuntimeError: Dynamo is not supported on Python 3.12+"
      - text: "OperatorNotAllowedInGraphError"
        only: exception
        specificity: -2
        title: Python code needs the value of a symbolic tensor
        fixes:
          - text: Use tf.cond, tf.where or tf.map_fn instead of if and for; or compile the model with run_eagerly=True
        match:
          - "tensorflow.python.framework.errors_impl.OperatorNotAllowedInGraphError: Iterating over a symbolic tensor is not allowed"
      - text: "UnexpectedTracerError"
        only: exception
        specificity: -2
        title: a traced value escaped from a JAX function
        fixes:
          - text: Return the value from the function; do not store it in a global, a list or an attribute
        match:
          - "jax.errors.UnexpectedTracerError: Encountered an unexpected tracer."
      - text: ["jax.errors.Tracer", "ConcretizationTypeError", "NonConcreteBooleanIndexError"]
        only: exception
        specificity: -2
        title: Python code needs the value of an array that JAX is tracing
        fixes:
          - text: Use jnp.where or jax.lax.cond instead of if and boolean masks, and jnp functions instead of NumPy's
          - text: If the value is a size or a setting, list it in jit's static_argnames
        match:
          - "jax.errors.TracerBoolConversionError: Attempted boolean conversion of traced array with shape bool[]."
      - text: "RuntimeError"
        frames: 'torch/jit/_(?:recursive|script)\.py in (?:create_methods_and_properties_from_stubs|script|_script_impl)\b'
        only: exception
        specificity: -3
        title: TorchScript could not compile the model
        fixes:
          - text: Rewrite the line that the message marks, or use torch.jit.trace or torch.export instead of torch.jit.script
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/jit/_recursive.py", line 397, in create_methods_and_properties_from_stubs
                concrete_type._create_methods_and_properties(
            RuntimeError: Module 'Net' has no attribute 'scale'
      - text: [XlaRuntimeError, JaxRuntimeError]
        frames: ' in backend_compile'
        only: exception
        role: vague
        specificity: -6
        last_resort: true
        title: XLA could not compile the function
        match:
          - |
            Traceback (most recent call last):
              File "/env/jax/_src/compiler.py", line 260, in backend_compile
            jaxlib.xla_extension.XlaRuntimeError: INTERNAL: no emitter for this fusion

signs:
  # Dynamic loss scaling finds its level by overflowing and skipping the step.
  - text:
      - "Skipping step. Attempted loss scale"
      - "Gradient overflow.  Skipping step"
      - "gradient overflow detected, ignoring gradient"
      - "Overflow detected. Skipping step"
      - "Grad overflow on iteration"
    unless: '^[\w.:]*(?:Error|Exception)\b|(?:loss scale|reducing) to:? (?:\d(?:\.\d+)?e-(?:0[6-9]|[1-9]\d+)|0\.0(?!\d))'
    role: benign
    match:
      - "[deepspeed] OVERFLOW! Rank 0 Skipping step. Attempted loss scale: 4096, reducing to 2048"

  - role: situation
    tag: in-criterion
    when: model.shape
    frames: 'torch[/\\]nn[/\\]modules[/\\]loss\.py in '
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/modules/loss.py", line 9, in forward
      IndexError: Dimension out of range
  - role: situation
    tag: in-transformers
    when: model.shape
    frames: 'transformers[/\\](?:models|loss)[/\\]'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/loss/loss_utils.py", line 9, in loss
      IndexError: Dimension out of range
  - role: situation
    tag: in-positions
    when: model.index
    frames: 'position_embeddings\(|embed_positions\(|\bwpe\('
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/transformers/models/gpt2/modeling_gpt2.py", line 9, in forward
          places = self.wpe(position_ids)
      IndexError: index out of range in self
  - role: situation
    tag: wants-long
    when: model.dtype
    regex: '(?i)expected (?:object of )?scalar type Long|nll_loss\w*" not implemented for ''(?:Int|Float|Double|Char|Bool)|target dtype to be Long'
    match: "RuntimeError: expected scalar type Long but found Float"
  - role: situation
    tag: wants-float
    when: model.dtype
    regex: 'Found dtype (?:Long|Int) but|Float can''t be cast to the desired output type Long|same dtype, but got (?:Long|Int|Byte) and|scalar type Float but found (?:Long|Int|Byte)|Input type \((?:unsigned char|[\w.]*ByteTensor)'
    match: "RuntimeError: Found dtype Long but expected Float"
  - role: situation
    tag: has-double
    when: model.dtype
    regex: '\b[Dd]ouble(?:Tensor)?\b|float64'
    match: "RuntimeError: Found dtype Double but expected Float"
  - role: situation
    tag: has-16-bit
    when: model.dtype
    regex: 'Half|BFloat16|float16'
    match: "RuntimeError: expected scalar type Half but found Float"
  - role: situation
    tag: no-half-kernel
    when: model.dtype
    regex: 'not implemented for ''Half'''
    match: "RuntimeError: \"addmm_impl_cpu_\" not implemented for 'Half'"
  - role: situation
    tag: two-gpus
    when: model.device
    regex: 'cuda:(\d+)\b.*cuda:(?!\1\b)\d'
    match: "RuntimeError: Expected all tensors to be on the same device, but found at least two devices, cuda:1 and cuda:0!"
  - role: situation
    tag: input-on-gpu
    when: model.device
    regex: 'Input type \((?:torch\.cuda|CUDA|MPS)|Expected object of type torch\.cuda'
    match: "RuntimeError: Input type (torch.cuda.FloatTensor) and weight type (torch.FloatTensor) should be the same"
  - role: situation
    tag: empty-axis
    when: model.index
    regex: 'out of bounds for \w+ \d+ with size 0\b'
    match: "IndexError: index 0 is out of bounds for dimension 0 with size 0"
  - role: situation
    tag: triton-kernel
    when: model.compile
    regex: '^triton\.|PassManager::run failed'
    match: "triton.compiler.errors.CompilationError: at 14:8:"

  - role: situation
    tag: in-forward
    when: model.shape
    frames: '(?m) in forward$'
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/modules/linear.py", line 9, in forward
      RuntimeError: size mismatch
  - role: situation
    tag: soft-labels
    when: model.dtype
    regex: 'floating point type for target with class probabilities'
    match: "RuntimeError: Expected floating point type for target with class probabilities, got Long"
  - role: situation
    tag: in-loss-module
    when: model.dtype
    frames: 'torch[/\\]nn[/\\]modules[/\\]loss\.py in '
    match: |
      Traceback (most recent call last):
        File "/env/site-packages/torch/nn/modules/loss.py", line 9, in forward
      RuntimeError: Found dtype Long but expected Float
  - role: situation
    tag: channels-last
    when: model.shape
    regex: 'padding \(\d+, \d+\) at dimension \d of input \W[\d, ]*, 2\W'
    match: "RuntimeError: Padding size should be less than the corresponding input dimension, but got: padding (256, 256) at dimension 2 of input [1, 8000, 2]"
