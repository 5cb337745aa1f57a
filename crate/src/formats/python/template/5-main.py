

def hear(news, until):
    """The next piece of news, as a thread and its fate, unless the time comes first."""
    if not select.select([news], [], [], max(0, until - clock()))[0]:
        return None, None
    index, fate = NEWS.unpack(news.recv(NEWS.size))
    return MEMBERS[index], fate


def supervise(children, pairs):
    """Starts all threads together and waits. Returns the outcome, and when the run began and ended."""
    news, gate, limit = pairs[0][1], pairs[1][1], clock() + TIME_TO_PREPARE
    if any(hear(news, limit)[1] != b"r" for _ in MEMBERS):
        sys.exit("The threads could not all be started.")
    start = clock() + 20 * ms + len(MEMBERS) * 200 * us
    gate.send(struct.pack("d", start))
    end, working = start + DURATION, set(THREADS)
    signals = [(start + at, process) for at, process in SIGNALS if at < DURATION]  #: signals
    while working:
        me, fate = hear(news, signals[0][0] if signals else end)  #: signals
        me, fate = hear(news, end)  #: !signals
#: if signals
        if me is None and signals:
            process = signals.pop(0)[1]
            for key in {thread.child for thread in THREADS if thread.process == process}:
                os.kill(children[key].pid, signal.SIGINT)
            continue
#: end
        if me is None or me.notes[ENDED] > end:
            return "duration", start, end
        if fate == b"i":  #: signals
            return "interrupted", start, me.notes[ENDED]  #: signals
        if fate == b"b":
            warn("The run was cut short, because a log was full.")
            return "budget", start, me.notes[ENDED]
        if fate == b"x":
            warn("%s raised an exception." % json.dumps(me.name))
        working.discard(me)
        if me.name in JOINED and all(other.name != me.name for other in working):  #: join_elsewhere
            pairs[JOINED[me.name]][1].send(b".")  #: join_elsewhere
    return "finished", start, max([start] + [me.notes[ENDED] for me in THREADS])


def run(setup):
    pairs = [socket.socketpair() for _ in range(SOCKET_PAIRS)]  # Python 2 on Windows lacks these.
    for pair, places in FREE_PLACES.items():  #: bounded
        pairs[pair][1].sendall(b"." * places)  #: bounded
    forks = hasattr(os, "fork") and hasattr(multiprocessing, "get_context")
    Process = (multiprocessing.get_context("fork") if forks else multiprocessing).Process
    indices, children = collections.OrderedDict(), {}
    handle, setup["log"] = tempfile.mkstemp(prefix="gilscope-")
    try:
        with os.fdopen(handle, "r+b") as log:
            log.truncate(LOG_BYTES * len(MEMBERS) + 1)
            memory = mmap.mmap(log.fileno(), 0)
        for me in MEMBERS:
            me.open_log(memory)
            indices.setdefault(me.child, []).append(me.index)
        for key in indices:
            process = Process(target=child, args=(indices[key], setup, pairs))
            process.start()
            children[key] = process
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
        return supervise(children, pairs)
    finally:
        for process in children.values():
            process.terminate()
        for process in children.values():
            process.join()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # The next run's children must not inherit a handler.
        # Windows cannot remove a file that is still mapped, so there it stays in the temporary folder.
        if os.name != "nt":
            os.remove(setup["log"])


def calibrate(work):
    """Adjusts the speed of one kind of work until it takes as long as it is asked to."""
    name = work.__name__
    SPEED.setdefault(name, 1e6)
    for trials in 1, 1, 15:
        took = sorted(timeit.repeat(lambda: work(8 * ms), number=1, repeat=trials))[trials // 2]
        SPEED[name] *= 8 * ms / max(took, us)
    return SPEED[name]


def others_cpu_time():
    """How long other programs have run for. macOS and Windows lack /proc, so there it cannot tell."""
    if not os.path.exists("/proc/stat"):
        return 0
    with open("/proc/stat") as file:
        return sum(map(int, file.readline().split()[1:4])) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


# ---- Reporting


def entries(log):
    return list(itertools.takewhile(bool, log))


def spread(times):
    if not times:
        return None
    times = sorted(time_ / ms for time_ in times)
    p50, p99 = [times[(len(times) * percent - 1) // 100] for percent in (50, 99)]
    return {"mean": sum(times) / len(times), "p50": p50, "p99": p99, "max": times[-1]}


def group_figures(group, start, end):
    took, misses = [], None
    for me in [me for me in THREADS if me.name == group["name"]]:
        begin = start + me.start + me.held_back  #: startup
        begin = start + me.start  #: !startup
        ends = [moment for moment in entries(me.laps) if moment <= end]
        begins = [begin] + ends
#: if period
        if me.period:
            begins = [begin + lap * me.period for lap in range(min(me.repeat, int((end - begin) / me.period) + 1))]
            late = [done - due > me.deadline for due, done in zip(begins, ends + [end] * len(begins))]
            misses = (misses or 0) + sum(late)
#: end
        took += [done - due for due, done in zip(begins, ends)]
    return {"name": group["name"], "loops": len(took), "loop_ms": spread(took), "deadline_misses": misses}
#: if clients


def client_figures(me, start, end):
    log = entries(me.laps)
    took = [read - sent for sent, read in zip(log[::2], log[1::2]) if read <= end]
    return {"name": me.name, "per_second": len(took) / max(end - start, ns), "replies": len(took),
            "unanswered": int(me.notes[TALLY]) - len(log) // 2, "latency_ms": spread(took)}
#: end
#: if counter


def counters():
    """Each interpreter's counter, as the last of its threads to finish left it."""
    values = {}
    for me in sorted(THREADS, key=lambda me: me.notes[ENDED]):
        values[me.label if vars(me).get("subinterpreter") else me.home] = int(me.notes[TALLY])
    return [{"process": name, "actual": value} for name, value in sorted(values.items()) if value]
#: end


def figures(outcome, start, end):
    """What was measured, in the shape of gilscope's own result."""
    result = {"outcome": outcome, "elapsed_ms": (end - start) / ms, "clients": [], "counters": []}
    result["groups"] = [group_figures(group, start, end) for group in GROUPS]
    result["clients"] = [client_figures(me, start, end) for me in MEMBERS[len(THREADS):]]  #: clients
    result["counters"] = counters() if outcome == "finished" else []  #: counter
    return result


def look_up(value, path):
    for key in path:
        if isinstance(value, list):
            value = next((item for item in value if key == item.get("name", item.get("process"))), None)
        elif value is not None:
            value = value[key]
    return value


def say(text):
    encoding = sys.stdout.encoding or "ascii"
    text = text.encode(encoding, "backslashreplace")
    try:
        print(text if str is bytes else text.decode(encoding))
        sys.stdout.flush()
    except IOError as error:
        if error.errno != errno.EPIPE:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Nobody reads on, and the recording is still to make.


def show(result):
    def number(value):
        return "none" if value is None else "{:,.10g}".format(float("%.3g" % value))

    row = u"{:>11} {:>11} {:>7}  {}".format
    say(u"%s, on Python %s with %s\n" % (TITLE, result["python"], in_words(result["cores"])))
    say(row("predicted", "measured", "error", ""))
    say(row(OUTCOME, result["outcome"], "", "How it ended"))
    for label, path, predicted in PREDICTED:
        measured = look_up(result, path)
        error = "{:+.0%}".format(predicted / measured - 1) if measured and predicted is not None else ""
        say(row(number(predicted), number(measured), error, label))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the measured figures as JSON")
    parser.add_argument("--record", metavar="FILE", default="gilscope-recording.json", help="default: %(default)s")
    parser.add_argument("--no-record", dest="record", action="store_const", const=None, help="save no recording")
    options = parser.parse_args()
    folder = os.path.dirname(options.record or "") or "."
    if options.record and (os.path.isdir(options.record) or not os.access(folder, os.W_OK)):
        parser.error("cannot write %s. Name another file with --record, or give --no-record." % options.record)

    version = "%d.%d%s" % (sys.version_info[:2] + ("" if HAS_GIL else "t",))
    if version != PYTHON or platform.python_implementation() != "CPython":
        warn("The scenario is for CPython %s, and this is %s %s." % (PYTHON, platform.python_implementation(), version))
#: if subinterpreter
    if sys.version_info < (3, 12):
        sys.exit("Subinterpreters with their own GIL need Python 3.12 or later.")
    if sys.version_info < (3, 13):  #: io_held
        sys.exit("io_held needs ctypes, which subinterpreters lack before Python 3.13.")  #: io_held
#: end
    if os.name == "nt":  #: signals
        sys.exit("Windows lacks a way to send Ctrl-C to just one process.")  #: signals
    cores, spare = choose_cores()
    began, others = clock(), others_cpu_time()
    calibrate(native)  #: short_native long_native
    calibrate(native_held)  #: native_held
    calibrate(touch)  #: touch
    before, speed = calibrate(python), dict(SPEED)
    speed.update((name, SPEED[name] * SLOWDOWN) for name in SPEED if name in ("python", "touch"))  #: slowdown
    setup = {"speed": speed, "cores": cores, "spare": spare, "record": False}
    outcome, start, end = run(setup)
    drift, others = calibrate(python) / before - 1, (others_cpu_time() - others) / (clock() - began)
    disturbed = abs(drift) > 0.08 or others > 0.2 + len(spare) / 2
    if disturbed:
        warn("The machine was not quiet: its speed moved by %+.0f%%, and other programs kept %.1f cores busy."
             % (100 * drift, max(others, 0)))

    result = figures(outcome, start, end)
    result.update(python=version, cores=len(cores), disturbed=disturbed, warnings=warnings)
    say(json.dumps(result, indent=2, sort_keys=True)) if options.json else show(result)
    if options.record:
        # Logging can tip a race of microseconds, so the spans come from a run of their own.
        _, start, end = run(dict(setup, record=True))
        save_recording(options.record, result, start, end)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
