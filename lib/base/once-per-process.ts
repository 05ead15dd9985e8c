/** Next bundles its own copy of each module that a page imports, so what must exist once is kept on `globalThis`. */
export function oncePerProcess<Value>(name: string, create: () => Value): Value {
  const holder = globalThis as Record<symbol, unknown>;
  return (holder[Symbol.for(`resumegate.${name}`)] ??= create()) as Value;
}
