"""Small things that the browser keeps for a page, such as the file that was open."""

from __future__ import annotations

import json
from typing import Any

from nicegui import ui

from houserule.web.folder import Folder

# The topic under which the Encounter page keeps its game, mods and line-up.
ENCOUNTER = "encounter"
# A tab goes by its own notes first, so that a reload keeps it where it was.
_RECALL = """try {{
  return JSON.parse(sessionStorage.getItem({key}) ?? localStorage.getItem({key}));
}} catch {{ return null; }}"""
# Where the browser keeps nothing, only a preference is lost.
_REMEMBER = """try {{
  for (const storage of [sessionStorage, localStorage]) storage.setItem({key}, {value});
}} catch {{}}"""
_NAMES = """try {{
  const keys = Object.keys(localStorage).filter((key) => key.startsWith({start}));
  return keys.map((key) => key.slice({start}.length));
}} catch {{ return []; }}"""
_PATIENCE = 30


class Notes:
    """Values are JSON, kept by topic, apart from those of other folders."""

    def __init__(self, folder: Folder) -> None:
        self._client, self._root = ui.context.client, folder.root
        # The editor keeps the unsaved text of a file under this, followed by its name.
        self.draft_key = f"houserule\n{folder.root}\ndraft\n"

    def _key(self, topic: str) -> str:
        return json.dumps(f"houserule\n{self._root}\nnote\n{topic}")

    async def recall(self, topic: str) -> Any:
        code = _RECALL.format(key=self._key(topic))
        return await self._client.run_javascript(code, timeout=_PATIENCE)

    async def drafts(self) -> list[str]:
        """The names of the files that have unsaved work in this browser."""
        code = _NAMES.format(start=json.dumps(self.draft_key))
        return sorted(await self._client.run_javascript(code, timeout=_PATIENCE))

    def remember(self, topic: str, value: object) -> None:
        written = json.dumps(json.dumps(value))
        self._client.run_javascript(_REMEMBER.format(key=self._key(topic), value=written))
