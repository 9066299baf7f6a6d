"""A translated kernel does what it does as Python, and what is outside the subset is refused."""

import importlib.util
from itertools import product
from textwrap import indent

import pytest
import wasmtime

from houserule.interpreter.backends.wasm.linker import Linked, export
from houserule.interpreter.backends.wasm.machine import Compiled, Machine
from houserule.interpreter.backends.wasm.translator import Kernels

HEAD = """
from houserule.interpreter.backends.kernel import Floats, Ints

SEVEN = 7
calls: int = 0

def twice(number: int) -> int:
    global calls
    calls += 1
    return 2 * number

def kernel(a: int, b: int, ints: Ints, floats: Floats) -> int:
"""
INTS, FLOATS = [3, -1, 4, 1, -5, 2**40], [0.5, -2.25, 1e-3]
NUMBERS = [-7, -1, 0, 1, 2, 5, 2**31]


@pytest.fixture
def module_of(tmp_path):
    def load(body):
        path = tmp_path / "kernels.py"
        path.write_text(HEAD + indent(body, "    "))
        spec = importlib.util.spec_from_file_location("kernels", path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load


def machine_of(module):
    kernels = Kernels((module,))
    functions = "".join(kernels.translate(name)[0] for name in kernels.functions)
    exported, formats = export("kernel", kernels.functions["kernel"], 1_600)
    text = f"""(module {functions}
        (global $calls (export "calls") (mut i64) (i64.const 0))
        {exported} (memory (export "memory") 1))"""
    return Machine(Compiled(Linked(text, [], 1_600, {"kernel": formats})))


def assert_agrees(module, machine):
    for a, b in product(NUMBERS, repeat=2):
        ints, floats = list(INTS), list(FLOATS)
        machine.write(0, ints)
        machine.write(800, floats, "d")
        assert machine.call("kernel", a, b, 0, 800) == module.kernel(a, b, ints, floats), (a, b)
        assert machine.view(0, len(ints)).tolist() == ints
        assert machine.view(800, len(floats), "d").tolist() == floats
        assert machine["calls"] == module.calls


KERNELS = {
    "arithmetic": "return a * b - (a + -3) * SEVEN",
    "division": "return (a * a) // 3 + (b * b) % SEVEN",
    "bits": "return (a & b) + (a | 5) + (a ^ b) + (a << 3) + (b >> 1)",
    "comparisons": "return (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != 1) + 16 * (a >= b)",
    "short circuits": "if a > 0 and twice(b) > 0 or not twice(a):\n  return 1\nreturn 0",
    "truths": "return (a > 0 and b > 0) + 2 * (a < 0 or not b)",
    "choice": "return twice(a) if b else 0 - a",
    "elif": "if a < b:\n  a = 1\nelif a > b:\n  a = 2\nelse:\n  a += 3\nreturn a",
    "swap": "a, b = b, a + b\nreturn a - 2 * b",
    "while": "n = 0\nwhile a > 0:\n  a >>= 1\n  n += 1\nreturn n",
    "ranges": (
        "n = 0\nfor i in range(a & 7):\n  n += i\nfor i in range(-3, b & 7, 2):\n  n = n * 2 + i\n"
        "for i in range(a & 7, -2, -3):\n  n = n * 3 + i\nreturn n"
    ),
    "a bound is read once": "n = a & 3\nfor i in range(n):\n  n += 1\nreturn n",
    "break and continue": (
        "n = 0\nfor i in range(6):\n  if i == a:\n    continue\n  for j in range(6):\n"
        "    if j == b:\n      break\n    n += i * j\nreturn n"
    ),
    "arrays": "for i in range(1, 6):\n  ints[i] += ints[i - 1] * (a & 3)\nreturn ints[b & 3]",
    "floats": (
        "floats[0] = floats[1] * float(a) / 3.0 - -0.1\nfloats[2] += floats[0]\n"
        "return int(floats[0]) + (floats[2] < float(b))"
    ),
    "globals": "global calls\ntwice(a)\ncalls += b\nreturn calls",
}


@pytest.mark.parametrize("name", KERNELS)
def test_a_kernel_agrees_with_python(module_of, name):
    module = module_of(KERNELS[name])
    assert_agrees(module, machine_of(module))


@pytest.mark.parametrize(
    "body",
    [
        "return a + 0.5",
        "return a / b",
        "return int(floats[0] // 2.0)",
        "return 0 < a < b",
        "return -a",
        "a = 0.5",
        "ints[0] = 0.5",
        "a = b = 1",
        "return twice(0.5)",
        "return twice(a, b)",
        "return ints + ints",
        "return [a][0]",
        "for item in ints:\n  a += item",
        "assert a",
        "return a ** 2",
        "return a in ints",
        "return len(ints)",
        "return a[0]",
        "return ints[floats[0]]",
        "return ints[-1]",
        "return twice(number=a)",
        "while a > 9:\n  a >>= 1\nelse:\n  a += 1",
        "for i in range(3):\n  a += i\nelse:\n  a += 1",
        "for i in range(3, 0, b):\n  a += i",
    ],
)
def test_what_is_outside_the_subset_is_refused(module_of, body):
    kernels = Kernels((module_of(body),))
    with pytest.raises(AssertionError, match="A kernel cannot say this"):
        kernels.translate("kernel")


@pytest.mark.parametrize(
    "body", ["return 'a'", "return 0.5", "return a if b else 0.5", "return int(a)"]
)
def test_a_value_of_the_wrong_type_never_runs(module_of, body):
    with pytest.raises((AssertionError, wasmtime.WasmtimeError)):
        machine_of(module_of(body))
