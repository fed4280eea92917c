incidents:
  - text: too many values to unpack (expected 4
    frames: '(?i)= *[\w.]*env\w*\.step\(.*\s*\z'
    cause: setup.version-mismatch
    title: since Gym 0.26, step() returns five values
    fixes:
      - text: Write obs, reward, terminated, truncated, info = env.step(action), and obs, info = env.reset()
      - text: Or go back to a Gym with the old interface
        command: pip install gym==0.25.2
    links: https://github.com/datawhalechina/easy-rl/issues/126
    match: "Traceback (most recent call last):\n  File \"fit.py\", line 9, in run\n    obs, reward, done, info = env.step(action)\nValueError: too many values to unpack (expected 4)"
    no_match: "ValueError: too many values to unpack (expected 4)"

  - text: object has no attribute 'seed'
    regex: '''(?:\w*Env|TimeLimit|OrderEnforcing|GymWrapper)'' object'
    cause: setup.version-mismatch
    title: Gym 0.26 removed env.seed()
    fixes:
      - text: Write env.reset(seed=seed) instead
      - text: Or go back to a Gym with the old interface
        command: pip install gym==0.25.2
    links: https://github.com/Khrylx/PyTorch-RL/issues/37
    match: "AttributeError: 'MazeEnv' object has no attribute 'seed'"

  - text: cymj.pyx
    regex: 'CompileError'
    cause: setup.extension-build
    title: mujoco-py does not build with Cython 3
    fixes:
      - text: Go back to Cython 0.29
        command: pip install 'cython<3'
    links: https://github.com/openai/mujoco-py/issues/773
    match: "Cython.Compiler.Errors.CompileError: /env/mujoco_py/cymj.pyx"
