import { type Command, Option } from "commander";
import { recordAudit } from "@/lib/services/access/audit";
import { nameField } from "@/lib/services/access/links";
import { createToken, describeToken, listTokens, revokeToken } from "@/lib/services/access/tokens";
import { OPERATOR, type Role, TOKEN_ROLES } from "@/lib/services/actor";
import { idField } from "@/lib/services/fields";
import { checkedBy } from "../arguments";
import { type DatabaseOptions, usingDatabase, withDataOption } from "../database";
import { printJson, printNotice, printTable, printText } from "../output";

type Options = DatabaseOptions & { json?: boolean };

function create(name: string, options: Options & { role: Role }): Promise<void> {
  return usingDatabase(options, async ({ db }) => {
    const created = await createToken(db, OPERATOR, { name, role: options.role });
    await recordAudit(db, OPERATOR, "Create an API token", `/tokens/${created.id}`, { name, role: options.role });
    if (options.json) return printJson(created);
    printNotice("Copy the token now: it is not shown again.");
    printText(created.token);
  });
}

async function list(options: Options): Promise<void> {
  const tokens = await usingDatabase(options, ({ db }) => listTokens(db, OPERATOR));
  if (options.json) return tokens.forEach(printJson);
  printTable(
    ["id", "name", "role", "starts with", "owner"],
    tokens.map((token) => [token.id, token.name, token.role, token.prefix, token.owner ?? ""]),
  );
}

function revoke(id: number, options: Options): Promise<void> {
  return usingDatabase(options, async ({ db }) => {
    await revokeToken(db, OPERATOR, id);
    await recordAudit(db, OPERATOR, "Revoke an API token", `/tokens/${id}`, { before: await describeToken(db, id) });
    printNotice(`Token ${id} is revoked.`);
  });
}

export function define(command: Command): void {
  command.description("create, list and revoke API tokens");
  withDataOption(command.command("create"))
    .description("create a token and print it once")
    .argument("<name>", "what it is for", checkedBy(nameField))
    .addOption(new Option("--role <role>", "what it may do").choices(TOKEN_ROLES).makeOptionMandatory())
    .option("--json", "print a JSON line")
    .action(create);
  withDataOption(command.command("list"))
    .description("list the tokens in use")
    .option("--json", "print JSON lines")
    .action(list);
  withDataOption(command.command("revoke"))
    .description("stop a token from working")
    .argument("<id>", "from `token list`", checkedBy(idField))
    .action(revoke);
}
