"""The comparisons fail when the engine's answer is wrong, and a failing program can be shrunk."""

import pytest

from backends import BACKENDS
from differential import engine, programs
from differential.compare import Case, DisagreementError
from houserule.interpreter.backends.faults import OutOfRoomError
from houserule.interpreter.runtime import native, selection
from random_rules import Program
from reference.state import NO_WINNER, RunawayError

RULES = """\
game bout
pool life: 2
state standing if it.life > 0
state hurt if it.life < 2
report hurt
creature ann
action poke on standing enemy:
  if d2 is 1: take 1 from target.life
"""
WAYS = {
    "tell": lambda case: case.told(1),
    "sample": lambda case: case.sampled(1, 3),
    "solve": lambda case: case.solved(100),
}


def assert_noticed(monkeypatch, way, distort, what, rules=RULES):
    case, real = Case(engine.load(rules), "ann vs ann"), getattr(engine, way)
    assert not any("skipped" in sort for sort in WAYS[way](case))
    monkeypatch.setattr(engine, way, lambda *arguments: distort(real(*arguments)))
    with pytest.raises(DisagreementError) as raised:
        WAYS[way](case)
    assert raised.value.what == what
    return raised.value


def raised_by(amount, numbers):
    return (
        [raised_by(amount, n) for n in numbers] if isinstance(numbers, list) else numbers + amount
    )


@pytest.mark.parametrize("what", ["side", "standing", "value life", "value life.max"])
def test_a_wrong_creature_in_a_told_fight(monkeypatch, what):
    def distort(ending):
        ending.creatures[1][what] += 1
        return ending

    assert_noticed(monkeypatch, "tell", distort, what)


@pytest.mark.parametrize("what", ["rounds", "drops", "fates"])
def test_a_wrong_count_in_a_sample(monkeypatch, what):
    def distort(totals):
        return totals._replace(**{what: raised_by(1, getattr(totals, what))})

    assert_noticed(monkeypatch, "sample", distort, what)


@pytest.mark.parametrize("what", engine.Totals._fields)
def test_a_slightly_wrong_solution(monkeypatch, what):
    def distort(answer):
        totals, error = answer
        amount = 1e-3 if what == "rounds" else 1e-6
        return totals._replace(**{what: raised_by(amount, getattr(totals, what))}), error

    assert_noticed(monkeypatch, "solve", distort, what)


@pytest.mark.parametrize("way", WAYS)
def test_a_runaway_of_the_engine_alone(monkeypatch, way):
    def distort(_):
        raise RunawayError

    assert_noticed(monkeypatch, way, distort, "runaway")


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("way", ["sample", "solve"])
def test_a_wrong_answer_of_one_back_end_alone(monkeypatch, way, backend):
    def distort(answer):
        if selection.forced() != backend:
            return answer
        if way == "solve":
            return answer[0]._replace(drops=raised_by(1, answer[0].drops)), answer[1]
        return answer._replace(drops=raised_by(1, answer.drops))

    assert str(assert_noticed(monkeypatch, way, distort, "drops")).startswith(f"on {backend}, ")


@pytest.mark.parametrize(("way", "sort"), [("sample", "sampled"), ("solve", "solved")])
def test_a_job_that_is_left_to_python_does_not_count_as_native(monkeypatch, way, sort):
    def load(*_):
        raise OutOfRoomError

    monkeypatch.setattr(native.NativeProgram, "load", load)
    sorts = WAYS[way](Case(engine.load(RULES), "ann vs ann"))
    assert sorts == {f"{sort} on python", f"{sort} out of room"}


@pytest.mark.parametrize("called", [0, 7, 30])
def test_a_fight_that_is_called_off_though_it_can_end(monkeypatch, called):
    def distort(ending):
        return ending._replace(winner=NO_WINNER, rounds=called)

    rules = RULES.replace("d2 is 1", f"round.number > {called + 3}")
    assert_noticed(monkeypatch, "tell", distort, "stalemate", rules)


def test_shrinking_keeps_only_what_the_failure_needs(monkeypatch):
    real = engine.tell

    def tell(game, lineup, seed):
        ending = real(game, lineup, seed)
        return ending._replace(rounds=ending.rounds + ("tough" in lineup))

    monkeypatch.setattr(engine, "tell", tell)
    rules = f"{RULES}trait quick\ntrait tough:\n  life +1\n"
    program = Program(rules, ((("ann", "quick", "tough"), ("ann",)), (("ann",),)), 1, False)
    (failure,) = programs.examine(program)[1]
    shrunk = programs.shrink(program, failure)
    assert shrunk.lineup == "ann(tough) vs ann"
    assert "trait tough\n" in shrunk.rules
    assert "quick" not in shrunk.rules and "report" not in shrunk.rules
