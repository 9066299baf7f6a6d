"""Identifies the code that works out odds, so that a worker with other code can be refused."""

from __future__ import annotations

import hashlib
from pathlib import Path

from houserule import api, dsl, interpreter


def _digest() -> str:
    digest = hashlib.sha256()
    for package in (api, dsl, interpreter):
        folder = Path(package.__file__ or "").parent
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.py")}
        for name in sorted(files):
            # A checkout on Windows may have other line ends.
            digest.update(name.encode() + files[name].read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


# Worked out once, since a process goes on running its old code after an upgrade.
FINGERPRINT = _digest()
