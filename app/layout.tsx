import "@fontsource-variable/inter";
import type { Metadata } from "next";
import { cookies, headers } from "next/headers";
import type { ReactNode } from "react";
import { Document } from "@/components/shell/document";
import { parsePreferences } from "@/components/ui/preferences";
import "./globals.css";

// Titles are set by each screen, in the reader's language.
export const metadata: Metadata = { icons: "/icon.svg", robots: "noindex" };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const jar = await cookies();
  const stored = parsePreferences((name) => jar.get(name)?.value, (await headers()).get("accept-language"));
  return (
    <Document stored={stored} serverNow={new Date().getTime()}>
      {children}
    </Document>
  );
}
