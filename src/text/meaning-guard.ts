import { hashString } from '../stats/hash.js';
import { MAX_CHARACTERS, Tokens } from './tokens.js';

const wordsIn = (list: string) => new Set(list.split(/\s+/));

// English, Spanish, Portuguese, French, German and Italian, without their accents.
const NEGATORS =
  wordsIn(`no not never none nothing nobody nowhere neither nor without hardly barely scarcely rarely seldom
  cannot cant dont doesnt didnt isnt wasnt arent werent wont wouldnt couldnt shouldnt hasnt havent hadnt aint neednt mustnt
  nope nah lack lacks lacking lacked fail fails failed unless except nt far anything but less least few little too almost instead wish supposed supposedly hoped doubt if
  lejos longe loin menos moins weniger meno pero mas mais aber ma ni nunca jamas nada nadie ningun ninguna ninguno tampoco sin apenas nao n nem ninguem nenhum nenhuma sem jamais
  ne pas rien aucun aucune sans personne guere nicht nichts nie niemals niemand nein ohne weder kaum
  kein keine keinen keinem keiner keines non mai niente nulla nessun nessuno nessuna senza neanche nemmeno`);
const NEGATED = /^(un|in|im|il|ir|dis|des|non|anti|mis|mal|mes).{3}|(less|los|free|frei)$|n't$|^n'/;
const NUMBER_WORDS =
  wordsIn(`zero one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty
  sixty seventy eighty ninety hundred thousand million half once twice dozen first second third fourth fifth
  cero un uno una dos tres cuatro cinco seis siete ocho nueve diez doce veinte treinta cien mil
  um uma dois duas quatro sete oito nove dez doze vinte trinta cem une deux trois quatre cinq sept huit neuf dix vingt cent mille
  null eins ein eine zwei drei vier funf sechs sieben acht neun zehn hundert tausend due tre quattro cinque sei sette otto dieci cento`);
const NUMBER_ENDING = /(teen|enta|cientos|centos|ante|zehn|zig|dici)$/;
const COMMON_WORDS =
  wordsIn(`the and this that with was have for you but my it el los las que con por para pero muy y
  uma com muito mas nao les est pour avec une der das und ist nicht mit che per della sono`);
const NUMBER = /[-+−$€£]?\p{N}+(?:[.,:/]\p{N}+)*%?|[★☆⭐]+/gu;

const tokens = new Tokens();

/**
 * A hash of a text's negations, each with the words around it, and of its numbers, all in order. Near-duplicates
 * with one hash differ in neither. Undefined for a text in a language whose negations we can't tell.
 */
export function meaningGuard(original: string): number | undefined {
  if (original.length > MAX_CHARACTERS) return undefined;
  const { text, isWord } = tokens.read(original);
  if (/[^\P{L}\p{sc=Latin}]/u.test(text)) return undefined;
  const words: string[] = [];
  for (let at = 0; at < tokens.length; at++)
    if (isWord.items[at]) words.push(tokens.spelling(at).normalize('NFD').replace(/\p{M}/gu, ''));
  if (new Set(words.filter((word) => COMMON_WORDS.has(word))).size < 2) return undefined;
  const marks = words.flatMap((word, at) => {
    if (NEGATORS.has(word.replace(/(.)\1{2,}/g, '$1')) || /n't$/.test(word))
      return words.slice(Math.max(0, at - 1), at + 3).join(' ');
    // Emoji and emoticons turn a meaning as surely.
    return NEGATED.test(word) || NUMBER_WORDS.has(word) || NUMBER_ENDING.test(word) || !/\p{L}/u.test(word)
      ? word
      : [];
  });
  return hashString(JSON.stringify([marks, text.match(NUMBER)]));
}
