import { check } from 'stilltrue';
import { type DataFolder, type Row, unlabelled } from './data-folder.js';
import { markdown, type Section, withInterval } from './section.js';

const PAIRS: Record<string, (data: DataFolder) => [Row[], Row[]]> = {
  'Books to electronics': (data) => [data.rows('domains/fdu_books'), data.rows('domains/fdu_electronics')],
  'English to Spanglish': (data) => [
    data.rows('multilingual/umsab_en'),
    data.rows('multilingual/sentimix_spanglish'),
  ],
  'Early to late games': (data) => [
    data.rows('streams/games').slice(0, 2000),
    data.rows('streams/games').slice(-2000),
  ],
};

/** The whole path of a user: no labels, then an audit of 200, then every label. */
export const pairs: Section = async (data, remember) => {
  const rows = [];
  for (const [name, load] of Object.entries(PAIRS)) {
    const [old, fresh] = load(data);
    const labels = new Map(fresh.map(({ id, label }) => [id, label]));
    const blind = await remember(`${name}, no labels`, () => check(old, unlabelled(fresh), { sample: 200 }));
    const audit = blind.batch?.map((row) => ({ ...row, label: labels.get(row.id) }));
    const audited = await remember(`${name}, audit`, () => check(old, unlabelled(fresh), { audit }));
    const labelled = await remember(`${name}, all labels`, () => check(old, fresh));
    const steps = [blind, audited, labelled].map(
      ({ current, verdict }) => `${withInterval(current.accuracy)}, ${verdict}`,
    );
    rows.push([
      name,
      withInterval(blind.reference.accuracy),
      ...steps,
      blind.drift.terms
        .slice(0, 3)
        .map(({ term }) => term)
        .join(', '),
    ]);
  }
  return markdown(['Pair', 'Reference', 'No labels', 'Audit of 200', 'All labels', 'Rising words'], rows);
};
