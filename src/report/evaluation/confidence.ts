import { percent, points } from '../../base/words.js';
import type { Evaluation } from '../../evaluation/evaluation.js';
import { calibrationChart } from '../charts/calibration-chart.js';
import { draw } from '../draw.js';
import { estimateFigure, figure } from '../estimates.js';
import { html, type Markup } from '../html.js';
import { card, small } from '../parts.js';

export function confidenceSection({ calibration, answered }: Evaluation): Markup {
  return html`<section><h2>Does it know when it is unsure?</h2><div class="grid">
    ${card('Calibration', [
      html`<p>Its confidence is ${points(calibration.error)} from its accuracy, on average.</p>`,
      draw(calibrationChart(calibration), 'Accuracy against confidence'),
      small('Dots below the dashed line are overconfident. Larger dots hold more texts.'),
    ])}
    ${card('Abstention', [
      html`<p>The model gives no answer where a text is empty, unfamiliar or doubtful.</p>
      <dl class="figures">
        ${figure('Answered', percent(answered.share, 1), `${percent(1 - answered.share, 1)} abstained`)}
        ${estimateFigure('Right when it answers', answered.accuracy)}
      </dl>`,
      small('Every other figure on this page scores its best guess, even where it abstained.'),
    ])}
  </div></section>`;
}
