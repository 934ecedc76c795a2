// JSDoc cannot give a type that holds itself.

export type Values = Record<string, Wording>;

export interface Phrase {
  message: string;
  values: Values;
  context?: string;
  plural?: string;
  count?: number;
}

/** Other people's words. */
export interface Quotation {
  text: string;
  language: string;
}

/** It is asked again at each change of language. */
export type Choosing = (locale: string) => Wording;

/** A list is of sentences, and leaves out empty ones. A string is in no language. */
export type Wording = string | number | Node | Phrase | Quotation | Choosing | Wording[];
