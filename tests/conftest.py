import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from houserule.interpreter.ir.verifier import verify
from houserule.interpreter.runtime import compiler
from support import LONG, ROOT

# As the command line does: there are many objects, and few are ever garbage.
gc.set_threshold(50_000)

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=3000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


# A plain `pytest` leaves these out, to stay quick. CI runs them, and so does `pytest tests`.
SLOW = (
    "app/book",
    "app/table/test_evenings.py",
    "app/table/test_killing.py",
    "app/test_new.py",
    "app/web/test_table.py",
    "app/web/test_work.py",
    "compatibility",
    "differential/test_random_rules.py",
    "differential/test_shipped_games.py",
    "docs/test_examples.py",
    "dsl/checker/test_messages.py",
    "dsl/syntax/test_names.py",
    "dsl/test_fuzz.py",
    "dsl/test_hostile.py",
    "interpreter/agreement",
    "interpreter/backends/test_same_answers.py",
    "interpreter/backends/test_selection.py",
    "interpreter/campaign/test_between.py",
    "interpreter/campaign/test_enemies.py",
    "interpreter/campaign/test_later_forms.py",
    "interpreter/campaign/test_replay.py",
    "interpreter/judging/test_evidence.py",
    "interpreter/judging/test_sheets.py",
    "interpreter/judging/test_verdicts.py",
    "interpreter/odds/test_agreement.py",
    "interpreter/passes/test_specialised.py",
    "interpreter/search/test_good.py",
    "interpreter/search/test_policies.py",
    "interpreter/search/test_random_games.py",
    "random_rules",
    "recorded",
    "rulesets/test_cookbook.py",
    "rulesets/test_srd5.py",
)


def _is_quick(config):
    is_asked = LONG or os.environ.get("HOUSERULE_TEST_ALL") == "1"
    return config.args_source is config.ArgsSource.TESTPATHS and not is_asked


def pytest_ignore_collect(collection_path, config):
    is_slow = any(collection_path == ROOT / "tests" / each for each in SLOW)
    return True if is_slow and _is_quick(config) else None


def pytest_report_header(config):
    return ["Only the quick tests. `pytest tests` runs the slow ones too."] * _is_quick(config)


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
