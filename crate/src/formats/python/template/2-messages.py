#: if clients queues


REQUEST = struct.Struct("=Bd")  # Which client asks, and when.
SIZE = REQUEST.size
ITEM = REQUEST.pack(0, 0)  # What goes in a queue when no request does.  #: queues
#: end
#: if keep


def keep(held, item):
    if item != ITEM:
        held.append(item)
#: end
#: if sender


def sender(request):
    return REQUEST.unpack(request)[0]
#: end
#: if oldest


def oldest(held, client):
    """Takes out the oldest request from this client."""
    return held.pop([sender(request) for request in held].index(client))
#: end
#: if with_timeout


def with_timeout(plain, seconds):
    """The same socket, but CPython polls it before each call."""
    timed = socket.fromfd(plain.fileno(), plain.family, plain.type)
    timed.settimeout(seconds)
    plain.setblocking(True)
    return timed
#: end
#: if keep_trying


def keep_trying(call, argument):
    while True:
        try:
            return call(argument)
        except socket.timeout:
            pass
#: end
#: if recv_any


def recv_any(*sockets):
    """Takes a request from any of these. Windows lacks MSG_DONTWAIT, so there it may wait on just one."""
    while True:
        try:
            ready = random.choice(select.select(sockets, [], [])[0])
            return ready.recv(SIZE, getattr(socket, "MSG_DONTWAIT", 0))
        except socket.error:
            pass  # Another thread was quicker.
#: end
#: if pipes


class Pipe(object):
    """A queue between interpreters. Items go one way, and if it is bounded, free places come back."""

    def __init__(self, pair, pickling, bounded=False):
        (self.writer, self.reader), self.pickling, self.bounded = pair, pickling, bounded

    def put(self, item):
        native_held(self.pickling)
        if self.bounded:
            self.writer.recv(1)
        self.writer.send(item)

    def get(self):
        item = self.reader.recv(SIZE)
        if self.bounded:
            self.reader.send(b".")
        native_held(self.pickling)
        return item
#: end
#: if clients


def ask(me, pairs):
    """A client: sends what is due, reads what has come back, and otherwise waits in select."""
    outbox, inbox = pairs[me.sends_on][1], pairs[me.reads_on][1]
    outbox.setblocking(False)
    due, unsent, log, sent, at = [me.begin] * me.callers, collections.deque(), me.laps, 0, 0
    if me.rate:  #: rate
        due = [me.begin + me.random.expovariate(me.rate)]  #: rate
    while at + 2 <= ROOM:
        now = clock()
        if due and due[0] <= now:
            was_due = heapq.heappop(due)  #: rate
            heapq.heappop(due)  #: !rate
            if me.rate:  #: rate
                heapq.heappush(due, was_due + me.random.expovariate(me.rate))  #: rate
            unsent.append(REQUEST.pack(me.number, now))
            me.notes[TALLY] = sent = sent + 1
        try:
            while unsent:
                outbox.send(unsent[0])
                unsent.popleft()
        except socket.error:
            pass  # The socket is full.
        wait = max(0, due[0] - clock()) if due else None
        if select.select([inbox], [outbox] if unsent else [], [], wait)[0]:
            log[at] = REQUEST.unpack(inbox.recv(SIZE))[1]
            log[at + 1] = now = clock()
            at += 2
            if me.callers:
                heapq.heappush(due, now + me.think(me) if me.think else now)  #: think
                heapq.heappush(due, now)  #: !think
#: end
