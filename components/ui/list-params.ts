import { createParser } from "nuqs/server";

// An address can be edited by hand, so what it holds is made safe to hand to a query.

export const parseAsText = createParser({
  parse: (text) => text.replace(/\p{Cc}/gu, "").slice(0, 200),
  serialize: String,
});

export const parseAsPage = createParser({
  parse: (text) => (/^[1-9]\d{0,5}$/.test(text) ? Number(text) : null),
  serialize: String,
}).withDefault(1);
