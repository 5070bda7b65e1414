/** What the ranker knows of a user and an item, in order, each with the weight that it has before any fit. */
export const FEATURES = {
  // The item's trend, quality and age
  day: 0.05,
  days: 0.1,
  fortnight: 0.15,
  season: 0.1,
  year: 0.05,
  ever: 0,
  likedLately: 0.05,
  likedYear: 0,
  regularsLately: 0.05,
  regulars: 0,
  heatToday: 0,
  heatLately: 0,
  heatOfRegulars: 0,
  likedShare: 1.5,
  dislikedShare: -1,
  age: -0.1,
  releaseAge: -0.1,
  fresh: 0,
  repeatRate: 0,
  // The item-to-item models
  peers: 0.8,
  peersLately: 0.6,
  peersOfLatest: 0.6,
  followsLatest: 0.6,
  followsAll: 0.4,
  wordsOfLatest: 0.6,
  wordsOfAll: 0.6,
  // The horizons, by co-engagement and by text
  shortShared: 1,
  shortText: 1.5,
  longShared: 0.8,
  longText: 1.2,
  latestShared: 0.5,
  latestText: 0.5,
  keenShared: 0.3,
  keenText: 0.3,
  // The item against the user's habits and visits
  genreLift: 0.1,
  leastGenreLift: 0,
  eraLift: 0.1,
  eraGap: -0.1,
  fameGap: 0,
  beforeLastVisit: 0,
  sinceLastVisit: 0,
  visitsSinceBorn: 0,
  atLastVisits: 0,
  timesTaken: 0.3,
  takenLately: 0,
  passedOver: -0.4,
  // The user's habits, which matter only by shifting the other weights
  idle: 0,
  depth: 0,
  tenure: 0,
  density: 0,
  visits: 0,
  habitEra: 0,
  latestEra: 0,
  habitFame: 0,
  latestFame: 0,
  habitHeat: 0,
  habitLiked: 0,
};
export type Feature = keyof typeof FEATURES;

/** Stored rankers rely on this order. */
export const FEATURE_NAMES = Object.keys(FEATURES) as Feature[];
export const FIRST_HABIT = FEATURE_NAMES.indexOf('idle');
/** The numbers in a row of features, rounded up for the dot products. */
export const ROW = Math.ceil(FEATURE_NAMES.length / 4) * 4;
