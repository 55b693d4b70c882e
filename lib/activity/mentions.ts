type Person = { id: number; name: string; email: string };

/** "@ada" is whoever has that first name, or that before the @ of their address. */
export function mentionedIds(text: string, people: Person[]): number[] {
  const handles = [...text.toLowerCase().matchAll(/(?<![\w.])@([\p{L}\d_.+-]*[\p{L}\d])/gu)].map(
    ([, handle]) => handle,
  );
  const isNamed = ({ name, email }: Person): boolean =>
    [name.split(" ")[0], email.split("@")[0]].some((handle) => handles.includes(handle?.toLowerCase()));
  return people.filter(isNamed).map(({ id }) => id);
}
