const MAY_HAVE_MARKUP = /\*\w|\*\*\S|[`\\]|<\/[a-z]|<[a-z]{1,6}[ >]|\]\(|\[\]|^#{1,4} |__$/;

/** What Markdown and HTML add to a line, or leave of it, and what the kernel had printed. */
const REPAIRS: [RegExp, string][] = [
  [/<\/?(?:b|i|u|p|em|strong|span|code|tt|pre|div|font|mark|li)(?: [^<>]{0,200})?>/g, ""],
  // The console's own "** 3 printk messages dropped **" has spaces inside.
  [/(?<![*\w])\*{2,3}([^\s*](?:[^*]{0,400}[^\s*])?)\*{2,3}(?!\*)/g, "$1"],
  [/^(\s{0,16})(?:`([^`]{1,400})`|\*(\w[^*]{1,400})\*|__([A-Za-z]+[ :].{1,400})__)$/, "$1$2$3$4"],
  [/^#{1,4} (?=[A-Za-z])/, ""],
  [/\\([_*[\]<>#+])/g, "$1"],
  // An address in angle brackets was taken for a tag.
  [/(^|[ :(])\[\] ?(?=[A-Za-z_(?])/g, "$1"],
  // "[address] (function)" was taken for a link.
  [/(\[<?[\da-f]{8,16}>?\])\(/g, "$1 ("],
];

export function withoutMarkup(line: string): string {
  if (!MAY_HAVE_MARKUP.test(line)) return line;
  return REPAIRS.reduce((text, [damage, repair]) => text.replace(damage, repair), line);
}
