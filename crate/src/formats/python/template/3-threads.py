

# ---- Running it
# Each of the scenario's processes is a child of this one. They log to shared memory, so they can be
# killed when time is up, whatever they are doing, and still be measured.

if sys.version_info < (3,):
    range = xrange
ENDED, TALLY = 0, 1  # A thread's notes.
NEWS = struct.Struct("=Hc")  # A thread's number, and what became of it.
warnings = []


def warn(text):
    warnings.append(text)
    sys.stderr.write("Warning: %s\n" % text)


class Member(object):
    """A thread, with the options that its group does not set."""
    count, repeat, process, start, split = 1, 1, u"main", 0, False
    period = None  #: period
    startup = held_back = 0  #: startup
    nice = 0  #: nice
    realtime = 0  #: realtime
    affinity = ()  #: affinity
    subinterpreter = False  #: subinterpreter
    callers, think, rate, remote = 0, None, 0, False  #: clients

    def __init__(self, options, **more):
        self.__dict__.update(options, **more)

    def open_log(self, memory):
        """Its own part of the shared memory, as three arrays of floats."""
        offset, parts = self.index * LOG_BYTES, []
        for size in 2, ROOM, 4 * SPANS:
            if sys.version_info < (3,):
                import ctypes
                parts.append((ctypes.c_double * size).from_buffer(memory, offset))
            else:
                parts.append(memoryview(memory)[offset:offset + 8 * size].cast("d"))
            offset += 8 * size
        self.notes, self.laps, self.spans = parts


def cast():
    members = []
    for group in map(Member, GROUPS):
        copies = COPIES.get(group.process, 1)  #: copies
        copies = 1  #: !copies
        for copy, nth in itertools.product(range(copies), range(group.count)):
            share = group.repeat
            if group.split:  #: split
                share = group.repeat // group.count + (nth < group.repeat % group.count)  #: split
            label = group.name + (" %d" % (copy * group.count + nth + 1) if copies * group.count > 1 else "")
            home = group.process + (" %d" % (copy + 1) if copies > 1 else "")
            members.append(Member(vars(group), repeat=share, label=label, home=home, child=(group.process, copy)))
#: if startup
    ready = {}  # A process's earliest thread starts it up, and no other can begin until then.
    for me in sorted(members, key=lambda me: me.start):
        me.startup = 0 if me.child in ready else STARTUP.get(me.process, 0)
        me.held_back = max(0, ready.setdefault(me.child, me.start + me.startup) - me.start)
#: end
    for number, client in enumerate(CLIENTS):  #: clients
        members.append(Member(client, run=None, number=number, child=number))  #: clients
    for index, member in enumerate(members):
        member.index = index
    return members


MEMBERS = cast()
THREADS = [member for member in MEMBERS if member.run]
LOG_BYTES = 8 * (2 + ROOM + 4 * SPANS)
TIME_TO_PREPARE = 10 + len(MEMBERS) // 100  #: !subinterpreter
TIME_TO_PREPARE = 10 + len(MEMBERS)  #: subinterpreter
#: if old


if sys.platform.startswith("linux") and not hasattr(os, "sched_setaffinity"):
    import ctypes
    libc, Mask = ctypes.CDLL(None), ctypes.c_ubyte * 128

    def get_affinity(pid):
        mask = Mask()
        libc.sched_getaffinity(pid, 128, mask)
        return [core for core in range(1024) if mask[core // 8] >> core % 8 & 1]

    def set_affinity(pid, cores):
        libc.sched_setaffinity(pid, 128, Mask(*[sum(1 << c % 8 for c in cores if c // 8 == i) for i in range(128)]))

    os.sched_getaffinity, os.sched_setaffinity = get_affinity, set_affinity
#: end


def in_words(cores):
    return "1 core" if cores == 1 else "%d cores" % cores


def choose_cores():
    """The cores to use, and those left over. macOS and Windows cannot pin, so there it uses all."""
    can_pin = hasattr(os, "sched_setaffinity")
    cores = sorted(os.sched_getaffinity(0)) if can_pin else list(range(multiprocessing.cpu_count()))
    used = CORES if can_pin else len(cores)
    if len(cores) != CORES:
        pinned = " The run is pinned to %d." % used if used < len(cores) else ""
        warn("The scenario has %s, and this machine has %d.%s" % (in_words(CORES), len(cores), pinned))
    if len(cores) <= used:  #: remote
        warn("No core is left over for a remote client, so it shares the others.")  #: remote
    return cores[:used], cores[used:]
#: if nice realtime affinity


def set_priority(me, cores):
    """Only Linux does these for a single thread: macOS and Windows lack them. Raising priority needs root."""
    try:
        if not sys.platform.startswith("linux"):
            raise OSError("it needs Linux")
        if me.affinity:  #: affinity
            os.sched_setaffinity(0, [cores[core] for core in me.affinity])  #: affinity
        if me.nice:  #: nice
            os.nice(me.nice - os.nice(0))  #: nice
        if me.realtime:  #: realtime
            os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(me.realtime))  #: realtime
    except (AttributeError, IndexError, OSError) as error:
        warn("%s runs without its priority or its choice of cores: %s." % (json.dumps(me.label), error))
#: end


def live(me, setup, pairs, memory):
    """One thread's life: get ready, wait for the common start, work, and say how it ended."""
    news, gate, fate = pairs[0][0], pairs[1][0], b"x"
    try:
        me.open_log(memory)
        me.notes[0] = me.laps[0] = me.spans[0] = 0  # A first write is a page fault, which must not be timed.
        me.passes = range(min(me.repeat, ROOM))
        me.random = random.Random(SEED * 10000 + me.index)  #: random
        work = me.run and (recorded(me.run, me.spans) if setup["record"] else me.run)
        if set(vars(me)) & {"nice", "realtime", "affinity"}:  #: nice realtime affinity
            set_priority(me, setup["cores"])  #: nice realtime affinity
        news.send(NEWS.pack(me.index, b"r"))
        me.begin = struct.unpack("d", gate.recv(8, socket.MSG_PEEK))[0] + me.start
#: if startup
        if me.startup:
            sleep_until(me.begin)
            python(me.startup)
        me.begin += me.held_back
#: end
        sleep_until(me.begin)
        work(me) if work else ask(me, pairs)  #: clients
        work(me)  #: !clients
        fate = b"f" if work and me.repeat <= ROOM else b"b"
#: if signals
    except KeyboardInterrupt:
        fate = b"i"
#: end
    except Exception:
        traceback.print_exc()
    me.notes[ENDED] = clock()
    if me.run:  #: counter
        me.notes[TALLY] = counter  #: counter
    news.send(NEWS.pack(me.index, fate))


def prepare(setup, pairs):
    """Sets up an interpreter, and returns the shared memory."""
    SPEED.update(setup["speed"])
    if sys.version_info >= (3, 2):
        sys.setswitchinterval(SWITCH_INTERVAL)
    else:
        sys.setcheckinterval(CHECK_INTERVAL)
    connect(pairs)  #: connect
    with open(setup["log"], "r+b") as log:
        return mmap.mmap(log.fileno(), 0)
#: if subinterpreter


def live_in_subinterpreter(me, setup, pairs, memory):
    """Loads this file into an interpreter with its own GIL. Their module was private until 3.14."""
    code = """if True:
        __name__, __file__, index, setup, numbers = "subinterpreter", %a, %d, %a, %a
        exec(open(__file__, "rb").read())
        pairs = [[socket.socket(fileno=socket.dup(number)) for number in pair] for pair in numbers]
        live(MEMBERS[index], setup, pairs, prepare(setup, pairs))
    """ % (__file__, me.index, setup, [[end.fileno() for end in pair] for pair in pairs])
    if sys.version_info >= (3, 14):
        from concurrent import interpreters
        getattr(interpreters.create(), "exec")(code)  # A keyword in Python 2.
    else:
        private = __import__("_interpreters" if sys.version_info >= (3, 13) else "_xxsubinterpreters")
        private.run_string(private.create(), code)
#: end


def child(indices, setup, pairs):
    # It ends by itself if its parent is gone. Neither way needs the GIL; Windows lacks the first.
    limit = int(DURATION) + TIME_TO_PREPARE + 2
    if hasattr(signal, "alarm"):
        signal.alarm(limit)
    else:
        import faulthandler
        faulthandler.dump_traceback_later(limit, exit=True)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    members, memory = [MEMBERS[index] for index in indices], prepare(setup, pairs)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, members[0].remote and setup["spare"] or setup["cores"])  #: remote
        os.sched_setaffinity(0, setup["cores"])  #: !remote
    main = [me for me in members if me.run and me.name in MAIN_THREADS][:1]  #: signals
    for me in members:
        if me in main:  #: signals
            continue  #: signals
        target = live_in_subinterpreter if me.subinterpreter else live  #: subinterpreter
        thread = threading.Thread(target=target, args=(me, setup, pairs, memory))  #: subinterpreter
        thread = threading.Thread(target=live, args=(me, setup, pairs, memory))  #: !subinterpreter
        CREWS[me.name if me.run else None].append(thread)  #: join
        thread.start()
#: if signals
    for me in main:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        live(me, setup, pairs, memory)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
#: end
    sleep(limit)
