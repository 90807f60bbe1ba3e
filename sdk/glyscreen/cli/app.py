import contextlib
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from glyscreen.cli.options import LanguagesOption, ModelOption

if TYPE_CHECKING:
    from glyscreen.programme import Programme


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The browser keeps separate records for each.")] = 8642,
    model: ModelOption = None,
    lang: LanguagesOption = None,
    *,
    programme: "Programme",
) -> None:
    """Serve the web app to a browser on this machine, such as a Raspberry Pi with a screen."""
    from glyscreen.languages import load_languages
    from glyscreen.model import load_model
    from glyscreen_export.web import site
    from glyscreen_export.web.server import LOOPBACK, local_server

    files = site(load_model(model), load_languages(lang or ()), programme)
    with local_server(files, port) as server, contextlib.suppress(KeyboardInterrupt):
        print(f"Open http://{LOOPBACK}:{server.server_port}/ in a browser. Ctrl-C stops the app.", file=sys.stderr)
        server.serve_forever()
