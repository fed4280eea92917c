# SageMaker: a training job's FailureReason, and the errors of sagemaker_training.
causes:
  - id: job.bad-arguments
    rules:
      - text: An error occurred (ResourceLimitExceeded) when calling the
        title: the AWS account is not allowed to use these instances
        fixes:
          - text: Choose another instance type or region, or ask for a higher quota in Service Quotas
        match: ["ResourceLimitExceeded: An error occurred (ResourceLimitExceeded) when calling the CreateTrainingJob operation: The account-level service limit is 0 Instances"]
        no_match: ["retry on ResourceLimitExceeded"]
      - text: Unable to provision requested ML compute capacity
        retry: requeue
        title: SageMaker has no free instance of this type
        fixes:
          - text: Submit the job again later, or choose another instance type or region
        match: ["sagemaker.exceptions.CapacityError: Failed. Reason: CapacityError: Unable to provision requested ML compute capacity."]
        no_match: ["Starting - Launching requested ML instances"]

  - id: data.download
    rules:
      - text: "ClientError: Data download failed"
        title: SageMaker could not copy the job's input
        fixes:
          - text: Check the S3 address, that the job's role may read it, and that its subnet has a route to S3
        match: ["UnexpectedStatusException: Error for Training job fit: Failed. Reason: ClientError: Data download failed:403"]
        no_match: ["Downloading - Downloading input data"]

  - id: host.oom
    rules:
      - text: Out of Memory. Please use a larger instance
        title: the SageMaker instance ran out of RAM
        match: ["ClientError: Out of Memory. Please use a larger instance"]
        no_match: ["Please use a larger instance for faster training"]
      - text: ["AlgorithmError: "]
        regex: '(?i)exit ?code:? (?:137|-9)\b'
        role: vague
        death: true
        confidence: possible
        title: the container was killed, most often because RAM ran out
        match: ["UnexpectedStatusException: Error for Training job fit: Failed. Reason: AlgorithmError: , exit code: 137"]
        no_match: ["UnexpectedStatusException: Error for Training job fit: Failed. Reason: AlgorithmError: , exit code: 1"]

  - id: host.native-crash
    rules:
      - text: ["AlgorithmError: "]
        regex: '(?i)exit ?code:? (?:13[249]|-11)\b'
        role: vague
        death: true
        match: ["UnexpectedStatusException: Error for Training job fit: Failed. Reason: AlgorithmError: Exit Code: 139"]
        no_match: ["UnexpectedStatusException: Error for Training job fit: Failed. Reason: AlgorithmError: Exit Code: 13"]

  - id: unknown
    rules:
      - text: ["Reason: AlgorithmError", "Reason: InternalServerError", "ExecuteUserScriptError:", "Failed - Training job failed", "ERROR    Encountered exit_code"]
        unless: 'ErrorMessage "[^"]*\w(?:Error|Exception)\b'
        role: exit
        title: the SageMaker job failed, and its own error is not in this log
        fixes:
          - text: Give rerail the job's log from CloudWatch, in the group /aws/sagemaker/TrainingJobs
        match:
          - "UnexpectedStatusException: Error for Training job fit: Failed. Reason: AlgorithmError: Exit Code: 1"
          - "2026-02-01 09:00:00 Failed - Training job failed"
        no_match: ["2026-02-01 09:00:00 Completed - Training job completed"]
