"""Works the voting page's menu of languages."""

_CHOOSE = """(tag) => {
  const menu = document.querySelector("#chooser select");
  menu.value = tag;
  menu.dispatchEvent(new Event("change"));
  return menu.value;
}"""


def choose(phone, tag):
    """The focus stays where it is."""
    assert phone.run(_CHOOSE, tag) == tag


def marked_as(phone, selector):
    """The language, the direction and the text of each."""
    return list(
        zip(*(phone.values(selector, one) for one in ("lang", "dir", "textContent")), strict=True)
    )
