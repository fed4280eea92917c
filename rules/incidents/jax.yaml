# JAX, Flax and Orbax.
incidents:
  - text: DNN library initialization failed
    regex: '(?:Xla|Jax)RuntimeError|^FAILED_PRECONDITION'
    cause: cuda.library-error
    title: JAX could not start cuDNN
    fixes:
      - text: Upgrade JAX together with the cuDNN that it was built for; another framework in the same environment often puts an older one there
        command: pip install -U 'jax[cuda12]'
      - text: Keep other copies of cuDNN out of the search path
        command: unset LD_LIBRARY_PATH
      - text: If the lines above show little free memory, stop JAX from taking most of it at the start
        command: export XLA_PYTHON_CLIENT_PREALLOCATE=false
    links: https://github.com/jax-ml/jax/issues/16901
    match: "jax.errors.JaxRuntimeError: FAILED_PRECONDITION: DNN library initialization failed."

  - text: ". Is it installed?"
    regex: 'Unable to load (?<library>cu[A-Z]\w+|CUDA)\. Is it installed'
    cause: setup.missing-library
    title: JAX could not load {library}
    fixes:
      - text: Stop the system's CUDA from replacing the libraries that came with JAX
        command: unset LD_LIBRARY_PATH
      - text: If they are not installed, install JAX with them
        command: pip install -U 'jax[cuda12]'
    links: https://github.com/jax-ml/jax/issues/29843
    match: "RuntimeError: Unable to load cuSPARSE. Is it installed?"

  - text: [solverDnCreate(&handle) failed, "INTERNAL: cuSolver internal error"]
    cause: cuda.library-error
    title: JAX could not start cuSOLVER
    fixes:
      - text: Stop JAX from taking most of the GPU memory at the start, so that some is left for cuSOLVER
        command: export XLA_PYTHON_CLIENT_PREALLOCATE=false
      - text: If that does not help, install one matching set of CUDA libraries, and do not use the system's. Their versions are probably mixed
        command: pip install -U --upgrade-strategy eager 'jax[cuda12]' && unset LD_LIBRARY_PATH
    links: https://github.com/jax-ml/jax/issues/8916
    match: "RuntimeError: jaxlib/gpu/solver_kernels.cc:90: operation gpusolverDnCreate(&handle) failed: cuSolver internal error"

  - text: is newer than and incompatible with jax version
    regex: 'jaxlib version (?<jaxlib_release>\d+\.\d+\.\d+)\S* is newer than and incompatible with jax version (?<jax_release>\d+\.\d+\.\d+)'
    cause: setup.version-mismatch
    title: jaxlib {jaxlib_release} is too new for jax {jax_release}
    fixes:
      - text: Install the same version of jax
        command: pip install jax=={jaxlib_release}
      - text: Or, if the project needs jax {jax_release}, install jaxlib and its CUDA plugin in that version
    links: https://github.com/jax-ml/jax/issues/17638
    match: "RuntimeError: jaxlib version 0.4.30 is newer than and incompatible with jax version 0.4.20."

  - text: [Mismatched PJRT plugin PJRT API version, No FFI handler registered for cu, "has no attribute 'generate_pjrt_gpu_plugin_options'", "register_custom_call_target(): incompatible function arguments"]
    cause: setup.abi-mismatch
    title: JAX's plugin for the GPU and jaxlib have different versions
    misleads: true
    fixes:
      - text: Install the same version of jaxlib and the plugin as of jax. For CUDA 13, write cuda13
        command: pip install "jax[cuda12]==$(pip show jax | sed -n 's/^Version:.//p')"
    links: https://github.com/ma-gilles/recovar/issues/64
    match: "RuntimeError: Unable to initialize backend 'cuda': INVALID_ARGUMENT: Mismatched PJRT plugin PJRT API version (0.60) and framework PJRT API version 0.55)."

  - text: Unsupported .version
    regex: '(?:Xla|Jax)RuntimeError: .*Unsupported \.version'
    cause: model.compile
    title: JAX found a ptxas that is too old
    fixes:
      - text: Put the ptxas that came with JAX before the system's
        command: export PATH=$(python -c 'import nvidia.cuda_nvcc as n; print(n.__path__[0])')/bin:$PATH
      - text: Or upgrade JAX with its CUDA packages
        command: pip install -U 'jax[cuda12]' nvidia-cuda-nvcc-cu12
    links: https://github.com/jax-ml/jax/issues/25718
    match: "jax.errors.JaxRuntimeError: INTERNAL: ptxas exited with non-zero error code 65280, output: ptxas a.ptx, line 5; fatal   : Unsupported .version 8.4; current version is '8.1'"

  - text: [sharding passed to deserialization should be specified, was not found in jax.local_devices()]
    cause: checkpoint.mismatch
    title: the checkpoint was saved on other devices, and Orbax needs to know where to put it now
    fixes:
      - text: Restore with a target whose arrays have this job's shardings, as in args=ocp.args.StandardRestore(target)
      - text: Or restore each array to the host, with ocp.RestoreArgs(restore_type=np.ndarray)
    links: https://github.com/google/orbax/issues/678
    match: "ValueError: sharding passed to deserialization should be specified, concrete and an instance of `jax.sharding.Sharding`. Got None"

  - text: [As of Flax 0.11.0, since Flax 0.11.0]
    cause: setup.version-mismatch
    title: Flax 0.11 changed the arguments of nnx.Optimizer
    fixes:
      - text: Write nnx.Optimizer(model, tx, wrt=nnx.Param), and optimizer.update(model, grads)
      - text: Or go back to an older Flax
        command: pip install 'flax<0.11'
    links: https://github.com/google/flax/issues/5060
    match: "TypeError: Missing required argument `wrt`. As of Flax 0.11.0 the `wrt` argument is required"

  - text: This is an error starting from Flax version 0.12.0
    cause: setup.version-mismatch
    title: Flax 0.12 refuses layers or arrays in a plain list or dict
    fixes:
      - text: Keep them in nnx.List([...]) or nnx.Dict(...)
      - text: Or go back to an older Flax
        command: pip install 'flax<0.12'
    links: https://github.com/p-doom/jasmine/issues/228
    match: "ValueError: Found unexpected Arrays on value of type <class 'list'> in static attribute 'layers' of Pytree type 'Net'. This is an error starting from Flax version 0.12.0."

  - text: "Loaded runtime CuDNN library: "
    regex: 'library: (?<loaded_cudnn>\d[\d.]*\d) but source was compiled with: (?<needed_cudnn>(?<cudnn_major>\d+)\.\d+)'
    only: anywhere
    cause: setup.abi-mismatch
    title: cuDNN {loaded_cudnn} was loaded, and the framework was built for {needed_cudnn}
    fixes:
      - text: Install a matching cuDNN. If your CUDA version is not 12, change cu12 in this command
        command: pip install "nvidia-cudnn-cu12>={needed_cudnn},=={cudnn_major}.*"
      - text: If that version is already installed, stop the system's copy from being loaded first
        command: unset LD_LIBRARY_PATH
    links: https://github.com/jax-ml/jax/issues/16901
    match: "E0201 09:00:00.000000 51 cuda_dnn.cc:90] Loaded runtime CuDNN library: 9.1.0 but source was compiled with: 9.8.0."
