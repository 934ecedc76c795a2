// The link for a second device, as a QR code and as text for whoever cannot use a camera.

import { find, stamp } from "./screen.js";

const QUIET_MODULES = 4;

// A build without npm lacks it. The link then still works as text, and `serve` warns the officer.
const library = await import("./libraries/qr.js").catch(() => null);

/** @param {string} link */
export function secondDevice(link) {
  const part = stamp("second-device", library ? {} : { picture: null });
  find("input", HTMLInputElement, part).value = link;
  if (library) {
    const modules = library.encodeQR(link, "raw", { ecc: "low", border: QUIET_MODULES });
    const squares = modules.flatMap((row, y) =>
      row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
    );
    const side = modules.length;
    find("svg", SVGSVGElement, part).setAttribute("viewBox", `0 0 ${side} ${side}`);
    find("path", SVGPathElement, part).setAttribute("d", squares.join(""));
  }
  return part;
}
