import { describe, expect, it } from 'vitest';
import { languageName, loadLanguageDetector, normaliseLanguage } from './language.js';

const detect = await loadLanguageDetector();

describe('the language detector', () => {
  it.each([
    ['en', 'Why was my card declined?'],
    ['en', 'WHERE IS MY PARCEL, IT HAS BEEN THREE WEEKS'],
    ['es', 'La habitación estaba limpia y el desayuno era muy bueno'],
    ['pt', 'Chegou antes do prazo, mas a embalagem não estava boa'],
    ['de', 'Das Buch hat mir sehr gut gefallen'],
    ['ru', 'Очень хорошая книга'],
    ['ar', 'هذا الكتاب جميل جدا وأنصح بقراءته'],
    ['zh', '这本书非常好看，我很喜欢'],
    ['ja', 'この漫画はとても面白かったです'],
    ['mixed', 'I wanted to like this, pero la historia no tiene ningún sentido'],
    ['mixed', "Je suis très content de cette commande but the delivery was really slow and that's a shame"],
  ])('says %s for "%s"', (language, text) => {
    expect(detect(text)).toBe(language);
  });

  it.each([
    '',
    '  ',
    '12345 !!',
    '😍😍',
    'ok',
    '@user <url>',
    'RT @user: https://example.com/the-best-thing',
  ])('says unknown for "%s"', (text) => {
    expect(detect(text)).toBe('unknown');
  });

  it('is not swayed by handles, links, hashtags or placeholders', () => {
    const noise = '@the_weather_today <user> <url> https://example.com/what-you-should-know #thinking #about';
    expect(detect(`${noise} hoy hace mucho calor`)).toBe('es');
  });

  it('takes neither a loanword nor a name for a switch', () => {
    expect(detect('Necesito cambiar mi smartphone porque ya no funciona')).toBe('es');
    expect(detect('We stayed near Nuestra Señora De Los Remedios and loved the view')).toBe('en');
  });

  it('reads both ends of a long text', () => {
    const english = 'The room was clean and the staff were very helpful. '.repeat(20_000);
    expect(detect(english)).toBe('en');
    expect(detect(`${english}Pero la comida estaba muy fría y nadie nos quiso ayudar con eso.`)).toBe(
      'mixed',
    );
  });
});

describe('normaliseLanguage', () => {
  it.each([
    ['en', ['EN', ' en ', 'en-US', 'en-gb', 'en-ES', 'en+en-GB']],
    ['es', ['es-ES', 'es-es', 'es-AR', 'es-ar', 'es-419']],
    ['pt', ['pt_BR', 'pt-br']],
    ['fr', ['fr-ca', 'fr-be']],
    ['ca', ['ca-es']],
    ['zh', ['zh-Hant-TW']],
    ['mixed', ['es-en', 'ES-EN', 'en-es', 'es+en', 'hi_en', 'en, fr', 'Mixed']],
    ['english', [' English ']],
    ['n/a', ['N/A']],
    ['', [' ']],
  ])('gives "%s" for %j', (language, spellings) => {
    expect(spellings.map(normaliseLanguage)).toEqual(spellings.map(() => language));
  });
});

describe('languageName', () => {
  it('names codes, and leaves other values alone', () => {
    const names = ['es', 'mixed', 'unknown', 'zz', 'old norse', ''].map(languageName);
    expect(names).toEqual(['Spanish', 'Mixed', 'Unknown', 'zz', 'old norse', '']);
  });
});
