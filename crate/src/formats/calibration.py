"""Times what this machine's operations cost, for gilscope to simulate it. Run it on an idle machine.

It takes about ten seconds, needs only the standard library, and talks to nothing but itself. Only Linux
can pin a process to a core: on macOS and Windows the costs that need that keep the profile's values.
"""
from __future__ import division, print_function

import argparse, json, multiprocessing, os, socket, sys, time, timeit

us, ms = 1e-6, 1e-3
# Before 3.10, perf_counter differs from one process to the next on macOS and Windows.
clock = time.perf_counter if sys.version_info >= (3, 10) else time.time
CAN_PIN = hasattr(os, "sched_setaffinity")
CORES = sorted(os.sched_getaffinity(0)) if CAN_PIN else list(range(multiprocessing.cpu_count()))
# A core that has been idle for longer sleeps more deeply.
DEPTHS = [("", 10 * us), ("_after_50us", 50 * us), ("_after_1ms", 1 * ms), ("_after_5ms", 5 * ms)]
PATIENCE = 3  # Seconds. No measurement goes on for longer, and no helper waits for longer.
forks = hasattr(os, "fork") and hasattr(multiprocessing, "get_context")
context = multiprocessing.get_context("fork") if forks else multiprocessing


def percentile(values, share=0.5):
    return sorted(values)[int(share * (len(values) - 1))]


def trials(seconds):
    end = clock() + seconds
    while clock() < end:
        yield


def pin(core):
    if CAN_PIN:
        os.sched_setaffinity(0, [CORES[core]])


def spin(seconds):
    end = clock() + seconds
    while clock() < end:
        pass


def on_core(core, function, *args):
    pin(core)
    function(*args)


class Helper(object):
    """Another process, on the given core, for the length of a `with` block."""

    def __init__(self, core, function, *args):
        self.process = context.Process(target=on_core, args=(core, function) + args)

    def __enter__(self):
        self.process.start()
        time.sleep(20 * ms if forks else 300 * ms)

    def __exit__(self, *_):
        self.process.terminate()
        self.process.join()


def cost(statement, setup="pass"):
    """The time of one statement, written out twenty times so that the loop around it hardly counts."""
    timer = timeit.Timer("\n".join([statement] * 20), setup)
    return percentile([timer.timeit(100) for _ in trials(0.1)]) / 2000


def one():
    return 1


def loop_pass(statement):
    """The time of one pass of a countdown with this statement in it."""
    scope = {"one": one, "counter": 1000}
    exec("def loop(n):\n global counter\n while n > 0: %s n -= 1" % statement, scope)
    return percentile([timeit.timeit(lambda: scope["loop"](20000), number=1) for _ in trials(0.2)]) / 20000


def instructions():
    """A countdown's pass is about nine light instructions and a heavy one. An addition is two more of each."""
    bare, adding, calling = map(loop_pass, ["", "counter += 1;", "counter += one();"])
    light_and_heavy = (adding - bare) / 2
    light = (bare - light_and_heavy) / 8
    costs = {
        "hundred_light_instructions": 100 * light,
        "hundred_heavy_instructions": 100 * (light_and_heavy - light),
        "hundred_frame_instructions": 100 * (calling - adding - 2 * light) / 2,
    }
    if sys.version_info < (3, 2):
        costs["hundred_ticks"] = 50 * bare
    return costs


def calls():
    sockets = "import socket; a, b = socket.socketpair(); send, recv, data = a.send, b.recv, b'12345678'"
    queue = "q = __import__('%s').Queue()" % ("Queue" if str is bytes else "queue")
    pickle = "from multiprocessing.reduction import ForkingPickler as p; item = {'id': 1, 'values': [1.5] * 8}"
    costs = {"queue_call": cost("q.put(1); q.get()", queue) / 2}
    if hasattr(socket, "socketpair"):
        costs["socket_call"] = cost("send(data); recv(8)", sockets) / 2
    if sys.version_info >= (3, 4):
        costs["pickle"] = cost("p.loads(p.dumps(item))", pickle) / 2
    if os.name != "nt":
        costs["syscall"] = cost("f()", "from os import getppid as f") - cost("f()", "from gc import isenabled as f")
    return costs


def sleeper(bell, woke_at, preempts=True):
    if not preempts:
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    while bell.acquire(True, PATIENCE):
        woke_at.value = clock()


def wake(core, idle, preempts=True):
    """Wakes a process that has slept for `idle`. Returns the latencies, and what each call cost the waker."""
    bell, woke_at, latencies, prices = context.Semaphore(0), context.RawValue("d"), [], []
    ring = bell.release
    with Helper(core, sleeper, bell, woke_at, preempts):
        for _ in trials(0.4 + 100 * idle):
            spin(idle)
            woke_at.value = 0
            before = clock()
            ring()
            prices.append(clock() - before)
            while not woke_at.value and clock() < before + PATIENCE:
                if core == 0:
                    os.sched_yield()
            latencies.append(woke_at.value - before)
    return latencies, prices


def wake_ups():
    costs = {}
    for suffix, idle in DEPTHS:
        latencies, prices = wake(1, idle)
        median = costs["wake_latency" + suffix] = percentile(latencies)
        if suffix == "_after_50us":
            costs["remote_wake"] = percentile(prices)
            costs["jitter"] = (percentile(latencies, 0.9) - percentile(latencies, 0.1)) / 2 / median
            costs["stall_share"] = sum(latency > 2 * median for latency in latencies) / len(latencies)
    if CAN_PIN:
        with Helper(1, spin, PATIENCE):
            # Not every wake-up preempts, and those that do not are the slow ones.
            costs["preempt_latency"] = percentile(wake(1, 1 * ms)[0], 0.25)
    return costs


def answer(ping, pong):
    while ping.acquire(True, PATIENCE):
        pong.release()


def one_core(syscall):
    """Two processes take turns on one core. Each turn is a wake-up, a call that blocks, and a switch."""
    local_wake = percentile(wake(0, 10 * us, preempts=False)[1])
    ping, pong = context.Semaphore(0), context.Semaphore(0)
    with Helper(0, answer, ping, pong):
        laps = [timeit.timeit(lambda: (ping.release(), pong.acquire()), number=100) for _ in trials(0.3)]
    return {"local_wake": local_wake, "context_switch": percentile(laps) / 200 - local_wake - syscall}


def overshoot(seconds):
    return percentile([timeit.timeit(lambda: time.sleep(seconds), number=1) - seconds for _ in trials(0.5)])


def timers(costs):
    """Linux says how much slack it gives timers. Elsewhere the slack counts as part of their latency."""
    found, slack = {"timer_slack": 0}, "/proc/self/timerslack_ns"
    if os.path.exists(slack):
        with open(slack) as file:
            found["timer_slack"] = int(file.read()) * 1e-9
    known = found["timer_slack"] + costs.get("local_wake", 0) + costs.get("context_switch", 0)
    for suffix, idle in DEPTHS[1:]:
        found["timer_latency" + suffix] = overshoot(idle) - known
    if sys.platform.startswith("linux") and hasattr(time, "clock_getres"):
        found["scheduler_tick"] = time.clock_getres(6)  # CLOCK_MONOTONIC_COARSE moves once a tick.
    return found


def busy_neighbour():
    ratios = []
    for _ in range(5):
        alone = loop_pass("")
        with Helper(1, spin, PATIENCE):
            ratios.append(loop_pass("") / alone)
    return {"busy_neighbour_slowdown": percentile(ratios) - 1}


def others_cpu_time():
    """How long other programs have run for. macOS and Windows lack /proc, so there it cannot tell."""
    if not os.path.exists("/proc/stat"):
        return 0
    with open("/proc/stat") as file:
        return sum(map(int, file.readline().split()[1:4])) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def written(name, value):
    if name in ("jitter", "stall_share", "busy_neighbour_slowdown"):
        return round(min(max(value, 0), 1), 3)
    nanoseconds = max(float("%.3g" % (value * 1e9)), 100 if name == "hundred_ticks" else name.startswith("hundred"))
    return "%gus" % (nanoseconds / 1000) if nanoseconds >= 1000 else "%dns" % nanoseconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default="gilscope-machine.json", help="where to save (%(default)s)")
    path = parser.parse_args().file
    if os.path.isdir(path) or not os.access(os.path.dirname(path) or ".", os.W_OK):
        parser.error("cannot write %s." % path)
    if os.path.isfile(path):
        with open(path, "rb") as file:
            if b"threads" in file.read(1000000):
                parser.error("%s holds a scenario, which the machine would replace. Name another file." % path)
    sys.stderr.write("Measuring for about ten seconds.\n")
    pin(0)
    began, others = clock(), others_cpu_time()
    costs = dict(instructions(), **calls())
    if len(CORES) > 1:
        costs.update(wake_ups(), **busy_neighbour())
    if CAN_PIN:
        costs.update(one_core(costs["syscall"]))
    costs.update(timers(costs))
    others = (others_cpu_time() - others) / (clock() - began)
    if others > len(CORES) / 10:
        sys.stderr.write("Warning: other programs kept %.1f cores busy, which bends these figures.\n" % others)
    machine = {
        "profile": "macbook-pro-2021" if sys.platform == "darwin" else "linux-vm",
        "cores": min(len(CORES), 256),
        "costs": {name: written(name, value) for name, value in costs.items()},
    }
    text = json.dumps({"machine": machine}, indent=2, sort_keys=True, separators=(",", ": "))
    with open(path, "w") as file:
        file.write(text + "\n")
    print(text)
    sys.stderr.write("Saved %s. Drop it on gilscope's page, or pass it with --machine.\n" % path)


if __name__ == "__main__":
    main()
