import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { type PageProps, single } from "@/app/search-params";
import { currentPerson } from "@/app/session";
import { sameSitePath } from "@/components/access/same-site-path";
import { SignInScreen } from "@/components/access/sign-in-screen";
import { needsSetup } from "@/lib/access/invitations";

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const next = sameSitePath(single((await searchParams).next));
  if (await currentPerson()) redirect(next);
  return <SignInScreen next={next} needsSetup={await needsSetup()} />;
}
