import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { type PageProps, single } from "@/app/search-params";
import { currentPerson } from "@/app/session";
import { SignInScreen } from "@/components/access/sign-in-screen";
import { needsSetup } from "@/lib/access/invitations";
import { awaitsReview } from "@/lib/access/locked-access";
import { sameSitePath } from "@/lib/access/same-site-path";
import { signOnView } from "@/lib/access/sessions";
import { signOnRefusal } from "@/lib/access/sign-on-refusals";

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
