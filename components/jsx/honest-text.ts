import { createElement, Fragment, type ReactNode } from "react";
import { HIDDEN_CHARACTER, revealHidden } from "@/lib/text/hidden-characters";

// All our JSX is built through this folder (`jsxImportSource` in tsconfig.json), so that no page has to remember it:
// hidden characters are spelled out, and right-to-left words cannot reorder what stands around them.

const RIGHT_TO_LEFT = String.raw`[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]`;
const SPECIAL = new RegExp(
  String.raw`(${HIDDEN_CHARACTER.source}|${RIGHT_TO_LEFT}(?:(?: |\u200c|\u200d)?${RIGHT_TO_LEFT}){0,500})`,
  "u",
);
const BEYOND_ASCII = /[^ -~\t\n]/;
/** Beyond this, an element for each would make the page too heavy. */
const MOST_PIECES = 2000;

/** These hold text but no elements. A fragment may stand inside one. */
const TEXT_ONLY = new Set<unknown>(["option", "title", "text", "tspan", Fragment]);
/** What is edited, or run, must stay as it is. */
const VERBATIM = new Set<unknown>(["textarea", "script", "style"]);

function markedUp(text: string, key?: number): ReactNode {
  const pieces = text.split(SPECIAL);
  if (pieces.length === 1 || pieces.length > MOST_PIECES) return revealHidden(text);
  const marked = pieces.map((piece, index) => {
    if (index % 2 === 0) return piece;
    const shown = revealHidden(piece);
    return createElement("bdi", shown === piece ? null : { className: "hidden-character" }, shown);
  });
  return createElement("span", { key }, ...marked);
}

function honest(child: unknown, show: (text: string, key?: number) => ReactNode, key?: number): unknown {
  if (typeof child === "string") return BEYOND_ASCII.test(child) ? show(child, key) : child;
  if (!Array.isArray(child)) return child;
  const shown = child.map((item, index) => honest(item, show, index));
  return shown.some((item, index) => item !== child[index]) ? shown : child;
}

export function withHonestText(type: unknown, given: unknown): unknown {
  const props = given as { children?: unknown; title?: unknown };
  if (VERBATIM.has(type)) return props;
  const isElement = typeof type === "string";
  // Components count too, since a library's, such as Link, does not pass its children through here again.
  const children = honest(props.children, isElement && !TEXT_ONLY.has(type) ? markedUp : revealHidden);
  const title = isElement ? honest(props.title, revealHidden) : props.title;
  return children === props.children && title === props.title ? props : { ...props, children, title };
}
