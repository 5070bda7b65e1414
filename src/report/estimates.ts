import type { Estimate, Interval } from '../base/estimate.js';
import { percent } from '../base/words.js';
import { type Content, html, type Markup } from './html.js';

export const METRICS = [
  { key: 'accuracy', name: 'Accuracy', meaning: 'The share of texts that get the right class.' },
  {
    key: 'macroF1',
    name: 'Macro-F1',
    meaning: 'A score in which rare classes count as much as common ones.',
  },
] as const;

/** A label-free estimate is too rough for a decimal. */
function decimalsOf({ basis }: Estimate): number {
  return basis === 'label-free' ? 0 : 1;
}

export function range({ low, high }: Interval, decimals = 1): string {
  return `${percent(low, decimals)} to ${percent(high, decimals)}`;
}

/** A large number for a `figures` list, with a line about it beneath. */
export function figure(label: string, value: string, detail: Content, style = ''): Markup {
  return html`<div><dt>${label}</dt><dd class="value ${style}">${value}</dd><dd>${detail}</dd></div>`;
}

export function estimateFigure(label: string, estimate: Estimate | null): Markup {
  if (!estimate) return figure(label, 'Not known', null, 'absent');
  const decimals = decimalsOf(estimate);
  const value = `${estimate.basis === 'label-free' ? '≈ ' : ''}${percent(estimate.value, decimals)}`;
  return figure(label, value, range(estimate, decimals), estimate.basis);
}

/** A table cell with the interval under the value, or the reason that there is none. */
export function estimateCell(estimate: Estimate | null, reason = ''): Markup {
  if (!estimate) return html`<span class="small">${reason}</span>`;
  const bounds = `${(estimate.low * 100).toFixed(1)}–${(estimate.high * 100).toFixed(1)}`;
  return html`${percent(estimate.value, 1)} <span class="small">${bounds}</span>`;
}
