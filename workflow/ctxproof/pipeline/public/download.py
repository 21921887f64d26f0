"""Files of public repositories, each pinned by commit and hash, kept in the user's cache."""

import csv
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import pooch
from platformdirs import user_cache_path
from requests import HTTPError, RequestException

from ctxproof.core.errors import InputError
from ctxproof.core.files import read_text
from ctxproof.core.progress import tell, track

_AT_ONCE, _RETRIES, _CHUNK_BYTES = 6, 2, 1 << 20


@dataclass(frozen=True)
class Pin:
    repo: str
    commit: str
    path: str
    sha256: str
    saved_as: str  # its place in the prepared folder; empty if only cases are cut from it

    @property
    def source(self) -> str:
        return f"{self.repo} {self.path} {self.commit}"


def read_pins(path: Path) -> list[Pin]:
    return [Pin(**row) for row in csv.DictReader(read_text(path).splitlines(), delimiter="\t")]


def download(pins: Sequence[Pin], mirror: str) -> dict[Pin, Path]:
    """Only a file with the pinned hash enters the cache, so a stopped run goes on from there."""
    folder = user_cache_path("ctxproof") / "public-v1"
    host = urlsplit(mirror).netloc
    files = {pin.sha256: pin for pin in pins}
    base = mirror.rstrip("/")
    urls = {key: f"{base}/{pin.repo}/{pin.commit}/{quote(pin.path)}" for key, pin in files.items()}
    cache = pooch.Pooch(folder, "", {key: key for key in files}, urls, retry_if_failed=_RETRIES)
    pooch.get_logger().setLevel(logging.WARNING)

    def fetch(pin: Pin) -> None:
        name = f"{pin.path} of {pin.repo}"
        try:
            cache.fetch(pin.sha256, downloader=pooch.HTTPDownloader(chunk_size=_CHUNK_BYTES))
        except HTTPError as error:
            status = getattr(error.response, "status_code", "with an error")
            raise InputError(f"{host} answered {status} for {name}; retry, or set mirror") from None
        except RequestException:
            raise InputError(f"cannot reach {host}; check the network, or set mirror") from None
        except ValueError:
            raise InputError(f"{host} gave {name} with a wrong hash; it was not kept") from None

    folder.mkdir(parents=True, exist_ok=True)
    if missing := sum(not (folder / key).exists() for key in files):
        tell(f"downloading {missing} of {len(files)} public files from {host} to {folder}")
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        list(track(pool.map(fetch, files.values()), "public files", len(files)))
    return {pin: folder / pin.sha256 for pin in pins}
