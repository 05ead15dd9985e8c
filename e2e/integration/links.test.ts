import { expect, test } from "vitest";
import { changePeople, issueLink, readInvitation } from "@/lib/platform/access/invitations";
import { inviteUser } from "@/lib/platform/access/users";
import { ADMIN, useDatabase } from "../support/in-process";

useDatabase();
const made = new Date("2026-10-01T00:00:00Z");
const openAfter = async (link: string, hours: number) =>
  (await readInvitation(new URL(link).searchParams.get("token")!, new Date(made.getTime() + hours * 3_600_000))) !==
  null;

test("the set-up link expires after a day, and an invitation after a week", async () => {
  const setup = await changePeople((tx) => issueLink(tx, null, "http://localhost", made));
  const { inviteUrl } = await inviteUser(
    ADMIN,
    { name: "New", email: "new@example.com", role: "viewer" },
    "http://localhost",
    made,
  );
  expect([await openAfter(setup, 23.9), await openAfter(setup, 24)]).toEqual([true, false]);
  expect([await openAfter(inviteUrl, 167.9), await openAfter(inviteUrl, 168)]).toEqual([true, false]);
});
