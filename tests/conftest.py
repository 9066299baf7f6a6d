import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from houserule.interpreter.ir.verifier import verify
from houserule.interpreter.runtime import compiler

# As the command line does: there are many objects, and few are ever garbage.
gc.set_threshold(50_000)

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=3000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """Tests keep out of the user's cache, and a fault of the program's own shows as one."""
    with pytest.MonkeyPatch.context() as patch:
        # Parallel workers have a folder each inside the run's, and share one cache there.
        own = tmp_path_factory.getbasetemp()
        run = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
        patch.setenv("XDG_CACHE_HOME", str(run / "cache"))
        patch.setenv("HOUSERULE_DEBUG", "1")
        yield


@pytest.fixture
def verified(monkeypatch):
    """The IR is checked after lowering, and after each pass."""
    # Code that was compiled before would escape the check.
    compiler._specialised.cache_clear()
    monkeypatch.setattr(compiler, "observers", [lambda phase, roots: verify(roots)])
