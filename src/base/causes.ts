/** Why a text waits for an expert. */
export const DISPUTE_REASONS = ['disagreement', 'skip', 'rare-class', 'suspect'] as const;

/** What can go wrong, each with what it means and what to do about it. LABEL and ANSWER stand for its commonest confusion. */
export const CAUSES = {
  'wrong-label': ['The model is right, and the label is wrong.', 'Relabel these texts.'],
  ambiguous: ['Careful labellers would differ.', 'Mend the guideline for LABEL and ANSWER.'],
  negation: ['The model missed a negation.', 'Fine-tune a model, for word order.'],
  irony: ['The text means the opposite of what it says.', 'Label more texts like these, and fine-tune.'],
  slang: ['It has slang or new vocabulary.', 'Label recent texts with these words.'],
  'code-switching': [
    'It switches between languages.',
    'Collect mixed texts, and use a multilingual encoder.',
  ],
  'unseen-language': [
    'Its language or register is not in the training set.',
    'Collect and label that language or register.',
  ],
  template: ['It is a form text that comes again and again.', 'Add a rule for the template.'],
  'two-classes': ['Parts of it belong to different classes.', 'Say in the guidelines which class wins.'],
  'rare-class': ['Its class has few examples.', 'Search for more texts, of LABEL first.'],
  unexplained: ['None of these.', 'Read them, and label more texts like them.'],
} as const;
export type Cause = keyof typeof CAUSES;
export const CAUSE_NAMES = Object.keys(CAUSES) as [Cause, ...Cause[]];

/** Who named a cause. Only a person's is confirmed. */
export const CAUSE_SOURCES = ['evidence', 'llm', 'person'] as const;

export const TASK_KINDS = ['intent', 'topic', 'sentiment'] as const;
export type TaskKind = (typeof TASK_KINDS)[number];
