"""Times mem0 with no model call: `infer=False`, a stand-in embedder and its local store."""

import json
import logging
import os
import random
import tempfile

from benchmarks.speed.workload import PEOPLE, median, rows

DIMENSIONS = 384


class Embedder:
    """Picks one of a few ready vectors, so that embedding costs mem0 nothing."""

    def __init__(self):
        draw = random.Random(0)
        self.vectors = [[draw.random() for _ in range(DIMENSIONS)] for _ in range(512)]

    def embed(self, text, memory_action=None):
        return self.vectors[hash(text) % len(self.vectors)]


def main(folder):
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder, "OPENAI_API_KEY": "unused"}
    logging.disable(logging.WARNING)
    from mem0 import Memory

    store = {"path": f"{folder}/vectors", "embedding_model_dims": DIMENSIONS}
    memory = Memory.from_config(
        {"vector_store": {"provider": "qdrant", "config": store}, "history_db_path": f"{folder}/db"}
    )
    memory.embedding_model = Embedder()

    def search(person):
        return memory.search(person, top_k=10, filters={"agent_id": "bench"})["results"]

    append = median(
        lambda row: memory.add(row.statement, agent_id="bench", infer=False), rows(1000)
    )
    assert len(search(PEOPLE[0])) == 10
    print(json.dumps({"append": append, "sheet": median(search, PEOPLE)}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
