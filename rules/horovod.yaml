# Horovod's launcher and its build. The messages are in horovod/runner and horovod/common/util.py.
causes:
  - id: dist.rendezvous
    rules:
      - text: could not connect to some hosts via ssh
        only: exception
        title: horovodrun could not log in to every host
        fixes:
          - text: Check that ssh reaches each host without asking for a password or about the host's key
        match: ["RuntimeError: could not connect to some hosts via ssh"]
        no_match: ["SSH was successful into all the remote hosts."]
      - text: [Unable to find a set of common task-to-task communication interfaces, You may need to increase the --start-timeout, Horovod was unable to connect to]
        only: exception
        title: Horovod's hosts could not reach each other
        fixes:
          - text: Name an interface that every host has with --network-interfaces, and check the firewall
        match: ["Exception: Unable to find a set of common task-to-task communication interfaces: [(0, [])]"]
        no_match: ["Interfaces on all the hosts were successfully checked."]

  - id: dist.peer-died
    rules:
      - text: Horovod has been shut down. This has been
        role: symptom
        match: ["AbortedError: Horovod has been shut down. This has been caused by an exception on one of the rank"]
        no_match: ["Horovod has been initialized"]

  - id: setup.extension-build
    rules:
      - text: [has not been built, Neither MPI nor Gloo support has been built]
        regex: 'Extension horovod\.|(?:MPI|Gloo) support '
        only: exception
        title: Horovod was installed without a part that the job needs
        fixes:
          - text: Set the HOROVOD_WITH variable that the message names to 1, and install Horovod again after the framework
            command: python -m pip install --force-reinstall --no-deps --no-cache-dir horovod
        match: ["ImportError: Extension horovod.torch has not been built: /env/horovod/torch/mpi_lib_v2.so not found"]
        no_match: ["ValueError: This model has not been built."]

  - id: job.bad-arguments
    rules:
      - text: than there are available slots
        only: exception
        title: horovodrun was asked for more processes than its hosts have slots
        fixes:
          - text: Lower -np, or give each host its number of GPUs, as in -H host1:4,host2:4
        match: ["ValueError: Requested more processes (8) than there are available slots (4)"]
        no_match: ["There are 4 available slots"]

  - id: unknown
    rules:
      - text: mpirun failed with exit code
        only: exception
        role: exit
        match: ["RuntimeError: mpirun failed with exit code 1"]
        no_match: ["mpirun finished with exit code 0"]
