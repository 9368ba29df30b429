"""`show` where no browser is attached to the notebook, and where there is no notebook."""

import base64
import json
import os
import re
import stat
import subprocess
import sys
import tempfile
import threading
import unittest
import zlib
from pathlib import Path
from unittest import mock
from urllib.request import url2pathname
from xml.etree import ElementTree

import nbclient
import nbformat
import optuna

import parzen_playground as pp

SET_UP = """
import threading, time, optuna, parzen_playground as pp
optuna.logging.set_verbosity(optuna.logging.ERROR)
def objective(trial):
    trial.set_user_attr("key", "hunter" + "2")
    return sum(trial.suggest_float(f"x{index}", 0, 1) for index in range(3))
study = optuna.create_study(study_name="<b> & \\x1b", sampler=optuna.samplers.RandomSampler(0))
"""


def contents_of(address):
    html = Path(url2pathname(address.removeprefix("file://"))).read_text(encoding="utf-8")
    packed = re.search('id="parzen-study">([^<]*)', html)[1]
    return zlib.decompress(base64.b64decode(packed), -15).decode().split("\n", 1)


def trials_in(address):
    return json.loads(contents_of(address)[1] or '{"trials": []}')["trials"]


def compared_in(address):
    studies = map(json.loads, json.loads(contents_of(address)[0])["compared"])
    return [(study["name"], study["trials"], [one["best"]["value"] for one in study["results"]]) for study in studies]


class Script(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.enterContext(mock.patch.object(tempfile, "tempdir", self.folder))
        self.browser = self.enterContext(mock.patch("webbrowser.open"))

    def test_the_tab_has_every_trial_after_the_script_has_ended(self):
        script = f"{SET_UP}\nimport webbrowser\nwebbrowser.open = print\npp.show(study)\nstudy.optimize(objective, 7)"
        ended = subprocess.run(
            [sys.executable, "-c", script], env={**os.environ, "TMPDIR": self.folder}, capture_output=True, text=True
        )
        address = ended.stdout.strip()
        self.assertRegex(ended.stderr, f"^No browser could be started. Open {address}\nReload it[^\n]*\n$")
        self.assertEqual([trial["attrs"] for trial in trials_in(address)], [{"key": "hunter2"}] * 7)
        (folder,) = Path(self.folder).glob("parzen-*")
        self.assertEqual(stat.S_IMODE(folder.stat().st_mode), 0o700)

    def test_closing_ends_the_thread(self):
        study = optuna.create_study()
        tab = pp.show(study)
        (thread,) = [thread for thread in threading.enumerate() if thread.name == "parzen-show"]
        study.optimize(lambda trial: trial.suggest_float("x", 0, 1), 2)
        tab.close()
        tab.close()
        thread.join()
        self.assertEqual(len(trials_in(self.browser.call_args.args[0])), 2)

    def test_what_cannot_be_shown_is_refused_with_the_fix(self):
        url = f"sqlite:///{self.folder}/two.db"
        for name in "ab":
            optuna.create_study(storage=url, study_name=name).optimize(lambda t: t.suggest_int("n", 0, 9), 1)
        with self.assertRaisesRegex(pp.ParzenError, '2 studies; pick one with study_name="NAME"'):
            pp.show(url)
        with self.assertRaisesRegex(ValueError, "height= is a whole number of pixels"):
            pp.show(url, height="100%")
        self.browser.assert_not_called()
        pp.show(url, study_name="b").close()
        self.assertEqual(len(trials_in(self.browser.call_args.args[0])), 1)

    def test_several_studies_are_compared_and_each_is_followed(self):
        url, table = f"sqlite:///{self.folder}/two.db", Path(self.folder, "night.csv")
        table.write_text("value,params_x\n7,0.1\n6,0.5\n")
        a, b = (optuna.create_study(storage=url, study_name=name) for name in "ab")
        a.optimize(lambda trial: trial.suggest_float("x", 0, 1), 3)
        tab = pp.show(a, b, table, direction="maximize")
        b.optimize(lambda trial: trial.suggest_float("x", 0, 2), 2)
        tab.close()
        both = [("a", 3, [a.best_value]), ("b", 2, [b.best_value])]
        self.assertEqual(compared_in(self.browser.call_args.args[0]), [*both, ("night", 2, [7])])
        pp.show(url, study_name=["b", "a"]).close()
        self.assertEqual(compared_in(self.browser.call_args.args[0]), both[::-1])
        with self.assertRaisesRegex(pp.ParzenError, "two to six studies, and got 7"):
            pp.show(*[a] * 7)


class ExecutedNotebook(unittest.TestCase):
    def test_it_is_saved_small_with_a_picture_of_the_last_trial(self):
        cells = [
            f"{SET_UP}\npp.show(study)",
            "study.optimize(objective, 3000)",
            "front = optuna.create_study(directions=['minimize', 'maximize'])\n"
            "front.optimize(lambda trial: [objective(trial)] * 2, 9)\n"
            "shown = pp.show(front)",
            "shown.close()\ntime.sleep(1)\n"
            "print([thread.name for thread in threading.enumerate()].count('parzen-show'))",
        ]
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        nbclient.execute(notebook)
        # This client saves the widgets' state too.
        self.assertIn("widgets", notebook.metadata)
        saved = nbformat.writes(notebook)
        self.assertLess(len(saved.encode()), 300_000)
        self.assertNotIn("hunter2", saved)

        for cell, words in [(0, "<b> & \ufffd.*3,000 complete trials.*Best value"), (2, "Pareto front: 9 trials")]:
            widget, picture = notebook.cells[cell].outputs
            self.assertIn("application/vnd.jupyter.widget-view+json", widget.data)
            svg = ElementTree.fromstring(picture.data["image/svg+xml"])
            self.assertRegex(" ".join("".join(svg.itertext()).split()), words)
            markers = sum(path.get("d").count("M") for path in svg.findall(".//{*}g/{*}path"))
            self.assertGreater(markers, 8)
        self.assertEqual(notebook.cells[3].outputs[0].text, "1\n")


if __name__ == "__main__":
    unittest.main()
