"""Named rolls: their rules run before the throw, after it, and after the total, and then react."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from houserule.dsl.model import terms as t
from houserule.dsl.model.declarations import Event, Hook, Throwing
from houserule.dsl.model.terms import mentions, walk
from houserule.interpreter import state
from houserule.interpreter.compiler import code as c
from houserule.interpreter.compiler import dice, events, hooks, periods, procedures, telling, values
from houserule.interpreter.compiler.code import Code
from houserule.interpreter.compiler.unit import Frame

_PARTS = ("total", "natural", "outcome", "die", "dice", "faces")
_STARTS = {"best": c.ONE, "worst": c.ONE, "explode": c.FALSE, "reroll": c.FALSE}


def made(frame: Frame, term: t.Term, wanted: str = "") -> Code:
    """Make a roll. `wanted` is the only part of it that will be read, if that is known."""
    if isinstance(term, t.Throw):
        count, die = map(frame.out.keep, values.in_order(frame, (term.count, term.die)))
        total, faces = dice.throw(frame, dice.Handful(die, count), wanted in ("", "faces"))
        telling.plain_throw(frame, term)
        parts = {"total": total, "natural": total, "die": die, "dice": count, "faces": faces}
        return total._replace(parts=parts)
    if isinstance(term, t.Latest):
        who = values.value(frame, term.who)
        names = (*_PARTS, *(field.name for field in frame.unit.ruleset.events[term.roll].fields))
        kept = {n: frame.read(who, state.latest(term.roll, n)) for n in names if wanted in ("", n)}
        return kept[wanted or "total"]._replace(parts=kept)
    if not isinstance(term, t.Roll):
        return values.value(frame, term)
    event = frame.unit.ruleset.events[term.roll]
    people = values.in_order(frame, (term.actor, term.target, *(v for _, v in term.fields)))
    actor, target, *given = map(frame.out.keep, people)
    frame = events.with_tags(frame, event, term.tags)
    fields = events.filled(
        frame, event, actor, target, dict(zip(dict(term.fields), given, strict=True))
    )
    need = wanted if wanted in ("outcome", "faces") else "total" if wanted else "faces"

    def emit(inner: Frame, arguments: Sequence[Code]) -> Sequence[Code]:
        return _Roll(inner, event, arguments, need).emit()

    names = (*_PARTS, *(field.name for field in event.fields))
    arguments = [actor, target, *fields]
    results = procedures.procedure(frame, (event.key, need), arguments, emit, len(names))
    return results[0]._replace(parts=dict(zip(names, results, strict=True)))


def adjust(frame: Frame, statement: t.Adjust) -> None:
    out, controls, how = frame.out, frame.event.controls, statement.how
    if (owed := controls.get(f"owed {id(statement)}")) is not None:
        out.assign(owed, c.add(owed, c.ONE))
        return
    amount = values.value(frame, statement.value)
    amount = out.keep(amount) if frame.unit.told or statement.outcome else amount
    if how in ("explode", "reroll"):
        out.assign(controls[how], c.TRUE)
    elif how in ("best", "worst"):
        out.assign(controls[how], c.extreme(True, controls[how], amount))
    elif how == "bonus":
        out.assign(controls[how], c.add(controls[how], amount))
    elif statement.outcome:
        for name in (name for name in controls if name.endswith(f" {statement.outcome}")):
            out.assign(controls[name], c.add(controls[name], amount) if how == "move" else amount)
    elif how == "move":
        out.assign(controls["moved"], c.add(controls["moved"], amount))
    else:
        out.assign(controls["needs"], amount)
        out.assign(controls["under"], c.const(how == "most"))
    telling.adjusted(frame, how, amount, statement.outcome)


def set_total(frame: Frame, total: Code) -> None:
    """The new total holds for this throw alone, so a reroll starts from the dice again."""
    controls = frame.event.controls
    frame.out.assign(
        controls["shift"], c.subtract(total, c.add(frame.names["natural"], controls["bonus"]))
    )


class _Roll:
    def __init__(self, frame: Frame, event: Event, arguments: Sequence[Code], need: str) -> None:
        assert event.throwing is not None
        self._event, self._throwing = event, event.throwing
        self._is_remembered = event.key in frame.unit.cast.remembered_rolls
        self._need = "total" if self._is_remembered and need == "outcome" else need
        actor, target, *fields = arguments
        self._on = hooks.possible(frame, event.key, "on")
        self._after = hooks.possible(frame, event.key, "after")
        self._frame = events.entered(frame, event, actor, target, fields, c.FALSE, self._on)

    def emit(self) -> Sequence[Code]:
        frame, out, event = self._frame, self._frame.out, self._event
        telling.open_roll(frame, event)
        periods.begin(frame, event.key, frame.names["actor"])
        frame = self._set_up(frame)
        owed = {f"owed {id(each)}": out.variable(c.ZERO) for _, each in self._added_dice()}
        frame = frame._replace(
            event=frame.event._replace(controls={**frame.event.controls, **owed})
        )
        hooks.run(frame, [hook for hook in self._on if hook.stage == 0])
        late = [hook for hook in self._on if hook.stage]
        frame = self._throw(frame, late)
        total = out.keep(frame.names["total"])
        controls = {name: code._replace(stable=True) for name, code in frame.event.controls.items()}
        settled = {name: code._replace(stable=True) for name, code in frame.names.items()}
        outcome = _outcome(frame, self._throwing, controls, total)
        outcome = out.keep(outcome)._replace(cases=outcome.cases)
        frame = frame._replace(names={**settled, "total": total, "outcome": outcome})
        for _ in out.when(c.exists(frame.names["actor"]) if self._is_remembered else c.FALSE):
            types = {
                **dict.fromkeys(_PARTS, t.Type.NUMBER),
                **{f.name: f.type for f in event.fields},
            }
            for name in (name for name, type in types.items() if type is not t.Type.CREATURE):
                frame.write(frame.names["actor"], state.latest(event.key, name), frame.names[name])
        telling.close_roll(frame, event)
        events.conclude(frame, event.key, self._after)
        return [frame.names[name] for name in (*_PARTS, *(field.name for field in event.fields))]

    def _added_dice(self) -> list[tuple[Hook, t.Adjust]]:
        """Each `+1d4` that is settled before the throw. Its dice follow the roll's own."""
        found = (
            (h, each)
            for h in self._on
            if not h.stage
            for each in walk(h.body)
            if isinstance(each, t.Adjust)
        )
        plain = (t.Op, t.Part, t.Throw, t.Const)
        return [
            (h, each)
            for h, each in found
            if t.has_chance(each.value)
            and each.how == "bonus"
            and all(isinstance(n, plain) for n in walk(each.value))
        ]

    def _throw_added(self, frame: Frame) -> None:
        controls = frame.event.controls
        now = frame._replace(event=frame.event._replace(controls={"bonus": controls["bonus"]}))
        for hook, statement in self._added_dice():
            owed = controls[f"owed {id(statement)}"]
            for _ in frame.out.when(owed):
                with frame.out.times(owed), telling.within(frame, hook, c.GAME, again=True):
                    adjust(now, statement)
                frame.out.assign(owed, c.ZERO)

    def _set_up(self, frame: Frame) -> Frame:
        out, throwing = frame.out, self._throwing
        adjustments = [each for each in walk(tuple(self._on)) if isinstance(each, t.Adjust)]
        moved = {each.outcome for each in adjustments}
        changed = {each.how for each in adjustments if not each.outcome} | hooks.written(self._on)
        changed |= {"needs", "under"} if changed & {"least", "most"} else set()
        changed |= {"moved"} if "move" in changed else set()
        changed |= {"shift"} if "total" in changed else set()

        def held(name: str, start: Code | t.Term | None) -> Code:
            code = values.value(frame, start) if isinstance(start, t.Term) else start or c.ZERO
            return out.variable(code) if name in changed else out.keep(code)

        names = {"die": held("die", throwing.die), "dice": held("dice", throwing.count)}
        starts: dict[str, Code | t.Term | None] = {
            **_STARTS,
            "bonus": throwing.bonus,
            "shift": None,
            "outcome": None,
            "needs": throwing.needs,
            "moved": None,
            "under": c.const(throwing.under),
        }
        controls = {name: held(name, start) for name, start in starts.items()}
        for index, row in enumerate(throwing.rows):
            low = c.const(row.low)
            controls[f"{index} {row.outcome}"] = out.variable(low) if row.outcome in moved else low
        if throwing.bonus:
            telling.adjusted(frame, "bonus", controls["bonus"], "")
        return frame.bind(names)._replace(event=frame.event._replace(controls=controls))

    def _throw(self, frame: Frame, late: list[Hook]) -> Frame:
        out, controls = frame.out, frame.event.controls
        if not late:
            return self._thrown(frame, *self._dice(frame))
        natural, faces = out.variable(c.ZERO), out.variable(Code("()"))
        again = controls["reroll"]
        if again.const is not None:
            return self._late_rules(frame, late, natural, faces)
        # Each rule runs once, so the throw is repeated at most once for each that rerolls.
        controls = {**controls, "fired": out.variable(Code("()"))}
        frame = frame._replace(event=frame.event._replace(controls=controls))
        with out.block("while True"):
            frame = self._late_rules(frame, late, natural, faces)
            out.line(f"if not {again}: break")
            out.assign(again, c.FALSE)
            for overruled in (controls["shift"], controls["outcome"]):
                if overruled.const is None:
                    out.assign(overruled, c.ZERO)
        return frame

    def _late_rules(self, frame: Frame, late: list[Hook], natural: Code, faces: Code) -> Frame:
        for variable, thrown in zip((natural, faces), self._dice(frame), strict=True):
            frame.out.assign(variable, thrown)
        frame = self._thrown(frame, natural, faces)
        # What is about to be thrown away gives no other rule cause to fire.
        waiting = frame._replace(event=frame.event._replace(stopped=frame.event.controls["reroll"]))
        for stage in (1, 2):
            hooks.run(waiting, [hook for hook in late if hook.stage == stage])
        return frame

    def _dice(self, frame: Frame) -> tuple[Code, Code]:
        controls, rules = frame.event.controls, (*self._on, *self._after)
        lean = c.subtract(controls["best"], controls["worst"])
        lean = frame.out.keep(c.choose(controls["under"], c.subtract(c.ZERO, lean), lean))
        handful = dice.Handful(frame.names["die"], frame.names["dice"], lean, controls["explode"])
        cut = None
        is_read = mentions(rules, "natural", "total") or any(hook.stage for hook in self._on)
        if self._need == "outcome" and self._throwing.needs and not is_read:
            needs = c.add(controls["needs"], controls["moved"], controls["under"])
            cut = c.subtract(needs, controls["bonus"])
        with_faces = self._need == "faces" or mentions(rules, "faces")
        thrown = dice.throw(frame, handful, with_faces, None if self._added_dice() else cut)
        self._throw_added(frame)
        return thrown

    def _thrown(self, frame: Frame, natural: Code, faces: Code) -> Frame:
        throwing, controls = self._throwing, frame.event.controls
        least, most = values.bounds(frame, throwing.least, throwing.most)
        total = c.clamp(c.add(natural, controls["bonus"], controls["shift"]), least, most)
        outcome = _outcome(frame, throwing, controls, total)
        return frame.bind({"natural": natural, "faces": faces, "total": total, "outcome": outcome})


def _outcome(frame: Frame, throwing: Throwing, controls: Mapping[str, Code], total: Code) -> Code:
    if (forced := controls["outcome"]).const is None:
        rolled = _outcome(frame, throwing, {**controls, "outcome": c.ZERO}, total)
        return c.choose(forced, forced, rolled)
    number = frame.unit.symbols.number
    if throwing.needs:
        needs = c.add(controls["needs"], controls["moved"])
        passes = c.choose(
            controls["under"], c.compare("<=", total, needs), c.compare(">=", total, needs)
        )
        cases = {number("success"): passes, number("failure"): c.negate(passes)}
        return c.choose(passes, *map(c.const, cases))._replace(cases=cases)
    if not throwing.rows:
        return c.ZERO
    lows = [controls[f"{index} {row.outcome}"] for index, row in enumerate(throwing.rows)]
    outcomes = tuple(number(row.outcome) for row in throwing.rows)
    outcome = c.call("row_reached", total, c.tupled(lows), frame.unit.constant(outcomes))
    if len(lows) > 12:
        return outcome
    # Where two rows meet, the higher wins.
    cases = {}
    for index, symbol in enumerate(outcomes):
        above = lows[index + 1 :]
        fixed = [low.const for low in above if low.const is not None]
        above = [low for low in above if low.const is None] + [c.const(min(fixed or [0]))] * bool(
            fixed
        )
        reached = c.compare(">=", total, lows[index]) if index else c.TRUE
        here = c.both(reached, *(c.compare("<", total, low) for low in above))
        cases[symbol] = c.either(cases.get(symbol, c.FALSE), here)
    return outcome._replace(cases=cases)
