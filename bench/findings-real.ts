// How often the findings on bounds are right on real tables: `npx tsx bench/findings-real.ts`.
import { asChoices, boundRates, realVerdicts, TUNING_TABLES, type Verdict } from './findings/real-studies.ts';
import { printHead, printRow } from './table.ts';

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function printRates(name: string, all: Verdict[], kinds: string[]): void {
  const groups = [true, false].map((isTuning) =>
    all.filter(({ task }) => TUNING_TABLES.includes(task) === isTuning),
  );
  printRow(
    name,
    ...[...groups, all].map((some) => Object.values(boundRates(some, kinds)).map(percent).join(', ')),
  );
}

const verdicts = realVerdicts();
printHead('Found, false alarms', 'Tuning tables', 'Unseen tables', 'All');
printRates('`at-bound`', verdicts, ['at-bound']);
printRates('With `near-bound`', verdicts, ['at-bound', 'near-bound']);
printRates('Declared as choices', realVerdicts({ declared: asChoices }), ['near-bound']);
