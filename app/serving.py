"""One running dashboard: the data folder, the camera loop, the webhook and the HTTP server."""

import errno
import os
import socket
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import uvicorn

from ..sessions.store import Store
from ..vision.reader import Reader
from .discord import Webhook
from .play.table import Table
from .tray import Tray
from .web.api import build_app
from .web.guard import Access
from .web.keys import Keys
from .web.parts import Parts
from .web.stream import News

shared_reader: Callable[[], Reader] = cache(Reader)  # loaded when first needed


class PortError(Exception):
    """The port cannot be listened on. The message says why."""


def _listen(port: int, lan: bool) -> socket.socket:
    try:
        listener = socket.create_server(("0.0.0.0" if lan else "127.0.0.1", port))
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        cause = "is in use" if in_use else f"cannot be used ({os.strerror(error.errno or 0)})"
        raise PortError(f"Port {port} {cause}. Choose another with --port.") from None
    # Connections inherit this. Without it, a small event waits 40 ms for the last one's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Dashboard(uvicorn.Server):
    """Takes the folder and the port at once, so that a refusal comes before anything is printed."""

    def __init__(
        self,
        folder: Path,
        *,
        source: str | None = None,
        port: int = 0,
        lan: bool = False,
        host_names: Iterable[str] = (),
        settle_s: float | None = None,
        wait_for_viewer_s: float = 0,
    ) -> None:
        with ExitStack() as opened:
            store = opened.enter_context(Store(folder, writer=True))
            self._listener = opened.enter_context(_listen(port, lan))
            self.address, self.port = self._listener.getsockname()
            self.url = f"http://127.0.0.1:{self.port}"
            self.keys = Keys(folder)
            if lan:
                self.keys.ensure(self.port)
            self.table = Table(store)
            self.tray = Tray(source, self.table, shared_reader, settle_s)
            self._webhook, self._news = Webhook(self.table), News()
            self._wait_for_viewer_s = wait_for_viewer_s
            self.table.listeners.append(self._news.wake)
            access = Access.of(self.keys, lan, host_names)
            parts = Parts(self.table, self.tray, self._webhook, access, shared_reader)
            config = uvicorn.Config(
                build_app(parts, self._news),
                log_level="warning",
                access_log=False,  # addresses carry keys, and would show who tapped the X-card
                proxy_headers=False,
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=5,
            )
            super().__init__(config)
            self._opened = opened.pop_all()

    def run_until_stopped(self) -> None:
        with self._opened:
            self._webhook.start()
            self._opened.callback(self._webhook.stop)
            self.tray.start(self._wait_for_viewer_s)
            self._opened.callback(self.tray.stop)
            self.run([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._news.close()  # uvicorn waits for open responses, and a stream never ends by itself
        await super().shutdown(sockets)
