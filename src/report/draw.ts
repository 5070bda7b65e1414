import { type PlotOptions, plot } from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { Markup } from './html.js';

const { document } = parseHTML('<html></html>');

/**
 * Renders a chart to SVG. Users' text may go in its text and titles, which the DOM escapes.
 * `description` is read out in place of the picture, and must be our own words.
 */
export function draw(chart: PlotOptions, description: string): Markup {
  const svg = plot({ ...chart, document, className: 'chart', ariaLabel: description });
  svg.setAttribute('role', 'img');
  // Plot repeats its style sheet in every chart, and the page's policy would refuse it.
  svg.querySelector('style')?.remove();
  return new Markup(svg.outerHTML);
}
