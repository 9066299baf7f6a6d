"""Plays batches of fights in WebAssembly, as `sampling.py` does in Python."""

from __future__ import annotations

from houserule.dsl.text import limits
from houserule.interpreter import state
from houserule.interpreter.backends.kernel import External, Ints, Words, ints_at
from houserule.interpreter.backends.wasm import dice, support
from houserule.interpreter.backends.wasm.dice import GENERATOR
from houserule.interpreter.backends.wasm.memory_map import CELL, ROW_COUNT, SIDE_COUNT
from houserule.interpreter.backends.wasm.support import REGISTERS, STRIDE, allocate, copy
from houserule.interpreter.odds.kernels import graph, saving
from houserule.interpreter.odds.kernels.saving import FATE_COUNT, GAME, IS_MEASURED
from houserule.interpreter.odds.tally import FIGHTS_IN_A_BLOCK

# What the host says of the state: that it is no stalemate, is one, or that every fight is hopeless.
NO, YES, HOPELESS = range(3)

_MOST_LOOKS = limits.ROUNDS // graph.BETWEEN_LOOKS
_REMEMBERED = 4096

size: int = 0
is_hopeless: bool = False
# The state that each fight starts from, whether it is still to open, and else who has won there.
start: int = 0
is_to_open: bool = False
first_winner: int = 0
# Of the fight in hand: the state and the dice at its first look, and a hash for each look.
first_look: int = 0
dice_then: int = 0
draw_then: int = 0
looks: int = 0
# Pairs of a hash and an answer, which spare calls to the host.
answers: int = 0
batch: int = 0
# Where the measure of the next fight goes.
next_measure: int = 0


def ask_host(batch: int) -> int:
    raise External


def prepare(is_new: bool) -> None:
    """The scene is in memory."""
    global size, start, is_to_open, first_winner, first_look, dice_then, looks, answers
    size = ints_at(REGISTERS)[ROW_COUNT] - 1
    start, first_look, dice_then = saving.new_saved(), saving.new_saved(), allocate(dice.SIZE)
    looks, answers = allocate(CELL * _MOST_LOOKS), allocate(2 * CELL * _REMEMBERED)
    saving.save(start)
    is_to_open, first_winner = is_new, saving.find_winner()


def play_batches(key: Words, length: int, first: int, fights: int, each: int, tally: Ints) -> None:
    """`key` is the seed's, but for its first two words, which are the number of the batch.

    `tally` gets the rounds, the wins of each side and the draws, and each creature's drops and
    fates.
    """
    global batch
    support.reset()
    support.clear(answers, 2 * CELL * _REMEMBERED)
    batch = first
    while fights > 0:
        _seed(key, length, batch)
        for _ in range(each if each < fights else fights):
            _play_one(tally)
        batch, fights = batch + 1, fights - each


def _seed(key: Words, length: int, number: int) -> None:
    key[0] = number
    key[1] = number >> 32
    dice.seed(key, length if length > 2 else 2 if key[1] else 1)


def play_trial(
    key: Words, length: int, first: int, blocks: int, side: int, last_round: int, sums: Ints
) -> int:
    """Gives the rounds. `sums` gets each block's score and wins. No batch has been played yet."""
    rounds = 0
    support.reset()
    for block in range(blocks):
        _seed(key, length, first + block)
        score, wins = 0, 0
        for _ in range(FIGHTS_IN_A_BLOCK):
            support.poll()
            dice.next_draw = GENERATOR + dice.SIZE
            saving.restore(start)
            winner = saving.open_fight()
            if winner == state.UNDECIDED:
                winner = saving.advance(last_round, False)
            score, wins = score + saving.score(winner, side), wins + (winner == side)
            rounds += saving.all_rounds() if IS_MEASURED else ints_at(REGISTERS)[state.ROUND]
        sums[2 * block] = score
        sums[2 * block + 1] = wins
    return rounds


def _play_one(tally: Ints) -> None:
    global is_to_open, first_winner, next_measure
    support.poll()
    saving.restore(start)
    winner, registers = first_winner, ints_at(REGISTERS)
    if is_to_open:
        draw, twists = dice.next_draw, dice.twists
        winner = saving.open_fight()
        # An opening that throws no dice is the same in every fight.
        if draw == dice.next_draw and twists == dice.twists:
            saving.save(start)
            is_to_open, first_winner = False, winner
    if winner == state.UNDECIDED and not is_hopeless:
        winner = saving.advance(graph.FIRST_LOOK, False)
        if winner == state.UNDECIDED:
            winner = _play_on()
    winner = state.NO_WINNER if winner == state.UNDECIDED else winner
    sides = registers[SIDE_COUNT]
    tally[0] += saving.all_rounds() if IS_MEASURED else registers[state.ROUND]
    tally[1 + (winner if winner >= 0 else sides)] += 1
    for number in range(1, size + 1):
        tally[sides + 1 + number] += 1 - saving.is_standing(number * STRIDE)
    saving.close_fight(winner)
    if IS_MEASURED:
        ints_at(next_measure)[0] = saving.measure()
        next_measure += CELL
    for fate in range(FATE_COUNT):
        at = sides + 1 + size * (fate + 1)
        for number in range(1, size + 1):
            tally[at + number] += saving.meets_fate(number * STRIDE, fate)


def _play_on() -> int:
    """As `stalemate.play_on`. To look at an earlier state again, it plays to there again."""
    global draw_then
    registers, hashes, count = ints_at(REGISTERS), ints_at(looks), 0
    first = graph.next_look(registers[state.ROUND])
    winner = saving.advance(first, False)
    saving.save(first_look)
    copy(dice_then, GENERATOR, dice.SIZE)
    draw_then = dice.next_draw
    while winner == state.UNDECIDED:
        hashes[count] = _hash()
        sightings = 0
        for earlier in range(count + 1):
            sightings += hashes[earlier] == hashes[count]
        is_due = sightings >= graph.SIGHTINGS or registers[state.ROUND] == graph.LAST_CHANCE
        if is_due and _is_stalemate(hashes[count]):
            low, high = 0, count
            while low < high:
                middle = (low + high) // 2
                _play_again(first + middle * graph.BETWEEN_LOOKS)
                if _is_stalemate(hashes[middle]):
                    high = middle
                else:
                    low = middle + 1
            return _play_again(graph.called_off_after(first + low * graph.BETWEEN_LOOKS))
        winner = saving.advance(registers[state.ROUND] + graph.BETWEEN_LOOKS, False)
        count += 1
    return winner


def _play_again(last_round: int) -> int:
    saving.restore(first_look)
    copy(GENERATOR, dice_then, dice.SIZE)
    dice.next_draw = draw_then
    return saving.advance(last_round, False)


def _hash() -> int:
    registers = ints_at(REGISTERS)
    hash = (batch << 12) + (saving.known_round() << 1) + registers[state.UNSORTED]
    hash = saving.mixed(hash * 0x2545F4914F6CDD1D, GAME, STRIDE * saving.common_rows())
    return saving.mixed(hash + 1, STRIDE, STRIDE * (registers[ROW_COUNT] - 1)) | 1


def _is_stalemate(hash: int) -> bool:
    known, at = ints_at(answers), 2 * ((hash >> 20) & (_REMEMBERED - 1))
    if known[at] != hash:
        answer = ask_host(batch)
        if answer < 0 or answer == HOPELESS:
            support.stop(support.RESTART)
        known[at] = hash
        known[at + 1] = answer
    return known[at + 1] == YES
