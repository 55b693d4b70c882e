import { type Command, Option } from "commander";
import { recordAudit } from "@/lib/services/access/audit";
import { emailField } from "@/lib/services/access/links";
import { createResetLink, inviteUser, listUsers } from "@/lib/services/access/users";
import { OPERATOR, USER_ROLES, type UserRole } from "@/lib/services/actor";
import { checkedBy } from "../arguments";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { printJson, printNotice, printTable, printText } from "../output";

type Options = DatabaseOptions & { json?: boolean };

function printLink(path: string, options: Options): void {
  const link = `${process.env.OOPSDESK_URL?.replace(/\/$/, "") ?? ""}${path}`;
  printNotice("Open this on your Oopsdesk server within 7 days to set a password. It works once.");
  if (options.json) printJson({ link });
  else printText(link);
}

function invite(email: string, options: Options & { role: UserRole }): Promise<void> {
  return usingDatabase(options, async ({ db }) => {
    const { link } = await inviteUser(db, { email, role: options.role });
    await recordAudit(db, OPERATOR, "Invite a user", email, { email, role: options.role });
    printLink(link, options);
  });
}

function reset(email: string, options: Options): Promise<void> {
  return usingDatabase(options, async ({ db }) => {
    const { link } = await createResetLink(db, { email });
    await recordAudit(db, OPERATOR, "Create a password reset link", email);
    printLink(link, options);
  });
}

async function list(options: Options): Promise<void> {
  const users = await usingDatabase(options, ({ db }) => listUsers(db));
  if (options.json) return users.forEach(printJson);
  printTable(
    ["id", "address", "name", "role"],
    users.map((user) => [user.id, user.email, user.name, user.role]),
  );
}

export function define(command: Command): void {
  command.description("invite and list users, and reset a password");
  const subcommand = (name: string, description: string): Command =>
    withDataOption(command.command(name)).description(description).option("--json", "print JSON lines");
  subcommand("invite", "add a user and print the link that sets their password")
    .argument("<address>", "their mail address", checkedBy(emailField))
    .addOption(new Option("--role <role>", "what they may do").choices(USER_ROLES).makeOptionMandatory())
    .action(invite);
  subcommand("reset", "print a link that sets a new password")
    .argument("<address>", "their mail address", checkedBy(emailField))
    .action(reset);
  subcommand("list", "list the users").action(list);
}
