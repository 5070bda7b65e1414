import { z } from 'zod';
import { type Basis, estimate } from '../base/estimate.js';
import type { Confusion } from './confusion.js';

/** The two figures by which quality is judged. */
export const figures = z.object({ accuracy: estimate, macroF1: estimate });
export type Figures = z.infer<typeof figures>;

export function figuresOf(confusion: Confusion, basis: Basis): Figures {
  return { accuracy: { ...confusion.accuracy(), basis }, macroF1: { ...confusion.macroF1(), basis } };
}
