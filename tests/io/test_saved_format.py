"""The schema covers the model, and what earlier releases saved opens whole."""

import json
import runpy
import zipfile
from pathlib import Path

import attrs
import pytest

import multiscale as ms
from multiscale.io.results import schema
from multiscale.model import level, network, result, sweep

FORMAT_1 = Path(__file__).parent / "fixtures" / "format-1"
NAMES = sorted(path.stem for path in FORMAT_1.glob("*.msr"))
record = runpy.run_path(str(FORMAT_1 / "make.py"))["record"]
WORKED_OUT = {"imported", "sharpened", "network"}
NEVER_SAVED = {ms.Link}


def assert_holds(value, held):
    """Check a value against the record of it; whatever the record lacks must be None."""
    if isinstance(held, list):
        for pair in zip(value, held, strict=True):
            assert_holds(*pair)
    elif isinstance(held, dict):
        assert isinstance(value, ms.Level) == held.pop("is_level")
        for name, field in held.items():
            assert_holds(getattr(value, name), field)
        for name in attrs.fields_dict(type(value)).keys() - held.keys() - WORKED_OUT:
            assert getattr(value, name) is None, name
    else:
        assert record(value) == held


@pytest.mark.parametrize("name", NAMES)
def test_format_1_opens_whole_and_can_be_used(name, tmp_path):
    held = json.loads((FORMAT_1 / f"{name}.json").read_text(encoding="utf-8"))
    loaded = ms.load(FORMAT_1 / f"{name}.msr")
    assert_holds(loaded, held["result"])
    assert loaded.sweep.imported is name.startswith("imported")
    printed = "\n".join(held["printed"])
    for number, each in enumerate(loaded.levels, 1):
        assert each.sharpened is (f"Level {number} was sharpened" in printed)
        assert f"{each.persistence:.2f}" in str(loaded)
    assert len(loaded.to_dict()["levels"]) == len(loaded.levels)
    loaded.save(tmp_path / "again.msr")
    assert record(ms.load(tmp_path / "again.msr")) == record(loaded)


@pytest.mark.parametrize("name", ["dust", "two-mode", "paper-rule"])
def test_format_2_opens_whole(name):
    path = FORMAT_1.with_name("format-2") / f"{name}.msr"
    assert_holds(ms.load(path), json.loads(path.with_suffix(".json").read_text(encoding="utf-8")))


def test_the_schema_has_every_field_of_the_model():
    saved = {
        kind: {field.attribute for field in fields} for kind, fields in schema.RECORDS.values()
    }
    for kind in (ms.Candidate, ms.Level):
        saved[kind].add("network")  # their result's, which is saved with its sweep
    saved[ms.Sweep].add("detector")  # code, which `method` and `options` name
    assert saved == {
        kind: {field.name for field in attrs.fields(kind) if field.init}
        for module in (level, network, result, sweep)
        for kind in vars(module).values()
        if isinstance(kind, type) and attrs.has(kind) and kind.__module__ == module.__name__
        if kind not in NEVER_SAVED
    }


def test_the_manual_names_every_field():
    page = (Path(__file__).parents[2] / "docs" / "saved-format.md").read_text(encoding="utf-8")
    names = {
        name
        for tag, (_, fields) in schema.RECORDS.items()
        for name in (tag, *(f.name for f in fields))
    }
    assert {name for name in names if f"`{name}`" not in page} == set()


def test_a_sweep_is_saved_alone(tmp_path):
    swept = ms.load(FORMAT_1 / "tuple-names.msr").sweep
    swept.save(tmp_path / "sweep.msr")
    assert ms.load(tmp_path / "sweep.msr") == swept


def test_an_unknown_field_is_named(tmp_path):
    ms.Sweep.from_labels([[0, 1]]).save(path := tmp_path / "sweep.msr")
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data.replace(b'"tries":', b'"mood":1,"tries":'))
    with pytest.raises(ms.MultiscaleError, match=r"field 'mood'.*Upgrade"):
        ms.load(path)
