import { printable, shown } from '../base/shown.js';
import { count, excerpt, list, percent } from '../base/words.js';
import type { Rule } from '../classifier/cascade/rule.js';
import {
  answersOperation,
  type CascadeResult,
  cascadeOperation,
  certifyOperation,
} from '../operations/cascade.js';
import { classifyFileOperation } from '../operations/classify.js';
import {
  type LlmsResult,
  removeLlmOperation,
  removeRuleOperation,
  setLlmOperation,
  setRuleOperation,
} from '../operations/configure.js';
import {
  type GuidelinesResult,
  setGuidelinesOperation,
  showGuidelinesOperation,
} from '../operations/guidelines.js';
import { EXIT, isStandardOutput, presentation } from './command.js';
import { blocks, figure, minute, morePages, nextBlock, paragraph, section, table } from './terminal.js';

const nameOf = (tier: string) => tier.replace('-llm', ' LLM');
const amount = (cost: number) =>
  cost.toLocaleString('en', { maximumSignificantDigits: cost < 100 ? 3 : undefined });

export const classifyCommand = presentation({
  operation: classifyFileOperation,
  examples: ['reviews today.csv --out answers.jsonl', 'reviews - --dry-run < texts.txt'],
  usesOutput: ({ out = '-' }) => isStandardOutput(out),
  present({ rows, out, answered, abstained, cost, recorded }) {
    const parts = Object.entries(answered).map(
      ([tier, texts]) => `${texts.toLocaleString('en')} by ${tier === 'rule' ? 'a' : 'the'} ${nameOf(tier)}`,
    );
    const sentences = [
      `Classified ${count(rows, 'row')}${out ? ` into ${printable(out)}` : ''}.`,
      parts.length > 0 && `Answered ${list(parts)}.`,
      abstained > 0 && `Abstained on ${abstained.toLocaleString('en')}.`,
      cost > 0 && `That cost ${amount(cost)}.`,
      recorded ? 'They count as traffic.' : 'Nothing was stored.',
    ];
    return paragraph(sentences.filter(Boolean).join(' '));
  },
});

function rulesTable(rules: readonly Rule[]): string {
  const rows = rules.map(({ name, pattern, column, below, above, equals, class: answer, to }) => {
    const tests = [
      below !== undefined && `under ${below}`,
      above !== undefined && `over ${above}`,
      equals !== undefined && shown(equals),
    ];
    const conditions = [
      pattern && `/${pattern}/`,
      column && `${column} is ${tests.filter(Boolean).join(' and ')}`,
    ];
    return [
      excerpt(name, 24),
      excerpt(conditions.filter(Boolean).join(', and '), 60),
      answer === undefined ? nameOf(to ?? '') : shown(answer),
    ];
  });
  return rows.length > 0 ? table([['rule', 'when', 'then'], ...rows]) : 'The task has no rules.';
}

function llmsTable({ llms }: Pick<LlmsResult, 'llms'>): string {
  const rows = llms.map(({ tier, model, url, inputPrice, outputPrice }) => [
    tier.replace('-llm', ''),
    excerpt(model, 32),
    printable(url),
    `${inputPrice} in, ${outputPrice} out`,
  ]);
  return rows.length > 0
    ? table([['LLM', 'model', 'address', 'price of a million tokens'], ...rows])
    : 'The task has no LLM, so doubtful texts abstain.';
}

function thresholdLine({
  version,
  threshold: { value, maxError, certificate },
  llms,
  strongBelow,
}: CascadeResult): string {
  const proof =
    maxError === null
      ? ''
      : certificate?.certified
        ? `, certified at ${percent(maxError)} error on audit ${certificate.audit}`
        : `, which is NOT certified at ${percent(maxError)} error`;
  const rest = [
    'a text abstains',
    `the ${nameOf(llms[0]?.tier ?? '')} is asked`,
    `the cheap LLM is asked, or under ${strongBelow} the strong one`,
  ][llms.length];
  return paragraph(
    `Version ${version} answers from a confidence of ${Number(value.toFixed(3))}${proof}. Below that, ${rest}.`,
  );
}

const cascadeCommand = presentation({
  operation: cascadeOperation,
  examples: ['reviews', 'reviews --days 1'],
  present(result) {
    const { tiers, whole, days, audit, abstained, rules, llms, today } = result;
    const isInUse = ({ tier, texts, audited }: (typeof tiers)[number]) =>
      tier === 'model' || texts > 0 || audited?.labelled || llms.some((llm) => llm.tier === tier);
    const rows = [...tiers.filter(isInUse), { ...whole, tier: 'in all' }];
    const reasons = Object.entries(abstained).map(
      ([reason, texts]) => `${texts.toLocaleString('en')} ${reason}`,
    );
    return blocks(
      thresholdLine(result),
      whole.texts === 0
        ? `Nothing has been served in the last ${count(days, 'day')}.`
        : section(`The last ${count(days, 'day')}`, [
            ['', 'texts', 'answered', 'share of all', 'from the cache', 'cost'],
            ...rows.map(({ tier, texts, answered, share, cacheHitRate, cost }) => [
              nameOf(tier),
              texts.toLocaleString('en'),
              answered.toLocaleString('en'),
              percent(share),
              cacheHitRate === null ? '' : percent(cacheHitRate),
              cost > 0 ? amount(cost) : '',
            ]),
          ]),
      reasons.length > 0 && paragraph(`Abstained: ${list(reasons, 10)}.`),
      audit
        ? section(`On audit ${audit.batch}`, [
            ['', 'labels', 'answers (95%)', 'is right (95%)'],
            ...rows.map(({ tier, audited }) => [
              nameOf(tier),
              String(audited?.labelled ?? 0),
              figure(audited?.answered ?? null),
              figure(audited?.accuracy ?? null),
            ]),
          ])
        : "There is no audit of today's traffic, so how often each tier is right is unknown.",
      rules.length > 0 && rulesTable(rules),
      llms.length > 0 && llmsTable(result),
      llms.length > 0 &&
        paragraph(
          `Today: ${today.calls.toLocaleString('en')} of ${count(today.mostCalls, 'call')}, ${today.failures} failed, costing ${amount(today.cost)} of ${amount(today.budget)}.`,
        ),
    );
  },
});

const certifyCommand = presentation({
  operation: certifyOperation,
  examples: ['reviews --max-error 0.05', 'reviews --off'],
  present({ certificate, threshold, next }) {
    const from = `from a confidence of ${Number(threshold.toFixed(3))}`;
    if (!certificate) return `The live model answers ${from}.`;
    const { version, certified, maxError, audit, answered, why } = certificate;
    const outcome = certified
      ? `Certified on audit ${audit}: at most ${percent(maxError)} of version ${version}'s answers are wrong, with 95% confidence. It answers ${from}, which is ${figure(answered).trim()} of the traffic.`
      : `Not certified. ${why} Version ${version} answers ${from}.`;
    return blocks(paragraph(outcome), nextBlock(next));
  },
  exitCode: ({ certificate }) => (certificate?.certified === false ? EXIT.lacksEvidence : EXIT.ran),
});

const answersCommand = presentation({
  operation: answersOperation,
  examples: ['reviews --limit 20'],
  present({ answers, nextCursor }) {
    const rows = answers.map(({ time, version, tier, answer, abstainReason, text }) => [
      minute(time),
      String(version),
      nameOf(tier),
      answer === null ? `(${abstainReason})` : excerpt(answer, 20),
      excerpt(text, 36),
    ]);
    return blocks(
      rows.length > 0
        ? table([['time (UTC)', 'version', 'tier', 'answer', 'text'], ...rows])
        : 'Nothing has been served.',
      morePages(nextCursor),
    );
  },
});

export const cascadeCommands = [cascadeCommand, certifyCommand, answersCommand];

export const llmCommands = [
  presentation({
    operation: setLlmOperation,
    examples: [
      'reviews cheap --model llama3.2 --url http://localhost:11434/v1',
      'reviews strong --provider anthropic --model MODEL --input-price 3 --output-price 15',
    ],
    present: llmsTable,
  }),
  presentation({ operation: removeLlmOperation, examples: ['reviews strong'], present: llmsTable }),
];

export const ruleCommands = [
  presentation({
    operation: setRuleOperation,
    examples: [
      `tickets away --pattern '^automatic reply:' --class other`,
      'calls garbled --column asr_confidence --below 0.6 --to strong-llm',
    ],
    present: ({ rules }) => rulesTable(rules),
  }),
  presentation({
    operation: removeRuleOperation,
    examples: ['tickets away'],
    present: ({ rules }) => rulesTable(rules),
  }),
];

const guidelinesText = ({ version, text, examples }: GuidelinesResult) =>
  blocks(
    text || examples.length > 0 ? `Version ${version} of the guidelines:` : 'The task has no guidelines.',
    text
      ?.split('\n')
      .map((line) => printable(line.replaceAll('\t', '  ')))
      .join('\n'),
    ...examples.map(({ text, label, why }) => paragraph(printable(`"${text}" is ${label}. ${why}`), '  ')),
  );

export const guidelinesCommands = [
  presentation({ operation: showGuidelinesOperation, examples: ['reviews'], present: guidelinesText }),
  presentation({
    operation: setGuidelinesOperation,
    examples: ['reviews guidelines.md', 'reviews --text "Irony counts as what it means."'],
    present: guidelinesText,
  }),
];
