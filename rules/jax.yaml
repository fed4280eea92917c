# JAX, Flax and Keras. The messages are in jax/_src, flax/errors.py and keras/src.
causes:
  - id: model.shape
    rules:
      - text: ScopeParamShapeError
        only: exception
        title: a Flax layer got an input with a different shape than it was initialized with
        fixes:
          - text: Give init() and apply() inputs with the same feature sizes, and the same model settings
        candidates:
          - id: checkpoint.mismatch
            check: The parameters were restored from a model with other sizes
        match: ['flax.errors.ScopeParamShapeError: Initializer expected to generate shape (8, 2) but got shape (6, 2) instead for parameter "kernel" in "/head".']
        no_match: ["flax.errors.NameInUseError: Could not create submodule"]
      - text: [vmap got inconsistent sizes, vmap was requested to map its argument along axis, scan got values with different leading axis sizes]
        only: exception
        title: the arguments of vmap or scan differ along the mapped axis
        fixes:
          - text: Give in_axes=None for each argument that has no batch axis, and check the sizes of the others
        match: ["ValueError: vmap got inconsistent sizes for array axes to be mapped:"]
        no_match: ["ValueError: got inconsistent labels"]
      - text: [should be divisible by, is not divisible by axis_size, not evenly divisible by the corresponding mesh axis, IndivisibleError]
        regex: 'global size of its dimension|axis_size|mesh axis|IndivisibleError'
        only: exception
        title: an array cannot be split evenly among the devices
        fixes:
          - text: Make that dimension a multiple of the mesh axis; for a batch, drop or pad the last batch
        match: ["ValueError: One of pjit arguments was given a sharding which implies that the global size of its dimension 0 should be divisible by 8, but it is equal to 12"]
        no_match: ["ValueError: the width should be divisible by 8"]
      - text: ["input(s), but it received", "`target` and `output` must have the same", The shape of the target variable and]
        only: exception
        title: a Keras model got inputs, labels or weights of the wrong shape
        fixes:
          - text: Compare one batch with model.summary(); integer labels need the sparse version of the loss
        match: ["ValueError: Arguments `target` and `output` must have the same shape. Received: target.shape=(None, 1), output.shape=(None, 5)"]
        no_match: ["target and output were saved"]
      - text:
          - does not match previous terms
          - cannot select an axis to squeeze out
          - Incompatible types for broadcasting
          - array split does not result in an equal division
          - "conv_general_dilated "
          - Cannot infer shape for
          - "Too many indices: "
        only: exception
        specificity: -1
        match: ["ValueError: Size of label 'j' for operand 1 (3) does not match previous terms (4)."]
        no_match: ["ValueError: the label does not match"]
      - text: [pytree structure error, Dict key mismatch, Custom node type mismatch, Mismatch custom node data]
        only: exception
        confidence: possible
        title: two trees of arrays do not have the same structure
        fixes:
          - text: Print jax.tree.structure() of each; parameters, gradients and optimizer state must agree
        candidates:
          - id: checkpoint.mismatch
            check: One of them was restored from a checkpoint
        match: ["ValueError: pytree structure error: different pytree metadata at key path"]
        no_match: ["KeyError: 'pytree'"]

  - id: model.compile
    rules:
      - text: [carry input and carry output must have, output and input must have identical types, true_fun and false_fun output must have, branches must have equal output types, must have the same pytree structure]
        only: exception
        title: a JAX loop or branch changes the type or shape of its values
        fixes:
          - text: Return the same structure, shapes and dtypes on every path; give the first value an explicit dtype
        match: ["TypeError: scan body function carry input and carry output must have equal types, but they differ:"]
        no_match: ["ValueError: carry must be a tuple"]
      - text: [Non-hashable static arguments are not supported, Shapes must be 1D sequences of concrete values, Array slice indices must have static start, as an abstract array]
        only: exception
        title: jit got a traced value where it needs a static one, or the reverse
        fixes:
          - text: List sizes, strings and functions in static_argnames, and keep arrays out of that list
        match: ["ValueError: Non-hashable static arguments are not supported, as this can lead to unexpected cache-misses."]
        no_match: ["TypeError: unhashable type: 'list'"]
      - text: ["' op ", RET_CHECK failure, failed to legalize operation, Mosaic failed to compile]
        regex: '^[\w.]*(?:Xla|Jax)RuntimeError: (?:.*error: ''\w+\.[\w.]+'' op |.*RET_CHECK failure|.*failed to legalize|.*Mosaic failed)'
        unless: 'dnn != nullptr'
        only: exception
        role: vague
        title: XLA could not compile the function
        match: ["jax.errors.JaxRuntimeError: UNKNOWN: <unknown>:0: error: 'stablehlo.add' op requires compatible types"]
        no_match: ["ValueError: the 'add' op is unknown"]
      - text: "unbound axis name: "
        regex: 'unbound axis name: (?<axis>\w+)'
        only: exception
        title: a collective names the axis {axis}, which no function around it defines
        fixes:
          - text: Call it inside pmap, vmap or shard_map with that axis name, also when you initialize the model
        match: ["NameError: unbound axis name: batch"]
        no_match: ["NameError: name 'axis' is not defined"]

  - id: model.autograd
    rules:
      - text: Gradient only defined for scalar-output functions
        only: exception
        confidence: certain
        title: jax.grad needs a function that returns one number
        fixes:
          - text: Return the mean of the loss, and pass has_aux=True for any other results
        match: ["TypeError: Gradient only defined for scalar-output functions. Output had shape: (8,)."]
        no_match: ["TypeError: Gradient is None"]
      - text: [callbacks do not support JVP, "Differentiation rule for '", cannot be differentiated]
        regex: 'support JVP|Differentiation rule|FFI call'
        only: exception
        title: JAX cannot differentiate this operation
        fixes:
          - text: Give it a rule with jax.custom_vjp, or keep it out of the gradient with jax.lax.stop_gradient
        match: ["ValueError: Pure callbacks do not support JVP."]
        no_match: ["ValueError: the two classes cannot be differentiated"]

  - id: model.dtype
    rules:
      - text: [requires real- or complex-valued, requires real-valued outputs, requires arguments to have the same dtypes, TypePromotionError, Indexer must have integer or boolean type, requires ndarray or scalar arguments]
        only: exception
        title: JAX got an array of a type that the operation does not take
        fixes:
          - text: Convert it with jnp.asarray() or astype(), and keep integer arrays out of what you differentiate
        match: ["TypeError: grad requires real- or complex-valued inputs (input dtype that is a sub-dtype of np.inexact), but got int32."]
        no_match: ["TypeError: the metric requires real labels"]

  - id: model.device
    rules:
      - text: that spans non-addressable
        only: exception
        title: a process read an array that is partly on other hosts
        fixes:
          - text: Gather the array first with multihost_utils.process_allgather, or pass it to jit as an argument
        match: ["RuntimeError: Fetching value for `jax.Array` that spans non-addressable (non process local) devices is not possible."]
        no_match: ["addressable devices: 4"]

  - id: job.bad-arguments
    rules:
      - text: the product of mesh_shape
        only: exception
        title: the mesh does not fit the devices that JAX sees
        fixes:
          - text: Make the product of the mesh's sizes equal jax.device_count()
        candidates:
          - id: setup.no-gpu
            check: jax.devices() lists only the CPU
        match: ["ValueError: Number of devices 4 must equal the product of mesh_shape (2, 4)"]
        no_match: ["mesh_shape (2, 4)"]
      - text: Checkpoint path should be absolute
        only: exception
        confidence: certain
        title: Orbax needs an absolute path for the checkpoint
        fixes:
          - text: Convert the path with os.path.abspath()
        match: ["ValueError: Checkpoint path should be absolute. Got out/7"]
        no_match: ["Checkpoint path: out/7"]

  - id: python.exception
    rules:
      - text: [Array has been deleted, Buffer has been deleted or donated]
        only: exception
        title: a JAX array was used after it was donated or deleted
        fixes:
          - text: Use the value that the jitted function returns, or remove that argument from donate_argnums
        match: ["RuntimeError: Array has been deleted with shape=float32[8]."]
        no_match: ["the old checkpoint has been deleted"]
      - text: needs PRNG for
        regex: 'needs PRNG for "(?<stream>[^"]+)"'
        only: exception
        role: vague
        title: a Flax layer got no random key for {stream}
        fixes:
          - text: Give init() and apply() a key for {stream} in their rngs argument
        match: ['flax.errors.InvalidRngError: Dropout_0 needs PRNG for "dropout"']
        no_match: ["flax.errors.InvalidRngError: The rngs argument must be a dictionary"]
      - text: ModifyScopeVariableError
        regex: 'collection "(?<collection>[^"]+)" is immutable'
        only: exception
        role: vague
        title: a Flax layer is not allowed to update {collection}
        fixes:
          - text: List {collection} in the mutable argument of apply(), and keep the new values that it returns
        match: ['flax.errors.ModifyScopeVariableError: Cannot update variable "mean" in "/" because collection "batch_stats" is immutable.']
        no_match: ['ValueError: collection "batch_stats" is immutable']

  - id: setup.no-gpu
    rules:
      - text: but no GPU backend was provided
        only: exception
        title: the installed JAX has no support for GPUs
        fixes:
          - text: Install JAX with its CUDA plugin
            command: pip install -U "jax[cuda12]"
        match: ["jaxlib.xla_extension.XlaRuntimeError: INVALID_ARGUMENT: DLPack tensor is on GPU, but no GPU backend was provided."]

  - id: setup.version-mismatch
    rules:
      - text: Unexpected PJRT_
        regex: 'Unexpected PJRT_\w+ size'
        only: exception
        title: jaxlib and its plugin for the GPU or TPU have different versions
        fixes:
          - text: Install jax, jaxlib and the plugin (jax-cuda12-plugin or libtpu) together, in the same version
        match: ["jax.errors.JaxRuntimeError: INVALID_ARGUMENT: Unexpected PJRT_Client_Create_Args size: expected 72, got 56"]
      - text: [Keras 3 only supports V3, Unrecognized keyword arguments passed to]
        regex: 'Keras 3|''(?:batch_input_shape|batch_shape|time_major|input_length|groups)'''
        only: exception
        specificity: 1
        title: the model was written or saved with another major version of Keras
        fixes:
          - text: If Keras 2 made it (TensorFlow 2.15 or older), install the tf-keras with TensorFlow's version number, and make tf.keras use it
            command: export TF_USE_LEGACY_KERAS=1
          - text: If the message names batch_shape, Keras 3 made it; load it with TensorFlow 2.16 or newer
        match: ["ValueError: Unrecognized keyword arguments passed to LSTM: {'time_major': False}"]
        no_match: ["ValueError: Unrecognized keyword arguments passed to Dense: {'unit': 4}"]

  - id: cuda.library-error
    rules:
      - text: ["custom call 'xla.gpu."]
        regex: 'custom call ''xla\.gpu\.(?:cublas|gemm|conv|cholesky|fft)[\w.]*'' failed'
        role: vague
        specificity: -1
        last_resort: true
        match: ["XlaRuntimeError: INTERNAL: Failed to execute XLA Runtime executable: run time error: custom call 'xla.gpu.gemm' failed"]
        no_match: ["registered custom call 'xla.gpu.gemm'"]

  - id: checkpoint.mismatch
    rules:
      - text: [target dict keys and state dict keys do not match, in state dict while restoring an instance of, The size of the list and the state dict do not match]
        only: exception
        title: the saved Flax state and its target have different entries
        match: ["ValueError: The target dict keys and state dict keys do not match, target dict contains keys {'head'}"]
        no_match: ["ValueError: the keys do not match"]
