"""Hold this computer's glyscreen to the folder that `glyscreen export tflite` wrote on another."""

import argparse
import gzip
import importlib
import json
import sys
from pathlib import Path

import numpy as np

from glyscreen import Screener
from glyscreen.model.engine import INTERPRETERS
from glyscreen.model.outputs import Layout
from glyscreen.result import Explanation
from glyscreen_export.vectors import differences, plain_result


def check(folder: Path, engine: str) -> bool:
    model_file = folder / "glyscreen.tflite"
    screener = Screener(model_file)
    if screener.engine != engine:
        sys.exit(f"the engine is {screener.engine}, not {engine}: {screener.engine_reason}")
    cases = json.loads(gzip.decompress((folder / "vectors.json.gz").read_bytes()))["cases"]
    inputs = np.array([list(map(float, case["input"])) for case in cases])
    runs = {engine: list(screener.results(inputs))}
    if engine in INTERPRETERS:  # as an app runs it, with the interpreter's default delegate
        interpreter = importlib.import_module(f"{INTERPRETERS[engine]}.interpreter").Interpreter(str(model_file))
        outputs = interpreter.get_signature_runner()(answers=inputs.astype(np.float32))["decision"]
        layout = Layout(screener.model.outputs)
        runs[f"stock {engine}"] = [layout.result(row, Explanation) for row in outputs.tolist()]
    passed = True
    for name, results in runs.items():
        pairs = zip(cases, map(plain_result, results), strict=True)
        wrong = [gaps for case, result in pairs if (gaps := differences(screener.model, case["result"], result))]
        print(f"{screener.model.version}, {name}: {len(cases) - len(wrong)} of {len(cases)} agree", *wrong[:3])
        passed &= not wrong
    return passed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="The engine that must be in use: litert, tflite-runtime or numpy.")
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    sys.exit(not all([check(folder, arguments.engine) for folder in arguments.folders]))  # noqa: C419
