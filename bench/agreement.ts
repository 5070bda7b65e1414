import { readFileSync } from 'node:fs';
import { checkLabels } from 'stilltrue';
import { askPeer } from './peers.js';
import { markdown, type Section } from './section.js';
import { inScratch } from './whole-process.js';

const SETS = ['dynasent_r1', 'multipico_irony', 'sst_dev_revalidated', 'vader_films', 'vader_products'];

type Voted = { text: string; votes: { annotator?: string; label: string | number }[] };
type Peers = { kappa: number; alpha: number; combined: string[] | null; seconds: number };

export const agreement: Section = async (data, remember) => {
  const lines = [];
  for (const name of SETS)
    lines.push(
      await remember(name, () =>
        inScratch(async (path) => {
          const rows = data
            .records<Voted>(`votes/${name}`)
            .filter(({ votes }) => votes.length > 1)
            .map(({ text, votes }, id) => ({
              id: `row ${id}`,
              text,
              votes: votes.map((vote) => ({ ...vote, label: String(vote.label) })),
            }));
          const start = performance.now();
          const ours = await checkLabels(rows, { top: 0, out: path('combined.jsonl') });
          const seconds = (performance.now() - start) / 1000;
          const job = {
            votes: rows.map(({ votes }) => votes),
            classes: ours.classes,
            ordered: ours.agreement?.ordered,
          };
          const [peers] = askPeer<Peers>('labels', ['labels_side.py', 'agreement'], [job]);
          const combined = readFileSync(path('combined.jsonl'), 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line).label);
          return [
            name,
            rows.length,
            ...[ours.agreement?.kappa?.value, peers.kappa, ours.agreement?.alpha?.value, peers.alpha].map(
              (value) => value?.toFixed(6) ?? '–',
            ),
            peers.combined?.filter((label, at) => label === combined[at]).length ?? '–',
            peers.combined?.filter((label, at) => rows[at].votes.every((vote) => vote.label !== label))
              .length ?? '–',
            seconds.toFixed(1),
            peers.seconds.toFixed(1),
          ];
        }),
      ),
    );
  return markdown(
    [
      'Data',
      'Texts',
      'Kappa',
      'scikit-learn',
      'Alpha',
      'krippendorff',
      "As crowd-kit's",
      'Its, that nobody chose',
      'Seconds',
      'The peers',
    ],
    lines,
  );
};
