import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { single, type PageProps } from "@/app/search-params";
import { currentPerson } from "@/app/session";
import { SignInScreen } from "@/components/shell/sign-in/sign-in-screen";
import { needsSetup } from "@/lib/platform/access/invitations";
import { awaitsReview } from "@/lib/platform/access/locked-access";
import { sameSitePath } from "@/lib/platform/access/same-site-path";
import { signOnView } from "@/lib/platform/access/sessions";
import { signOnRefusal } from "@/lib/protocol/access";

export default async function SignInPage({ searchParams }: PageProps): Promise<ReactNode> {
  const params = await searchParams;
  const next = sameSitePath(single(params.next));
  if (await currentPerson()) redirect(next);
  return (
    <SignInScreen
      next={next}
      needsSetup={await needsSetup()}
      accessLocked={await awaitsReview()}
      signOn={signOnView()}
      refusal={signOnRefusal(single(params.error))}
    />
  );
}
