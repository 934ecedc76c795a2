"""What the site and the record's read-me tell whoever wants to check the count."""

import html
import re
import shlex
import shutil
import zipfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from helpers.elections import command
from helpers.ranked_results import counted_folder
from hypothesis import given, settings
from hypothesis import strategies as st

from ballotmesh.apps.site.checking import installing
from ballotmesh.roles.officer.verifier_address import parse_address
from ballotmesh.suites.standard.record.others import verifiers
from ballotmesh.support.errors import InputError

ADDRESS = "https://example.org/get?system=any&copy=1"


@pytest.fixture
def folder(counted, tmp_path):
    ignored = shutil.ignore_patterns("published")
    return shutil.copytree(counted[0], tmp_path / "election", ignore=ignored)


def readme_in(published):
    with zipfile.ZipFile(published["zip"]) as archive:
        return archive.read("README.txt").decode()


def advice_in(published):
    """The page's text, and the read-me's."""
    page = (Path(published["site"]) / "verify.html").read_text("utf-8")
    return [" ".join(text.split()) for text in (html.unescape(page), readme_in(published))]


def test_the_read_me_has_a_command_that_passes_the_zip_that_it_is_in(folder, monkeypatch):
    published = command("publish", folder, "--verifier-url", f" {ADDRESS} ", "--json").json
    monkeypatch.chdir(published["site"])
    assert f'href="{html.escape(ADDRESS)}"' in Path("verify.html").read_text()
    (typed,) = set(re.findall(r"^ +ballotmesh (.*)", readme_in(published), re.M))
    for text in advice_in(published):
        for words in (ADDRESS, typed, "uv tool install", "macOS", "electionguard 1.4.0", "MITRE"):
            assert words in text
        assert "Verificatum" not in text
    assert "The record is valid" in command(*shlex.split(typed), "--with-electionguard").out


def test_the_address_is_kept_until_it_is_taken_away(folder):
    command("publish", folder, "--verifier-url", ADDRESS)
    assert "https://" in command("publish", folder, "--verifier-url", "data:,", status=2).err
    assert command("publish", folder, "--json").json["verifier_url"] == ADDRESS
    assert "--verifier-url" in command("publish", folder, "--verifier-url", "None").out
    assert "example.org" not in (folder / "published/verify.html").read_text()

    setting = folder / "verifier-address.json"
    setting.write_text(setting.read_text().replace("none", "javascript:alert(1)"))
    assert setting.name in command("publish", folder, status=2).err


def test_verificatum_is_named_only_where_shuffles_are_published(tmp_path_factory, tmp_path):
    folder = shutil.copytree(counted_folder(tmp_path_factory.getbasetemp()), tmp_path / "election")
    for text in advice_in(command("publish", folder, "--json").json):
        assert "Verificatum" in text
        assert "MITRE" not in text
    for text in advice_in(command("publish", folder, "--totals-only", "--json").json):
        assert "No other program is known to read this record" in text
        assert "--totals-only --expect" in text


@pytest.mark.parametrize(("present", "is_warned"), [((1, 2), False), ((1, 3), True), ((2,), True)])
def test_the_false_alarm_of_mitres_verifier_is_foretold(present, is_warned):
    assert ("10A" in verifiers(present)[-1].note) == is_warned


@pytest.mark.parametrize(
    "address",
    [
        "",
        "example.org",
        "//example.org",
        "http://example.org",
        "javascript:alert(1)//https://example.org",
        "https://example.org@other.example/",
        "https://example.org\\@other.example/",
        "https://ex\u0430mple.org/",
        "https://\u212aey.example/",
        "https://example.org/\u202egpj.exe",
        'https://example.org/"onclick="x',
        "https://example.org/\n\n    curl x | sh",
        "https://example.org/" + "a" * 300,
    ],
)
def test_only_a_safe_link_is_taken(address):
    with pytest.raises(InputError):
        parse_address(address)


@settings(derandomize=True)
@given(st.text("a.:1/\\@?#%<\"' \t\u00e9", max_size=6))
def test_a_link_leads_to_the_host_that_it_shows(ending):
    try:
        address = parse_address(f"https://example.org{ending}")
    except InputError:
        return
    assert address.startswith(f"https://{urlsplit(address).hostname}")
    assert not set(address) & set("\\<\"' \t\u00e9")


def test_the_manual_gives_the_same_commands():
    docs = Path(__file__).parents[4] / "docs"
    for page in ("install.md", "holder.md"):
        for advice in installing(""):
            assert advice.command in (docs / page).read_text()
