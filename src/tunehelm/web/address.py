"""Where the server listens, and the names under which it lets itself be reached."""

from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Self
from urllib.parse import SplitResult, unquote, urlsplit

from tunehelm.atomic import replace_file
from tunehelm.errors import InputError

LOOPBACK, PORT = "127.0.0.1", 8765
_EVERY_INTERFACE = ("0.0.0.0", "::")
_URL_FILE = "server-url"
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    host: str = LOOPBACK
    port: int = PORT
    public_url: str | None = None  # ends in a slash

    @classmethod
    def of(cls, host: str | None, port: int | None, public_url: str | None) -> Self:
        """Loopback, unless the public URL names this server's own port on another host."""
        if public_url:
            public = _parsed(public_url)
            public_url = f"{public.scheme}://{public.netloc}{public.path.rstrip('/')}/"
            is_direct = public.scheme == "http" and public.port and not public.path.strip("/")
            if is_direct and port in (None, public.port):
                port = public.port
                if not (host or is_loopback(public.hostname or "")):
                    host = _EVERY_INTERFACE[":" in (public.hostname or "")]
        return cls(host or LOOPBACK, PORT if port is None else port, public_url or None)

    @property
    def url(self) -> str:
        """Where a browser finds the page."""
        host = LOOPBACK if self.host in _EVERY_INTERFACE else self.host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

    @cached_property
    def prefix(self) -> str:
        """The sub-path of the public URL, such as "/music"."""
        return unquote(urlsplit(self.url).path).rstrip("/")

    def accepts_host(self, header: str) -> bool:
        """A page elsewhere can point a name of its own at this machine, but not an IP address."""
        name, _ = _site(f"//{header}")
        if is_loopback(name) or name in (self.host.lower(), _site(self.url)[0]):
            return True
        return _as_ip(name) is not None and not is_loopback(self.host)

    def accepts_origin(self, origin: str, host_header: str) -> bool:
        """Whether a page at `origin` is this server's own."""
        scheme = origin.partition("://")[0]
        own = _site(f"{scheme}://{host_header}"), _site(self.url)
        return scheme in _USUAL_PORTS and _site(origin) in own


def remember_url(home: Path, url: str) -> None:
    """Keep it for the links that `tunehelm token` prints."""
    replace_file(home / _URL_FILE, url.encode())


def last_url(home: Path) -> str:
    file = home / _URL_FILE
    return file.read_text(encoding="utf-8") if file.exists() else Address().url


def sign_in_link(url: str, secret: str) -> str:
    # Browsers send a fragment to no server: neither in the request nor as Referer.
    return f"{url}#token={secret}"


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((ip := _as_ip(host)) and ip.is_loopback)


def _as_ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _site(url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(url)
        return parts.hostname or "", parts.port or _USUAL_PORTS.get(parts.scheme)
    except ValueError:
        return "", None


def _parsed(url: str) -> SplitResult:
    url = url.strip()
    if _site(url)[0]:
        parts = urlsplit(url)
        if parts.scheme in _USUAL_PORTS and not (parts.query or parts.fragment or parts.username):
            return parts
    raise InputError(
        "The public URL must be the page's address with nothing after the path, such as "
        f"http://nas.local:{PORT} or https://example.org/music."
    )
