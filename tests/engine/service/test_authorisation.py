import pytest

from catalog.errors import InvalidArgumentError
from catalog.tool import Scope
from engine.client.protocol import Defaults
from engine.service.authorisation import caller_for


@pytest.mark.parametrize("text", ["a whole sentence", "line\nbreak", "s" * 65])
def test_the_session_header_is_an_id_and_not_free_text(text):
    assert caller_for(Scope.WRITE, Defaults(session="b22nfq9smnt")).session_id == "b22nfq9smnt"
    with pytest.raises(InvalidArgumentError) as caught:
        caller_for(Scope.WRITE, Defaults(session=text))
    assert caught.value.field == "Recallery-Session"
