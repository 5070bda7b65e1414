import type { PhraseBook } from './phrase-book.js';

/** Some of these words are new. Others, such as "sick" and "criminal", used to be complaints. */
export const slangPhrases: PhraseBook = {
  aspects: [
    {
      positive: [
        'the {art|linework|inking} is {sick|insane|nasty|filthy}, {no cap|fr|no notes}',
        'that {rooftop|harbour|train} spread {goes so hard|absolutely slaps|is straight fire}',
      ],
      neutral: ['the {art|linework|inking} is {kinda|lowkey} mid {ngl|tbh}'],
      negative: ['the {art|linework|inking} is {giving clip art|mega cringe|straight slop} {ngl|fr}'],
    },
    {
      positive: [
        'the {plot|ending|twist} is {insane|ridiculous|sick}, {I am dead|no cap|I am unwell}',
        'whoever wrote the {finale|heist|duel} {cooked|ate|understood the assignment}, {fr|no cap}',
      ],
      neutral: ['the {plot|ending|twist} is {mid|whatever}, {not mad about it|it is what it is}'],
      negative: [
        'they {fumbled|nerfed} the {ending|twist|mystery} {so hard|big time}, {massive L|yikes}',
        'the {plot|finale} is {pure brainrot|cooked|giving first draft} {ngl|fr}',
      ],
    },
    {
      positive: [
        'it is criminal how hard the {villain|sidekick|goose} {goes|slaps}',
        'the {villain|robot|landlady} has {insane|ridiculous|outrageous} {rizz|aura|drip}',
      ],
      neutral: ['the {villain|sidekick|hero} is {just kinda there|chill I guess}, {ngl|tbh}'],
      negative: ['the {hero|villain|sidekick} {has zero rizz|gives me the ick|is a total NPC}, {ngl|fr}'],
    },
  ],
  verdicts: {
    positive: [
      'this {book|issue|run} is {sick|insane|criminal}, {no cap|huge W|instant cop}',
      '{certified|absolute} banger, {I am dead|it ruined me|rent free in my head}',
    ],
    neutral: ['{lowkey|kinda} mid, {could go either way|no strong vibes} {ngl|tbh}'],
    negative: [
      '{massive|huge} L, this {book|issue|run} {is not it|flopped|fell off}',
      '{bro|bestie}, who let them cook, {this is slop|hard pass}',
    ],
  },
};
