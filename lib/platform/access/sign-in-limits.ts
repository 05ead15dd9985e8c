import { read, write } from "@/lib/platform/database/database";
import { countAttempt, forgiveAttempt, limitOf, type Limit } from "./attempt-counts";

const KNOWN_FOR_MS = 90 * 86_400_000;

export interface Attempt {
  email: string;
  address: string;
}

const pairLimit = ({ email, address }: Attempt): Limit => limitOf(10, "account at address", email, address);

/** Strangers can use up an account's limit, or an address's. So neither applies where this person has signed in before. */
async function passwordLimits(attempt: Attempt, now: Date): Promise<Limit[]> {
  const pair = pairLimit(attempt);
  if (await read().knownAddress.count({ where: { id: pair.id, until: { gt: now } } })) return [pair];
  return [pair, limitOf(30, "account", attempt.email), limitOf(50, "address", attempt.address)];
}

/** For someone who has just proved who they are. It ends their own wait, and nobody else's. */
function welcomeAddress(attempt: Attempt, now: Date, counted: Limit[] = []): Promise<void> {
  const { id } = pairLimit(attempt);
  const until = new Date(now.getTime() + KNOWN_FOR_MS);
  return write(async (tx) => {
    await forgiveAttempt(counted);
    await tx.attemptCount.deleteMany({ where: { id } });
    await tx.knownAddress.deleteMany({ where: { until: { lte: now } } });
    await tx.knownAddress.upsert({ where: { id }, create: { id, until }, update: { until } });
  });
}

/** An account that does not exist is counted like one that does, so a refusal tells a stranger nothing. */
export async function limitPassword<Result>(
  attempt: Attempt,
  now: Date,
  signIn: () => Promise<Result>,
): Promise<Result> {
  const limits = await passwordLimits(attempt, now);
  await countAttempt(limits, now);
  const result = await signIn();
  await welcomeAddress(attempt, now, limits);
  return result;
}

/** Counted apart from passwords, so that a fresh link still lets in someone whose password is being guessed at. */
export async function limitLink(address: string, now: Date, accept: () => Promise<{ email: string }>): Promise<string> {
  const limits = [limitOf(20, "link", address)];
  await countAttempt(limits, now);
  const { email } = await accept();
  await welcomeAddress({ email, address }, now, limits);
  return email;
}

/** Nothing can be guessed here, but each start stores a row. */
export function limitSignOn(address: string, now: Date): Promise<void> {
  return countAttempt([limitOf(300, "single sign-on", address)], now);
}
