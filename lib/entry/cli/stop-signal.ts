import { setMaxListeners } from "node:events";

/** Aborts on Ctrl-C, a `kill` or a closed terminal, with the signal's name as its reason. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  // Every command and probe that is under way listens, and an agent has any number of those.
  setMaxListeners(0, stop.signal);
  // Not `once`: under npm, one Ctrl-C arrives twice, and the second would cut the clean-up short.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort(name));
  // Losing whoever reads the output must not lose the run's last record.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);
  return stop.signal;
}
