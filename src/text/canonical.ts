/** A text without what saving a file may change: the spaces, line ends and composition of accents. */
export function canonical(text: string): string {
  const tidy = /\s\s|[^\S ]/.test(text) ? text.replace(/\s+/g, ' ') : text;
  return tidy.trim().normalize();
}

export function isEmpty(text: string): boolean {
  return !/\S/.test(text);
}
