// As much of the package "qr" as the page uses. The build puts qr.js here: see tallier/browser.

/** Rows of modules, the border's included, in which dark is true. */
export function encodeQR(
  text: string,
  output: "raw",
  options: { ecc: "low" | "medium" | "quartile" | "high"; border: number },
): boolean[][];
