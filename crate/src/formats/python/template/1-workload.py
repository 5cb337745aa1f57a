# -*- coding: utf-8 -*-
"""A gilscope scenario on real threads. Prints what it measures beside what gilscope predicted.

It needs only the standard library, and its sockets connect it to nothing but itself.
"""
from __future__ import division, print_function

#: put imports
from time import sleep

s, ms, us, ns = 1, 1e-3, 1e-6, 1e-9
FOREVER = float("inf")
# Before 3.10, perf_counter differs from one process to the next on macOS and Windows.
clock = time.perf_counter if sys.version_info >= (3, 10) else time.time


# ---- The workload

#: put workload


# ---- Its steps

SPEED = {}  # Units of work a second, found by timing each kind before the run.


def python(seconds):
    """Runs bytecode, which needs the GIL and can be made to give it up."""
    n = int(seconds * SPEED["python"])
    while n > 0:
        n -= 1
#: if short_native


DATA = memoryview(b"." * 50000000)


def native(seconds):
    """Runs C code that lets go of the GIL, as hashlib does from 2,048 bytes."""
    hashlib.sha256(DATA[:max(2048, int(seconds * SPEED["native"]))])
#: end
#: if long_native


def native(seconds):
    """Runs C code that lets go of the GIL."""
    hashlib.pbkdf2_hmac("sha256", b"", b"", min(int(seconds * SPEED["native"]) + 1, 2 ** 31 - 1))
#: end
#: if native_held


def native_held(seconds):
    """Runs C code that keeps the GIL."""
    sum(itertools.repeat(1, int(seconds * SPEED["native_held"])))
#: end
#: if instant_io


NULL = os.open(os.devnull, os.O_WRONLY)


def instant_io():
    """Lets go of the GIL for a system call that returns at once."""
    os.write(NULL, b".")
#: end
#: if io_held


SYSTEM = ctypes.PyDLL("kernel32" if os.name == "nt" else None)


def io_held(seconds):
    """Blocks with the GIL: calls through PyDLL do not let go of it."""
    if os.name == "nt":
        SYSTEM.Sleep(int(seconds / ms))
    elif seconds:
        SYSTEM.usleep(ctypes.c_uint(int(seconds / us)))
    else:
        SYSTEM.getppid()
#: end
#: if count_down


def count_down(n):
    while n > 0:
        n -= 1
#: end
#: if counter


counter = 0
#: end
#: if add


def add(n):
    global counter
    while n > 0:
        counter += 1
        n -= 1
#: end
#: if add_by_call


def one():
    return 1


def add_by_call(n):
    global counter
    while n > 0:
        counter += one()
        n -= 1
#: end
#: if touch


def touch(seconds, shared=[None]):
    """Stores to a list, as often as one thread alone can in this time."""
    n = int(seconds * SPEED["touch"])
    while n > 0:
        shared[0] = n
        n -= 1
#: end
#: if join


CREWS = collections.defaultdict(list)


def join(group):
    for thread in CREWS[group]:
        thread.join()
#: end
#: if join_elsewhere


def join_elsewhere(finished):
    """Waits for threads that Thread.join cannot reach, such as another process's."""
    finished.recv(1, socket.MSG_PEEK)
#: end


def sleep_until(moment):
    left = moment - clock()
    if left > 0:
        sleep(left)
