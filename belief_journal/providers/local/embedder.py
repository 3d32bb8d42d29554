"""Sentence embeddings on this host's CPU, from an ONNX model."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import ImproperlyConfigured

from belief_journal import conf
from belief_journal.interruptions import pass_on
from belief_journal.providers.errors import Outage, ProviderDown

_PACKAGES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISIONS = {_DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}
_SECONDS_TO_REACH_THE_HUB = 3
_TOKENIZER = ("tokenizer.json",)
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MOST_TOKENS = 256
_CUT = {"max_length": _MOST_TOKENS, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
_MOST_CHARACTERS = 16 * _MOST_TOKENS


class _Model(NamedTuple):
    name: str
    tokenizer: Any
    session: Any


class LocalEmbedder:
    """Runs `EMBEDDER_MODEL`, a folder or a Hugging Face model. It loads on first use."""

    def __init__(self) -> None:
        if missing := [package for package in _PACKAGES if find_spec(package) is None]:
            raise ImproperlyConfigured(
                f"The local embedder needs {', '.join(missing)}. "
                "Install django-belief-journal[local]."
            )
        self._source = conf.settings().EMBEDDER_MODEL or _DEFAULT_MODEL
        self._outage = Outage()

    @property
    def name(self) -> str:
        """Made from the model's bytes, so new weights in an old folder are a new model."""
        return self._model.name

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        # One at a time: a quantised model's output depends on what else is in the batch.
        return [self._embed(text) for text in texts]

    def _embed(self, text: str) -> list[float]:
        import numpy as np

        _, tokenizer, session = self._model
        ids = np.array([tokenizer.encode(text[:_MOST_CHARACTERS]).ids], dtype=np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        [by_token] = session.run(None, {i.name: given[i.name] for i in session.get_inputs()})[0]
        vector: list[float] = by_token.mean(axis=0).tolist()
        return vector

    @cached_property
    def _model(self) -> _Model:
        import onnxruntime
        import tokenizers

        vocabulary, weights = self._find(_TOKENIZER), self._find(_WEIGHTS).read_bytes()
        described = json.loads(vocabulary.read_bytes()) | {"padding": None, "truncation": _CUT}
        tokenizer: Any = tokenizers.Tokenizer.from_str(json.dumps(described))
        if not tokenizers.__version__.startswith("0."):  # transformers still needs 0.x.
            tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        # Hosts already run a process a core, and a thread pool would not survive their fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        digest = hashlib.sha256(weights + vocabulary.read_bytes()).hexdigest()
        return _Model(f"local:{digest[:16]}", tokenizer, session)

    def _find(self, names: Sequence[str]) -> Path:
        """The first of the files that the model has. The hub is asked only if none is cached."""
        from huggingface_hub import errors, hf_hub_download

        folder, revision = Path(self._source).expanduser(), _REVISIONS.get(self._source)
        if folder.is_dir() or self._source.startswith(("/", ".", "~")):
            for name in names:
                if (folder / name).is_file():
                    return folder / name
        else:
            for name in names:
                with suppress(errors.LocalEntryNotFoundError):
                    return Path(
                        hf_hub_download(
                            self._source, name, revision=revision, local_files_only=True
                        )
                    )
            for name in names:
                if path := self._download(name, revision):
                    return path
        raise ImproperlyConfigured(
            f"BELIEF_JOURNAL['EMBEDDER_MODEL']: {self._source!r} has no {' or '.join(names)}."
        )

    def _download(self, name: str, revision: str | None) -> Path | None:
        """None if the model has no such file."""
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

        self._outage.check()
        try:
            # A download retries for a long time, so first see whether the hub answers at all.
            url = hf_hub_url(self._source, name, revision=revision)
            get_hf_file_metadata(url, timeout=_SECONDS_TO_REACH_THE_HUB)
            return Path(hf_hub_download(self._source, name, revision=revision))
        except Exception as error:
            pass_on(error)
            unreached = isinstance(error, errors.LocalEntryNotFoundError)
            if isinstance(error, errors.EntryNotFoundError) and not unreached:
                return None
            problem = f"The model {self._source!r} could not be downloaded: {type(error).__name__}."
            raise self._outage.begin(ProviderDown(problem)) from error
