import { type Command, Option } from 'commander';
import { type Advice, reviewOf } from '../../analysis/findings/findings.ts';
import { withHoldout } from '../../analysis/holdout.ts';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/format.ts';
import { carryOver } from '../../formats/python/carry-over.ts';
import { adviceNamed, reasonsFor, reviewText } from '../advice.ts';
import { collect } from '../arguments.ts';
import { type InputOptions, readExperiment, withInput } from '../input.ts';
import { reportPath, writeReport } from '../report-file.ts';
import { print, printJson, tell } from '../terminal.ts';

interface Options extends InputOptions {
  json?: boolean;
  code?: boolean;
  report?: string;
  mend?: string[];
  holdout?: string;
}

/** Standard output gets only Python, and the reasons go to standard error. */
function printCode(advice: Advice): void {
  for (const reason of reasonsFor(advice)) tell(reason);
  const { snippets, notes } = carryOver(advice.mended, advice.study);
  const blocks = [
    ...snippets.map(({ instruction, code }) => `# ${instruction}\n${code}`),
    ...notes.map((note) => `# ${note}`),
  ];
  print(blocks.join('\n\n') || '# No fix changes your code.');
}

async function check(file: string, options: Options): Promise<void> {
  const { json, code, report, mend } = options;
  if (mend && !code && !report) throw new InputError('--mend is for --code and --report; add one of them');
  const read = await readExperiment(file, { ...options, resultsOnly: !options.assume });
  const experiment = withHoldout(read, options.holdout);
  const advice = (code || report) && adviceNamed(experiment, mend);
  if (advice && report) writeReport(report, (await import('../../report/report.ts')).toReport(advice));
  if (advice && code) return printCode(advice);
  const review = advice && advice.study === experiment ? advice : reviewOf(experiment);
  const { findings } = review;
  if (json) printJson(findings);
  else print(reviewText(review, 'flag'));
  if (experiment.trials.length === 0) tell('The other findings need trials: parzen run FILE --out RESULT');
  else if (findings.length > 0)
    tell(`${counted(findings.length, 'finding')} in ${counted(experiment.trials.length, 'trial')}.`);
}

export function register(program: Command): void {
  withInput(program.command('check'))
    .description('say whether tuning helped, and what is wrong with the search space')
    .option(
      '--holdout <attribute>',
      "the attribute with each trial's score on data that the search never saw",
    )
    .option('--json', 'print the findings as JSON')
    .addOption(
      new Option(
        '--code',
        'print the changed suggest_* lines, and Python that carries the history over',
      ).conflicts('json'),
    )
    .option(
      '--report <file.html>',
      'write the verdict, the findings, their plots and the code as one page',
      reportPath,
    )
    .option(
      '--mend <name>',
      'for --code and --report: only the fixes of this parameter or kind; repeatable',
      collect,
    )
    .action(check);
}
