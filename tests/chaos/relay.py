"""Stands between the writers and Redis, and can swallow the reply to a write."""

import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, redis_port):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.redis_port, self.port = redis_port, self.server_address[1]
        self.swallow = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        address = ("127.0.0.1", self.server.redis_port)
        with suppress(OSError), socket.create_connection(address) as redis:
            threading.Thread(target=self.forward, args=(redis,), daemon=True).start()
            while reply := redis.recv(65536):
                if self.server.swallow.is_set() and reply[2:].startswith(b"\r\n$2\r\nok"):
                    self.server.swallow.clear()
                    break
                self.request.sendall(reply)
        with suppress(OSError):
            self.request.shutdown(socket.SHUT_RDWR)

    def forward(self, redis):
        with suppress(OSError):
            while request := self.request.recv(65536):
                redis.sendall(request)
            redis.shutdown(socket.SHUT_RDWR)
