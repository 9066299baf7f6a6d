"""Plays batches of fights with the WebAssembly back end. The work is in `kernels/batches.py`."""

from __future__ import annotations

from collections import Counter

from houserule.interpreter import state
from houserule.interpreter.backends.wasm.memory_map import CELL
from houserule.interpreter.odds import stalemate
from houserule.interpreter.odds.kernels import batches, graph, saving
from houserule.interpreter.odds.tally import Tally, Task, Trial, TrialResult, batch_size
from houserule.interpreter.runtime.compiler import Specialised
from houserule.interpreter.runtime.native import Driver, NativeProgram, RestartError
from houserule.interpreter.runtime.ports import stream_key
from houserule.interpreter.runtime.rows import Rows
from houserule.interpreter.state import Scene, Style

DRIVER = Driver((graph, saving, batches), (batches.prepare.__name__, batches.play_batches.__name__))
_TRYING = DRIVER._replace(exports=(*DRIVER.exports, batches.play_trial.__name__))
_BLOCKS_AT_FIRST = 1 << 14


class NativeSampler:
    def __init__(self, code: Specialised, scene: Scene, prover: stalemate.Prover) -> None:
        self._scene, self._prover, self._rows = scene, prover, Rows(code)
        driver = _TRYING if Style.GOOD in scene.scenario.styles else DRIVER
        self._program = NativeProgram(code, driver, {"ask_host": self._ask})
        self._rows.load(scene)
        self._program.load(self._rows)
        self._program.call("prepare", scene.clock[state.PHASE] == state.IDLE)
        self._batch = -1
        # For trials: the seed, how many blocks there is room for and where, and the seed's key.
        self._trial_room: tuple[int, ...] = ()

    def release(self) -> None:
        self._program.release()

    def play(self, seed: int, task: Task) -> Tally:
        program, machine, scene = self._program, self._program.machine, self._scene
        sides, size, fates = (
            len(scene.sides),
            len(scene.creatures),
            len(program.code.unit.ruleset.fates),
        )
        top, self._batch = machine["heap_top"], -1
        key, length = self._key(seed)
        count, measured = 2 + sides + size * (1 + fates), task.fights * scene.scenario.is_measured
        try:
            tally = program.call("allocate_cleared", CELL * count)
            machine["next_measure"] = values = program.call("allocate", CELL * measured)
            machine["is_hopeless"] = int(self._prover.is_known_hopeless)
            program.call("play_batches", key, length, *task, batch_size(scene), tally, is_long=True)
        except RestartError:
            return self.play(seed, task)
        finally:
            machine["heap_top"] = top
        rounds, *counts = machine.view(tally, count).tolist()
        drops, *met = (tuple(counts[at : at + size]) for at in range(sides + 1, count - 1, size))
        measures = Counter(machine.view(values, measured))
        return Tally(tuple(counts[: sides + 1]), rounds, drops, tuple(met), measures)

    def try_out(self, seed: int, trial: Trial) -> TrialResult:
        program, machine, count = self._program, self._program.machine, len(trial.blocks)
        if self._trial_room[:1] != (seed,) or self._trial_room[1] < count:
            room = max(count, _BLOCKS_AT_FIRST)
            self._trial_room = (
                seed,
                room,
                program.call("allocate", 2 * CELL * room),
                *self._key(seed),
            )
        _, _, sums, *key = self._trial_room
        program.set_policy(trial.policy)
        rest = trial.blocks.start, count, trial.side, trial.last_round, sums
        rounds = program.call("play_trial", *key, *rest, is_long=True)
        found = machine.view(sums, 2 * count).tolist()
        return TrialResult(found[::2], found[1::2], rounds)

    def _key(self, seed: int) -> tuple[int, int]:
        """Its address and length. A batch's number goes into the two lowest of its 32-bit words."""
        number = stream_key(seed, 0)
        length = -(-number.bit_length() // 32)
        key = self._program.call("allocate_cleared", 4 * length + CELL)
        words = self._program.machine.view(key, length // 2 + 1).cast("B")
        words[: 4 * length] = number.to_bytes(4 * length, "little")
        return key, length

    def _ask(self, batch: int) -> int:
        """Whether the state in memory is a stalemate."""
        if batch != self._batch:
            self._batch = batch
            self._prover.renew_budget()
        if not self._prover.proves(self._rows, self._program.snapshot()):
            return batches.NO
        return batches.HOPELESS if self._prover.is_hopeless() else batches.YES
