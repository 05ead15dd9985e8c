type AsyncFunction = (...given: never[]) => Promise<unknown>;

/**
 * Every server loads each connector's declaration, so its work stands in other modules, which load when they are first
 * called: `poll: onFirstUse(() => import("./poll"), "poll")`.
 */
export function onFirstUse<Name extends string, Module extends Record<Name, AsyncFunction>>(
  load: () => Promise<Module>,
  name: Name,
): Module[Name] {
  return (async (...given: never[]) => (await load())[name](...given)) as Module[Name];
}
