"""What the supervisor has asked for."""

import os

# Empty where the job is only to be resumed.
FOLDER = os.environ.get("RERAIL_RESCUE", "")
RESUME_FROM = os.environ.get("RERAIL_RESCUE_FROM", "")
# The supervisor kills at the end of this time.
GRACE = min(float(os.environ.get("RERAIL_RESCUE_SECONDS") or 30), 1e6)
