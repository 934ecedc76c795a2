import re

from tools.manual import commands

PROJECT = commands.PAGE.parents[1]


def test_the_command_reference_is_current():
    assert commands.PAGE.read_text() == commands.page(), "run `make manual`"


def test_every_link_between_pages_leads_somewhere():
    links = [
        page.parent / target
        for page in (PROJECT / "README.md", *PROJECT.glob("docs/*.md"))
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
