import type { PhraseBook, Phrases } from './phrase-book.js';

const art: Phrases = {
  positive: [
    'the {art|linework|inking} is {gorgeous|stunning|wonderful|a joy} {from cover to cover|on every page|even in the quiet scenes}',
    'I {would happily frame|keep going back to admire} the {rooftop|harbour|train|ballroom} {spread|splash page}',
    'the {colours|watercolours|night scenes} are {beautiful|brilliant|perfect} and {practically glow|full of life}',
  ],
  neutral: [
    'the {art|linework|inking} is {fine|serviceable|tidy enough|standard house style}',
    'the {colours|backgrounds|layouts} {do the job|are about average|are much the same as last time}',
  ],
  negative: [
    'the {art|linework|inking} is {sloppy|ugly|a muddy mess} {from cover to cover|on every page|even in the big scenes}',
    'the {hands|horses|faces} look like {melted candles|wet socks|angry potatoes}',
    'the {muddy|garish|murky} {colours|filters} {made me feel sick|are nasty|gave me a headache}',
  ],
};

const story: Phrases = {
  positive: [
    'the {story|plot|central mystery} is {clever|gripping|brilliant} and {earns its ending|full of heart|kept me guessing}',
    'I {loved|adored} the twist with the {lighthouse|second key|talking crow|forged map}',
    'the {ending|last chapter|reunion} is {perfect|wonderful|so moving} and I cried {on the bus|into my tea|at work}',
  ],
  neutral: [
    'the {story|plot} is a {familiar|standard|fairly ordinary} {heist|origin tale|quest|whodunnit}',
    'the {story|plot|middle chapter} {mostly sets up the next arc|goes roughly where you expect|is okay}',
  ],
  negative: [
    'the {story|plot|ending} is {a lazy mess|insane nonsense|ridiculous} and {goes nowhere|explains nothing}',
    'the plot has holes you could {park a bus in|sail a ferry through|lose a piano in}',
    'I am {sick|tired} of {evil twins|fake deaths|convenient amnesia|pointless reboots}',
  ],
};

const pacing: Phrases = {
  positive: [
    'the {pacing|momentum|suspense} is {so good|so great|so tight} that I {missed my stop|burned dinner|forgot to sleep}',
    'the {chase|heist|duel|jailbreak} {flies by|is thrilling|is fantastic fun}',
  ],
  neutral: [
    'the {pacing|pace} is {steady|even|moderate} {throughout|for the most part|once it settles}',
    'it takes {about|roughly} {twenty minutes|half an hour|one commute} to read',
  ],
  negative: [
    'the {middle|flashback|council meeting} {drags|crawls} {like a wet Monday|for twelve dull pages|painfully}',
    'the {pacing|finale} is {so slow|so tedious|so boring} that I {dozed off|did my taxes instead|gave up twice}',
  ],
};

const price: Phrases = {
  positive: [
    'the {hardback|paperback|collected edition} is {a bargain|great value|worth every penny}',
    'the {bonus sketches|fold-out map|extras} and {thick paper|sturdy binding} are a {lovely|generous} treat',
  ],
  neutral: [
    'the {price|page count|paper} is {about what you would expect|typical for the format|the usual}',
    'the {hardback|paperback} {costs the same as the last one|comes with a few standard extras}',
  ],
  negative: [
    'the price is {criminal|insane|outrageous|ridiculous} for {twenty pages|so many adverts|such flimsy paper}',
    'the {cheap|flimsy} {binding|spine|cover} {fell apart|gave up} {in a day|on page nine|before I did}',
  ],
};

const lettering: Phrases = {
  positive: [
    'the {lettering|title design} is {crisp|elegant|playful} and {a pleasure to read|full of great touches}',
    'the {hand-drawn|enormous} sound effects are {a delight|fantastic|pure genius}',
  ],
  neutral: [
    'the {lettering|font} is {readable|plain|ordinary} and {stays out of the way|does the job}',
    'the {captions|speech balloons} are {fine|where you expect them|clear enough}',
  ],
  negative: [
    'the {lettering|font} is {tiny|cramped|awful} and {a chore to read|riddled with typos}',
    'the {clumsy|bloated} {captions|speech balloons} {bury|ruin} {every face|the only fight|half the page}',
  ],
};

const cast: Phrases = {
  positive: [
    'I {love|adore} the {grumpy|anxious|retired} {robot|wizard|goose|ghost}, who steals every scene',
    'the {dialogue|banter} is {sharp|warm|hilarious} and the {villain|sidekick|landlady} is {great|wonderful|a delight}',
  ],
  neutral: [
    'the {villain|sidekick|new captain} is {okay|all right|a familiar type}',
    'the {dialogue|banter} is {functional|passable|middling} and {moves things along|mostly covers the basics}',
  ],
  negative: [
    'the {hero|villain|sidekick} has all the charm of {a parking ticket|cold porridge|a damp towel}',
    'the {dialogue|banter} is {wooden|dreadful|painful} and the {jokes are dead on arrival|villain never shuts up}',
  ],
};

/** How everyone writes in the steady year. */
export const plainPhrases: PhraseBook = {
  aspects: [art, story, pacing, price, lettering, cast],
  verdicts: {
    positive: [
      '{easily|probably} the best {comic|thing} I have read {this year|in ages|all month}',
      'I {loved it|enjoyed it so much} and {ordered the next one|bought a spare to lend|read it again at once}',
      '{highly|warmly} recommended, {even if you never read comics|especially on a rainy day}',
      '{what|just} a {wonderful|fantastic|brilliant|perfect} {book|issue|surprise}',
    ],
    neutral: [
      '{fine|okay|decent enough} for {a train ride|a waiting room|one read}',
      '{borrow it first|try the library|wait for a sale} if you are {curious|on the fence}',
      'I {might|may} {pick up|look at} the next {one|issue|volume}, no hurry',
      'a {middling|fairly average|so-so} {book|issue} {overall|on balance}',
    ],
    negative: [
      'save your {money|evening|shelf space}, this is {terrible|a waste|a letdown}',
      'it now {props up a wobbly table|lines the hamster cage}, {badly|where it belongs}',
      'I {want a refund|regret buying it|am dropping the series} after this {disaster|dud|mess}',
      '{easily|probably} the worst {comic|thing} I have read {this year|in ages|all month}',
    ],
  },
};

/** Remarks that say nothing of the reader's opinion. */
export const asides: readonly string[] = [
  'picked this up {at the station|at a convention|on a whim|for the cover|with a birthday voucher}',
  'my {sister|flatmate|dentist|neighbour|book club|nephew} {lent me this|told me about it|got to it first}',
  'read it {in the bath|over lunch|on a night shift|during a power cut|with the cat on my lap}',
  'I {started with|came in at|have just finished} {volume|issue|book} {two|three|four|five|six}',
  'my copy {arrived|turned up} {on Tuesday|this morning|last week|with the groceries}',
];
