import { decidePeriod, pickStop } from "@/lib/runner/decide/decide-period";
import { connectAsPerson } from "@/lib/runner/decide/person";
import { readJobView } from "@/lib/runner/decide/session";
import { fill, wordsFor } from "@/lib/runner/decide/words";
import { printLine, PersonLeft, openPrompter } from "@/lib/runner/system/terminal";

const STILL_OPEN = 2;

export async function decide(name: string, options: { period?: string }): Promise<number> {
  const words = wordsFor(process.env);
  const { server, role } = await connectAsPerson(process.env, words);
  if (role === "viewer") throw new Error(words.terminal.needsResponder);

  const job = await readJobView(server, name);
  const session = { server, words, job, prompter: openPrompter() };
  try {
    const period = options.period ?? (await pickStop(session));
    if (period === null) printLine(fill(words.terminal.noStops, { job: job.name }));
    else await decidePeriod(session, period);
    return 0;
  } catch (error) {
    if (!(error instanceof PersonLeft)) throw error;
    printLine(words.terminal.left);
    return STILL_OPEN;
  } finally {
    session.prompter.close();
  }
}
