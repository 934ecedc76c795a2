// What the page takes from the library. server/page/libraries/p256.d.ts describes it.
import { p256 } from "@noble/curves/nist.js";

export const { Point } = p256;
