import pytest

from ballotmesh.protocol.roll.codes import new_code, signer_for
from ballotmesh.support.errors import InputError

KEY = bytes(range(32))
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def test_a_code_may_be_typed_carelessly_and_serves_one_election():
    code = next(code for code in iter(new_code, None) if {"0", "1"} <= set(code))
    careless = code.lower().replace("-", " ").replace("0", "O").replace("1", "l")
    assert signer_for(careless, KEY).public_key == signer_for(code, KEY).public_key
    assert signer_for(code, bytes(32)).public_key != signer_for(code, KEY).public_key


def test_every_wrong_character_and_every_swap_is_noticed():
    code = new_code().replace("-", "")
    wrong = {code[:at] + other + code[at + 1 :] for at in range(20) for other in ALPHABET + "U"}
    wrong |= {
        code[:i] + code[j] + code[i + 1 : j] + code[i] + code[j + 1 :]
        for j in range(20)
        for i in range(j)
    }
    for typed in (wrong - {code}) | {code[1:], code + "0"}:
        with pytest.raises(InputError):
            signer_for(typed, KEY)


def test_every_place_of_a_code_takes_every_character():
    codes = [new_code().replace("-", "") for _ in range(1500)]
    assert [set(place) for place in zip(*codes, strict=True)] == [set(ALPHABET)] * 20
