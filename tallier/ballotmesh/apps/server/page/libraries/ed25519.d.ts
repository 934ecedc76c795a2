// As much of @noble/curves as the page uses. The build puts ed25519.js here: see tallier/browser.

export function getPublicKey(seed: Uint8Array): Uint8Array<ArrayBuffer>;
export function sign(message: Uint8Array, seed: Uint8Array): Uint8Array<ArrayBuffer>;

export class Point {
  static readonly BASE: Point;
  static readonly Fn: { ORDER: bigint };
  /** Throws unless the bytes are a point of the curve. */
  static fromBytes(bytes: Uint8Array, takesUnreduced: boolean): Point;
  subtract(other: Point): Point;
  /** For public values. Throws unless the scalar is below the order. */
  multiplyUnsafe(scalar: bigint): Point;
  toBytes(): Uint8Array<ArrayBuffer>;
}
