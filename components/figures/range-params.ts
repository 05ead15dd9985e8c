import type { inferParserType } from "nuqs/server";
import { parseAsText } from "@/components/ui/list-params";

/** A preset in `range`, or else two dates or times. `chooseRange` reads them. */
export const rangeParams = { range: parseAsText, from: parseAsText, to: parseAsText };

export type RangeParams = inferParserType<typeof rangeParams>;
