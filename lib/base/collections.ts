export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** For a key that the caller has just put there or read from a foreign key. */
export function mustGet<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = map.get(key);
  if (value === undefined) throw new Error(`Nothing is loaded for ${String(key)}.`);
  return value;
}

/** Remembers up to `limit` results, then starts afresh: the keys come from users, so the memory must be bounded. */
export function memoize<Key, Value>(limit: number, compute: (key: Key) => Value): (key: Key) => Value {
  const results = new Map<Key, Value>();
  return (key: Key): Value => {
    const known = results.get(key);
    if (known !== undefined) return known;
    const value = compute(key);
    if (results.size >= limit) results.clear();
    results.set(key, value);
    return value;
  };
}

/** A period as the key of a map or a set. No name holds a line break. */
export function keyText({ job, period }: { job: string; period: string }): string {
  return `${job}\n${period}`;
}
