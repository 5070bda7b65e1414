import type { CheckResult, Next } from '../../drift/check-result.js';
import { html, type Markup } from '../html.js';
import { badge, callout, prose, small, type Tone } from '../parts.js';

const LONGEST_COMMAND = 10_000;

const VERDICT_NAMES: Record<CheckResult['verdict'], string> = {
  unchanged: 'Unchanged',
  changed: 'Changed',
  harmed: 'Harmed',
  'too-little-data': 'Too little data',
};

/** Only labels earn the colour of an all-clear: a word can flip its meaning and move no statistic. */
export function headline({ verdict, harm, current }: CheckResult): { tone: Tone; title: string } {
  if (verdict === 'harmed') return { tone: 'bad', title: 'Quality has fallen' };
  if (verdict === 'too-little-data') return { tone: 'neutral', title: 'No verdict yet' };
  const changed = verdict === 'changed';
  if (harm.harmed === false) {
    return changed
      ? { tone: 'action', title: 'The texts have changed, but quality has held' }
      : { tone: 'good', title: 'The texts are alike, and quality has held' };
  }
  const labelled = current.accuracy !== null && current.accuracy.basis !== 'label-free';
  const quality = `quality is ${labelled ? 'still in doubt' : 'unchecked'}`;
  return changed
    ? { tone: 'warning', title: `Change found, and ${quality}` }
    : { tone: 'neutral', title: `No change found, but ${quality}` };
}

export function verdictSection(result: CheckResult): Markup {
  const { tone, title } = headline(result);
  return html`<header>
    ${badge(tone, VERDICT_NAMES[result.verdict])}
    <h1>${title}</h1>
    <p class="lead">${prose(result.summary)}</p>
    <p><b>Whose accuracy:</b> ${prose(result.model.description)}</p>
    ${result.model.kind === 'stand-in' && small('A stand-in is trained for this check. Your own model may fare better or worse.')}
  </header>
  ${nextStep(result.next)}`;
}

function nextStep({ message, command }: Next): Markup {
  return callout('action', 'Next step', [html`<p>${prose(message)}</p>`, command && commandBlock(command)]);
}

function commandBlock(command: string): Markup {
  // A command that is cut short might still run, and do something else.
  if (command.length > LONGEST_COMMAND) return small('The command is too long to show here.');
  // A span keeps a flag whole, where a browser would break the line at its hyphens.
  const pieces = command.split(/(?<= )(--[a-z-]{1,30})/);
  return html`<pre>${pieces.map((piece, at) => (at % 2 === 1 ? html`<span>${piece}</span>` : piece))}</pre>`;
}
