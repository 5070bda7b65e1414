import type { Signals } from './drift-result.js';

/** Each signal's name and meaning, for people. */
export const SIGNAL_NAMES: Record<keyof Signals, { name: string; meaning: string }> = {
  wordPsi: { name: 'Word PSI', meaning: 'Population stability index of the 1,000 commonest words.' },
  wordKl: { name: 'Word KL', meaning: 'Kullback-Leibler divergence of the same words.' },
  ngramPsi: {
    name: 'Phrase PSI',
    meaning: 'Population stability index of the 1,000 commonest pairs of words.',
  },
  ngramKl: { name: 'Phrase KL', meaning: 'Kullback-Leibler divergence of the same pairs.' },
  coverage: {
    name: 'Vocabulary coverage',
    meaning: "The share of a new text's words that the reference has. Drift lowers it.",
  },
  centroid: {
    name: 'Centroid move',
    meaning: 'The distance between the average reference text and the average new one.',
  },
  similarity: {
    name: 'Similarity to the reference',
    meaning:
      'The share of texts that moved to another band of mean cosine with their five nearest reference texts.',
  },
  domainClassifier: {
    name: 'Domain classifier',
    meaning: 'AUC of a model that tells new texts from old; 0.5 is guessing.',
  },
  classes: { name: 'Predicted classes', meaning: 'The share of predictions that moved to another class.' },
  confidence: {
    name: 'Confidence',
    meaning: 'The share of predictions that moved to another band of confidence.',
  },
  languages: { name: 'Languages', meaning: 'The share of texts that moved to another language.' },
  lengths: {
    name: 'Lengths',
    meaning: 'The share of texts that moved to another band of length, empty ones included.',
  },
};
