"""Files from the internet, checked, and kept so that they are fetched only once."""

import http.client
import ssl
import urllib.request
from collections.abc import Callable
from pathlib import Path

import platformdirs
import truststore

from connect4.install.errors import InstallError


def cache_folder() -> Path:
    return platformdirs.user_cache_path("connect4-led")


def fetch(url: str, name: str, check: Callable[[bytes], object], instead: str) -> bytes:
    """The file at `url`, cached as `name`. `check` raises InstallError at a wrong one."""
    cached = cache_folder() / name
    try:
        data = cached.read_bytes()
        check(data)
        return data
    except (OSError, InstallError):
        print(f"Downloading {url}", flush=True)
    # The system's own certificates: python.org's Python for macOS comes with none.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        with urllib.request.urlopen(url, timeout=30, context=context) as response:
            data = response.read()
        check(data)
    except (OSError, http.client.HTTPException, InstallError) as error:
        raise InstallError(f"Could not get {url}: {error}\n{instead}") from None
    try:
        cached.parent.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(data)
    except OSError as error:
        print(f"Not cached, so it will be downloaded again next time: {error}")
    return data
