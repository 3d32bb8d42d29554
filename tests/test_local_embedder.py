"""The real model. These are skipped where it is neither cached nor can be downloaded."""

import shutil

import pytest
from django.core.exceptions import ImproperlyConfigured

from belief_journal.providers.errors import ProviderDown
from belief_journal.providers.local.embedder import LocalEmbedder
from tests.reading import believed

hub = pytest.importorskip("huggingface_hub")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("model")
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        try:
            shutil.copy(hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", name), path)
        except OSError:
            pytest.skip("The model cannot be downloaded.")
    return path


def test_the_sheet_ranks_by_meaning(folder, journal, configure):
    configure(EMBEDDER="local")
    for statement in ("Pia adopted a puppy", "Pia files her taxes in April", "Pia plays the cello"):
        journal.append(statement)
    journal.reconcile()
    assert believed(journal, "musical instrument", limit=1) == ["Pia plays the cello"]


def test_a_folder_gives_the_same_model_as_the_hub_whatever_the_batch(folder, configure):
    from_hub = LocalEmbedder()
    configure(EMBEDDER_MODEL=str(folder))
    from_folder = LocalEmbedder()
    assert from_folder.name == from_hub.name
    batch = from_folder.embed(["tea", "", "小林住在杭州", "word " * 50_000])
    assert [len(vector) for vector in batch] == [384] * 4
    assert batch[:1] == from_hub.embed(["tea"])


def test_a_folder_without_a_model_is_named(configure, tmp_path):
    configure(EMBEDDER_MODEL=str(tmp_path))
    with pytest.raises(ImproperlyConfigured, match=r"has no tokenizer\.json"):
        LocalEmbedder().embed(["tea"])


def test_a_hub_that_is_down_is_asked_once_and_for_the_pinned_revision(
    configure, monkeypatch, tmp_path
):
    asked = []

    def down(url, **_):
        asked.append(url)
        raise ConnectionError

    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(hub, "get_hf_file_metadata", down)
    embedder = LocalEmbedder()
    for _ in range(3):
        with pytest.raises(ProviderDown, match="could not be downloaded"):
            embedder.embed(["tea"])
    assert len(asked) == 1
    assert "/resolve/751bff37" in asked[0]
