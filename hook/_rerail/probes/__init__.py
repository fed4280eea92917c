"""One file or folder for each probe, with a start(). No probe knows another."""
