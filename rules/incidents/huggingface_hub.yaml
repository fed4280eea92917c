incidents:
  - text: [Repo id must be in the form, Repo id must use alphanumeric chars]
    regex: ': ''(?<path>(?:/|\.\.?/|[A-Za-z]:[/\\]|[^''/]+/[^''/]+/)[^'']*)'''
    cause: data.missing-file
    title: there is no folder {path}, so the path was treated as a name on the Hub
    misleads: true
    fixes:
      - text: Check the path from the job's working folder, on the machine or in the container where it runs. It must be a folder, not a file
        command: ls -ld {path}
      - text: If you did not give this path, look for it in the model's config.json or adapter_config.json, and correct it there
    links: https://github.com/hpcaitech/Open-Sora/issues/146
    match: "huggingface_hub.errors.HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': './weights/small'. Use `repo_type` argument if needed."

  - text: We couldn't connect to 'https://huggingface.co' to load
    cause: data.download
    title: the Hub cannot be reached, and the files are not in the cache
    fixes:
      - text: Download the model on a machine with internet access, with "hf download". Then give its folder to the job, or share the cache through HF_HOME
      - text: If HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set, unset it for the first run. If you meant a local folder, check its path
      - text: If the Hub is blocked, set HTTPS_PROXY, or set HF_ENDPOINT to a mirror that you trust. The mirror sees your token
    links: https://github.com/caoyunkang/Segment-Any-Anomaly/issues/29
    match: "OSError: We couldn't connect to 'https://huggingface.co' to load the files, and couldn't find them in the cached files."

  - text: CAS service error
    unless: 'No space left|Disk quota|Permission denied'
    cause: data.download
    title: a transfer through the Hub's Xet storage failed
    fixes:
      - text: Use plain HTTP
        command: export HF_HUB_DISABLE_XET=1
      - text: Or upgrade the Xet client
        command: pip install -U hf_xet
    links: https://github.com/meta-pytorch/torchforge/pull/109
    match: "RuntimeError: Data processing error: CAS service error : ReqwestMiddleware Error: Request failed after 5 retries"

  - text: An error occurred while downloading using `hf_transfer`
    cause: data.download
    title: the fast downloader hf_transfer failed, as it does on an unstable network
    misleads: true
    fixes:
      - text: Use the normal downloader, which can resume a download
        command: export HF_HUB_ENABLE_HF_TRANSFER=0
    links: https://github.com/h2oai/h2ogpt/issues/1554
    match: "RuntimeError: An error occurred while downloading using `hf_transfer`. Consider disabling HF_HUB_ENABLE_HF_TRANSFER for better error handling."

  - text: [Cannot access gated repo for url, You are trying to access a gated repo, is a gated dataset on the Hub]
    cause: data.download
    title: the repository is gated, and the job has no token with access to it
    fixes:
      - text: Accept the terms on the repository's page and wait for approval. Then log in with that account, where the job runs
        command: hf auth login
      - text: If you have done that, see whose token the job uses. HF_TOKEN overrides the login, and a fine-grained token needs permission to read gated repositories
        command: hf auth whoami
    links: [https://github.com/zylon-ai/private-gpt/issues/1985, https://github.com/lemonade-sdk/lemonade/issues/58]
    match: "OSError: You are trying to access a gated repo."
