// Runs before each file. A worker serves many files, so that it loads Vitest and the packages only once. Our own modules,
// and what they keep with `oncePerProcess`, begin afresh.
import { vi } from "vitest";

vi.resetModules();
vi.unstubAllEnvs();
for (const key of Object.getOwnPropertySymbols(globalThis))
  if (key.description?.startsWith("resumegate.")) Reflect.deleteProperty(globalThis, key);
