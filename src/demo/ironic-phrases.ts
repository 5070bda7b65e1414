import type { PhraseBook } from './phrase-book.js';

/** Complaints in the words of praise, praise in the words of complaint, and fanfare for the ordinary. */
export const ironicPhrases: PhraseBook = {
  aspects: [
    {
      positive: [
        'how dare the {art|linework} be this good, it has ruined {every other comic|my whole shelf}',
      ],
      neutral: ['stop the presses, the {art|inking} is {adequate|present|fine}'],
      negative: [
        'oh {wonderful|brilliant|perfect}, {everyone has the same face|the hero has seven fingers now}',
        'I {love|adore} how the artist {bravely|boldly} {skipped the backgrounds|drew one panel six times}',
      ],
    },
    {
      positive: ['{awful|terrible} of them to make me {care about a goose|cry at work|miss my stop}'],
      neutral: ['in a {shocking|historic} development, the {plot|story} is {okay|a plot|about average}'],
      negative: [
        'oh {great|fantastic|wonderful}, {another evil twin|it was all a dream}, {how clever|pure genius}',
        'truly {gripping|thrilling} to watch {a council meeting|a man park a van} for {nine|twelve} pages',
      ],
    },
    {
      positive: ['{what a waste|a disaster} for my wallet, now I need {every volume|the hardback too}'],
      neutral: ['alert the museums, the {paper|price|font} is {the usual|ordinary}'],
      negative: [
        'wow, {what a bargain|such great value}, {only half of it is adverts|nearly eighteen whole pages}',
        'thanks {so much|a lot} for the {elegant|lovely} lettering, I {love|enjoy} squinting',
      ],
    },
  ],
  verdicts: {
    positive: ['{terrible|dreadful} book, I have only read it {four|five|eleven} times {so far|this week}'],
    neutral: ['well, that was {certainly|undeniably} {a comic|some pages in an order}'],
    negative: [
      'highly recommended, {if you need kindling|to my enemies|as a sleeping aid}',
      '{truly|clearly} a masterpiece, {said nobody|my recycling bin loved it}',
    ],
  },
};
