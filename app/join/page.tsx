import type { Metadata } from "next";
import type { ReactNode } from "react";
import { single, type PageProps } from "@/app/search-params";
import { JoinScreen } from "@/components/shell/sign-in/join-screen";
import { readInvitation } from "@/lib/platform/access/invitations";
import { signOnView } from "@/lib/platform/access/sessions";

export const metadata: Metadata = { referrer: "strict-origin" };

export default async function JoinPage({ searchParams }: PageProps): Promise<ReactNode> {
  const token = single((await searchParams).token) ?? "";
  return <JoinScreen token={token} invitation={await readInvitation(token, new Date())} signOn={signOnView()} />;
}
