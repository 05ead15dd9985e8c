import { type HomeOptions, HomeSync, complaints, summary } from "@/lib/runner/hermes/home-sync";
import { watchHome } from "@/lib/runner/hermes/watch-home";
import { EXIT_CODES } from "./exit-codes";
import { thisHost } from "./this-host";

export async function syncHermes(options: HomeOptions & { every: number }): Promise<number> {
  const host = thisHost();
  const home = new HomeSync(host, options);
  if (options.watch) {
    await watchHome(host, home, options.every);
    return EXIT_CODES.finished;
  }
  let allRead = true;
  for await (const synced of home.run()) {
    process.stdout.write(`${summary(synced)}\n`);
    for (const line of complaints(synced.result)) host.say(`${synced.sync.settings.profile.name}: ${line}`);
    allRead &&= synced.result.outcome !== "unreadable";
  }
  return allRead ? EXIT_CODES.finished : EXIT_CODES.error;
}
