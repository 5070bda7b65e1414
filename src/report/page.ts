import { createHash } from 'node:crypto';
import { type Content, html, Markup } from './html.js';
import { STYLES } from './styles.js';

/** A whole document. Its policy allows our one style sheet and nothing else: no script, and no request. */
export function page(title: string, body: Content): string {
  const hash = createHash('sha256').update(STYLES).digest('base64');
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · Stilltrue</title>
<style>${new Markup(STYLES)}</style>
</head>
<body><main>${body}</main></body>
</html>
`.source;
}
