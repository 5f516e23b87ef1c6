"""A folder of Whisper weights as OpenAI publishes them on Hugging Face."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

WEIGHTS = "model.safetensors"
FILES = ("config.json", "generation_config.json", "tokenizer.json", WEIGHTS)


class Weights:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
        self.generation: dict[str, Any] = json.loads((folder / "generation_config.json").read_bytes())
        with safe_open(folder / WEIGHTS, "numpy") as file:
            stored = file.keys()
        self.names = [name.removeprefix("model.") for name in stored if name.startswith("model.")]

    def __getitem__(self, name: str) -> NDArray[np.float16]:
        # Opened anew each time, as an open file's pages would double the memory used. Whisper was trained in half
        # precision, so nothing is lost.
        with safe_open(self.folder / WEIGHTS, "numpy") as file:
            return np.asarray(file.get_tensor(f"model.{name}"), np.float16)

    @property
    def alignment_heads(self) -> list[list[int]]:
        """The layer and number of each attention head that follows the sound in time."""
        layers, heads = self.config["decoder_layers"], self.config["decoder_attention_heads"]
        upper_half = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
        return list(self.generation.get("alignment_heads") or upper_half)
