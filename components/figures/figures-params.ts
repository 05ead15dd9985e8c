import { createLoader, parseAsBoolean } from "nuqs/server";
import { parseAsText } from "@/components/ui/list-params";
import { rangeParams } from "./range-params";

export const figuresParams = {
  ...rangeParams,
  job: parseAsText,
  tag: parseAsText,
  archived: parseAsBoolean.withDefault(false),
};

export const loadFiguresParams = createLoader(figuresParams);
