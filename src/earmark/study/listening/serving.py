"""Putting the web application on a port."""

import errno
import logging
import socket

from flask import Flask
from waitress import create_server
from waitress.server import BaseWSGIServer, MultiSocketServer

from earmark.errors import EarmarkError
from earmark.study.listening.server import MAX_REQUEST_BYTES

THREADS = 16
CONNECTIONS = 500  # a browser holds up to six open
IDLE_S = 30  # after which a connection is closed, to make room


def open_port(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        cause = "it is in use; choose another with --port" if in_use else error.strerror
        raise EarmarkError(f"cannot listen on {host}, port {port}: {cause}") from None


def web_server(app: Flask, listening: socket.socket) -> BaseWSGIServer | MultiSocketServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short wait for a thread is no news
    return create_server(
        app,
        sockets=[listening],
        threads=THREADS,
        connection_limit=CONNECTIONS,
        max_request_body_size=MAX_REQUEST_BYTES,
        max_request_header_size=MAX_REQUEST_BYTES,
        channel_timeout=IDLE_S,
        cleanup_interval=IDLE_S // 3,
        # A proxy on this computer names its client last in this header. Nobody else is believed.
        trusted_proxy="::1" if listening.family == socket.AF_INET6 else "127.0.0.1",
        trusted_proxy_headers="x-forwarded-for",
    )


def address_of(host: str, port: int) -> str:
    """What listeners type into their browser."""
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"
