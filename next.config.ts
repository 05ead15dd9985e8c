import type { NextConfig } from "next";

// Only the build and development read this file: a packed install does not carry it.
const config: NextConfig = {
  poweredByHeader: false,
  devIndicators: false,
  // The address that the server prints. Next trusts only "localhost" by itself, and the pages would not come alive.
  allowedDevOrigins: ["127.0.0.1"],
  // `npm run check` runs tsc over the whole project, so a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
