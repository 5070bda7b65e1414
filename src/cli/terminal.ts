import { styleText } from 'node:util';
import type { Estimate } from '../base/estimate.js';
import { printable } from '../base/shown.js';

const WIDEST = 100;

/** Colours text for a terminal that wants colour. */
export function styled(format: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, text) : text;
}

/** Breaks prose at spaces to fit the terminal. */
export function paragraph(text: string, indent = ''): string {
  const width = Math.max(30, Math.min(process.stdout.columns || WIDEST, WIDEST) - indent.length - 1);
  const lines = text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'gu')) ?? [];
  return lines.map((line) => indent + line).join('\n');
}

/** Lines up columns, under a dim first row. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const lines = rows.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(widths[column])).join('   ')}`.trimEnd(),
  );
  return [styled('dim', lines[0]), ...lines.slice(1)].join('\n');
}

/** `91.2% (90.1–92.2)`, or a dash where there is no figure. */
export function figure(estimate: Estimate | null): string {
  const number = (share: number) => (share * 100).toFixed(1);
  return estimate
    ? `${number(estimate.value).padStart(5)}% (${number(estimate.low)}–${number(estimate.high)})`
    : '    –';
}

/** Blocks with a blank line between them. */
export function blocks(...parts: readonly (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function section(title: string, rows: readonly (readonly string[])[]): string {
  return `${styled('bold', title)}\n${table(rows)}`;
}

/** A verdict such as `too-little-data`, in capitals. */
export function headline(colour: 'green' | 'yellow' | 'red' | 'gray', verdict: string): string {
  return styled('bold', styled(colour, verdict.replaceAll('-', ' ').toUpperCase()));
}

export const minute = (time: string) => time.slice(0, 16).replace('T', ' ');

export const morePages = (cursor: string | null) => cursor && `There are more: add --cursor ${cursor}.`;

export function nextBlock({ message, command }: { message: string; command: string | null }): string {
  const text = paragraph(`Next: ${message}`).replace('Next:', styled('bold', 'Next:'));
  return command ? `${text}\n  ${styled('cyan', printable(command))}` : text;
}
