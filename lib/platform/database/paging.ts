import { z } from "zod";
import { badInput, fieldError } from "@/lib/base/errors";
import { requestError } from "@/lib/i18n/en/request-errors";
import type { Page } from "@/lib/protocol/periods";

export const paging = z.object({
  cursor: z.string().max(4000).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

/** `items` holds one more than `limit` where there is a next page. */
export function pageOf<Item>(items: Item[], limit: number, positionOf: (item: Item) => unknown): Page<Item> {
  const last = items.length > limit ? items[limit - 1] : undefined;
  const nextCursor = last === undefined ? null : Buffer.from(JSON.stringify(positionOf(last))).toString("base64url");
  return { items: items.slice(0, limit), nextCursor };
}

export function readCursor<Position>(schema: z.ZodType<Position>, cursor: string | undefined): Position | undefined {
  if (!cursor) return undefined;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw badInput(fieldError("cursor", requestError("badCursor")));
  }
}

/** A list that is always short enough to be given whole. */
export function onlyPage<Item>(items: Item[]): Page<Item> {
  return { items, nextCursor: null };
}
