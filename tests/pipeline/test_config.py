from pathlib import Path

import pytest
from ctxproof.core.errors import InputError
from ctxproof.core.files import read_yaml
from ctxproof.pipeline.config import Config, load_config

HOME = Path(__file__).parents[2]
PRESETS = HOME / "workflow" / "presets"


def load(tmp_path, text, **overrides):
    (tmp_path / "config.yaml").write_text(text, newline="")
    return load_config(tmp_path / "config.yaml", PRESETS, overrides)


def test_the_shipped_file_lists_every_setting_at_its_default():
    assert load_config(HOME / "config.yaml", PRESETS, {}) == Config()
    listed = read_yaml(HOME / "config.yaml")
    for section, default in Config():
        assert set(getattr(type(default), "model_fields", ())) <= set(
            listed[section] if isinstance(listed[section], dict) else ()
        )


def test_the_preset_overlays_the_file_and_the_command_line_overlays_both(tmp_path):
    text = "\ufeffseed: 7\r\ngenerate: {cases: 99, scale: 2}\r\ncases:\r\n"
    config = load(tmp_path, text, preset="Quick", qa={"strategies": ["tail"]})
    assert (config.seed, config.generate.scale, config.generate.cases) == (7, 2, 54)
    assert config.qa.strategies == ["tail"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede: 1", "unknown key 'sede'; did you mean 'seed'"),
        (
            "qa: {cases: {max_token: 5}}",
            "qa.cases: unknown key 'max_token'; did you mean 'max_tokens'",
        ),
        ("strategies: {x: {comand: cat}}", "did you mean 'command'"),
        ("strategies: {x: {command: cat, use: raw}}", "either 'command'"),
        ("strategies: {a/b: {}}", "strategies.a/b"),
        ("seed: 1\nseed: 2", "config.yaml:2: key 'seed' is given twice"),
        ("seed: [", "config.yaml:1"),
        ("- seed", "keys and values"),
        ("strategies: {größe: {}}", "strategies.größe: a name becomes a file name"),
        ("preset: quik", "did you mean 'quick'"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("given", "expected"), [("{unpriced: gpt-4o}", {"unpriced": "gpt-4o"}), ("{}", {})]
)
def test_price_as_replaces_the_default(tmp_path, given, expected):
    assert load(tmp_path, f"loop: {{price_as: {given}}}").loop.price_as == expected


@pytest.mark.parametrize(
    "key",
    [
        "replay.prices",
        "audit.prices",
        "loop.prices",
        "compare.prices",
        "guard.graph",
        "gate.baseline",
    ],
)
def test_a_path_may_start_at_the_home_folder(tmp_path, monkeypatch, key):
    monkeypatch.setenv("HOME", str(tmp_path))
    section, name = key.split(".")
    config = load(tmp_path, f"{section}: {{{name}: ~/p.json}}")
    assert getattr(getattr(config, section), name) == tmp_path / "p.json"
