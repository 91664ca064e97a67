"""Prints the peers' versions, then answers each JSON task on standard input with a line of JSON."""

import json
import sys
import time
from dataclasses import asdict

import cv2
import pyamg
import scipy
import skimage
import sklearn
import sksparse
from threadpoolctl import threadpool_info

from .tasks import PEERS, Task

versions = [f"{module.__name__} {module.__version__}" for module in (scipy, sksparse, sklearn, pyamg, skimage, cv2)]
versions += [f"OpenBLAS kernel {pool['architecture']}" for pool in threadpool_info() if "architecture" in pool]
print(json.dumps(versions), flush=True)
for line in sys.stdin:
    task = Task(**json.loads(line))
    answer = PEERS[task.peer](task)
    # OpenBLAS's threads spin for a while after their work, and would take a core from what is timed next.
    time.sleep(0.1)
    print(json.dumps(asdict(answer)), flush=True)
