# TensorFlow and Keras.
incidents:
  - text: libdevice not found at
    cause: setup.missing-library
    title: XLA cannot find CUDA's libdevice
    fixes:
      - text: Give XLA the path of the CUDA toolkit, which is the folder that has nvvm/libdevice
        command: export XLA_FLAGS=--xla_gpu_cuda_data_dir=$(dirname $(dirname $(which nvcc)))
      - text: If there is no nvcc, install it first
        command: conda install -c conda-forge cuda-nvcc
    links: https://github.com/tensorflow/tensorflow/issues/58681
    match: "tensorflow.python.framework.errors_impl.InternalError: libdevice not found at ./libdevice.10.bc"

  - text: Failed to get convolution algorithm
    cause: cuda.library-error
    title: cuDNN could not start, most often because TensorFlow took all the GPU's memory
    fixes:
      - text: Let TensorFlow take memory as it needs it
        command: export TF_FORCE_GPU_ALLOW_GROWTH=true
      - text: If it still fails, install the versions of CUDA and cuDNN that this TensorFlow was built for
    links: https://github.com/tensorflow/tensorflow/issues/36025
    match: "tensorflow.python.framework.errors_impl.UnknownError: Failed to get convolution algorithm. This is probably because cuDNN failed to initialize"

  - text: module 'tensorflow
    regex: 'module ''tensorflow(?:\._api\.v2\.(?:train|nn))?'' has no attribute ''(?<name>placeholder\w*|(?:Interactive)?Session|ConfigProto|GPUOptions|GraphDef|(?:get|reset)_default_graph|get_variable\w*|variable_scope|(?:global|local|trainable)_variables\w*|set_random_seed|random_(?:normal|uniform)|truncated_normal\w*|app|flags|gfile|logging|log|layers|python_io|to_(?:float|int32)|assign|GraphKeys|get_collection|Summary|AUTO_REUSE|FixedLenFeature|\w+Optimizer|Saver|rnn_cell|dynamic_rnn)'''
    cause: setup.version-mismatch
    title: the code was written for TensorFlow 1, and TensorFlow 2 keeps {name} under compat.v1
    misleads: true
    fixes:
      - text: Import TensorFlow like this in the last file in the traceback
        command: import tensorflow.compat.v1 as tf; tf.disable_v2_behavior()
      - text: If that file is in a package, such as an old Keras, upgrade the package
    links: https://github.com/keras-team/keras/issues/13923
    match: "AttributeError: module 'tensorflow' has no attribute 'placeholder'"

  - text: [No module named 'tensorflow.contrib, "' has no attribute 'contrib'"]
    regex: '''tensorflow[.'']'
    cause: setup.version-mismatch
    title: the code needs tf.contrib, which TensorFlow 2 removed
    fixes:
      - text: Run it with TensorFlow 1.15, which needs Python 3.7 or older
        command: pip install 'tensorflow==1.15.*'
      - text: If it only uses slim, install that by itself, and write import tf_slim as slim
        command: pip install tf_slim
    links: https://github.com/tensorflow/models/issues/8020
    match: "ModuleNotFoundError: No module named 'tensorflow.contrib'"

  - text: No module named 'keras.src.engine'
    cause: setup.version-mismatch
    title: the code uses private modules of Keras 2, as TensorFlow Addons does, but Keras 3 is installed
    fixes:
      - text: Go back to the last TensorFlow with Keras 2, which needs Python 3.11 or older
        command: pip install 'tensorflow==2.15.*' 'keras<3'
      - text: Or stop using TensorFlow Addons, which is no longer maintained. Keras has AdamW, GroupNormalization and F1Score itself
    links: https://github.com/tensorflow/addons/issues/2865
    match: "ModuleNotFoundError: No module named 'keras.src.engine'"

  - text: No module named 'keras.engine
    cause: setup.version-mismatch
    title: Keras 2.13 removed keras.engine
    fixes:
      - text: Import Layer and InputSpec from keras.layers, and Model from keras
      - text: Or go back to the last TensorFlow that has it, which needs Python 3.11 or older
        command: pip install 'tensorflow==2.12.*'
    links: https://github.com/keras-team/tf-keras/issues/196
    match: "ModuleNotFoundError: No module named 'keras.engine'"

  - text: A KerasTensor cannot be used as input to a TensorFlow function
    cause: setup.version-mismatch
    title: Keras 3 does not let tf functions work on a model's symbolic tensors
    fixes:
      - text: In your own code, use the function of keras.ops, or make the call inside a layer
      - &keras-2
        text: For code written for Keras 2, install the tf-keras with TensorFlow's version number, and make tf.keras use it
        command: export TF_USE_LEGACY_KERAS=1
    links: https://github.com/serengil/retinaface/issues/97
    match: "ValueError: A KerasTensor cannot be used as input to a TensorFlow function."

  - text: Could not interpret optimizer identifier
    regex: 'identifier:''?,? <'
    cause: setup.version-mismatch
    title: the model and the optimizer come from two different Keras packages
    fixes:
      - text: Import both from the same one; the TF models of Transformers need tf_keras.optimizers
      - *keras-2
    links: https://github.com/amaiya/ktrain/issues/529
    match: "ValueError: Could not interpret optimizer identifier: <keras.src.optimizers.sgd.SGD object at 0x7f00>"

  - text: cannot import name 'ImageDataGenerator' from 'keras.preprocessing.image'
    cause: setup.version-mismatch
    title: Keras 3 keeps ImageDataGenerator only under tensorflow.keras
    fixes:
      - text: Import it from there
        command: from tensorflow.keras.preprocessing.image import ImageDataGenerator
    links: https://github.com/NeuralNetworkVerification/VeriX/issues/3
    match: "ImportError: cannot import name 'ImageDataGenerator' from 'keras.preprocessing.image'"

  - text: "Argument(s) not recognized: {'lr'"
    cause: setup.version-mismatch
    title: the optimizers of Keras 3 do not take lr
    fixes:
      - text: Write learning_rate= instead of lr=
    links: https://github.com/ageron/handson-ml2/issues/456
    match: "ValueError: Argument(s) not recognized: {'lr': 0.01}"

  - text: decay is deprecated in the new Keras optimizer
    cause: setup.version-mismatch
    title: the optimizers of Keras 2.11 and later do not take decay
    fixes:
      - text: Use the same optimizer from tf.keras.optimizers.legacy, which still accepts decay
      - text: Or give learning_rate a keras.optimizers.schedules.InverseTimeDecay with decay_steps=1; weight_decay is a different thing
    links: https://github.com/AIWintermuteAI/aXeleRate/pull/66
    match: "ValueError: decay is deprecated in the new Keras optimizer, please check the docstring for valid arguments"

  - text: got an unexpected keyword argument '
    regex: 'Trainer\.(?<method>fit|evaluate|predict)\(\) got an unexpected keyword argument ''(?<argument>workers|use_multiprocessing|max_queue_size)'''
    cause: setup.version-mismatch
    title: in Keras 3, {method}() does not take {argument}
    fixes:
      - text: Remove workers, use_multiprocessing and max_queue_size from the call. You can pass them to the constructor of a keras.utils.PyDataset
    links: https://github.com/pythonlessons/mltu/issues/60
    match: "TypeError: TensorFlowTrainer.fit() got an unexpected keyword argument 'workers'"

  - text: _generator'
    regex: 'object has no attribute ''(?<method>fit|evaluate|predict)_generator'''
    cause: setup.version-mismatch
    title: Keras 3 removed {method}_generator()
    fixes:
      - text: Call {method}(), and give it the generator as its first argument
    links: https://github.com/stratospark/keras-multiprocess-image-data-generator/issues/4
    match: "AttributeError: 'Sequential' object has no attribute 'fit_generator'"

  - text: [Could not locate function ', Could not deserialize 'keras.metrics., Could not deserialize 'keras.losses.]
    regex: 'function ''(?:mse|mae|mape|msle|bce|kld)''|not a KerasSaveable subclass'
    cause: setup.version-mismatch
    title: Keras 3 cannot read the short name of a loss or metric from this file
    misleads: true
    fixes:
      - text: Load the model with load_model(path, compile=False), then call compile(). The optimizer then starts with a new state
      - text: From now on, save in a file that ends in .keras
    links: https://github.com/keras-team/keras/issues/19330
    match: "TypeError: Could not locate function 'mse'. Make sure custom classes are decorated with `@keras.saving.register_keras_serializable()`."

  - text: "'str' object has no attribute 'decode'"
    frames: 'keras[/\\](?:engine[/\\](?:saving|topology)|saving[/\\]hdf5_format|models)\.py|\.attrs\b.*\.decode\(|model_config\.decode\('
    cause: setup.version-mismatch
    title: this old Keras cannot read files with h5py 3
    misleads: true
    fixes:
      - text: Go back to h5py 2
        command: pip install h5py==2.10.0
    links: https://github.com/mdhmz1/Auto-Annotate/issues/13
    match: |
      Traceback (most recent call last):
        File "/env/keras/engine/saving.py", line 9, in load_weights_from_hdf5_group
      AttributeError: 'str' object has no attribute 'decode'

  - text: Cannot convert a symbolic Tensor (
    regex: 'strided_slice(?:_\d+)?:0\) to a numpy array'
    cause: setup.version-mismatch
    title: TensorFlow 2.5 and older do not work with NumPy 1.20 or newer
    fixes:
      - text: Go back to NumPy 1.19
        command: pip install numpy==1.19.5
      - text: Or upgrade TensorFlow
    links: https://github.com/tensorflow/models/issues/9706
    match: "NotImplementedError: Cannot convert a symbolic Tensor (gru/strided_slice:0) to a numpy array."

  - text: "'keras."
    regex: '(?|cannot import name ''(?<name>\w+)'' from ''keras\.|module ''keras\.[\w.]+'' has no attribute ''(?<name>\w+)'')'
    unless: 'ImageDataGenerator|image_dim_ordering|_obtain_input_shape|multi_gpu_model|load_weights_from'
    cause: setup.version-mismatch
    title: the installed Keras does not have {name} in this place
    fixes:
      - text: Import it from tensorflow.keras, and take every other part of Keras from there too; helpers such as to_categorical and load_img are in tensorflow.keras.utils
      - text: Or go back to the older Keras and TensorFlow that the project asks for
    links: https://github.com/bubbliiiing/ssd-keras/issues/22
    match:
      - "ImportError: cannot import name 'Adam' from 'keras.optimizers'"
      - "AttributeError: module 'keras.utils' has no attribute 'to_categorical'"

  - text: has no attribute 'metrics_tensors'
    cause: setup.version-mismatch
    title: Keras 2.3 removed metrics_tensors
    fixes:
      - text: Write model.add_metric(loss, name) instead of model.metrics_tensors.append(loss)
      - text: Or go back to an older Keras, with TensorFlow 1
        command: pip install keras==2.2.4
    links: https://github.com/matterport/Mask_RCNN/issues/1754
    match: "AttributeError: 'Model' object has no attribute 'metrics_tensors'"

  - text:
      - "KeyError: 'val_acc"
      - "KeyError: 'acc"
    regex: 'KeyError: ''(?<metric>(?:val_)?acc(?:uracy)?)'''
    frames: 'keras[/\\].*callback|\.history\['
    confidence: possible
    cause: setup.version-mismatch
    title: Keras did not record a metric named {metric}
    fixes:
      - text: Use the name that was given to compile(); since Keras 2.3, metrics=["accuracy"] gives accuracy and val_accuracy, and no longer acc and val_acc
      - text: If the metric is still missing, pass metrics to compile() and validation data to fit(), or use val_loss
    candidates:
      - id: python.exception
        check: The key is for a dictionary of your own
    links: https://github.com/atulapra/Emotion-detection/issues/29
    match:
      - "Traceback (most recent call last):\n  File \"fit.py\", line 9, in plot\n    plot(run.history['acc'])\nKeyError: 'acc'"

  - text:
      - Cannot assign a device for operation
      - Cannot assign a device to node
    confidence: possible
    cause: setup.no-gpu
    title: TensorFlow cannot run an operation on the device that the code names
    fixes:
      - text: Let TensorFlow choose another device, with tf.ConfigProto(allow_soft_placement=True) for the session, or tf.config.set_soft_device_placement(True)
      - text: If the message lists no GPU, install a GPU build of TensorFlow with the CUDA and cuDNN that it was built for
      - text: Name only GPUs that exist; the first is /gpu:0
    links: https://github.com/infocusp/tf_cnnvis/issues/14
    match: "tensorflow.python.framework.errors_impl.InvalidArgumentError: Cannot assign a device for operation 'w'"

  - text: No OpKernel was registered to support Op 'Cudnn
    cause: setup.no-gpu
    title: a cuDNN layer needs a GPU, and TensorFlow sees none
    fixes:
      - text: Install a GPU build of TensorFlow (tensorflow-gpu for version 1), with the CUDA and cuDNN that it was built for
      - text: To run on the CPU, use LSTM or GRU instead of CuDNNLSTM or CuDNNGRU
    links: https://github.com/xl-sr/CAL/issues/4
    match: "tensorflow.python.framework.errors_impl.InvalidArgumentError: No OpKernel was registered to support Op 'CudnnRNN' with these attrs."

  - text: "KeyError: 'val_acc"
    regex: '''(?<metric>val_acc(?:uracy)?)'''
    frames: '\A\z'
    confidence: possible
    cause: setup.version-mismatch
    title: no metric named {metric} was recorded
    fixes:
      - text: With Keras, use the name that was given to compile(); since 2.3, metrics=["accuracy"] gives val_accuracy, and no longer val_acc
      - text: If the metric is still missing, pass metrics to compile() and validation data to fit(), or use val_loss
    candidates:
      - id: python.exception
        check: The key is for a dictionary of your own
    links: https://github.com/otaha178/Emotion-recognition/issues/35
    match: "KeyError: 'val_acc'"
