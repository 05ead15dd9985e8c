export type SearchParams = Record<string, string | string[] | undefined>;

export interface PageProps {
  searchParams: Promise<SearchParams>;
}

export function single(value: SearchParams[string]): string | undefined {
  return Array.isArray(value) ? value[0] : value;
}

export function toQuery(params: SearchParams): string {
  return String(new URLSearchParams(Object.entries(params).map(([name, value]) => [name, single(value) ?? ""])));
}
