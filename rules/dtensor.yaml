# PyTorch's DTensor, on which FSDP2 and tensor parallelism are built.
causes:
  - id: model.device
    rules:
      - text: got mixed torch.Tensor and DTensor
        only: exception
        confidence: certain
        title: an operation got a sharded DTensor and a plain tensor
        fixes:
          - text: Call the sharded module itself, not its forward() or its weight, so that it gathers its parameters
          - text: Call fully_shard on the root module too, after all layers are added and tied
          - text: Otherwise convert one side, with distribute_tensor() or full_tensor()
        match: ["RuntimeError: aten.add.Tensor: got mixed torch.Tensor and DTensor, need to convert all torch.Tensor to DTensor before calling distributed operators!"]
        no_match: ["RuntimeError: got mixed results"]
      - text: [does not support cross-mesh operation, All operands must have the same mesh, Could not run pointwise computation across different mesh]
        only: exception
        title: an operation got DTensors from different device meshes
        fixes:
          - text: Take every mesh from one init_device_mesh() call, and clip or step the parameters of each mesh separately
        match: ["NotImplementedError: aten.stack.default: DTensor does not support cross-mesh operation yet!"]
        no_match: ["mesh: DeviceMesh('cuda', [0, 1])"]
      - text: [FSDP parameters should be materialized]
        only: exception
        title: sharded parameters are still on the meta or CPU device
        fixes:
          - text: After fully_shard, call to_empty() with the device that the message asks for, then load or initialize every weight
        match: ["RuntimeError: FSDP parameters should be materialized from meta device before training"]
        no_match: ["FSDP parameters: 120"]
      - text: does not have a sharding strategy registered
        only: exception
        title: this operation cannot run on a sharded DTensor
        fixes:
          - text: Run the operation on full_tensor() or to_local(), or try a newer PyTorch
        candidates:
          - id: setup.version-mismatch
            check: A newer PyTorch has a strategy for the operator
        match: ["NotImplementedError: Operator aten.unique.default does not have a sharding strategy registered."]
        no_match: ["sharding strategy: FULL_SHARD"]
      - text: Attempted to access the data pointer on an invalid python storage
        only: exception
        confidence: possible
        title: the code accessed the memory of a tensor that has no memory of its own, such as a DTensor
        fixes:
          - text: To save a sharded model, gather it first, with get_model_state_dict() and StateDictOptions(full_state_dict=True)
        match: ["RuntimeError: Attempted to access the data pointer on an invalid python storage."]
        no_match: ["RuntimeError: invalid storage type"]

  - id: job.bad-arguments
    rules:
      - text: [Mesh should not be bigger than default world size, Invalid parallel dims, Invalid mesh_dim_name]
        only: exception
        title: the device mesh does not fit the job's ranks
        fixes:
          - text: Make the product of the parallel sizes equal the number of ranks, and check the names of the dimensions
        match: ["RuntimeError: Mesh should not be bigger than default world size 4, but found 8 ranks!"]
        no_match: ["Building 2-D device mesh"]

  - id: model.shape
    rules:
      # PyTorch wraps any error of an operator's sharding rule in these words, so a known error comes first.
      - text: [Sharding propagation failed, Attempted to flatten sharded dimension, Attempted to flatten unevenly sharded, Attempted to flatten multiple dimensions, Attempted to split the sharded dimension, Cannot unflatten unevenly sharded, Cannot flatten unevenly sharded]
        only: exception
        role: vague
        title: an operation does not fit the way that its DTensor is sharded
        fixes:
          - text: Call redistribute() or full_tensor() before the operation, and check that the mesh divides the sharded dimension
        match: ["RuntimeError: Sharding propagation failed for aten.view.default"]
        no_match: ["RuntimeError: label propagation failed"]

  - id: checkpoint.corrupt
    rules:
      # torch.distributed.checkpoint writes .metadata last, and hides the error of reading it.
      - text: AssertionError
        frames: 'checkpoint[/\\]state_dict_loader\.py in local_step\n\s*(?:assert metadata is not None|raise AssertionError\((?!"planner))'
        only: exception
        title: the checkpoint's .metadata file is missing or cannot be read
        fixes:
          - text: Check the path. If the save did not finish, resume from the checkpoint before it
        candidates:
          - id: data.missing-file
        match:
          - |
            Traceback (most recent call last):
              File "/env/torch/distributed/checkpoint/state_dict_loader.py", line 250, in local_step
                assert metadata is not None
            AssertionError
        no_match: ["AssertionError: metadata is required"]
