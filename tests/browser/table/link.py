"""A loopback proxy that stands for a bad connection between one browser and a site."""

import queue
import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit


class Link:
    """Adds `delay` seconds each way. Clearing `up` or `down` holds that direction until it is set again."""

    def __init__(self, site_url, delay=0.0):
        self.target = ("127.0.0.1", urlsplit(site_url).port)
        self.delay = delay
        self.refusing = False
        self.up, self.down = threading.Event(), threading.Event()
        self.restore()
        self.sockets = []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def restore(self):
        self.refusing = False
        self.up.set()
        self.down.set()

    def cut(self):
        """Ends every connection, and refuses new ones until `restore`."""
        self.refusing = True
        while self.sockets:
            _close(self.sockets.pop())

    def close(self):
        self.restore()
        _close(self.listener)
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self.listener.accept()
                if self.refusing:
                    _close(browser)
                    continue
                site = socket.create_connection(self.target)
                self.sockets += [browser, site]
                for source, sink, gate in ((browser, site, self.up), (site, browser, self.down)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    chunks = queue.SimpleQueue()
                    threading.Thread(target=self._read, args=(source, chunks), daemon=True).start()
                    threading.Thread(target=self._write, args=(sink, chunks, gate), daemon=True).start()

    def _read(self, source, chunks):
        with suppress(OSError):
            while chunk := source.recv(65536):
                chunks.put((time.monotonic() + self.delay, chunk))
        chunks.put(None)

    def _write(self, sink, chunks, gate):
        with suppress(OSError):
            for due, chunk in iter(chunks.get, None):
                time.sleep(max(due - time.monotonic(), 0))
                gate.wait()
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)


def _close(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
