import { count, percent } from '../../base/words.js';
import type { Drift, Signals } from '../../drift/drift-result.js';
import { SIGNAL_NAMES } from '../../drift/signal-names.js';
import { figure } from '../estimates.js';
import { type Content, html } from '../html.js';
import { badge, small, table } from '../parts.js';

const KEYS = Object.keys(SIGNAL_NAMES) as (keyof Signals)[];

export function statisticsSection({ signals, pValue, effect, minimumEffect, compared }: Drift): Content {
  if (!signals) return null;
  const chance = 'How often chance alone gives as much, in shuffles of the same texts.';
  const move = `The largest credible move of any group of texts. It matters from ${percent(minimumEffect)}.`;
  return html`<details><summary>The statistics behind the verdict</summary>
    <dl class="figures">
      ${pValue !== null && figure('p-value', pValue < 0.001 ? '< 0.001' : pValue.toFixed(3), chance)}
      ${effect !== null && figure('Effect', percent(effect), move)}
    </dl>
    ${table(
      ['Signal', 'Value', 'No-drift level', 'Reading'],
      KEYS.map((key) => signalRow(key, signals)),
    )}
    ${small(`Chance alone takes a signal past its no-drift level one time in twenty, so no one signal decides.
      The test compared ${count(compared.reference, 'reference text')} with
      ${count(compared.current, 'new one')}. Word statistics see every row.`)}
  </details>`;
}

function signalRow(key: keyof Signals, signals: Signals): Content[] {
  const { name, meaning } = SIGNAL_NAMES[key];
  const heading = html`${name} <span class="small">${meaning}</span>`;
  const signal = signals[key];
  if (!signal) return [heading, null, null, html`<span class="small">Not measured</span>`];
  const isShare = 'shares' in signal || key === 'coverage';
  const shown = (value: number) => (isShare ? percent(value, 1) : value.toFixed(3));
  const reading = signal.beyond ? badge('warning', 'beyond') : badge('neutral', 'within');
  return [heading, shown(signal.value), shown(signal.noDrift), reading];
}
