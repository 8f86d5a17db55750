"""From an embedder's name to the loaded model."""

from collections.abc import Sequence
from pathlib import Path

from catalog.errors import SettingsError, quoted
from catalog.loader import read_yaml
from engine.models import hub
from engine.models.embedder import Embedder, Progress
from engine.models.hashed_embedder import HashedEmbedder

DEFAULT = "minilm"
LITE = "lite"
_NAMED = read_yaml(Path(__file__).with_name("embedders.yaml"))
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


def canonical(name: str) -> str:
    """One spelling for each model: its short name, if it has one."""
    for short, spec in _NAMED.items():
        if name.lower() in (short, spec["repository"].lower()):
            return str(short)
    return LITE if name.lower() == LITE else name


def languages_of(name: str) -> Sequence[str] | None:
    """The languages that a model understands, or None if it is not known to be limited."""
    languages: Sequence[str] | None = _NAMED.get(name, {}).get("languages")
    return languages


def load_embedder(name: str, progress: Progress) -> Embedder:
    if name == LITE:
        return HashedEmbedder()
    # Imported here, in the loading thread, so that the engine answers before onnxruntime is in.
    from engine.models.onnx_embedder import OnnxEmbedder, Reading

    if spec := _NAMED.get(name):
        tokenizer, graph = (
            hub.fetch(spec["repository"], file, spec["revision"], sha256, progress)
            for file, sha256 in spec["files"].items()
        )
        return OnnxEmbedder(graph, tokenizer, Reading())
    folder = Path(name)
    for file in _GRAPHS:
        if (folder / file).is_file():
            return OnnxEmbedder(folder / file, folder / "tokenizer.json", Reading())
    raise SettingsError(f"{quoted(name, 200)} is not a folder with an ONNX model.", field="RECALLERY_EMBEDDER")
