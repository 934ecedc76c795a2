import pickle

import pytest

from ballotmesh.support.errors import InputError, reading


class AnswerableError(InputError):
    pass


def test_naming_the_file_keeps_the_kind_of_error():
    with pytest.raises(AnswerableError) as caught, reading("outer.csv"), reading("inner.csv"):
        raise AnswerableError("is odd", place="row 2")
    assert str(caught.value) == "inner.csv: row 2: is odd"
    # As when it comes from a worker process.
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
