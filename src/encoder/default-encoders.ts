export const ENGLISH_ENCODER = 'intfloat/e5-small-v2';
export const MULTILINGUAL_ENCODER = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';
