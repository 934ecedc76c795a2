// The server makes catalogues.js from locales/*/page.po, in catalogue_module.py.

export type Catalogue = {
  is_machine_made: boolean;
  /** Which plural form each count below 200 takes. Later hundreds go as the second does. */
  plural_forms: number[];
  /** The forms of each message, in the order of `messages`. None where it is not translated. */
  translations: string[][];
};

/** In English, after any context and U+0004, as gettext has them. */
export const messages: string[];
/** Those of them that the server may send. */
export const refusals: string[];
export const catalogues: Record<string, Catalogue>;
