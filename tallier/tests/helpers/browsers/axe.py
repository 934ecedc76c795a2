"""What axe-core finds on a page, in the light colours and in the dark."""

from functools import cache

from helpers.paths import PROJECT

_AXE = PROJECT / "tools/page/node_modules/axe-core/axe.min.js"
# No driver can change the colours that all three engines prefer, so the page's dark rules are
# switched on. What is folded away is opened meanwhile, because axe passes over it.
_AUDIT = """async () => {
  const violations = async (colours, options) => {
    const found = await window.axe.run({ preload: false, resultTypes: ["violations"], ...options });
    return found.violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id} (${colours}): ${html} ${failureSummary}`));
  };
  const folded = every("details:not([open])");
  for (const one of folded) one.open = true;
  // All that it runs by default, and WCAG 2.2's size of targets.
  const light = await violations("light", { rules: { "target-size": { enabled: true } } });

  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  const { media } = rules.find((rule) => rule.media?.mediaText.includes("scheme: dark"));
  const [condition, { style }] = [media.mediaText, document.documentElement];
  [media.mediaText, style.colorScheme] = ["all", "dark"];
  const dark = await violations("dark", { runOnly: ["color-contrast", "link-in-text-block"] });
  [media.mediaText, style.colorScheme] = [condition, ""];

  for (const one of folded) one.open = false;
  return [...light, ...dark];
}"""


@cache
def _source():
    assert _AXE.exists(), "these tests need axe-core, which `make lint-page` installs"
    return _AXE.read_text("utf-8")


def faults_on(tab):
    """The page must come from a server, or its style sheets cannot be read."""
    if not tab.run("() => 'axe' in window"):
        tab.driver.execute_script(_source())
    return tab.run(_AUDIT)
