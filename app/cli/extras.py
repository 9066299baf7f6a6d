"""What to tell someone who lacks an optional dependency."""

from __future__ import annotations

import json
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from importlib import metadata
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import url2pathname

from houserule.api.shell import as_typed
from houserule.dsl.text.diagnostics import UsageError

if TYPE_CHECKING:
    from concurrent.futures import Executor


def require(extra: str, *modules: str, purpose: str) -> None:
    """Raises UsageError, with the command that mends it, unless all the modules are installed.

    `purpose` starts the sentence: "The workbench" needs the `web` extra.
    """
    if all(find_spec(name) is not None for name in modules):
        return
    arguments = _same_source_again(extra)
    where = "" if arguments else ", in your copy of houserule's source"
    command = as_typed(*_installer(), *(arguments or [f".[{extra}]"]))
    raise UsageError(
        f"{purpose} needs the `{extra}` extra, which is not installed. To add it, run this{where}:"
        f"\n\n  {command}"
    )


def cluster_at(address: str | None) -> AbstractContextManager[Executor | None]:
    """What `--dask` asks for, if it is given."""
    if not address:
        return nullcontext()
    require("dask", "distributed", purpose="Work on a Dask cluster")
    from houserule.api.cluster import dask_executor

    return dask_executor(address)


def _installer() -> list[str]:
    """Name this very Python: the `pip` on PATH may belong to another."""
    if find_spec("pip") is None:
        return ["uv", "pip", "install", "--python", sys.executable]
    return [sys.executable, "-m", "pip", "install"]


def _same_source_again(extra: str) -> list[str]:
    """Installers record a path or a URL in direct_url.json. Empty if there is no way back."""
    try:
        record = json.loads(metadata.distribution("houserule").read_text("direct_url.json") or "")
    except (metadata.PackageNotFoundError, ValueError):
        return []
    url, inner = record["url"], record.get("subdirectory")
    if checkout := record.get("vcs_info"):
        revision = checkout.get("requested_revision")
        url = f"{checkout['vcs']}+{url}" + (f"@{revision}" if revision else "")
    elif url.startswith("file:"):
        path = url2pathname(urlsplit(url).path)
        path = os.path.join(path, inner) if inner and "dir_info" in record else path
        editable = ["-e"] if record.get("dir_info", {}).get("editable") else []
        return [*editable, f"{path}[{extra}]"] if os.path.exists(path) else []
    return [f"houserule[{extra}] @ {url}" + (f"#subdirectory={inner}" if inner else "")]
