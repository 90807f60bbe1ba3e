"""A session with one project on ODK Central. The token is only ever in memory, and ends with the session."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import pyodk  # noqa: F401  (first, so that a missing extra is named)
import requests
from pyodk._utils.session import Adapter, Session
from pyodk.errors import PyODKError
from urllib3 import Retry

from glyscreen.errors import GlyscreenError
from glyscreen.programme.server import Server

PAGE_ROWS = 500
WAIT_SECONDS = (15, 180)  # to connect, and for an answer


class Project:
    def __init__(self, session: Session, server: Server) -> None:
        self._session, self._server = session, server
        self.name = f"project {server.project} at {server.url}"

    def call(self, method: str, path: str, unless: Container[int] = (), **options: Any) -> Any:
        """The answer's JSON, or None for a status in `unless`."""
        answer = self._answer(method, path, unless, **options)
        return None if answer.status_code in unless else answer.json()

    def time(self) -> datetime:
        """By the server's clock, which is the one that dates submissions."""
        return parsedate_to_datetime(self._answer("GET", "").headers["Date"])

    def pages(self, path: str, query: Mapping[str, str]) -> Iterator[list[dict[str, Any]]]:
        """Of an OData table. A link's host may be an inner one, so only its query is followed."""
        following = {**query, "$top": str(PAGE_ROWS)}
        while following:
            page = self.call("GET", path, params=following)
            yield page["value"]
            following = dict(parse_qsl(urlsplit(page.get("@odata.nextLink", "")).query))

    def _answer(self, method: str, path: str, unless: Container[int] = (), **options: Any) -> requests.Response:
        answer: requests.Response = self._session.request(
            method, f"projects/{self._server.project}/{path}".rstrip("/"), **options
        )
        if answer.ok or answer.status_code in unless:
            return answer
        if answer.status_code == requests.codes.forbidden:
            raise GlyscreenError(f"{self._server.user} may not do this in {self.name}. It takes a Project Manager.")
        if answer.status_code == requests.codes.not_found and not path:
            raise GlyscreenError(f"there is no {self.name}. Its number follows /projects/ in the address of its page.")
        raise GlyscreenError(f"{self._server.url} refused: {_problem(answer)}")


def _problem(answer: requests.Response) -> str:
    try:
        problem = answer.json()
        words = " ".join(filter(None, [problem["message"], (problem.get("details") or {}).get("error")]))
    except (ValueError, LookupError, TypeError, AttributeError):
        words = answer.reason
    return f"{''.join(filter(str.isprintable, words or ''))[:500]} (status {answer.status_code})"


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_whole = (
            parts.hostname and parts.port != 0 and not (parts.query or parts.fragment or "/projects" in parts.path)
        )
    except ValueError:
        is_whole = False
    if "@" in url or "\\" in url:
        raise GlyscreenError("server.url must be the address alone, with no user or password in it.")
    if not is_whole or parts.scheme not in ("https", "http"):
        raise GlyscreenError(f"server.url is {url}. Give the server's address alone, as in https://central.example.org")
    if parts.scheme == "http" and not _is_loopback(parts.hostname or ""):
        raise GlyscreenError(f"{url} is not encrypted, so anyone on the way could read the password. Use https://")


def _log_in(session: Session, server: Server) -> None:
    try:
        session.auth.login()
    except PyODKError as error:
        if len(error.args) > 1 and error.args[1].status_code == requests.codes.unauthorized:
            raise GlyscreenError(f"{server.url} does not accept this password for {server.user}. Check both.") from None
        said = f": {_problem(error.args[1])}" if len(error.args) > 1 else ""
        raise GlyscreenError(f"{server.url} is not an ODK Central that takes passwords{said}. Check the url.") from None


@contextmanager
def open_project(server: Server, password: str) -> Iterator[Project]:
    check_address(server.url)
    with Session(server.url, "v1", server.user, password, cache_path=None) as session:
        retry = Retry(total=2, backoff_factor=0.5, status_forcelist=(502, 503, 504), raise_on_status=False)
        for scheme in ("https://", "http://"):
            session.mount(scheme, Adapter(timeout=WAIT_SECONDS, max_retries=retry))
        # A redirect or a proxy could take the password where it is not encrypted.
        session.max_redirects, session.trust_env = 0, urlsplit(server.url).scheme == "https"
        try:
            _log_in(session, server)
            try:
                project = Project(session, server)
                if project.call("GET", "").get("keyId"):
                    raise GlyscreenError(f"{project.name} is encrypted, so it can keep no list of people. Use another.")
                yield project
            finally:
                with suppress(requests.RequestException):
                    session.delete("sessions/current", timeout=WAIT_SECONDS[0])
        except requests.TooManyRedirects:
            raise GlyscreenError(f"{server.url} sends visitors elsewhere. Give that address as server.url.") from None
        except requests.exceptions.SSLError:
            raise GlyscreenError(
                f"cannot trust {server.url}: its certificate is not valid. Check the url, and this computer's date."
            ) from None
        except requests.JSONDecodeError:
            raise GlyscreenError(f"{server.url} did not answer as ODK Central does. Check the url.") from None
        except requests.RequestException:
            raise GlyscreenError(
                f"cannot reach {server.url}. Check the connection and the url, then run this again: nothing is lost."
            ) from None
