"""Where the Snakefile, the default config, the corpus and the public data are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package, laid out as in a checkout.
SHIPPED = PACKAGE / "shipped"
HOME = SHIPPED if SHIPPED.is_dir() else PACKAGE.parents[1]

# In the folder of a run. The `public` rule makes it, so it need not exist when a run is planned.
PUBLIC_DATA = Path("results/public")


def is_public(path: Path | None) -> bool:
    return path is not None and path.is_relative_to(PUBLIC_DATA)
