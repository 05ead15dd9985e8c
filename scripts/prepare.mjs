// Builds the package when another project installs it from a git URL, where npm runs "prepare" and not "prepack".
// npm also runs this after each install in the checkout itself, set-up.mjs's own included: those must build nothing.
import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

const checkout = realpathSync(fileURLToPath(new URL("..", import.meta.url)));
const installingProject = realpathSync(process.env.npm_config_local_prefix ?? checkout);

if (installingProject !== checkout) await import("./set-up.mjs");
