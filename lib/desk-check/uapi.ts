import { countOf } from "@/lib/text/count";
import type { Token } from "./c/tokens";
import { firstChange } from "./file-growth";
import type { Evidence, Measurement } from "./measurement";
import { type Fragment, isRemoved, type SeriesCode } from "./series-code";
import { isTestPath } from "./tests";

/** tools/ holds copies of the headers, which change nothing by themselves. */
const HEADER = /^(?!tools\/)(?:.*\/)?include\/uapi\//;

const DESCRIPTIONS: [RegExp, string][] = [
  [/^Documentation\/ABI\//, "the documented ABI"],
  [/^Documentation\/netlink\/specs\//, "a netlink specification"],
  [/^(?!tools\/).*\/syscall\w*\.tbl$/, "a system call table"],
];

/** Words that create an interface outside the UAPI headers, when a parenthesis or `=` follows. */
const CREATORS: [RegExp, string][] = [
  [/^(?:COMPAT_)?SYSCALL_DEFINE\d$/, "system call"],
  [/^_IO(?:R|W|WR)?$/, "ioctl"],
  [/^(?:module_param(?:_named|_array|_string|_cb)?|core_param)$/, "module parameter"],
  [/^(?:__setup|early_param)$/, "boot parameter"],
  [/^(?:(?:SENSOR_|IIO_)?DEVICE|DRIVER|BUS|CLASS|BIN|_)_ATTR(?:_ADMIN)?(?:_RO|_RW|_WO)?$/, "sysfs attribute"],
  [/^CONFIGFS_ATTR(?:_RO|_WO)?$/, "configfs attribute"],
  [/^proc_create\w*$/, "procfs file"],
  [/^procname$/, "sysctl"],
];

function tokenRuns({ code, directives }: Fragment): Token[][] {
  return [code, ...directives.map(({ tokens }) => tokens)];
}

type Interface = { token: Token; description: string };

function interfacesIn(fragment: Fragment): Interface[] {
  return tokenRuns(fragment).flatMap((tokens) =>
    tokens.flatMap((token, index) => {
      const { added, place } = token.line;
      const next = tokens[index + 1]?.text;
      if (!(added || isRemoved(token.line)) || token.kind !== "word" || (next !== "(" && next !== "=")) return [];
      const kind = CREATORS.find(([pattern]) => pattern.test(token.text))?.[1];
      if (!kind || HEADER.test(place.file) || isTestPath(place.file)) return [];
      const name = tokens[kind === "ioctl" ? index - 1 : index + 2]?.text.slice(0, 60);
      return [{ token, description: `${kind} ${name}` }];
    }),
  );
}

/** One finding for each header whose code changes. Comments and layout are no interface. */
function changedHeaders(fragments: Fragment[]): Evidence[] {
  const headers = new Map<string, { first: Token; added: string[]; removed: string[] }>();
  for (const fragment of fragments) {
    const file = fragment.lines[0]?.place.file ?? "";
    for (const token of HEADER.test(file) ? tokenRuns(fragment).flat() : []) {
      if (!token.line.added && !isRemoved(token.line)) continue;
      const header = headers.get(file) ?? { first: token, added: [], removed: [] };
      header[token.line.added ? "added" : "removed"].push(token.text);
      headers.set(file, header);
    }
  }
  return [...headers.values()].flatMap(({ first, added, removed }) => {
    if (added.join(" ") === removed.join(" ")) return [];
    const verb = removed.length === 0 ? "Adds to" : added.length === 0 ? "Removes from" : "Changes";
    return [{ ...first.line.place, message: `${verb} a UAPI header.` }];
  });
}

export function measureUapi({ input, files, removals }: SeriesCode): Measurement {
  const fragments = files.flatMap((file) => file.fragments);
  const [added, removed] = [fragments.flatMap(interfacesIn), removals.flatMap(interfacesIn)];
  // What is both removed and added has only moved.
  const onlyIn = (side: Interface[], other: Interface[], verb: string): Evidence[] => {
    const moved = new Set(other.map(({ description }) => description));
    return side
      .filter(({ description }) => !moved.has(description))
      .map(({ token, description }) => ({ ...token.line.place, message: `${verb} the ${description}.` }));
  };
  const described = input.patches.flatMap(({ index, files: diffs }) =>
    diffs.flatMap((diff) => {
      const what = DESCRIPTIONS.find(([pattern]) => pattern.test(diff.path))?.[1];
      return what ? [{ ...firstChange(diff, index), message: `Changes ${what}.` }] : [];
    }),
  );
  const evidence = [
    ...changedHeaders([...fragments, ...removals]),
    ...described,
    ...onlyIn(added, removed, "Adds"),
    ...onlyIn(removed, added, "Removes"),
  ];
  const summary =
    evidence.length > 0
      ? `${countOf(evidence.length, "change")} to the userspace API. Review this first: once released it cannot be taken back.`
      : "No change to the userspace API found.";
  return { summary, metrics: { uapiChanges: evidence.length }, evidence };
}
