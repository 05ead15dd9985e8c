import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

/** Runs a Node program with only these variables, and throws if it ends with another code. */
export async function runNode(
  args: string[],
  env: Record<string, string>,
  exitCode = 0,
): Promise<{ milliseconds: number; errors: string }> {
  const began = performance.now();
  const child = spawn(process.execPath, args, { env: env as NodeJS.ProcessEnv, stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.resume();
  const [errors, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  if (code !== exitCode) throw new Error(`${args.join(" ")} exited with ${code}: ${errors}`);
  return { milliseconds: performance.now() - began, errors };
}
