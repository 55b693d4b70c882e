export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

/** "1 bug", "1,200 bugs". */
export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}
