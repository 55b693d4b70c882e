import { groupBy } from "@/lib/collections";
import { formatDay } from "@/lib/text/dates";
import { revealHidden } from "@/lib/text/hidden-characters";
import { REASONS, type Reason } from "./describe";

type Told = { kind: "cluster" | "series"; id: number; title: string; reasons: Reason[]; by: string; at: Date };

export const pathOf = ({ kind, id }: Pick<Told, "kind" | "id">): string =>
  `/${kind === "cluster" ? "clusters" : "series"}/${id}`;

const oneLine = (text: string): string => revealHidden(text.replace(/[\s\p{Cc}]+/gu, " "));

/** No line starts with other people's text, so none can pass for a header or end the mail. */
export function digestText(items: Told[], origin: string): string {
  const entry = (item: Told): string => {
    const facts = [
      oneLine(item.by),
      formatDay(item.at),
      ...item.reasons.slice(1).map((reason) => REASONS[reason].toLowerCase()),
    ];
    return `  ${oneLine(item.title)}\n    ${facts.filter(Boolean).join(", ")}\n    ${origin}${pathOf(item)}`;
  };
  return [...groupBy(items, ({ reasons }) => reasons[0] ?? "watched")]
    .map(([reason, own]) => [`${REASONS[reason]} (${own.length})`, ...own.map(entry)].join("\n\n"))
    .join("\n\n");
}

const escaped = (text: string): string =>
  oneLine(text)
    .replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(/[\uFFFE\uFFFF]/g, "");

/** RFC 4287. An entry's id holds its date, so that more news of one item shows as unread again. */
export function atomFeed(items: Told[], origin: string): string {
  const updated = new Date(Math.max(0, ...items.map(({ at }) => +at))).toISOString();
  const entries = items.map((item) => {
    const url = escaped(origin + pathOf(item));
    const reasons = item.reasons.map((reason) => REASONS[reason]);
    return `<entry><id>${url}#${+item.at}</id><title>${escaped(`${reasons[0]}: ${item.title}`)}</title><link href="${url}"/><updated>${item.at.toISOString()}</updated><author><name>${escaped(item.by || "Oopsdesk")}</name></author><summary>${reasons.join("; ")}</summary></entry>`;
  });
  return [
    '<?xml version="1.0" encoding="utf-8"?>',
    `<feed xmlns="http://www.w3.org/2005/Atom"><id>${escaped(origin)}/</id><title>Oopsdesk inbox</title><link href="${escaped(origin)}/"/><updated>${updated}</updated>`,
    ...entries,
    "</feed>\n",
  ].join("\n");
}
