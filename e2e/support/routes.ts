import { readdirSync } from "node:fs";

const appFiles = readdirSync("app", { recursive: true, encoding: "utf8" });

/** The routes that have a file of this name, such as "/series/[id]". */
export const routesOf = (name: string) =>
  appFiles
    .filter((file) => file.endsWith(name))
    .map((file) => `/${file}`.replace(/\/\(\w+\)/g, "").slice(0, -name.length - 1) || "/");
