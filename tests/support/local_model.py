"""The smallest real model, converted once and cached. Tests assert its structure, never its wording."""

import platformdirs

from hustings.adapters.models.embedded.files import LocalSetup, fetch

TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def tiny_model_file():
    return fetch(TINY_MODEL, LocalSetup(platformdirs.user_cache_path("hustings") / "models"))
