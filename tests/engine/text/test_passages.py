import pytest

from engine.text.passages import passage_spans


@pytest.mark.parametrize(
    "text", ["word " * 2000, "x" * 5000, "字" * 3000, "One. Two!\r\n\r\nThree? " * 200, "🙂" * 999]
)
def test_passages_cover_the_text_and_stay_small(text):
    pieces = [text[start:end] for start, end in passage_spans(text)]
    assert "".join(pieces) == text
    assert max(len(piece.encode()) for piece in pieces) <= 400


def test_a_fact_among_other_matter_gets_a_passage_of_its_own():
    filler = "The agenda item was discussed and deferred. " * 12
    fact = "The spare key is under the blue flowerpot. It opens the side door. "
    text = filler + fact + filler
    assert fact in [text[start:end] for start, end in passage_spans(text)]
