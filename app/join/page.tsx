import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type PageProps, single } from "@/app/search-params";
import { JoinScreen } from "@/components/access/join-screen";
import { readInvitation } from "@/lib/access/invitations";
import { signOnView } from "@/lib/access/sessions";

export const metadata: Metadata = { referrer: "strict-origin" };

export default async function JoinPage({ searchParams }: PageProps): Promise<ReactNode> {
  const token = single((await searchParams).token) ?? "";
  return <JoinScreen token={token} invitation={await readInvitation(token, new Date())} signOn={signOnView()} />;
}
