/** The form in which class names are compared, so that `Positive ` is `positive` and `5.0` is `5`. */
export function classKey(name: string): string {
  const plain = name.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
  return plain.replace(/^([+-]?\d+)[.,]0{1,2}$/, '$1');
}
