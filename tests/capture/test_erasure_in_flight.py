"""An erasure while a remote resolver holds a turn."""

import pytest
from django.db import connections

from tests.capture.setting import as_said
from tests.people import everything
from tests.reading import believed


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("erase", "left"),
    [
        (lambda journal: journal.erase_person("Ada"), ["Kai rows."]),
        (lambda journal: journal.erase_subject("ada"), ["Kai rows."]),
        (lambda journal: journal.erase_conversation("c-1"), []),
        (lambda journal: journal.erase_all(), []),
    ],
)
def test_its_answer_brings_nothing_back(journal, model, erase, left):
    receipts = []

    def erase_then_answer(data):
        receipts.append(erase(journal))
        connections.close_all()  # Those of the server's thread.
        return as_said(data)

    model.respond = erase_then_answer
    said = [{"role": "user", "name": "Ada", "content": "I have gout. Kai rows."}]
    journal.capture_messages(said, conversation_id="c-1", defer=True)
    journal.reconcile()
    assert (believed(journal), len(model.requests)) == (left, 1)
    assert not any(word in everything(journal) for word in ("gout", "'ada", "ada "))
    assert [receipt.finished for receipt in (*receipts, *journal.erasures())] == [False, True]
