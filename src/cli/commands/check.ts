import { type Command, InvalidArgumentError, Option } from 'commander';
import { hasFix } from '../../analysis/findings/apply.ts';
import { type Finding, nothingFound } from '../../analysis/findings/finding.ts';
import { type Advice, adviceOn, findingsOf } from '../../analysis/findings/findings.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { counted, listed } from '../../core/format.ts';
import { isImported } from '../../core/study/study.ts';
import { changesAhead } from '../../experiment/changes-ahead.ts';
import { carryOver } from '../../formats/python/carry-over.ts';
import { adaptorArgument } from '../../formats/python/samplers.ts';
import { toReport } from '../../report/report.ts';
import { collect } from '../arguments.ts';
import { type InputOptions, readExperiment, withInput } from '../input.ts';
import { replaceWhole } from '../run/whole-file.ts';
import { print, printJson, tell } from '../terminal.ts';

function describe({ kind, message, mend }: Finding, inOptuna: boolean): string {
  const advice = mend ? [`  Fix: ${mend.label}.${mend.caution ? ` ${mend.caution}` : ''}`] : [];
  const line = inOptuna && mend && 'sampler' in mend && adaptorArgument(mend.sampler);
  if (line) advice.push(`  In Optuna: ${line}`);
  return [`[${kind}] ${message}`, ...advice].join('\n');
}

interface Options extends InputOptions {
  json?: boolean;
  code?: boolean;
  report?: string;
  mend?: string[];
}

function named(findings: Finding[], names: string[]): Finding[] {
  const fixable = findings.filter(hasFix);
  const namesOf = ({ kind, parameter }: Finding): string[] =>
    parameter === null ? [kind] : [kind, parameter];
  const known = new Set(fixable.flatMap(namesOf));
  const unknown = names.find((name) => !known.has(name));
  if (unknown !== undefined) {
    const others = known.size > 0 ? `choose from ${listed(known, 20)}` : 'no finding has one';
    throw new InputError(`there is no fix for "${unknown}"; ${others}`);
  }
  return fixable.filter((finding) => namesOf(finding).some((name) => names.includes(name)));
}

/** Standard output gets only Python, and the reasons go to standard error. */
function printCode({ study, findings, mended }: Advice): void {
  const { mends } = changesAhead(mended);
  for (const { reason, change, caution = '' } of mends)
    tell(`${reason}\n  Applied: ${change}. ${caution}`.trim());
  for (const finding of findings)
    if (!mends.some(({ reason }) => reason === finding.message)) tell(describe(finding, isImported(study)));
  const { snippets, notes } = carryOver(mended);
  const blocks = [
    ...snippets.map(({ instruction, code }) => `# ${instruction}\n${code}`),
    ...notes.map((note) => `# ${note}`),
  ];
  if (findings.length === 0) tell(nothingFound(study));
  print(blocks.join('\n\n') || '# No fix changes your code.');
}

function writeReport(path: string, advice: Advice): void {
  const html = toReport(advice);
  try {
    replaceWhole(path, html);
  } catch (error) {
    throw new InputError(
      `cannot write ${path} (${messageOf(error)}); give --report a file in a folder that you can write to`,
    );
  }
  tell(`Wrote the report to ${path}.`);
}

/** The name also keeps a slip from overwriting the study. */
function reportPath(path: string): string {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError('Give a name that ends in .html.');
  return path;
}

async function check(file: string, options: Options): Promise<void> {
  const { json, code, report, mend } = options;
  if (mend && !code && !report) throw new InputError('--mend is for --code and --report; add one of them');
  const experiment = await readExperiment(file, options);
  const advice = (code || report) && adviceOn(experiment, { choose: mend && ((all) => named(all, mend)) });
  if (advice && report) writeReport(report, advice);
  if (advice && code) return printCode(advice);
  const findings = advice && advice.study === experiment ? advice.findings : findingsOf(experiment);
  if (json) printJson(findings);
  else if (findings.length === 0) print(nothingFound(experiment));
  else print(findings.map((finding) => describe(finding, isImported(experiment))).join('\n\n'));
  if (experiment.trials.length === 0) tell('Run the experiment first: parzen run FILE --out RESULT');
  else if (findings.length > 0)
    tell(`${counted(findings.length, 'finding')} in ${counted(experiment.trials.length, 'trial')}.`);
}

export function register(program: Command): void {
  withInput(program.command('check'))
    .description('say what the trials show to be wrong with the search space')
    .option('--json', 'print the findings as JSON')
    .addOption(
      new Option(
        '--code',
        'print the changed suggest_* lines, and Python that carries the history over',
      ).conflicts('json'),
    )
    .option('--report <file.html>', 'write the findings, their plots and the code as one page', reportPath)
    .option(
      '--mend <name>',
      'for --code and --report: only the fixes of this parameter or kind; repeatable',
      collect,
    )
    .action(check);
}
