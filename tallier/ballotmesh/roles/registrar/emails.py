"""Email addresses, as address books and people write them."""

import re

from ballotmesh.support.spelling import fold

_SEPARATORS = re.compile(r'[\s<>()\[\],;:"|]+')
_ADDRESS = re.compile(r"[^@]+@[^@]+")
_GMAIL = ("gmail.com", "googlemail.com")


def emails_in(text: str) -> list[str]:
    """Each address once, without a display name, brackets or "mailto:"."""
    if "@" not in text:
        return []
    words = (word.strip(".'") for word in _SEPARATORS.split(text))
    return list({fold(word): word for word in words if _ADDRESS.fullmatch(word)}.values())


def is_email(text: str) -> bool:
    """Whether it is one address, with or without a display name, and nothing else."""
    address = text.removesuffix(">").rpartition("<")[2]
    return emails_in(text) == [address]


def display_name(text: str) -> str:
    """The name in "Ada One <ada@example.org>", if there is one."""
    name, bracket, _ = text.partition("<")
    return name.strip(" \"'") if bracket and "@" not in name else ""


def mailbox_of(email: str) -> str:
    """Equal for addresses that usually reach one mailbox."""
    user, _, domain = fold(email).rpartition("@")
    user = user.partition("+")[0]
    if domain in _GMAIL:
        user, domain = user.replace(".", ""), _GMAIL[0]
    return f"{user}@{domain}"
