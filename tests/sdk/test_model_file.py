import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from hypothesis import given
from hypothesis import strategies as st

from glyscreen import GlyscreenError, ModelError, Screener
from glyscreen.decision.screening import screening_program
from glyscreen.model import Model, load_model
from glyscreen.model.file import BUNDLED, MAX_BYTES, compact_json

GOOD = load_model().to_bytes()


def repacked(**members):
    file = io.BytesIO(load_model().graph)
    with zipfile.ZipFile(io.BytesIO(GOOD)) as old, zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, members.get(name.partition(".")[0], old.read(name)))
    return file.getvalue()


@pytest.mark.parametrize("name", ["dlpd", "shallow"])
def test_bundled_file_is_small_and_its_weights_are_int8(name):
    data = (BUNDLED / f"{name}.tflite").read_bytes()
    assert len(data) <= 128_000
    model = schema.ModelT.InitFromPackedBuf(data)
    graph = model.subgraphs[0]
    assert len(graph.inputs) == 1
    kinds = [model.operatorCodes[operator.opcodeIndex].builtinCode for operator in graph.operators]
    source = {op.outputs[0]: op.inputs[0] for op in graph.operators}
    dense = [
        op for op, kind in zip(graph.operators, kinds, strict=True) if kind == schema.BuiltinOperator.FULLY_CONNECTED
    ]
    stored = [graph.tensors[source[operator.inputs[1]]] for operator in dense]
    assert {tensor.type for tensor in stored} == {schema.TensorType.INT8}
    layers = [layer for network in load_model(name).program.networks.values() for layer in network.layers]
    in_graph = sorted(model.buffers[tensor.buffer].data.tobytes() for tensor in stored)
    assert in_graph == sorted(layer.weights.tobytes() for layer in layers)


@pytest.mark.parametrize("name", ["dlpd", "shallow"])
def test_bundled_program_is_what_the_source_traces(name):
    model = load_model(name)
    assert compact_json(screening_program(model.program.networks).to_json()) == model.program_json, (
        "run glyscreen retrace --bundled"
    )


def test_settings_are_rewritten_inside_the_graph(tmp_path):
    original, person = load_model(), {"age": 60, "sex": "male"}
    original.with_settings(threshold=0.9, intercept=1.0, slope=0.5).save(tmp_path / "local.tflite")
    before = Screener(original).screen(**person).risk
    for engine in ("litert", "numpy"):
        screener = Screener(tmp_path / "local.tflite", engine=engine)
        result = screener.screen(**person)
        assert result.risk == pytest.approx(1 / (1 + np.exp(-1 - 0.5 * np.log(before / (1 - before)))), abs=1e-5)
        assert result.action == "routine"
        assert screener.model.version != original.version
    with pytest.raises(GlyscreenError, match="finite"):
        original.with_settings(threshold=float("nan"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a TFLite file"),
        (b"age,sex\n52,female\n", "not a TFLite file"),
        (load_model().graph, "another program's model"),
        (GOOD[:-30], "damaged"),
        (GOOD[:500] + bytes([GOOD[500] ^ 1]) + GOOD[501:], "damaged"),
        (repacked(manifest=json.dumps({"format": 2})), "newer format"),
        (repacked(card="{}"), "damaged"),
        (repacked(program=" " * (MAX_BYTES + 1)), "too large"),
        (GOOD + bytes(MAX_BYTES), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_a_clear_error(tmp_path, data, message):
    (tmp_path / "bad.tflite").write_bytes(data)
    with pytest.raises(ModelError, match=message):
        Screener(tmp_path / "bad.tflite")


@given(
    st.integers(0, len(GOOD) - 1) | st.integers(len(GOOD) - 400, len(GOOD) - 1),
    st.binary(max_size=4),
    st.integers(0, 4),
)
def test_damage_is_refused_or_harmless(at, inserted, removed):
    try:
        model = Model.from_bytes(GOOD[:at] + inserted + GOOD[at + removed :])
    except ModelError:
        return
    assert model.to_bytes() == GOOD


@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=3),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["format", "graph_bytes"]), inner),
    )
)
def test_any_other_manifest_is_refused(manifest):
    with pytest.raises(ModelError):
        Model.from_bytes(repacked(manifest=json.dumps(manifest)))


@pytest.mark.parametrize("engine", ["litert", "numpy"])
def test_format_1_files_keep_their_answers(engine):
    """The stored file is never regenerated: it stands for the models that programmes have adapted and kept."""
    stored = Path(__file__).with_name("stored")
    screener = Screener(stored / "format-1.tflite", engine=engine)
    for case in json.loads((stored / "format-1.json").read_text()):
        result = screener.screen(**case["answers"])
        assert (result.action, list(result.reasons)) == (case["action"], case["reasons"])
        assert result.risk == pytest.approx(case["risk"], abs=1e-5)
