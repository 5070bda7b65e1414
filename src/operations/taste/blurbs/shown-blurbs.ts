import { groupBy } from '../../../base/group-by.js';
import { hashString } from '../../../stats/hash.js';
import { findBlurbs, readVersions } from '../../../store/taste/versions.js';
import { FAITHFUL } from '../../../taste/blurb-prompts.js';
import type { Slate } from '../../../taste/slate.js';
import type { Catalogue } from '../catalogue.js';
import type { Template } from './templates.js';

/** The live template and any on trial. */
export const templatesInUse = ({ state: { template, split } }: Catalogue) =>
  [template, split?.vary === 'blurbs' ? split.version : 0].filter(Boolean);

/** Stamps each slot that has a faithful blurb. They are written beforehand, so no request waits for an LLM. */
export async function attachBlurbs(catalogue: Catalogue, slates: readonly Slate[]): Promise<void> {
  const inUse = templatesInUse(catalogue);
  if (inUse.length === 0) return;
  const { template: live, split } = catalogue.state;
  const models = new Map(
    (await readVersions<Template>(catalogue, 'template')).map(({ version, writer }) => [
      version,
      writer.model,
    ]),
  );
  const found = await findBlurbs(catalogue, [
    ...new Set(slates.flatMap(({ slots }) => slots.map(({ item }) => item))),
  ]);
  const texts = new Map(
    found
      .filter(({ score }) => score >= FAITHFUL)
      .map(({ template, item, text }) => [`${template} ${item}`, text]),
  );
  // In a split, an item has a blurb only once both templates have had their go, or the arms would differ by more.
  const written = groupBy(
    found.filter(({ template }) => inUse.includes(template)),
    ({ item }) => item,
  );
  for (const slate of slates) {
    const template = split?.vary === 'blurbs' && slate.split?.trial ? split.version : live;
    for (const slot of slate.slots) {
      const text = texts.get(`${template} ${slot.item}`);
      if (text && written.get(slot.item)?.length === inUse.length)
        slot.blurb = {
          id: hashString(`${template} ${slot.item} ${text}`).toString(36),
          template,
          model: models.get(template) as string,
          text,
        };
    }
  }
}
