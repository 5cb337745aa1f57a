"""Times one model of simpy_gil.py, with some of its constants replaced, and prints seconds.

Usage: python baseline.py convoy|battle '{"INTERVAL": 0.001}'
"""
import json
import sys
import time

import simpy

import simpy_gil


def seconds(model: str, constants: dict[str, float]) -> float:
    vars(simpy_gil).update(constants)
    env = simpy.Environment()
    start = time.perf_counter()
    getattr(simpy_gil, model)(env, simpy_gil.Gil(env))
    return time.perf_counter() - start


if __name__ == "__main__":
    print(seconds(sys.argv[1], json.loads(sys.argv[2])))
