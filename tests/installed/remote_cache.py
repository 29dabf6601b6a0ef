"""A remote cache for Bazel: nginx with WebDAV, on a free port of the loopback interface."""

import contextlib
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HOST = "127.0.0.1"
START_SECONDS = 60
# Every path is in the test's folder, so that this needs no root and touches no installed server.
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  log_format short '$request_method $status $uri';
  access_log access.log short;
  client_body_temp_path temporary;
  fastcgi_temp_path temporary;
  proxy_temp_path temporary;
  scgi_temp_path temporary;
  uwsgi_temp_path temporary;
  server {
    listen %s:%d;
    root store;
    dav_methods PUT;
    create_full_put_path on;
    client_max_body_size 0;
  }
}
"""


@dataclass
class RemoteCache:
    url: str
    folder: Path

    def take_requests(self) -> list[str]:
        """The requests since the last call, each as in "GET 200 /ac/DIGEST"."""
        log = self.folder / "access.log"
        requests = log.read_text().splitlines()
        log.write_text("")
        return requests

    def evict_files(self) -> None:
        """Forgets the outputs but not the results that name them, as a full cache may."""
        shutil.rmtree(self.folder / "store/cas")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def remote_cache(folder: Path) -> Iterator[RemoteCache]:
    port = free_port()
    folder.mkdir()
    (folder / "nginx.conf").write_text(CONFIGURATION % (HOST, port))
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    command = [nginx, "-p", f"{folder}/", "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as server:
        try:
            # nginx writes this file once it is listening.
            deadline = time.monotonic() + START_SECONDS
            while not (folder / "nginx.pid").exists():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError((folder / "error.log").read_text())
                time.sleep(0.02)
            yield RemoteCache(f"http://{HOST}:{port}", folder)
        finally:
            server.terminate()
