/** GitHub's limit on a matrix. */
const MOST_LEGS = 256;

const field = (value: unknown, key: string): unknown =>
  typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;

/** Every value that `matrix.KEY.…` can have. Null where the matrix is not written out. */
function valuesOf(matrix: unknown, [key = "", ...path]: string[]): string[] | null {
  const [listed = [], included = []] = [field(matrix, key), field(matrix, "include")];
  if (!Array.isArray(listed) || !Array.isArray(included)) return null;
  const values = [...(listed as unknown[]), ...included.map((leg) => field(leg, key))];
  const found = values.map((value) => path.reduce(field, value)).filter((value) => value !== undefined);
  return found.length > 0 && found.every((value) => typeof value !== "object") ? [...new Set(found.map(String))] : null;
}

/** A job's name with each combination of its matrix's values in it. What cannot be known stays an expression. */
export function legTitles(title: string, matrix: unknown): string[] {
  let titles = [title];
  for (const [expression, path = ""] of title.matchAll(/\$\{\{\s*matrix\.([\w.-]+)\s*\}\}/g)) {
    const values = valuesOf(matrix, path.split("."));
    if (values && titles.length * values.length <= MOST_LEGS)
      titles = titles.flatMap((each) => values.map((value) => each.replace(expression, () => value)));
  }
  return titles;
}
