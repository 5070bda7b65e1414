import { groupBy } from '../base/group-by.js';
import { argmax } from '../stats/vector.js';
import type { Exposure, History } from './history.js';
import type { Slate, Slot } from './slate.js';

/** What was displayed of one slate: ours, or one that a log tells of. */
export interface Display {
  user: string;
  time: number;
  slate?: Slate;
  slots: DisplayedSlot[];
}

export interface DisplayedSlot extends Exposure {
  /** From 0, if it is known. */
  place?: number;
  propensity?: number;
  logged?: Slot;
}

export function displaysOf(user: string, { exposures }: History, slates: readonly Slate[] = []): Display[] {
  const byId = new Map<string | undefined, Slate>(slates.map((slate) => [slate.id, slate]));
  return [...groupBy(exposures, ({ event }) => event.slate ?? event.time).values()].map((own) => {
    const slate = byId.get(own[0].event.slate);
    const slots = own.map((exposure): DisplayedSlot => {
      const { item, position, propensity } = exposure.event;
      const place = slate?.slots.findIndex((slot) => slot.item === item) ?? -1;
      const logged = slate?.slots[place];
      return logged
        ? { ...exposure, place, propensity: logged.propensity, logged }
        : { ...exposure, place: position && position - 1, propensity };
    });
    return { user, time: slate?.time ?? own[0].event.time, slate, slots };
  });
}

const POWERS = Array.from({ length: 41 }, (_, step) => step / 20);
const PRIOR = { power: 0.6, spread: 0.4 };

/**
 * How much each place is looked at, as a power of the position. Only the hold-out can tell, since elsewhere the
 * better items come first.
 */
export function attentionCurve(displays: readonly Display[]): (place: number) => number {
  const [shown, taken]: number[][] = [[], []];
  for (const { slots } of displays)
    for (const { logged, place = 0, credited } of slots) {
      if (logged?.source !== 'holdout') continue;
      shown[place] = (shown[place] ?? 0) + 1;
      taken[place] = (taken[place] ?? 0) + Number(credited);
    }
  const likelihood = (power: number) => {
    const looks = shown.reduce((total, count, place) => total + count * (place + 1) ** -power, 0);
    const fit = taken.reduce(
      (total, count, place) => total + count * Math.log((place + 1) ** -power / looks),
      0,
    );
    return fit - ((power - PRIOR.power) / PRIOR.spread) ** 2 / 2;
  };
  const power = POWERS[argmax(POWERS.map(likelihood))];
  return (place) => (place + 1) ** -power;
}
