/** The reports' one style sheet. Charts take their colours from the same variables. */
export const STYLES = `
:root {
  color-scheme: light dark;
  --paper: #fbfaf7; --panel: #fff; --ink: #1e2329; --muted: #5b646e; --line: #e0ded7;
  --reference: #98a1ab; --current: #2563a8; --good: #23724a; --warning: #96590a; --bad: #b3362b;
  --highlight: #fdebb0;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #15181c; --panel: #1c2026; --ink: #e6e8eb; --muted: #a0a9b3; --line: #333a43;
    --reference: #737e8a; --current: #79b0f0; --good: #6cc797; --warning: #e8b25c; --bad: #f28b80;
    --highlight: #5c4a14;
  }
}
* { box-sizing: border-box; min-width: 0; }
body {
  margin: 0; background: var(--paper); color: var(--ink); overflow-wrap: break-word;
  font: 16px/1.55 -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif;
  -webkit-text-size-adjust: 100%; print-color-adjust: exact;
}
main { max-width: 60rem; margin: 0 auto; padding: clamp(1.25rem, 5vw, 3rem) clamp(.9rem, 4vw, 2rem); }
h1, h2 { font-family: Charter, Georgia, "Times New Roman", serif; line-height: 1.15; }
h1 { font-size: clamp(1.8rem, 6vw, 2.7rem); margin: .7rem 0; }
h2 { font-size: 1.65rem; margin: 3rem 0 .75rem; padding-top: 1.5rem; border-top: 1px solid var(--line); }
h3 { font-size: 1.05rem; margin: 2rem 0 .25rem; }
p, ul { margin: .5rem 0; max-width: 46rem; }
ul { padding-left: 1.2rem; }
li + li { margin-top: .35rem; }
.masthead { margin: 0 0 2rem; max-width: none; color: var(--muted); font-size: .9rem; }
.masthead b { color: var(--ink); margin-right: .6rem; }
.aside { color: var(--muted); font-style: italic; margin: 0 .15em; }
.lead { font-size: 1.15rem; }
.small, footer { color: var(--muted); font-size: .875rem; }
footer { margin-top: 3rem; padding-top: 1rem; border-top: 1px solid var(--line); }

.neutral { --tone: var(--muted); } .action { --tone: var(--current); } .good { --tone: var(--good); }
.warning { --tone: var(--warning); } .bad { --tone: var(--bad); }
.badge {
  display: inline-block; padding: .05rem .6rem; border-radius: 1rem; white-space: nowrap;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent);
  font-size: .78rem; font-weight: 600; vertical-align: .1em;
}
header .badge { font-size: .95rem; padding: .2rem .85rem; }
.card, .callout {
  margin: 1rem 0; padding: 1rem 1.2rem; background: var(--panel);
  border: 1px solid var(--line); border-radius: .5rem;
}
.callout { border-left: 4px solid var(--tone); }
.callout h3 { color: var(--tone); }
.card h3, .callout h3 { margin-top: 0; }
.grid { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem 1.25rem; margin: 1rem 0; }
.grid > .card, .card > .grid { margin: 0; }
.columns { columns: 2; column-gap: 1.25rem; margin: 1rem 0; }
.columns > .card { margin-top: 0; break-inside: avoid; }
pre {
  margin: .75rem 0 .2rem; padding: .7rem .9rem; border-radius: .35rem; background: var(--paper);
  border: 1px solid var(--line); white-space: pre-wrap; user-select: all;
  font: .85rem/1.5 ui-monospace, Menlo, Consolas, "Liberation Mono", monospace;
}
pre span { white-space: pre; }

.figures { display: flex; gap: .5rem 1.5rem; margin: .75rem 0; }
.figures > div { flex: 1; }
.figures dt, .figures dd { margin: 0; color: var(--muted); font-size: .85rem; }
.figures .value { color: var(--ink); font-size: 1.9rem; font-weight: 600; line-height: 1.25; }
.figures .label-free { color: var(--warning); font-weight: 400; }
.figures .absent { color: var(--muted); font-size: 1.1rem; font-weight: 400; line-height: 2.15; }
.figures.three { gap: .5rem; }
.figures.three > div { flex-basis: 0; }
.figures.three dd:not(.value) { font-size: .78rem; }
.figures.three > div + div .value { color: var(--muted); font-weight: 400; }
.chart { display: block; max-width: 100%; height: auto; font: 13px sans-serif; font-family: inherit; }
.chart text { white-space: pre; }
.key::before {
  content: ""; display: inline-block; width: .7em; height: .7em; margin-right: .35em;
  border-radius: 2px; background: var(--current);
}
.legend { white-space: nowrap; }
.key { margin-left: .6em; }
.key.reference::before { background: var(--reference); }

.finding {
  display: grid; grid-template-columns: 15rem 1fr; gap: .4rem 2rem;
  padding: .85rem 0; border-top: 1px solid var(--line);
}
.finding h4 { margin: 0 0 .2rem; font-size: 1rem; }
blockquote {
  margin: 0 0 .45rem; padding-inline-start: .75rem; border-inline-start: 2px solid var(--line);
  font-size: .92rem; overflow: hidden;
}
mark { background: var(--highlight); color: inherit; border-radius: 2px; }

.scroll { overflow-x: auto; }
table { width: 100%; margin: .75rem 0; border-collapse: collapse; font-size: .92rem; }
th, td { padding: .45rem 0 .45rem 1rem; border-bottom: 1px solid var(--line); text-align: right; }
td { font-variant-numeric: tabular-nums; }
thead th { color: var(--muted); font-size: .8rem; vertical-align: bottom; }
tbody th { min-width: 5.5rem; font-weight: 400; overflow-wrap: anywhere; }
th:first-child { padding-left: 0; text-align: left; }
.part table { width: auto; min-width: min(100%, 26rem); }
.part th, .part td { padding: .45rem 2rem .45rem 0; text-align: left; }
table .small { display: block; font-size: .78rem; }
td .small { white-space: nowrap; }
td:has(.chart) { width: 14rem; }
td .chart { margin-left: auto; }
details { margin: 1rem 0; }
.fields { margin: 0; } .fields th, .fields td { text-align: left; vertical-align: top; }
.fields td:first-child { white-space: nowrap; } .fields { overflow-x: auto; }
a { color: var(--current); }
summary { color: var(--current); font-weight: 600; cursor: pointer; padding: .3rem 0; }

@media screen and (max-width: 44rem) {
  .grid, .finding { grid-template-columns: 1fr; }
  .columns { columns: 1; }
  .card, .callout { padding: .85rem; }
  .figures { flex-wrap: wrap; }
  .figures > div { flex-basis: 40%; }
  th, td { padding-left: .5rem; }
  table { font-size: .85rem; }
  table .small { font-size: .7rem; }
  td .chart { display: none; }
  td:has(.chart), th:empty { width: 0; padding: 0; }
}
@media print {
  :root { --paper: #fff; font-size: 13px; }
  body { font-size: 1rem; }
  main { max-width: none; padding: 0; }
  .card, .callout, .finding, tr { break-inside: avoid; }
  h2, h3, h3 + p, summary { break-after: avoid; }
  details::details-content { content-visibility: visible; }
}
`;
