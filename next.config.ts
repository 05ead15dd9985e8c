import type { NextConfig } from "next";

// Only the build and development read this file: a packed install does not carry it.
const config: NextConfig = {
  poweredByHeader: false,
  devIndicators: false,
  // `npm run check` runs tsc over the whole project, so a first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
