// What the page takes from the library. server/page/libraries/qr.d.ts describes it.
export { encodeQR } from "qr";
