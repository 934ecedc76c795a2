// What the page takes from the library. server/page/libraries/ed25519.d.ts describes it.
import { ed25519 } from "@noble/curves/ed25519.js";

export const { Point, getPublicKey, sign } = ed25519;
