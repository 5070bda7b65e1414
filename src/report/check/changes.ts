import { percent } from '../../base/words.js';
import type { Cluster, Drift, Example, RisingTerm } from '../../drift/drift-result.js';
import { largestShare, type Shares, sharePair } from '../charts/share-bars.js';
import { draw } from '../draw.js';
import { type Content, html, type Markup } from '../html.js';
import { badge, leftOut, named, small } from '../parts.js';
import { quote } from '../quote.js';
import { LEGEND, mixCards } from './mixes.js';

const OPEN_TERMS = 6;
const MOST_TERMS = 40;
const OPEN_CLUSTERS = 3;
const MOST_CLUSTERS = 12;
const CLUSTER_TERMS = 6;

export function changesSection({ changed, signals, terms, clusters }: Drift): Markup {
  return html`<section><h2>What changed?</h2>
    <p>${introduction(changed, signals !== null, terms.length + clusters.length > 0)}</p>
    ${termList(terms)}
    ${clusterList(clusters)}
    ${signals && mixCards(signals)}
  </section>`;
}

function introduction(changed: boolean, tested: boolean, found: boolean): string {
  if (!tested) return 'With so few texts, a real change can’t be told from chance, so none was looked for.';
  const steady = 'The texts as a whole did not move both beyond chance and by enough to matter.';
  if (!changed) return found ? `${steady} These smaller movements may be worth watching.` : steady;
  const differ = 'The new texts differ from the reference, beyond chance and by enough to matter.';
  return found ? differ : `${differ} No one word or cluster stands out.`;
}

function termList(terms: readonly RisingTerm[]): Content {
  if (terms.length === 0) return null;
  const shown = terms.slice(0, MOST_TERMS);
  const largest = largestShare(shown);
  const findings = shown.map(({ term, kind, examples, ...shares }) => {
    const title = html`${named(term)} ${badge(kind === 'new' ? 'action' : 'neutral', kind)}`;
    return finding(title, shares, largest, examples.slice(0, 2), [term]);
  });
  return html`<h3>New and rising words</h3>
    ${small(html`The share of texts that use each. ${LEGEND}`)}
    ${folded(findings, OPEN_TERMS, leftOut(terms.length, MOST_TERMS, 'term'))}`;
}

function clusterList(clusters: readonly Cluster[]): Content {
  if (clusters.length === 0) return null;
  const shown = clusters.slice(0, MOST_CLUSTERS);
  const largest = largestShare(shown);
  const findings = shown.map((cluster, at) => {
    const terms = cluster.terms.slice(0, CLUSTER_TERMS);
    const title = terms.map((term, place) => [place > 0 && ' · ', named(term, 40)]);
    const examples = cluster.examples.slice(0, 3);
    return finding(terms.length > 0 ? title : `Cluster ${at + 1}`, cluster, largest, examples, terms);
  });
  return html`<h3>New kinds of text</h3>
    ${small(html`Clusters of similar texts that have grown, each named by its typical words. ${LEGEND}`)}
    ${folded(findings, OPEN_CLUSTERS, leftOut(clusters.length, MOST_CLUSTERS, 'cluster'))}`;
}

/** Shows the first few findings, with the rest a click away. */
function folded(findings: readonly Markup[], open: number, ending: Content): Content {
  const rest = findings.slice(open);
  const more =
    rest.length > 0 && html`<details><summary>${rest.length} more</summary>${rest}${ending}</details>`;
  return [findings.slice(0, open), more];
}

function finding(title: Content, shares: Shares, largest: number, examples: Example[], terms: string[]) {
  return html`<div class="finding">
    <div><h4>${title}</h4>${draw(sharePair(shares, largest), describeShares(shares))}</div>
    <div>${examples.map(({ text }) => quote(text, terms))}</div>
  </div>`;
}

function describeShares({ reference, current }: Shares): string {
  return `${percent(reference)} of the reference, and ${percent(current)} now`;
}
