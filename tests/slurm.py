"""A real two-node Slurm on loopback, in namespaces of its own.

Its daemons are the children of one process in a new pid namespace, so they and every job end with it.
Its ports, host name and files are its own, so several can run at once.
"""

import os
import shutil
import subprocess
import time
from pathlib import Path

from support import PATIENCE

CONFIGURATION = """
ClusterName=test
SlurmctldHost=node1(127.0.0.1)
SlurmctldPort=16817
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.sock,cred_expire=10
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
ReturnToService=2
KillWait=30
MessageTimeout=60
GresTypes=gpu
NodeName=node1 NodeHostname=node1 NodeAddr=127.0.0.1 Port=16818 CPUs=4 Gres=gpu:2
NodeName=node2 NodeHostname=node1 NodeAddr=127.0.0.1 Port=16819 CPUs=4 Gres=gpu:2
PartitionName=train Nodes=ALL Default=YES PriorityTier=1 State=UP
PartitionName=graceful Nodes=ALL PriorityTier=1 GraceTime=600 State=UP
PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF State=UP
"""

# With a single address on the machine, getaddrinfo fails and the daemons die.
START = """
set -e
ip link set lo up
ip address add 127.0.0.2/8 dev lo
echo node1 >/proc/sys/kernel/hostname
printf '127.0.0.1 localhost node1 node2\\n' >hosts
mount --bind hosts /etc/hosts
mkdir -p state spool/node1 spool/node2
mungekey --create --keyfile munge.key
munged --force --key-file munge.key --socket munge.sock --pid-file munged.pid \\
    --log-file munged.log --seed-file munged.seed
slurmctld -c
slurmd -N node1
slurmd -N node2
echo started
read -r _
"""

PROGRAMS = ["unshare", "nsenter", "ip", "munged", "mungekey", "slurmctld", "slurmd", "sbatch"]


class CannotStart(Exception):
    pass


class Cluster:
    def __init__(self, folder):
        self.path = os.environ["PATH"] + ":/usr/sbin:/sbin"
        missing = [name for name in PROGRAMS if not shutil.which(name, path=self.path)]
        if missing or os.geteuid():
            raise CannotStart(f"{missing[0]} is not installed" if missing else "it needs root")
        self.configuration = Path(folder) / "slurm.conf"
        self.configuration.write_text(CONFIGURATION.format(folder=folder))
        # Slurm only counts GPUs, so any device will do for one.
        gpus = "Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n"
        (Path(folder) / "gres.conf").write_text(gpus)
        self.keeper = subprocess.Popen(
            [
                "unshare",
                "--net",
                "--uts",
                "--pid",
                "--kill-child",
                "--mount-proc",
                "bash",
                "-c",
                START.replace("munge.", f"{folder}/munge."),
            ],
            cwd=folder,
            env=self.environment(),
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        said = ""
        while not said.endswith("started\n"):
            line = self.keeper.stdout.readline()
            if not line:
                raise CannotStart(said.strip())
            said += line
        deadline = time.monotonic() + PATIENCE
        while self.run("sinfo", "-h", "-p", "train", "-t", "idle", "-o", "%D", check=False) != "2":
            if time.monotonic() > deadline:
                self.stop()
                raise CannotStart("its nodes did not come up")
            time.sleep(0.2)

    def environment(self):
        return {
            **os.environ,
            "SLURM_CONF": str(self.configuration),
            "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin",
        }

    def run(self, *command, check=True):
        enter = [
            "nsenter",
            "--target",
            str(self.keeper.pid),
            "--net",
            "--uts",
            "--mount",
            f"--pid=/proc/{self.keeper.pid}/ns/pid_for_children",
            f"--wd={os.getcwd()}",
        ]
        done = subprocess.run(
            [*enter, *map(str, command)],
            env=self.environment(),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout.strip()

    def submit(self, *arguments):
        return self.run("sbatch", "--parsable", "--output=job.out", *arguments)

    def show(self, job):
        fields = self.run("scontrol", "--oneliner", "show", "job", job).split()
        return dict(field.split("=", 1) for field in fields if "=" in field)

    def wait_for_end(self, job):
        deadline = time.monotonic() + 2 * PATIENCE
        while (shown := self.show(job))["JobState"] in ("PENDING", "RUNNING", "COMPLETING"):
            assert time.monotonic() < deadline, shown
            time.sleep(0.3)
        return shown

    def stop(self):
        self.keeper.kill()
        self.keeper.wait()
