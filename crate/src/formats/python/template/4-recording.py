

# ---- Recording

HAS_GIL = getattr(sys, "_is_gil_enabled", lambda: True)()
# What a thread is doing during each step: the `cat` of its span.
STEPS = [
    ("python", "python"),
    ("count_down", "python"),  #: count_down
    ("add", "python"),  #: add
    ("add_by_call", "python"),  #: add_by_call
    ("touch", "python"),  #: touch
    ("native", "native"),  #: short_native long_native
    ("native_held", "native_held"),  #: native_held
    ("instant_io", "call"),  #: instant_io
    ("io_held", "io_held"),  #: io_held
    ("sleep", "io"), ("sleep_until", "io"),
    ("recv", "io"), ("send", "call"),  #: clients
    ("recv_any", "io"),  #: recv_any
    ("acquire", "lock"),  #: locks
    ("put", "peer"), ("get", "peer"),  #: queues
    ("wait", "peer"),  #: events
    ("join", "peer"),  #: join
    ("join_elsewhere", "peer"),  #: join_elsewhere
]
# Loops are run in pieces of this size. One that takes longer than GAP was held up.
PIECES = {"python": 40 * us, "touch": 40 * us, "count_down": 1000, "add": 500, "add_by_call": 300}
GAP = 120 * us


def recorded(function, spans):
    """A copy of a thread's function whose steps each log a span: step, began, needed until, ended.

    Once the log is full the plain steps are put back, which bounds what recording can cost.
    """
    scope, last = dict(globals()), len(spans) - 4
    free = iter(range(0, last, 4))

    def begin(code):
        at = next(free, last)
        if at == last:
            scope.update(globals())
        spans[at], spans[at + 1] = code, clock()
        return at

    def watch(step, code, name):
        is_timed = name.startswith(("native", "io_held", "sleep"))

        def whole(*args):
            at = begin(code)
            if is_timed:
                spans[at + 2] = args[0] + (0 if name == "sleep_until" else spans[at + 1])
            result = step(*args)
            spans[at + 3] = clock()
            if name in ("recv", "recv_any"):  #: clients
                spans[at + 2] = REQUEST.unpack(result)[1]  #: clients
            return result

        def in_pieces(left, *args):
            at, piece = begin(code), PIECES[name]
            then = spans[at + 2] = spans[at + 1]
            while left > 0:
                piece = left if at == last or left < piece else piece
                step(piece, *args)
                left, now = left - piece, clock()
                if now - then > GAP and at != last:
                    spans[at + 3] = now
                    at = begin(code)
                then = spans[at + 2] = now
            spans[at + 3] = then

        return in_pieces if name in PIECES else whole

    for name in set(function.__code__.co_names) & set(scope):
        thing, is_shared = scope[name], name.endswith(("_socket", "_lock", "_queue", "_event"))
        if is_shared:
            scope[name] = argparse.Namespace(**{key: getattr(thing, key) for key in dir(thing) if key[0] != "_"})
        for code, (step, _) in enumerate(STEPS, 1):
            if name == step:
                scope[name] = watch(thing, code, step)
            elif is_shared and hasattr(thing, step):
                setattr(scope[name], step, watch(getattr(thing, step), code, step))
    return type(function)(function.__code__, scope)


def stretches(me, start, end):
    """Each thing that a thread did, as (name, cat, until when). Time that no step needed is a wait."""
    waiting = "waiting (inferred from a gap)", "inferred"
    now, rows = start + me.start, [me.spans[at:at + 4] for at in range(0, 4 * SPANS, 4)]
    for code, began, needed, ended in itertools.takewhile(lambda row: row[1], rows[:-1]):
        (name, cat), ended = STEPS[int(code) - 1], ended or end
        if began - now > GAP:
            yield waiting + (began,)
        needed = began if cat == "call" else max(began, needed or ended)
        # Timers and wake-ups are a little late anyway, and C code does not keep an even pace.
        allowance = (needed - began) / 5 if cat.startswith("native") else GAP * cat.startswith("io")
        was_held_up = ended - needed > GAP + allowance
        yield name, "python" if cat == "call" else cat, needed if was_held_up else ended
        yield waiting + (ended,)
        now = ended
    if rows[-1][1]:
        yield "not recorded", "unrecorded", me.notes[ENDED] or end
    elif not me.notes[ENDED] and end - now > GAP:
        yield waiting + (end,)


def save_recording(path, result, start, end):
    """Writes Chrome's trace format, which gilscope's page and Perfetto both open."""
    events, pids = [], {}
    for me in THREADS:
        ids = {"pid": pids.setdefault(me.child, len(pids) + 1), "tid": 10000 + me.index}
        events.append(dict(ids, ph="M", name="process_name", args={"name": me.home}))
        events.append(dict(ids, ph="M", name="thread_name", args={"name": me.label}))
        now = int(me.start / us)
        for name, cat, until in stretches(me, start, end):
            until = int((min(until, end) - start) / us)
            if until > now:
                events.append(dict(ids, ph="X", name=name, cat=cat, ts=now, dur=until - now))
                now = until
    about = {"version": 1, "scenario": SCENARIO, "result": result, "recorded_ms": (end - start) / ms}
    try:
        with open(path, "w") as file:
            file.write(json.dumps({"traceEvents": events, "otherData": {"gilscope": about}}, separators=",:"))
    except EnvironmentError as error:
        sys.exit("The recording could not be saved: %s" % error)
    sys.stderr.write("\nSaved %s. Drop it on gilscope's page, or open it in Perfetto.\n" % path)
