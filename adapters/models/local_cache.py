"""Says whether the embedded model's file is on this machine, without asking the hub."""

import re
from pathlib import Path

from hustings.adapters.models.local_files import DEFAULT, FALLBACK, LocalSetup


def downloaded(setup: LocalSetup) -> Path | None:
    models = (setup.model,) if setup.model else (DEFAULT, FALLBACK)
    return next((file for model in models for file in _places(model, setup) if file.is_file()), None)


def _places(model: str, setup: LocalSetup) -> list[Path]:
    from huggingface_hub.constants import HF_HUB_CACHE

    if Path(model).is_absolute():
        return [Path(model)]
    owner, repository, *file = re.split("[/:]", model, maxsplit=2)
    snapshots = Path(HF_HUB_CACHE, f"models--{owner}--{repository}", "snapshots")
    if file:
        return list(snapshots.glob(f"*/{file[0]}"))
    return [setup.folder / f"{owner}--{repository}.gguf", *snapshots.glob("*/**/*[Qq]4_[Kk]_[Mm].gguf")]
