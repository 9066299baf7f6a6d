import asyncio
import os
import subprocess
import time
from functools import partial

import pytest

import houserule
from houserule.web.folder import Folder
from houserule.web.pool import Pool


@pytest.fixture
def pool(tmp_path):
    (tmp_path / "home").mkdir()
    pool = Pool(Folder(tmp_path / "home"))
    yield pool
    pool.close()


def test_cancelling_ends_the_process_and_other_work_goes_on(pool):
    async def scene():
        process, scratch = await pool.run(os.getpid), await pool.run(os.getcwd)
        endless = asyncio.create_task(pool.run(partial(time.sleep, 3600)))
        await asyncio.sleep(0)
        assert await pool.run(os.getpid) != process
        endless.cancel()
        await asyncio.wait([endless])
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)
        assert not os.path.exists(scratch)

    asyncio.run(scene())


def test_refusals_and_crashes_come_back_as_messages(pool, tmp_path):
    (tmp_path / "outside.rules").write_text("game outside")
    (tmp_path / "home" / "link.rules").symlink_to(tmp_path / "outside.rules")
    with pytest.raises(houserule.UsageError, match="There is no file"):
        asyncio.run(pool.run(partial(houserule.load, "./link.rules")))
    with pytest.raises(houserule.HouseruleError, match="stopped short"):
        asyncio.run(pool.run(partial(os._exit, 1)))
    assert "chits" in asyncio.run(pool.run(houserule.games))


def test_on_windows_too_a_worker_is_out_of_reach_of_ctrl_c(pool, monkeypatch):
    asked, start = [], subprocess.Popen

    def as_on_windows(command, *, process_group, creationflags=0, **options):
        asked.append(creationflags)
        return start(command, **options)

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", as_on_windows)
    pool.warm()
    assert asked == [0x200]
