// JavaScript, because the server reads it at each start, and TypeScript would make Next load a compiler of 30 MB.

/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // Else Next looks for the root by lock files, and warns at each start where a folder above has one too.
  outputFileTracingRoot: import.meta.dirname,
  // The address that the server prints. Next trusts only "localhost" by itself, and the pages would not come alive.
  allowedDevOrigins: ["127.0.0.1"],
  // `npm run check` runs tsc over the whole project, so a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // Next would reach these two by symbolic links, which `npm pack` drops. Pino needs the second only for transports,
  // which the log does not use, and it cannot be bundled.
  transpilePackages: ["pino"],
  turbopack: { resolveAlias: { "thread-stream": "node:stream" } },
  // Source maps would make the built pages four times as large, and a page's code is loaded when it is first asked for.
  experimental: { turbopackSourceMaps: false, preloadEntriesOnStart: false },
};

export default config;
