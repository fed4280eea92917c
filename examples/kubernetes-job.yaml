# rerail restarts inside the pod where that can help. When no retry anywhere would, it exits with
# 93 and the Job fails at once; `kubectl describe pod` then shows the verdict as its message.
#
# With cgroup v2, Kubernetes kills every process of a container that passes its memory limit, rerail
# too. There is then no verdict; the pod shows OOMKilled, and counts against backoffLimit.
apiVersion: batch/v1
kind: Job
metadata:
  name: train
spec:
  backoffLimit: 4
  podFailurePolicy:
    rules:
      - action: FailJob
        onExitCodes:
          containerName: trainer
          operator: In
          values: [93, 125, 126, 127]
      # Preemption and eviction do not count against backoffLimit.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: trainer
          image: your-training-image # with rerail installed in it
          command:
            - rerail
            - run
            - --exit-by-cause
            - --restarts=2
            - --hang-timeout=8m
            - --
            - torchrun
            - --standalone
            - --nproc-per-node=8
            - train.py
          resources:
            limits:
              nvidia.com/gpu: 8
          volumeMounts:
            - name: shm
              mountPath: /dev/shm
      volumes:
        # Loader workers pass batches through /dev/shm, which is 64 MiB unless replaced.
        - name: shm
          emptyDir:
            medium: Memory
