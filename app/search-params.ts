import { parseAsText } from "@/components/ui/list-params";

export type SearchParams = Record<string, string | string[] | undefined>;

export interface PageProps {
  searchParams: Promise<SearchParams>;
}

export function single(value: SearchParams[string]): string | undefined {
  return Array.isArray(value) ? value[0] : value;
}

/** Text that may have been typed into the address, made safe for a query. Blank text is none. */
export function typed(value: SearchParams[string]): string | undefined {
  return parseAsText.parse(single(value) ?? "")?.trim() || undefined;
}

export function toQuery(params: SearchParams): string {
  return String(new URLSearchParams(Object.entries(params).map(([name, value]) => [name, single(value) ?? ""])));
}
