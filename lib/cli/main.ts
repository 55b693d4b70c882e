import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Command, CommanderError } from "commander";
import { isRefusal } from "@/lib/errors";
import { packageRoot, packageVersion } from "@/lib/installation";
import { EXIT, printNotice } from "./output";

/** Each file in commands/ is the command of that name. */
type CommandModule = { define: (command: Command) => void };

async function addCommands(program: Command, requested: string | undefined): Promise<void> {
  const folder = join(packageRoot(), "dist/commands");
  const names = readdirSync(folder).map((file) => file.replace(/\.mjs$/, ""));
  // Loading only the requested command keeps the database and the web server out of the quick ones.
  for (const name of requested && names.includes(requested) ? [requested] : names) {
    const module: CommandModule = await import(pathToFileURL(join(folder, `${name}.mjs`)).href);
    module.define(program.command(name));
  }
}

export async function main(argv: string[]): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  const program = new Command("oopsdesk")
    .description("Linux kernel crash triage.")
    .version(packageVersion())
    .showHelpAfterError("Add --help for the usage.")
    .exitOverride();
  try {
    await addCommands(program, argv[2]);
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.wrongCall;
    } else if (isRefusal(error)) {
      printNotice(`oopsdesk: ${error.message}`);
      process.exitCode = EXIT.rejected;
    } else {
      throw error;
    }
  }
}
