"""`tune` refuses a changed objective, and only that. adaptor.test.ts runs this."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from parzen_playground import ParzenError, tune
from parzen_playground._fingerprint import parts_of

PLAN = {"version": 1, "steps": [{"trials": 2, "space": {"x": {"type": "float", "low": 0, "high": 1}}}]}
RELEASED = Path(__file__).parents[2] / "fixtures/released-runs/function.json"
IMPORTS = "import argparse, dataclasses, functools, logging, time, numpy as np, pandas as pd\n"

# Each defines `f`, and is changed by the number in place of N.
CHANGES = {
    "lambda": "f = lambda p: p['x'] * N",
    "operator": "f = (lambda p: p['x'] + 1) if N == 2 else (lambda p: p['x'] - 1)",
    "default": "def f(p, k=N): return k",
    "keyword default": "def f(p, *, k=N): return k",
    "keyword in a call": "f = (lambda p: dict(a=1)) if N == 2 else (lambda p: dict(b=1))",
    "global": "K = N\ndef f(p): return K",
    "in a comprehension": "K = N\ndef f(p): return sum(K * v for v in p.values())",
    "helper": "def g(): return N\ndef h(): return g() or h()\ndef f(p): return h()",
    "closure": "def make(k): return lambda p: k\nf = make(N)",
    "partial": "f = functools.partial(lambda k, p: k, N)",
    "partial's keyword": "f = functools.partial(functools.partial(lambda p, k: k, k=N))",
    "partial's function": "f = functools.partial(lambda p, g: g(1), g=np.sin if N == 2 else np.cos)",
    "decorated": "@functools.lru_cache\ndef g(): return N\ndef f(p): return g()",
    "method": "class A:\n def go(self, p): return self.k\na = A(); a.k = N; f = a.go",
    "other method": "class A:\n def go(s, p): return s.k\n @property\n def k(s): return N\nf = A().go",
    "callable": "class A:\n __slots__ = ['k']\n def __call__(s, p): return s.k\nf = A(); f.k = N",
    "callable's code": "class A:\n def __call__(s, p): return N\nf = A()",
    "dataclass": "@dataclasses.dataclass\nclass C:\n k: int\nc = C(N)\nf = lambda p: dataclasses.asdict(c)",
    "options": "args = argparse.Namespace(k=N)\nf = lambda p: args.k",
    "functions in a list": "steps = [abs, lambda v: v * N]\nf = lambda p: steps[1](1)",
    "float for int": "K = {'a': [1 if N == 2 else 1.0]}\nf = lambda p: K",
    "array": "X = np.zeros((300, 20)); X[7, 3] = N\nf = lambda p: X.sum()",
    "table": "X = pd.DataFrame({'a': [1, 2], 'b': ['u', 'vN']})\nf = lambda p: len(X)",
    "series": "y = pd.Series([1, N])\nf = lambda p: y.sum()",
    "estimator": "from sklearn.svm import SVC\nf = functools.partial(lambda p, model: 1, model=SVC(C=N))",
    "column of a large array": "X = np.zeros((100_000, 10)); X[:, 1] = N\nf = lambda p: X",
    "pattern": "import re\nr = re.compile('aN')\nf = lambda p: r",
    "scorer": "from sklearn.metrics import get_scorer\ns = get_scorer('r2' if N == 2 else 'f1')\nf = lambda p: s",
    "own scorer": "from sklearn.metrics import make_scorer\ns = make_scorer(lambda a, b: N)\nf = lambda p: s",
    "LightGBM's labels": "import lightgbm\nd = lightgbm.Dataset(np.eye(2), [1, N])\nf = lambda p: d",
    "XGBoost's labels": "import xgboost\nd = xgboost.DMatrix(np.eye(2), [1, N])\nf = lambda p: d",
    "folds": "from sklearn.model_selection import KFold\ncv = KFold(N)\nf = lambda p: cv",
}

SCRIPT = """
import argparse, logging, sys, tempfile, time
from pathlib import Path
from unittest import mock
import numpy as np, parzen_playground
import helpers

ROOT = Path(__file__).parent.resolve()
DATA, LOG, SCRATCH = ROOT / "data.csv", str(ROOT / f"{time.time()}.log"), tempfile.TemporaryDirectory()
WORK, STARTED, NAMES = SCRATCH.name, time.time(), {"a", "b", "c", "d", "e"}
args = argparse.Namespace(scale=2, more=int(sys.argv[1]))
log, random, history, best = logging.getLogger("x"), np.random.default_rng(), [], None

class Objective:
    def __init__(self):
        self.calls, self.scale, self.token = 0, args.scale, object()

    def __call__(self, params):
        global best
        self.calls += 1
        history.append(best := params["x"])
        log.debug("%s", [ROOT, WORK, time.time() - STARTED, NAMES, random.random(), self.token, "a" in {"a", "b"}])
        with open(LOG, "a") as file:
            print(params, file=file)
        return helpers.score(self.scale * args.scale * float(DATA.read_text()))

parzen_playground.tune(PLAN, Objective(), ROOT / "out.json", more=args.more)
"""


def defined(source, number=2):
    """As a notebook runs a cell."""
    names = {"__name__": "__main__"}
    exec(IMPORTS + source.replace("N", str(number)).replace(f"{number}amespace", "Namespace"), names)
    return names["f"]


def count(path="out.json"):
    return len(json.loads(Path(path).read_text())["trials"])


class Changed(unittest.TestCase):
    def setUp(self):
        folder = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, folder)
        os.chdir(folder)
        self.enterContext(contextlib.redirect_stderr(io.StringIO()))

    def test_another_python_cannot_compare_the_code_so_the_user_must_insist(self):
        f = defined("def f(p): return p['x']")
        with mock.patch("parzen_playground._tune.METHOD", "cpython-38"):
            tune(PLAN, f, out="out.json")
        with self.assertRaisesRegex(ParzenError, "another Python.*new_objective"):
            tune(PLAN, f, out="out.json", more=1)
        tune(PLAN, f, out="out.json", more=1, new_objective=True)
        self.assertEqual(count(), 3)

    def test_every_kind_of_change_shows_and_a_rerun_cell_does_not(self):
        for name, source in CHANGES.items():
            with self.subTest(name):
                before, after = parts_of(defined(source)), parts_of(defined(source, 3))
                self.assertTrue([part for part in before if after.get(part, before[part]) != before[part]])
                self.assertEqual(parts_of(defined(f"# A remark\n\n{source}")), before)

    def test_a_change_is_refused_by_name_until_the_user_insists(self):
        source = CHANGES["partial's keyword"]
        tune(PLAN, defined(source), "out.json")
        tune(PLAN, defined(source), "out.json", more=1)
        with self.assertRaisesRegex(ParzenError, "the argument k changed.*new_objective=True"):
            tune(PLAN, defined(source, 3), "out.json")
        tune(PLAN, defined(source, 3), "out.json", more=1, new_objective=True)
        tune(PLAN, defined(source, 3), "out.json", more=1)
        self.assertEqual(count(), 5)

    def test_state_may_change_beside_a_setting_that_may_not(self):
        state = {"calls": 0, "scale": 1}

        def objective(params):
            state["calls"] += 1
            return state["scale"]

        tune(PLAN, objective, "out.json")
        tune(PLAN, objective, "out.json", more=1)
        state["scale"] = 2
        self.assertRaisesRegex(ParzenError, r"^state\['scale'\] changed", tune, PLAN, objective, "out.json")

    def test_a_log_of_the_calls_is_not_read_again_after_each(self):
        class Entry(float):
            reads = []

            def __repr__(self):
                self.reads.append(1)
                return "entry"

        log = []
        plan = {**PLAN, "steps": [{**PLAN["steps"][0], "trials": 20}]}
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stderr(io.StringIO()):
            entries = iter([Entry() for _ in range(20)])
            tune(plan, lambda p: log.append([next(entries)]) or 1, Path(folder, "log.json"))
        self.assertEqual((len(log), len(Entry.reads)), (20, 1))

    def test_rows_count_though_training_frees_them(self):
        source = "import lightgbm\nd = lightgbm.Dataset(np.eye(4) * N, [0, 1, 0, 1], params={'verbose': -1})\n"
        source += "f = lambda p: d.construct().num_data()"
        objective = defined(source)
        tune(PLAN, objective, "out.json")
        tune(PLAN, objective, "out.json", more=1)
        tune(PLAN, defined(source), "out.json", more=1)
        self.assertRaisesRegex(ParzenError, r"^d\.data changed", tune, PLAN, defined(source, 3), "out.json")

    def test_a_file_counts_by_a_relative_path_too(self):
        Path("data.csv").write_text("1")
        objective = defined("def f(p, path='data.csv'): return len(path)")
        tune(PLAN, objective, "out.json")
        Path("data.csv").write_text("2")
        self.assertRaisesRegex(ParzenError, "^the file data.csv changed", tune, PLAN, objective, "out.json")

    def test_a_new_process_in_a_moved_checkout_resumes(self):
        def run(folder, more):
            environment = {**os.environ, "PYTHONHASHSEED": str(more), "PYTHONDONTWRITEBYTECODE": "1"}
            arguments = [sys.executable, f"{folder}/train.py", str(more)]
            return subprocess.run(arguments, env=environment, capture_output=True, text=True, check=False).stderr

        os.mkdir("first")
        Path("first/train.py").write_text(SCRIPT.replace("PLAN", repr(PLAN)))
        Path("first/helpers.py").write_text("def score(x):\n    return x\n")
        Path("first/data.csv").write_text("1")
        run("first", 1)
        os.rename("first", "second")
        Path("second/helpers.py").write_text("def unused(): ...\ndef score(x):\n    'Words.'\n    return x\n")
        self.assertNotIn("Error", run("second", 2))
        self.assertEqual(count("second/out.json"), 5)
        Path("second/helpers.py").write_text("def score(x):\n    return -x\n")
        Path("second/data.csv").write_text("2")
        self.assertRegex(run("second", 3), "DATA and .*helpers.score changed")

    def test_a_file_from_before_functions_were_checked_resumes(self):
        shutil.copy(RELEASED, "out.json")
        tune(PLAN, defined("def objective(params): return 1\nf = objective"), "out.json", more=1)
        self.assertEqual(count(), 3)


if __name__ == "__main__":
    unittest.main()
