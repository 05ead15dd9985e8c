import { hostProgram } from "./host-program";
import { startProgram } from "./program";

const program = hostProgram();

program
  .command("sync", { hidden: true })
  .helpOption(false)
  .allowUnknownOption()
  .allowExcessArguments()
  .action(() => {
    throw new Error(
      "sync needs a native SQLite module, which this one file cannot hold. Install the resumegate package on this host.",
    );
  });

startProgram(program);
