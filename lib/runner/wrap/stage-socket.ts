import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import path from "node:path";
import { identityOf, isAlive, type Identity } from "@/lib/runner/state/process-markers";
import { causeOf } from "@/lib/runner/system/cause-of";
import { bestEffort, readIfThere } from "@/lib/runner/system/files";
import { signalGroup } from "@/lib/runner/system/process-group";

// How a wrapped script asks its runner whether a stage may begin: the name one way, and one word back.

const LONGEST_NAME = 1000;

export type StageAnswer = "go" | "skip";

interface StageSocket {
  path: string;
  /** Names the process group to end if the runner is gone when it asks. */
  serves(group: number): void;
  close(): void;
}

/** A name for which `answer` gives null waits until its script has been ended. Null where this host cannot make one. */
export async function openStageSocket(
  scratch: string | null,
  answer: (name: string) => Promise<StageAnswer | null>,
): Promise<StageSocket | null> {
  if (!scratch) return null;
  const socketPath = path.join(scratch, "stage");
  const askers = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (asker) => {
    askers.add(asker);
    asker.on("close", () => askers.delete(asker));
    void readAll(asker)
      .then(answer)
      .then((word) => word && asker.end(word))
      .catch(() => asker.destroy());
  });
  if (!(await once(server.listen(socketPath), "listening").catch(() => null))) return null;
  return {
    path: socketPath,
    serves: (group) => bestEffort(() => writeFileSync(groupFile(socketPath), JSON.stringify(identityOf(group)))),
    close(): void {
      server.close();
      for (const asker of askers) asker.destroy();
    },
  };
}

/** True once the stage is on record; false if it is to be left out. */
export async function askToBegin(socketPath: string, name: string): Promise<boolean> {
  const word = await readAll(connect(socketPath).end(name)).catch(causeOf);
  if (word === "go" || word === "skip") return word === "go";

  // A script that does not look at exit codes would go on to write, with nothing on record.
  const group = JSON.parse(readIfThere(groupFile(socketPath)) || "null") as Identity | null;
  if (group && isAlive(group, true)) signalGroup(group.pid, "SIGKILL");
  throw new Error(`Stage "${name}" must not start, because its runner is no longer running${word && ` (${word})`}.`);
}

function readAll(socket: Socket): Promise<string> {
  let text = "";
  socket.setEncoding("utf8").on("data", (more: string) => (text = (text + more).slice(0, LONGEST_NAME)));
  return new Promise((resolve, reject) => socket.on("end", () => resolve(text)).on("error", reject));
}

function groupFile(socketPath: string): string {
  return path.join(path.dirname(socketPath), "group.json");
}
