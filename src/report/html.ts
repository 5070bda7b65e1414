/** Markup that is safe to put in a page as it is. Only `html`, the chart renderer and the styles make it. */
export class Markup {
  constructor(readonly source: string) {}
}

/** `false`, null and undefined print nothing, so that `condition && html` works. */
export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template in which every string is text, both between tags and inside quoted attributes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.reduce((source, part, at) => source + print(values[at - 1]) + part));
}

function print(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(print).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
