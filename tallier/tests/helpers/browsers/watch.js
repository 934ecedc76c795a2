// Notes what goes wrong on a page, and the scripts that it adds. Each call from a test collects them.

if (!window.watched) {
  const watched = (window.watched = { errors: [], scripts: [] });
  const note = (error) => watched.errors.push(String(error));
  const noteIfForeign = (address) => {
    const { protocol, host } = new URL(address);
    if (protocol.startsWith("http") && host !== location.host) note(`it asked for ${address}`);
  };

  window.addEventListener("error", ({ message }) => note(message));
  window.addEventListener("unhandledrejection", ({ reason }) => note(reason));
  window.addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
    note(`${violatedDirective} forbids ${blockedURI}`),
  );
  new PerformanceObserver((list) => {
    for (const { name } of list.getEntries()) noteIfForeign(name);
  }).observe({ type: "resource", buffered: true });
  // No relay sees what a page loads from a folder.
  new MutationObserver((changes) => {
    for (const { addedNodes } of changes)
      for (const node of addedNodes) if (node.src) watched.scripts.push(node.src);
  }).observe(document, { childList: true, subtree: true });
  window.addEventListener("pagehide", () => {
    if (watched.errors.length)
      navigator.sendBeacon("/test-last-words", JSON.stringify(watched.errors.splice(0)));
  });
}
