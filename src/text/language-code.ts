const TAG = /^([a-z]{2,3})((?:[-_][a-z0-9]{2,8})*)$/i;
const CACHED_VALUES = 1000;

let languageNames: Intl.DisplayNames | undefined;
let regionNames: Intl.DisplayNames | undefined;
/** Intl is slow, and a column repeats a few values on every row. */
const normalised = new Map<string, string>();

/** A language as people say it: `Spanish`, `Mixed`, `Unknown`. Anything that is no code is shown as it is. */
export function languageName(code: string): string {
  if (code === 'mixed') return 'Mixed';
  if (code === 'unknown') return 'Unknown';
  return knownName(code) ?? code;
}

/**
 * A value of a file's own language column in the detector's terms: `en-US` and `fr-ca` lose their region, and
 * `es+en` or `es-en` is `mixed`. Anything else is only trimmed and lower-cased.
 */
export function normaliseLanguage(declared: string): string {
  const cached = normalised.get(declared);
  if (cached !== undefined) return cached;
  const language = parse(declared.trim());
  if (normalised.size < CACHED_VALUES) normalised.set(declared, language);
  return language;
}

function parse(declared: string): string {
  const languages = new Set<string>();
  for (const tag of declared.split(/[+,;/|&]/)) {
    const match = TAG.exec(tag.trim());
    if (!match || !knownName(match[1].toLowerCase())) return declared.toLowerCase();
    languages.add(match[1].toLowerCase());
    for (const subtag of match[2].split(/[-_]/)) {
      if (isSecondLanguage(match[1], subtag)) languages.add(subtag.toLowerCase());
    }
  }
  return languages.size > 1 ? 'mixed' : [...languages][0];
}

/** Many codes are both a language and a region: `ca` is Catalan and Canada, `es` Spanish and Spain. */
function isSecondLanguage(first: string, subtag: string): boolean {
  const language = subtag.toLowerCase();
  const region = subtag.toUpperCase();
  if (subtag.length !== 2 || !knownName(language)) return false;
  regionNames ??= new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
  if (!regionNames.of(region)) return true;
  // `en-ES` is spelt as a locale, and `ca-es` names the home of its first language.
  if (subtag === region && first === first.toLowerCase()) return false;
  if (new Intl.Locale(first).maximize().region === region) return false;
  // Spain speaks `es`, so `en-es` is a pair. Canada does not speak `ca`, so `fr-ca` is not.
  return new Intl.Locale('und', { region }).maximize().language === language;
}

function knownName(code: string): string | undefined {
  if (!/^[a-z]{2,3}$/.test(code)) return undefined;
  languageNames ??= new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  return languageNames.of(code);
}
