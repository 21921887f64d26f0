"""The whole of config.yaml."""

import re
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    create_model,
    model_validator,
)

from ctxproof.core.config import Settings, UserPath, first_problem
from ctxproof.core.config.model import ModelSettings
from ctxproof.core.errors import InputError, unknown_name
from ctxproof.core.files import read_yaml
from ctxproof.pipeline import STUDY_NAMES
from ctxproof.pipeline.stages import studies


class Selection(Settings):
    """Rows of the summary, by names in which `*` stands for anything but a `/`."""

    metric: str
    arm: str = "*"
    study: str = "*"
    dataset: str = "*"


class Floor(Selection):
    min: float | None = None
    max: float | None = None
    sure: bool = False  # the whole interval must clear it, not only the value

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give 'min', 'max' or both")
        return self


class NoDrop(Selection):
    lower_is_better: bool = False


class GateSettings(Settings):
    floors: list[Floor] = []
    baseline: UserPath | None = None
    no_drop: list[NoDrop] = [NoDrop(metric=name) for name in ("all_facts", "safe_cut", "accuracy")]


Layer = dict[str, Any]


class ReportSettings(Settings):
    failures: NonNegativeInt = 5
    private: bool = False


class JobSettings(Settings):
    shard_cases: PositiveInt = 5000
    threads: PositiveInt = 8
    model_mb: PositiveInt = 12000


def _web_address(text: str) -> str:
    if not re.fullmatch(r"(?i)https?://[^/\s]+\S*", text):
        raise ValueError("must be an address that starts with http:// or https://")
    if "@" in text:
        raise ValueError("logs would show a password; put it in ~/.netrc")
    return text


class SharedSettings(Settings):
    """The keys that belong to no one study."""

    preset: str | None = None
    seed: NonNegativeInt = 42
    public: bool = False
    mirror: Annotated[str, AfterValidator(_web_address)] = "https://raw.githubusercontent.com"
    model: ModelSettings = ModelSettings()
    jobs: JobSettings = JobSettings()
    report: ReportSettings = ReportSettings()
    gate: GateSettings = GateSettings()


_STUDIES_KEYS: dict[str, Any] = {
    "studies": (Annotated[list[Literal[STUDY_NAMES]], Field(min_length=1)], list(STUDY_NAMES)),  # type: ignore[valid-type]
    **{
        key: model if isinstance(model, tuple) else (model, model())
        for study in studies()
        for key, model in study.settings.items()
    },
}
Config = create_model("Config", __base__=SharedSettings, **_STUDIES_KEYS)


def overlay(base: Layer, top: Layer) -> Layer:
    """`top` over `base`. Mappings merge key by key; anything else replaces.

    So does `price_as`, in which an earlier `all` would overrule the later entries.
    """
    merged = dict(base)
    for key, value in top.items():
        merges = key != "price_as" and isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if merges else value
    return merged


def _read_layer(path: Path) -> Layer:
    layer = read_yaml(path) or {}
    if not isinstance(layer, dict):
        raise InputError(f"{path}: expected keys and values at the top level")
    return layer


def _validate(settings: Layer, source: str) -> SharedSettings:
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise InputError(f"{source}: {first_problem(error)}") from error


def _merged(layers: dict[str, Layer]) -> SharedSettings:
    settings = Config().model_dump()
    for source, layer in layers.items():
        # A section whose keys are all commented out reads as null, and changes nothing.
        settings = overlay(
            settings, {key: value for key, value in layer.items() if value is not None}
        )
        config = _validate(settings, source)
    return config


def _with_public(config: SharedSettings, datasets: Path) -> SharedSettings:
    settings = config.model_dump()
    for key, entries in _read_layer(datasets).items():
        *sections, last = key.split(".")
        section = reduce(getitem, sections, settings)
        section[last] = entries | section[last]
    return _validate(settings, str(datasets))


def load_config(path: Path, presets: Path, overrides: Layer) -> SharedSettings:
    """Defaults, then the file at `path` if there is one, the preset, and the command line."""
    layers = {str(path): _read_layer(path) if path.exists() else {}}
    if preset := overrides.get("preset", layers[str(path)].get("preset")):
        known = {file.stem: file for file in sorted(presets.glob("*.yaml"))}
        if str(preset).lower() not in known:
            raise InputError(unknown_name("preset", str(preset), list(known)))
        layers[f"preset {preset}"] = _read_layer(known[preset.lower()])
    layers["--config or --configfile"] = overrides
    config = _merged(layers)
    return _with_public(config, presets / "public" / "datasets.yaml") if config.public else config
