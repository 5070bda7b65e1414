import type { PhraseBook } from './phrase-book.js';

/** Every phrase switches language, and the opinion is usually in its Spanish half. */
export const spanglishPhrases: PhraseBook = {
  aspects: [
    {
      positive: [
        'I {opened it|only came} for the {art|colours} y {qué maravilla de dibujo|cada página es una belleza}',
        'los {dibujos|colores} están {preciosos|increíbles|buenísimos}, {just look at that|especially in the} {rooftop|harbour} scene',
      ],
      neutral: ['el dibujo está {más o menos|normalito|pasable}, {you know how it is|same as the last one}'],
      negative: [
        'I {opened it|only came} for the {art|colours} pero {los dibujos están feísimos|todo parece hecho con prisa}',
      ],
    },
    {
      positive: [
        'when I got to the {ending|twist|last chapter}, {me encantó muchísimo|casi lloro de la emoción}',
        'la historia {está buenísima|me tiene enganchada}, {what happens next|I was up all night}',
      ],
      neutral: ['I {finished|followed} the {story|whole thing} y pues {ni fu ni fa|no está ni bien ni mal}'],
      negative: [
        'when I got to the {ending|twist|last chapter}, {qué decepción tan grande|ya me estaba durmiendo}',
        'la historia {no tiene ningún sentido|está aburridísima}, {who wrote this|and I really tried}',
      ],
    },
    {
      positive: ['I paid {full price|for the hardback} y {vale muchísimo la pena|lo volvería a comprar}'],
      neutral: ['I paid {full price|for the paperback}, {lo normal para estas cosas|ni caro ni barato}'],
      negative: ['I paid {full price|for the hardback} y {fue dinero tirado|se deshizo en dos días}'],
    },
  ],
  verdicts: {
    positive: ['{honestly|trust me} you {have|need} to read this, {es una joya|lo mejor del año} de verdad'],
    neutral: ['{read it|borrow it} if you {want|have time}, {sirve para pasar el rato|nada del otro mundo}'],
    negative: ['I {wanted|was ready} to like this, pero {qué cosa tan mala|no se lo recomiendo a nadie}'],
  },
};
