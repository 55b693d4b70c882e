// Characters that have no shape of their own, or that change the order in which their neighbours are drawn.

/** Emoji and several scripts need joiners and variation selectors, but never after an ASCII character. */
const NEEDED = String.raw`(?<=[^\0-\x7f\p{Default_Ignorable_Code_Point}]\ufe0f?)[\u200c\u200d]|(?<=[^\0-\x7f\p{Default_Ignorable_Code_Point}])[\ufe0e\ufe0f]`;

export const HIDDEN_CHARACTER = new RegExp(
  String.raw`(?!${NEEDED}|[\t\n\r\f])[\p{Default_Ignorable_Code_Point}\p{Cc}\u2028\u2029]`,
  "gu",
);

export const isDirectionControl = (character: string): boolean => /\p{Bidi_Control}/u.test(character);

export function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Spells each one out, as `<U+202E>`. */
export function revealHidden(text: string): string {
  return text.replace(HIDDEN_CHARACTER, (character) => `<${codePointOf(character)}>`);
}
