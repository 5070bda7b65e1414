import type { LoggedPrediction } from '../../base/text-row.js';
import type { Role, Row } from '../../store/rows.js';

/** One labeller's answer, before its class has been looked up. */
export interface GivenLabel extends Pick<Row<'labels'>, 'labeller' | 'vendor' | 'guideline' | 'tags'> {
  /** Null for a skip. */
  name: string | null;
  time?: number;
  /** Made from a rating or by a model: it may fill a gap in training, but answers no batch and corrects nobody. */
  isStandIn?: boolean;
  kind?: Row<'labels'>['kind'];
}

/** One record on its way into a task, from a user's file or from an export. */
export interface Arrival extends Pick<Row<'texts'>, 'language' | 'item' | 'rating' | 'metadata'> {
  line: number;
  /** Empty where the record has none. */
  id: string;
  text: string;
  textless?: boolean;
  time?: number;
  /** For a new text. */
  origin: Row<'texts'>['origin'];
  /** The role that it asks for. Without one, a label makes a text a training text. */
  role?: Role;
  labels: GivenLabel[];
  /** The class that those labels came to, where they were settled elsewhere. */
  standing?: string;
  logged?: LoggedPrediction;
  /** Where it was in a batch that we drew. */
  drawn?: { batch: number; place: number };
  /** What its ticket stands for. */
  lease?: Row<'leases'>;
}

/** The roles that a text takes with it to another task. An audit stands only for its own task's traffic. */
export const KEPT_ROLES: readonly Role[] = ['regression', 'anchor'];

export interface Arrivals {
  /** Safe to print. */
  name: string;
  notes(): readonly string[];
  chunks(): AsyncIterable<Arrival[]>;
}

/** PostgreSQL refuses the NUL character, and neither database keeps half of a surrogate pair. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Cs}]/gu, '\ufffd');
}
