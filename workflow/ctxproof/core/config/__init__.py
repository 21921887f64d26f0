"""The base of every section of config.yaml."""

from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

from ctxproof.core.errors import unknown_name

# Names become file names and Snakemake wildcards.
_NAME = r"^[A-Za-z0-9][A-Za-z0-9_.-]*$"
Name = Annotated[str, StringConstraints(pattern=_NAME)]
# Path.expanduser would raise on the ~ of an unknown user.
UserPath = Annotated[Path, AfterValidator(lambda path: Path(expanduser(path)))]  # noqa: PTH111


def price_as_pairs(bare_name_is_for: str) -> BeforeValidator:
    """`price_as` maps a model, `unpriced` or `all` to another. Version 1 took a bare name too."""
    return BeforeValidator(
        lambda given: {bare_name_is_for: given} if isinstance(given, str) else given or {}
    )


def first_problem(error: ValidationError) -> str:
    """Its place and cause, in one line."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"])) or "top level"
    if first.get("ctx", {}).get("pattern") == _NAME:
        rule = "ASCII letters, digits, _ . and -, with a letter or digit first"
        return f"{place.removesuffix('.[key]')}: a name becomes a file name, so use {rule}"
    return f"{place}: {first['msg'].removeprefix('Value error, ')}"


class Settings(BaseModel):
    """Refuses an unknown key, naming the nearest valid one."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown_name("key", str(key), list(cls.model_fields)))
        return given
